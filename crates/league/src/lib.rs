#![doc = include_str!("../README.md")]
#![warn(missing_docs)]

mod error;
mod number;
#[cfg(feature = "files")]
pub mod read;
mod schedule;
mod season;
#[cfg(feature = "files")]
pub mod settings;
mod spelling;
mod standings;
mod teams;
pub mod write;

pub use error::Error;
/// The dates, times and zones in this crate's interface are this library's.
pub use jiff;
pub use number::Number;
pub use schedule::{Bounds, Clash, Dates, Days, Plan, Progress, Quality, Schedule, Search, Wish};
pub use season::{Kickoff, Match, Outcome, Round, Season, Side};
pub use standings::{Adjustment, Bonus, NetRunRate, Points, Row, Rules, Table, Tiebreak, Withdrawal};
pub use teams::Teams;
