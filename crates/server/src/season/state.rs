//! A season's state as the sum of its events. Pure: the same journal always gives the same state.

use std::sync::Arc;

use games::GameKind;
use protocol::{Code, Status};
use store::{PlayerId, Time};

use super::config::SeasonConfig;
use super::event::{Event, FixtureResult};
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
    pub fn new(code: Code, config: SeasonConfig) -> Result<SeasonState, ApplyError> {
        let (kind, (entrants, rounds, begun, counted_from, ended, changes)) =
            (GameKind::named(&config.game)?, Default::default());
        Ok(SeasonState { code, kind, config, entrants, rounds, begun, counted_from, ended, changes })
    }

    pub fn apply_event(&mut self, event: &Event) -> Result<(), ApplyError> {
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

    /// A second `greedy` becomes `greedy-2`. So does the first, if a player had that name before there was such a bot.
    fn number_namesake(&mut self, name: &str) {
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
    fn undecided_mut(&mut self, index: usize) -> Result<&mut Fixture, ApplyError> {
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

    /// The creator, and the players who are in it.
    pub fn members(&self) -> Vec<PlayerId> {
        let playing = self.entrants.iter().filter(|it| !it.withdrawn).filter_map(|it| it.occupant.player);
        playing.filter(|&player| player != self.config.creator).chain([self.config.creator]).collect()
    }

    /// When the current round's time is up.
    pub fn deadline(&self) -> Option<Time> {
        self.config.round_time().filter(|_| self.status() == Status::Playing).map(|allowed| self.counted_from + allowed)
    }
}
