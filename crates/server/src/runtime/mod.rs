//! The one runtime of tables and seasons.
//!
//! Either is a journal, a pure [`Aggregate`] that is replayed from it, and an [`Actor`] that holds what the journal does
//! not: viewers and clocks. Loading, conflicts, recovery, alarms and catching up with other servers are all here.

mod actor;
mod aggregate;
mod env;
mod instance;
mod registry;
mod replayed;

pub(crate) use actor::{Actor, Alarm, PublishReason};
pub(crate) use aggregate::{Aggregate, ApplyError, Change, Summary};
pub(crate) use env::Env;
pub(crate) use instance::Message;
pub(crate) use registry::Runtime;
pub(crate) use replayed::Replayed;
