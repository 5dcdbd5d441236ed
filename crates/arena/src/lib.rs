//! Matches between bots, built-in or outside, and the statistics that say which is stronger.
//!
//! The arena knows no rule of any game and needs no server. An outside bot is a [`Program`], which is sent the same
//! states that a server would send.

mod check;
mod contest;
mod fault;
mod program;
mod report;
mod schedule;
mod situations;
mod statistics;
mod table;
mod worker;

use std::io;
use std::path::PathBuf;

pub use check::{Checkup, check};
pub use contest::{Contest, Entrant, Progress};
pub use fault::{Fault, Offence};
pub use program::{CommandLine, Program, TimeLimits, Trouble};
pub use report::Report;
pub use tokio_util::sync::CancellationToken;

/// What ends a match, or keeps it from starting. A bot's misbehaviour is none of these.
#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error(transparent)]
    Setup(#[from] games::SetupError),
    #[error("{0}; a program of your own is given as \"cmd:COMMAND\"")]
    UnknownBot(games::SetupError),
    #[error("{0}; with --seats they take turns, everyone against everyone")]
    TooManyPlayers(games::SetupError),
    #[error("{seats} seats need {seats} players or more, and {players} were named")]
    TooFewPlayers { seats: usize, players: usize },
    #[error("that makes more than {} different tables: name fewer players or use fewer seats", schedule::MAX_LINEUPS)]
    TooManyLineups,
    #[error("the option {0} has no meaning in the arena, where each deal stands alone and --move-time is the clock")]
    HostOption(&'static str),
    #[error("--sprt judges the first player at one table, so it needs as many players as seats")]
    SprtNeedsOneTable,
    #[error("cannot read the command {0:?}: it is empty, or a quote is not closed")]
    CommandLine(String),
    #[error("cannot start {program}")]
    Start { program: String, source: io::Error },
    #[error("cannot write {}", path.display())]
    Write { path: PathBuf, source: io::Error },
    #[error("cannot start a thread for the games")]
    Thread(#[source] io::Error),
}
