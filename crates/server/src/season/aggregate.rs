//! A season as the runtime sees it. A fixture's table is opened in the commit that names it, so neither can be lost.

use std::time::Duration;

use protocol::{Code, Refusal, Status};
use store::{JournalKind, PlayerId, Time};

use super::decide::Command;
use super::event::Event;
use super::state::SeasonState;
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
        SeasonState::new(code, *config)
    }

    fn apply(&mut self, event: &Event) -> Result<(), ApplyError> {
        self.apply_event(event)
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
            members: self.members(),
            due,
            listing: Some((listing.into(), !self.config.private)),
        }
    }

    fn players(&self) -> Vec<PlayerId> {
        self.members()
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
