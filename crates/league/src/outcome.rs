//! What became of a match.

use std::cmp::Ordering;

use crate::Number;

/// One of the two sides of a match.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Side {
    /// The team named first.
    Home,
    /// The team named second.
    Away,
}

impl Side {
    pub(crate) const BOTH: [Self; 2] = [Self::Home, Self::Away];

    /// The side with the higher score.
    pub(crate) fn leading([home, away]: [Number; 2]) -> Option<Self> {
        match home.cmp(&away) {
            Ordering::Greater => Some(Self::Home),
            Ordering::Equal => None,
            Ordering::Less => Some(Self::Away),
        }
    }

    /// A pair that begins with this side's value, home first.
    pub(crate) fn ordered<T>(self, [own, other]: [T; 2]) -> [T; 2] {
        if self == Self::Home { [own, other] } else { [other, own] }
    }

    /// The opposing side.
    pub fn other(self) -> Self {
        match self {
            Self::Home => Self::Away,
            Self::Away => Self::Home,
        }
    }
}

/// What became of a match.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Outcome {
    /// Not played yet.
    #[default]
    Unplayed,
    /// Played, with the home score and the away score.
    Played([Number; 2]),
    /// One side forfeited.
    Walkover {
        /// The side that is awarded the match.
        winner: Side,
        /// The home and away scores to count, in place of [`Rules::walkover`](crate::Rules::walkover).
        score: Option<[Number; 2]>,
    },
    /// Both sides forfeited, and both lose.
    DoubleForfeit,
    /// Abandoned or rained off. See [`Rules::no_result`](crate::Rules::no_result).
    NoResult,
}

impl Outcome {
    /// A match played to this score.
    pub fn played(home: impl Into<Number>, away: impl Into<Number>) -> Self {
        Self::Played([home.into(), away.into()])
    }

    /// A match awarded to `winner`, at the score that the rules give for a walkover.
    pub fn walkover(winner: Side) -> Self {
        Self::Walkover { winner, score: None }
    }

    /// The home and away scores, if any were recorded.
    pub fn score(self) -> Option<[Number; 2]> {
        match self {
            Self::Played(score) => Some(score),
            Self::Walkover { score, .. } => score,
            _ => None,
        }
    }

    /// The words for this in a sheet's `outcome` column.
    pub(crate) fn label(self) -> Option<&'static str> {
        match self {
            Self::Unplayed | Self::Played(_) => None,
            Self::Walkover { winner: Side::Home, .. } => Some("away forfeit"),
            Self::Walkover { winner: Side::Away, .. } => Some("home forfeit"),
            Self::DoubleForfeit => Some("double forfeit"),
            Self::NoResult => Some("no result"),
        }
    }
}

/// Why a match does not take place on its date.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum CallOff {
    /// It is to be played on another day, and is [`Outcome::Unplayed`].
    Postponed,
    /// It will not be played, and has [`Outcome::NoResult`].
    Cancelled,
    /// One of its teams has left the league. It is [`Outcome::Unplayed`].
    Withdrawn,
}

impl CallOff {
    pub(crate) fn outcome(self) -> Outcome {
        if self == Self::Cancelled { Outcome::NoResult } else { Outcome::Unplayed }
    }

    /// The word for this in a sheet's `outcome` column.
    pub(crate) fn label(self) -> &'static str {
        match self {
            Self::Postponed => "postponed",
            Self::Cancelled => "cancelled",
            Self::Withdrawn => "withdrawn",
        }
    }
}

/// The score that decides a match. In cricket, a side that chases a revised target has to beat one run less than that.
pub(crate) fn deciding_score([home, away]: [Number; 2], targets: [Option<Number>; 2]) -> [Number; 2] {
    match targets {
        [Some(target), None] => [home, target - 1.into()],
        [None, Some(target)] => [target - 1.into(), away],
        _ => [home, away],
    }
}
