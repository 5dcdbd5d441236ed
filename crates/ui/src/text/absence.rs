//! Players who have lost their connection: for how long, and `standin` and `claim`, which go on without them.

use client::AbsentPlayer;
use protocol::{Request, Seat, SmolStr};
use tokio::time::Instant;

use super::session::{CommandResult, TextSession};
use crate::narration;
use crate::words::{SeatNames, list, time_left};

impl TextSession<'_> {
    fn absent_players(&self) -> Vec<AbsentPlayer> {
        self.current.and_then(|table| self.model.table(table)).map(|table| table.absent_players()).unwrap_or_default()
    }

    /// Those of whom it has yet to be said that the game can go on without them.
    fn unannounced(&self) -> impl Iterator<Item = AbsentPlayer> {
        let absent = self.absent_players().into_iter();
        absent.filter(|absent| absent.stand_in.is_none() && !self.announced_absent.contains(&absent.seat))
    }

    pub fn next_absence_due(&mut self) -> Option<Instant> {
        let absent: Vec<Seat> = self.absent_players().iter().map(|absent| absent.seat).collect();
        self.announced_absent.retain(|seat| absent.contains(seat));
        Instant::now().checked_add(self.unannounced().filter_map(|absent| absent.wait).min()?)
    }

    pub fn print_overdue(&mut self) {
        let overdue: Vec<_> = self.unannounced().filter(AbsentPlayer::is_overdue).collect();
        overdue.iter().for_each(|absent| self.print_absence(absent));
    }

    pub fn print_absences(&mut self) {
        self.announced_absent.clear();
        self.absent_players().iter().for_each(|absent| self.print_absence(absent));
    }

    fn print_absence(&mut self, absent: &AbsentPlayer) {
        let Some(state) = self.current_state() else { return };
        self.output.prose(narration::absence(&SeatNames::of(&state), absent));
        if absent.is_overdue() && absent.stand_in.is_none() {
            self.announced_absent.push(absent.seat);
            self.output.prose("Type standin to let a bot play for them, or claim to make them forfeit.");
        }
    }

    /// Sends `request` for the absent player who is named, or for the only one.
    pub async fn go_on_without(&mut self, name: Option<&str>, request: fn(SmolStr, usize) -> Request) -> CommandResult {
        let state = self.require_table()?;
        let (names, absent) = (SeatNames::of(&state), self.absent_players());
        let is_meant = |it: &&AbsentPlayer| name.is_none_or(|name| names.find(name) == Some(it.seat));
        match absent.iter().filter(is_meant).collect::<Vec<_>>()[..] {
            _ if absent.is_empty() => Err("nobody is away from this game".into()),
            [AbsentPlayer { wait: Some(wait), .. }] if !wait.is_zero() => {
                Err(format!("they may yet come back: wait another {}", time_left(*wait)).into())
            }
            [meant] => Ok(self.call(request(state.table.into(), meant.seat.index())).await?),
            _ => {
                let absent = list(absent.iter().map(|it| names.name(it.seat)), "or");
                Err(format!("name someone who is away: {absent}").into())
            }
        }
    }
}
