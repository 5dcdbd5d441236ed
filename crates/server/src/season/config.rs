//! A season's terms. They are the first event of its journal, so this is a stored format.

use std::time::Duration;

use games::{CLOCK, GameKind, MATCH_TO};
use protocol::{CreateSeason, ErrorCode, Options, Refusal, SmolStr, limits};
use serde::{Deserialize, Serialize};
use store::PlayerId;

use crate::names::harmless_line;

/// The most seconds for a round, or before a walkover.
const LONGEST_WAIT: u32 = 60 * 24 * 60 * 60;

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct SeasonConfig {
    pub name: SmolStr,
    pub game: SmolStr,
    pub creator: PlayerId,
    pub creator_name: SmolStr,
    pub options: Options,
    pub ready_check: bool,
    pub points: [u16; 3],
    /// Seconds for each round, or 0.
    pub deadline: u32,
    pub private: bool,
    #[serde(default = "CreateSeason::default_legs")]
    pub legs: u32,
    /// In each fixture.
    #[serde(default = "CreateSeason::default_games")]
    pub games: u32,
    /// Seconds, or 0 for never.
    #[serde(default)]
    pub walkover_after: u32,
}

impl SeasonConfig {
    pub fn new(create: &CreateSeason, creator: PlayerId, creator_name: SmolStr) -> Result<SeasonConfig, Refusal> {
        let refuse = |why: String| Err(ErrorCode::BadRequest.because(why));
        let (kind, name) = (GameKind::named(&create.game)?, harmless_line(&create.name));
        kind.check_table(2, &create.options)?;
        create.bots.iter().try_for_each(|bot| kind.check_bot(bot))?;
        check_wait("a deadline", create.deadline)?;
        check_wait("the wait for a walkover", create.walkover_after)?;
        if !(1..=limits::SEASON_NAME).contains(&name.chars().count()) {
            return refuse(format!("a season's name has 1 to {} characters", limits::SEASON_NAME));
        }
        if !(1..=2).contains(&create.legs) {
            return refuse("a season has 1 or 2 legs".into());
        }
        if !(1..=limits::FIXTURE_GAMES).contains(&create.games) {
            return refuse(format!("a fixture has 1 to {} games", limits::FIXTURE_GAMES));
        }
        if create.options.number(&CLOCK) == 0 {
            return refuse("a season's games need a clock, so that nobody can stall it".into());
        }
        if create.options.number(&MATCH_TO) > 0 {
            return refuse("a season's fixture is a number of games, not a match to points".into());
        }
        Ok(SeasonConfig {
            name: name.into(),
            game: create.game.clone(),
            creator,
            creator_name,
            options: create.options.clone(),
            ready_check: create.ready_check,
            points: create.points.unwrap_or([3, 1, 0]),
            deadline: create.deadline,
            private: create.private,
            legs: create.legs,
            games: create.games,
            walkover_after: create.walkover_after,
        })
    }

    pub fn check_room_for(&self, entrants: usize) -> Result<(), Refusal> {
        let refuse = |why: String| Err(ErrorCode::Limit.because(why));
        if entrants > limits::ENTRANTS {
            return refuse(format!("a season has {} entrants at most", limits::ENTRANTS));
        }
        let games = entrants * entrants.saturating_sub(1) / 2 * (self.legs * self.games) as usize;
        if games > limits::SEASON_GAMES {
            let most = limits::SEASON_GAMES;
            return refuse(format!("{entrants} entrants would play {games} games, and a season has {most} at most"));
        }
        Ok(())
    }

    /// The time that each round has.
    pub fn round_time(&self) -> Option<Duration> {
        unless_zero(self.deadline)
    }

    /// How long an entrant may stay away from a fixture that is due.
    pub fn absence_limit(&self) -> Option<Duration> {
        unless_zero(self.walkover_after)
    }
}

pub(super) fn check_wait(what: &str, seconds: u32) -> Result<(), Refusal> {
    if seconds > LONGEST_WAIT {
        return Err(ErrorCode::BadRequest.because(format!("{what} is {LONGEST_WAIT} seconds (60 days) at most")));
    }
    Ok(())
}

fn unless_zero(seconds: u32) -> Option<Duration> {
    (seconds > 0).then(|| Duration::from_secs(seconds.into()))
}
