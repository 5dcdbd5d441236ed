//! Whom a player keeps beating. The same result again is less evidence of skill, so it moves the ratings less.

use std::fmt;

use protocol::SmolStr;
use serde::{Serialize, Serializer};

use crate::sql::FromSqlValue;
use crate::{PlayerId, SqlValue};

/// The opponents who are remembered.
const OPPONENTS: usize = 16;
/// Each win in a row over one opponent weighs this much of the one before, so all of them together weigh as five.
const DECAY: f64 = 0.8;

/// The wins in a row over each opponent, with the one who was beaten last at the end.
#[derive(Clone, Default)]
pub(crate) struct Streaks(Vec<(PlayerId, u16)>);

impl Streaks {
    /// Returns the weight of this win, which is 1 for the first of a streak.
    pub fn add_win(&mut self, opponent: PlayerId) -> f64 {
        let before = self.end(opponent);
        if self.0.len() >= OPPONENTS {
            self.0.remove(0);
        }
        self.0.push((opponent, before.saturating_add(1)));
        DECAY.powi(before.into())
    }

    /// Returns how long the streak was.
    pub fn end(&mut self, opponent: PlayerId) -> u16 {
        self.0.iter().position(|(other, _)| *other == opponent).map_or(0, |index| self.0.remove(index).1)
    }
}

/// As the column `beaten` has it.
impl fmt::Display for Streaks {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        self.0.iter().try_for_each(|(opponent, wins)| write!(f, "{}:{wins} ", opponent.0))
    }
}

impl Serialize for Streaks {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_str(self)
    }
}

impl FromSqlValue for Streaks {
    fn from_value(cell: SqlValue) -> Option<Streaks> {
        let streak = |pair: &str| {
            let (opponent, wins) = pair.split_once(':')?;
            Some((PlayerId(opponent.parse().ok()?), wins.parse().ok()?))
        };
        let text = Option::<SmolStr>::from_value(cell)?.unwrap_or_default();
        text.split_whitespace().map(streak).collect::<Option<_>>().map(Streaks)
    }
}
