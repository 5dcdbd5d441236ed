//! The options of a repair.

use jiff::civil::{Date, Time};
use jiff::tz::TimeZone;

use super::availability::Availability;
use crate::Rename;

/// What [`Season::repair`](crate::Season::repair) is to do besides giving the postponed matches new dates.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct RepairOptions {
    /// Teams that join. Each meets every other of its division as often as those meet each other. Where there are
    /// several divisions, it is written with its own: `Otters=U9`.
    pub add: Vec<String>,
    /// Teams that leave, each with the one that takes over its unplayed matches.
    pub replace: Vec<Rename>,
    /// The first day to use. With `None`, the season's own match days are used, and then more at the same pace.
    pub start: Option<Date>,
    /// The days from one date to the next, up to 366.
    pub every: Option<u32>,
    /// The kick-off of the matches that get a date. With `None` they keep their own, or get the season's usual one.
    pub time: Option<Time>,
    /// The league's zone. A match whose offset from UTC is this zone's keeps its time on the clock when the clocks change.
    pub zone: Option<TimeZone>,
    /// What the new dates must respect.
    pub availability: Availability,
}
