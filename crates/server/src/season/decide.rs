//! Whether a player may do what they ask in a season, and the event that it comes to. Pure.

use std::collections::HashMap;

use league::{ScheduleOptions, SearchEffort, Teams};
use protocol::{Code, ErrorCode, Refusal, SmolStr, Status};
use store::{PlayerId, Time};

use super::config::check_wait;
use super::event::Event;
use super::progress::Expiries;
use super::state::SeasonState;
use crate::names;
use crate::table::{FixtureReport, Occupant};

const MAX_CHANGES: usize = 2000;

/// A request that changes a season.
#[derive(Clone, Debug)]
pub(crate) enum Action {
    Enter(Occupant),
    Start,
    /// The player, or the entrant of this name.
    Withdraw(Option<SmolStr>),
    SetDeadline(u32),
    Rename(SmolStr),
    Close,
}

pub(crate) enum Command {
    Act(PlayerId, Action),
    /// Takes the next step that the season can take by itself.
    Advance {
        expiries: Expiries,
        /// Of the fixtures' tables that have ended.
        reports: HashMap<Code, FixtureReport>,
        /// The time of the last event.
        touched: Time,
    },
}

impl SeasonState {
    /// None if the action is allowed and there is nothing to do.
    pub(super) fn decide_action(&self, player: PlayerId, action: &Action, now: Time) -> Result<Option<Event>, Refusal> {
        match action {
            Action::Enter(_) if self.place_of(player).is_some_and(|place| !self.entrants[place].withdrawn) => Ok(None),
            Action::Enter(_) | Action::SetDeadline(_) if self.changes >= MAX_CHANGES => {
                Err(ErrorCode::Limit.because(format!("a season takes {MAX_CHANGES} entries and deadlines at most")))
            }
            Action::Enter(newcomer) => self.decide_entry(newcomer).map(Some),
            Action::Start => {
                self.check_creator(player)?;
                self.check_waiting()?;
                self.draw(now).map(Some)
            }
            Action::Withdraw(name) => self.decide_withdrawal(player, name.as_deref()),
            Action::SetDeadline(seconds) => {
                self.check_creator(player)?;
                self.check_not_over()?;
                check_wait("a deadline", *seconds).map(|()| Some(Event::Deadline(*seconds, now)))
            }
            Action::Rename(name) => {
                let others = self.entrants.iter().filter(|entrant| entrant.occupant.player != Some(player));
                let free = Teams::new(others.map(|entrant| &entrant.occupant.name).chain([name])).is_ok();
                Ok(free.then(|| Event::Renamed(player, name.clone())))
            }
            Action::Close => self.check_creator(player).map(|()| (!self.ended).then_some(Event::Ended(now))),
        }
    }

    fn decide_entry(&self, newcomer: &Occupant) -> Result<Event, Refusal> {
        self.check_waiting()?;
        self.config.check_room_for(self.entrants.len() + 1)?;
        // A built-in bot gives way to a player of its name.
        let players = self.entrants.iter().map(|entrant| &entrant.occupant).filter(|it| it.player.is_some());
        Teams::new(players.chain([newcomer]).map(|it| &it.name))
            .map_err(|error| ErrorCode::NameTaken.because(error))?;
        Ok(Event::Entered(newcomer.clone()))
    }

    fn decide_withdrawal(&self, player: PlayerId, name: Option<&str>) -> Result<Option<Event>, Refusal> {
        let place = match name.map(names::key) {
            Some(key) => self.names().position(|name| names::key(name) == key),
            None => self.place_of(player),
        };
        let place = place.ok_or_else(|| ErrorCode::NotSeated.because("the season has no such entrant"))?;
        if self.place_of(player) != Some(place) {
            self.check_creator(player)?;
        }
        self.check_not_over()?;
        Ok((!self.entrants[place].withdrawn).then_some(Event::Withdrew(place)))
    }

    /// The search for a lower carry-over is left out: it would hold up an I/O thread, and nobody tires here.
    fn draw(&self, now: Time) -> Result<Event, Refusal> {
        if self.entrants.len() < 2 {
            return Err(ErrorCode::NotAllowed.because("a season takes two entrants or more"));
        }
        let mut plan = ScheduleOptions::default();
        (plan.legs, plan.seed, plan.search) = (self.config.legs, now.0 as u64, SearchEffort::Off);
        let rounds = Teams::new(self.names()).and_then(|teams| {
            let season = plan.schedule(&teams)?.season;
            let pair = |it: &league::Match| Ok([teams.find(it.home)?, teams.find(it.away)?]);
            season.rounds().map(|round| round.matches.iter().map(pair).collect()).collect()
        });
        rounds.map(Event::Drawn).map_err(|error| ErrorCode::NotAllowed.because(error))
    }

    pub fn names(&self) -> impl Iterator<Item = &SmolStr> {
        self.entrants.iter().map(|entrant| &entrant.occupant.name)
    }

    fn check_creator(&self, player: PlayerId) -> Result<(), Refusal> {
        if self.config.creator != player {
            return Err(ErrorCode::NotAllowed.because("only the season's creator may do that"));
        }
        Ok(())
    }

    fn check_waiting(&self) -> Result<(), Refusal> {
        match self.status() {
            Status::Waiting => Ok(()),
            Status::Playing => Err(ErrorCode::InProgress.because("the season has begun")),
            Status::Over => Err(ErrorCode::InProgress.because("the season is over")),
        }
    }

    fn check_not_over(&self) -> Result<(), Refusal> {
        if self.ended { Err(ErrorCode::NotAllowed.because("the season is over")) } else { Ok(()) }
    }
}
