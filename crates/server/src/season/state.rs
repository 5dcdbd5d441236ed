//! A season's state, which its events add up to. Pure.

use std::sync::Arc;

use games::GameKind;
use protocol::{Code, Status};
use store::{PlayerId, Time};

use super::config::SeasonConfig;
use super::event::FixtureResult;
use crate::names;
use crate::runtime::ApplyError;
use crate::table::Occupant;

#[derive(Clone)]
pub(crate) struct SeasonState {
    pub code: Code,
    pub kind: &'static GameKind,
    pub config: SeasonConfig,
    pub entrants: Vec<Entrant>,
    /// Shared, so that a copy of the largest season is cheap.
    pub rounds: Vec<Arc<[Fixture]>>,
    /// How many rounds have begun.
    pub begun: usize,
    /// When the current round's time began to run.
    pub counted_from: Time,
    pub ended: bool,
    /// Entries and new deadlines, of which people could otherwise ask for any number.
    pub changes: usize,
}

#[derive(Clone)]
pub(crate) struct Entrant {
    pub occupant: Occupant,
    pub withdrawn: bool,
    /// In the current round.
    pub appeared: bool,
}

#[derive(Clone, Default)]
pub(crate) struct Fixture {
    /// Home, then away.
    pub entrants: [usize; 2],
    /// Of the game that is open, or was the last.
    pub table: Option<Code>,
    pub earlier_tables: Vec<Code>,
    /// The games that each side has won.
    pub score: [u32; 2],
    pub result: Option<FixtureResult>,
}

impl SeasonState {
    /// A second `greedy` becomes `greedy-2`. So does the first, if a player had that name before there was such a bot.
    pub(super) fn number_namesake(&mut self, name: &str) {
        let key = names::key(name);
        let is_namesake = |entrant: &Entrant| entrant.occupant.built_in_bot().is_some() && entrant.occupant.name == key;
        let Some(place) = self.entrants.iter().rposition(is_namesake) else { return };
        let taken: Vec<_> = self.entrants.iter().map(|entrant| names::key(&entrant.occupant.name)).collect();
        let occupant = &mut self.entrants[place].occupant;
        if let (Some(bot), 2..) = (occupant.built_in_bot(), taken.iter().filter(|it| **it == key).count()) {
            let free = (2..).map(|number| format!("{bot}-{number}")).find(|numbered| !taken.contains(numbered));
            occupant.name = free.unwrap_or_default().into();
        }
    }

    /// Refusing a fixture that is decided is what makes each count exactly once.
    pub(super) fn undecided_mut(&mut self, index: usize) -> Result<&mut Fixture, ApplyError> {
        let fixture = self.begun.checked_sub(1).and_then(|round| Arc::make_mut(&mut self.rounds[round]).get_mut(index));
        fixture.filter(|it| it.result.is_none()).ok_or_else(|| format!("fixture {index} is not open").into())
    }

    pub fn status(&self) -> Status {
        match (self.ended, self.rounds.is_empty()) {
            (true, _) => Status::Over,
            (false, true) => Status::Waiting,
            (false, false) => Status::Playing,
        }
    }

    /// The fixtures of the current round that are still to be played.
    pub fn undecided(&self) -> impl Iterator<Item = (usize, &Fixture)> {
        self.without_result().filter(|_| !self.ended)
    }

    /// The tables of whose end the season has yet to hear, also if it is over itself.
    pub fn open_tables(&self) -> impl Iterator<Item = (usize, &Fixture, Code)> {
        self.without_result().filter_map(|(index, fixture)| Some((index, fixture, fixture.table?)))
    }

    fn without_result(&self) -> impl Iterator<Item = (usize, &Fixture)> {
        let round = self.begun.checked_sub(1).map_or(&[][..], |round| &self.rounds[round]);
        round.iter().enumerate().filter(|(_, fixture)| fixture.result.is_none())
    }

    pub fn sides(&self, fixture: &Fixture) -> [&Entrant; 2] {
        fixture.entrants.map(|entrant| &self.entrants[entrant])
    }

    pub fn place_of(&self, player: PlayerId) -> Option<usize> {
        self.entrants.iter().position(|entrant| entrant.occupant.player == Some(player))
    }

    /// When the current round's time is up.
    pub fn deadline(&self) -> Option<Time> {
        self.config.round_time().filter(|_| self.status() == Status::Playing).map(|allowed| self.counted_from + allowed)
    }
}
