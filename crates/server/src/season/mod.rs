//! One season: it makes its fixtures, opens their tables and takes down their results.

mod absences;
mod actor;
mod aggregate;
mod config;
mod decide;
mod event;
mod inspection;
mod progress;
mod standings;
mod state;

pub(crate) use actor::{Season, SeasonMessage};
pub(crate) use config::SeasonConfig;
pub(crate) use decide::{Action, Command};
pub(crate) use event::Event;
pub(crate) use state::SeasonState;
