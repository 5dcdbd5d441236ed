//! All that parlor keeps: the journals of tables and seasons, the players, and their results.
//!
//! A journal is a list of events that only grows. Its events are opaque here; what they mean is the server's business.
//! A [`Backend`] stores journals in its own way, and runs the SQL that is written once for everything else.

mod account;
mod backend;
mod chat;
mod cluster;
mod committer;
mod error;
mod finished_game;
mod journal;
mod matchmaking;
mod pg_client;
mod players;
mod postgres;
mod provisional;
mod ratings;
mod results;
mod sql;
mod sqlite;
mod store;
mod streaks;
mod time;

pub use account::{Account, Credential, PlayerId};
pub use backend::{Backend, Transaction, Write, Written};
pub use cluster::{Cluster, ClusterEvent, Subscription, Topic};
pub use error::{Error, OpenError, Result};
pub use finished_game::{FinishedGame, Participant};
pub use journal::{Append, Commit, Journal, JournalKind, JournalMeta, ListedJournal, Membership};
pub use pg_client::Address;
pub use players::DeviceLink;
pub use postgres::{CopyError, CopyTotals, Postgres, copy_to_postgres};
pub use provisional::Provisional;
pub use sql::{Row, SqlValue, Statement};
pub use sqlite::Sqlite;
pub use store::Store;
pub use time::Time;
