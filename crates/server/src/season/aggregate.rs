//! A season as the runtime sees it. A fixture's table is opened in the commit that names it, so neither can be lost.

use std::time::Duration;

use games::GameKind;
use protocol::{Code, Refusal, Status};
use store::{JournalKind, PlayerId, Time};

use super::decide::Command;
use super::event::Event;
use super::state::{Entrant, Fixture, SeasonState};
use crate::runtime::{Aggregate, ApplyError, Change, Env, Summary};
use crate::table::TableState;

/// A season in which nothing happens for this long is closed.
const ABANDONED: Duration = Duration::from_secs(90 * 24 * 60 * 60);
/// As a time at which to be due: from the moment that a server starts.
const ALWAYS: Time = Time(0);

impl Aggregate for SeasonState {
    type Event = Event;
    type Command = Command;
    type Child = TableState;
    const KIND: JournalKind = JournalKind::Season;
    const NOUN: &str = "season";

    fn open(code: Code, first: Event) -> Result<SeasonState, ApplyError> {
        let Event::Opened(config) = first else { return Err("it was never opened".into()) };
        let (entrants, rounds, begun, counted_from, ended, changes) = Default::default();
        let (kind, config) = (GameKind::named(&config.game)?, *config);
        Ok(SeasonState { code, kind, config, entrants, rounds, begun, counted_from, ended, changes })
    }

    fn apply(&mut self, event: &Event) -> Result<(), ApplyError> {
        let (status, entered, games) = (self.status(), self.entrants.len(), self.config.games);
        let waiting = status == Status::Waiting;
        match *event {
            Event::Entered(ref occupant) if waiting => {
                self.entrants.push(Entrant { occupant: occupant.clone(), withdrawn: false, appeared: false });
                self.number_namesake(&occupant.name);
            }
            Event::Withdrew(entrant) if waiting && entrant < entered => drop(self.entrants.remove(entrant)),
            Event::Withdrew(entrant) if entrant < entered => self.entrants[entrant].withdrawn = true,
            Event::Renamed(player, ref name) => {
                self.place_of(player).inspect(|&place| self.entrants[place].occupant.name = name.clone());
                if self.config.creator == player {
                    self.config.creator_name = name.clone();
                }
            }
            Event::Drawn(ref rounds) if waiting && rounds.iter().flatten().flatten().all(|&it| it < entered) => {
                let fixture = |&entrants| Fixture { entrants, ..Fixture::default() };
                self.rounds = rounds.iter().map(|pairs| pairs.iter().map(fixture).collect()).collect();
            }
            Event::Round(at) if self.begun < self.rounds.len() && self.undecided().next().is_none() => {
                (self.begun, self.counted_from) = (self.begun + 1, at);
                self.entrants.iter_mut().for_each(|entrant| entrant.appeared = false);
            }
            Event::Deadline(seconds, at) => (self.config.deadline, self.counted_from) = (seconds, at),
            Event::Appeared(entrant) if entrant < entered => self.entrants[entrant].appeared = true,
            Event::Table(fixture, table) => self.undecided_mut(fixture)?.table = table,
            Event::Game(fixture, result) => {
                let fixture = self.undecided_mut(fixture)?;
                fixture.earlier_tables.push(fixture.table.take().ok_or("the fixture has no table")?);
                fixture.score = result.score_after(fixture.score, games);
            }
            Event::Decided(fixture, result) => {
                let fixture = self.undecided_mut(fixture)?;
                (fixture.score, fixture.result) = (result.score_after(fixture.score, games), Some(result));
            }
            Event::Ended(_) if !self.ended => self.ended = true,
            _ => return Err(format!("the event does not fit a season that is {status:?}").into()),
        }
        self.changes += usize::from(matches!(event, Event::Entered(_) | Event::Deadline(..)));
        Ok(())
    }

    fn decide(&self, command: &Command, env: &dyn Env) -> Result<Change<Self>, Refusal> {
        match command {
            Command::Act(player, action) => self.decide_action(*player, action, env.now()).map(Change::of),
            Command::Advance { expiries, reports, touched } => {
                let step = self.next_step(expiries, reports, env);
                let is_abandoned = step.events.is_empty() && !self.ended && *touched + ABANDONED <= env.now();
                Ok(if is_abandoned { Change::of([Event::Ended(env.now())]) } else { step })
            }
        }
    }

    fn summary(&self, touched: Time) -> Summary {
        let due = match self.status() {
            Status::Playing if !self.only_waits_for_people() => Some(ALWAYS),
            Status::Waiting | Status::Playing => Some(self.deadline().unwrap_or(touched + ABANDONED)),
            Status::Over => self.open_tables().next().map(|_| ALWAYS),
        };
        let listing = serde_json::to_string(&self.listing()).expect("a listing is plain data");
        Summary {
            status: self.status(),
            members: self.players(),
            due,
            listing: Some((listing.into(), !self.config.private)),
        }
    }

    /// The creator, and the players who are in it.
    fn players(&self) -> Vec<PlayerId> {
        let playing = self.entrants.iter().filter(|it| !it.withdrawn).filter_map(|it| it.occupant.player);
        playing.filter(|&player| player != self.config.creator).chain([self.config.creator]).collect()
    }

    fn may_share_commit(_: &Command) -> bool {
        true
    }
}

impl SeasonState {
    /// Whether nothing can happen until somebody connects or the deadline passes.
    fn only_waits_for_people(&self) -> bool {
        let has_player = |fixture| self.sides(fixture).iter().any(|side| side.occupant.player.is_some());
        self.config.absence_limit().is_none()
            && self.undecided().next().is_some()
            && self.undecided().all(|(_, fixture)| fixture.table.is_none() && has_player(fixture))
    }
}
