//! One table: a game, the people at it, and its clock. It knows no rules; those live in `games`.

mod actor;
mod aggregate;
mod audience;
mod clock;
mod decide;
mod encode;
mod event;
mod expiry;
mod next;
mod state;

pub(crate) use actor::{EndingListener, Table, TableMessage};
pub(crate) use decide::{Action, Command};
pub(crate) use event::{Occupant, Opening};
pub(crate) use state::{FixtureReport, TableState};
