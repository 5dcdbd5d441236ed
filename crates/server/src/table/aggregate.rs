//! A table as the runtime sees it. Pure.

use games::RESIGN;
use protocol::{Code, Move, Refusal, Seat, Status, Verdict};
use store::{FinishedGame, JournalKind, Participant, PlayerId, Time};

use super::decide::{Action, Command};
use super::event::{Event, Occupant};
use super::expiry;
use super::state::TableState;
use crate::runtime::{Aggregate, ApplyError, Change, Env, Summary};

impl Aggregate for TableState {
    type Event = Event;
    type Command = Command;
    type Child = TableState;
    const KIND: JournalKind = JournalKind::Table;
    const NOUN: &str = "table";

    fn open(code: Code, first: Event) -> Result<TableState, ApplyError> {
        let Event::Opened(opening) = first else { return Err("it was never opened".into()) };
        TableState::new(code, *opening)
    }

    fn apply(&mut self, event: &Event) -> Result<(), ApplyError> {
        let (status, present) = (self.status(), self.occupants.len());
        let (waiting, playing) = (status == Status::Waiting, status == Status::Playing);
        match *event {
            Event::Sat(seat, ref occupant) if waiting && present < self.seats && seat.index() <= present => {
                self.occupants.insert(seat.index(), occupant.clone());
            }
            Event::Came(seat) if waiting && seat.index() < present => {
                let occupant = &mut self.occupants[seat.index()];
                (occupant.awaited, occupant.uninformed) = (false, false);
            }
            Event::Left(seat) if waiting && seat.index() < present => drop(self.occupants.remove(seat.index())),
            Event::Removed(seat) if waiting && seat.index() < present => {
                self.removed.extend(self.occupants.remove(seat.index()).player);
            }
            Event::Declined(seat) if waiting && seat.index() < present => {
                let occupant = self.occupants.remove(seat.index());
                self.seats -= 1;
                // The last to leave has only taken their own offer back.
                self.declined.extend(self.host().map(|_| occupant.name));
            }
            Event::Renamed(seat, ref name) if seat.index() < present => {
                self.occupants[seat.index()].name = name.clone()
            }
            Event::Started(at) if waiting => self.start(at)?,
            Event::Move(seat, ref name) if playing => self.make_move(Move::new(seat, name.clone()))?,
            Event::Timeout(seat, ref name) if playing => {
                self.make_move(Move { timeout: true, ..Move::new(seat, name.clone()) })?;
            }
            Event::Claimed(seat) if playing => self.make_move(Move { claimed: true, ..Move::new(seat, RESIGN) })?,
            Event::StandIn(seat, ref bot) if playing && seat.index() < present => {
                (self.occupants[seat.index()].stand_in, self.had_stand_in) = (Some(bot.clone()), true);
            }
            Event::Returned(seat) if playing && seat.index() < present => {
                (self.occupants[seat.index()].stand_in, self.untold_forfeit[seat.index()]) = (None, false);
            }
            Event::Ended(at) if self.ended.is_none() => self.ended = Some(at),
            Event::Next(code) if status == Status::Over => self.next = Some(code),
            _ => return Err(format!("the event does not fit a table that is {status:?}").into()),
        }
        self.revision += usize::from(!event.is_plain_move());
        Ok(())
    }

    fn decide(&self, command: &Command, env: &dyn Env) -> Result<Change<Self>, Refusal> {
        Ok(match *command {
            Command::Act(player, ref action) => match self.decide_action(player, action, env)? {
                Some(started @ Event::Started(_)) => Change::of(self.free_kept_places().chain([started])),
                event => Change::of(event),
            },
            Command::Rematch { player, replacing } => self.rematch(player, replacing, env)?,
            Command::Close { running_too } => {
                let closes = self.status() == Status::Waiting || (running_too && self.status() == Status::Playing);
                Change::of(closes.then(|| Event::Ended(env.now())))
            }
            Command::Append(ref event) => Change::of([event.clone()]),
        })
    }

    fn follow_up(&self, env: &dyn Env) -> Change<Self> {
        let is_turned_down = || !self.declined.is_empty() && self.people().count() < 2;
        match self.status() {
            Status::Waiting if is_turned_down() => Change::of([Event::Ended(env.now())]),
            Status::Waiting if self.is_ready() => Change::of([Event::Started(env.now())]),
            Status::Waiting if self.host().is_none() && self.season.is_none() => Change::of([Event::Ended(env.now())]),
            Status::Over if self.ended.is_none() => Change::of([Event::Ended(env.now())]),
            Status::Over if self.next.is_none() => self.next_deal(env).unwrap_or_default(),
            _ => Change::default(),
        }
    }

    /// To the store a game runs until the event that ends it, which follows its last move.
    fn summary(&self, touched: Time) -> Summary {
        let status = if self.ended.is_none() && self.started.is_some() { Status::Playing } else { self.status() };
        let is_member = |&(seat, occupant): &(Seat, &Occupant)| {
            self.ended.is_none() && !occupant.uninformed && (!self.has_resigned(seat) || self.has_untold_forfeit(seat))
        };
        let members = self.seated().filter(is_member).filter_map(|(_, occupant)| occupant.player).collect();
        Summary { status, members, due: expiry::due(self, touched), listing: None }
    }

    fn players(&self) -> Vec<PlayerId> {
        self.occupants.iter().filter_map(|occupant| occupant.player).collect()
    }

    /// None for a table that was closed before its deal.
    fn finished_game(&self, env: &dyn Env) -> Option<FinishedGame> {
        let (played_out, result) = (self.play.as_ref()?.outcome().is_some(), self.result()?);
        let participants = self.seated().map(|(seat, occupant)| Participant {
            player: occupant.player,
            name: occupant.name.clone(),
            verdict: match result.winners[..] {
                _ if !played_out => Verdict::Void,
                [] => Verdict::Drawn,
                [winner] if winner == seat => Verdict::Won,
                _ if result.winners.contains(&seat) => Verdict::Drawn,
                _ => Verdict::Lost,
            },
            absent: occupant.player.is_some_and(|player| !env.is_online(player)),
        });
        Some(FinishedGame {
            game: self.kind.name().into(),
            ended: self.ended?,
            private: self.private,
            rated: self.is_rated(),
            participants: participants.collect(),
            reason: result.reason,
        })
    }

    fn is_move(event: &Event) -> bool {
        matches!(event, Event::Move(..) | Event::Timeout(..) | Event::Claimed(_))
    }

    fn keeps_summary(event: &Event) -> bool {
        event.is_plain_move()
    }

    /// Nobody is to miss a move, or the one state that shows them at the table.
    fn may_share_commit(command: &Command) -> bool {
        matches!(command, Command::Act(_, Action::Join(_) | Action::Rename(_)))
    }
}
