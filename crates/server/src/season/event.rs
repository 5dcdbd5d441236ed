//! What a season's journal holds, one event a line as JSON. This is a stored format: add to it, and change nothing.

use protocol::{Code, SmolStr};
use serde::{Deserialize, Serialize};
use store::{PlayerId, Time};

use super::config::SeasonConfig;
use crate::table::Occupant;

/// Entrants and fixtures are named by their places in their lists, and fixtures within the current round.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Event {
    /// Always the first.
    Opened(Box<SeasonConfig>),
    Entered(Occupant),
    /// Before the start the entrant is struck off. After it, their results stand.
    Withdrew(usize),
    Renamed(PlayerId, SmolStr),
    /// The home and away entrants of every round. They are stored so that a later scheduler changes no season.
    Drawn(Vec<Vec<[usize; 2]>>),
    /// The next round begins.
    Round(Time),
    /// The seconds for each round, counted from this time for the current one.
    Deadline(u32, Time),
    /// An entrant was connected in this round while their opponent was not.
    Appeared(usize),
    /// A fixture's table is opened, or with None is given up because it was closed without a result.
    Table(usize, Option<Code>),
    /// The game at a fixture's table has ended so, and another is to follow.
    Game(usize, FixtureResult),
    /// The fixture's last game has ended so, or the whole fixture is forfeited.
    Decided(usize, FixtureResult),
    Ended(Time),
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum FixtureResult {
    HomeWon,
    AwayWon,
    Drawn,
    HomeWalkover,
    AwayWalkover,
    DoubleForfeit,
}

impl FixtureResult {
    /// For a game, given which of home and away won it. A shared win is a draw.
    pub fn played(won: [bool; 2]) -> FixtureResult {
        match won {
            [true, false] => FixtureResult::HomeWon,
            [false, true] => FixtureResult::AwayWon,
            _ => FixtureResult::Drawn,
        }
    }

    /// For a fixture that is not played, given which of home and away have a claim to it.
    pub fn unplayed(claims: [bool; 2]) -> FixtureResult {
        match claims {
            [true, false] => FixtureResult::HomeWalkover,
            [false, true] => FixtureResult::AwayWalkover,
            _ => FixtureResult::DoubleForfeit,
        }
    }

    /// The fixture's score after this. A forfeit strikes the games so far, and a walkover wins all that it has.
    pub fn score_after(self, [home, away]: [u32; 2], games: u32) -> [u32; 2] {
        match self {
            FixtureResult::HomeWon => [home + 1, away],
            FixtureResult::AwayWon => [home, away + 1],
            FixtureResult::Drawn => [home, away],
            FixtureResult::HomeWalkover => [games, 0],
            FixtureResult::AwayWalkover => [0, games],
            FixtureResult::DoubleForfeit => [0, 0],
        }
    }
}
