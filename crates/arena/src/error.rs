//! What ends a tournament, or keeps it from starting. A bot's misbehaviour is a [`crate::Fault`] instead.

use std::io;
use std::path::PathBuf;

use smol_str::SmolStr;

use crate::FaultKind;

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
    #[error("that makes more than {0} different tables: name fewer players or use fewer seats")]
    TooManyLineups(usize),
    #[error("the option {0} has no meaning in the arena, where each deal stands alone and --move-time is the clock")]
    HostOption(&'static str),
    #[error("--sprt judges the first player at one table, so it needs as many players as seats")]
    SprtNeedsOneTable,
    #[error("cannot read the command {0:?}: it is empty, or a quote is not closed")]
    CommandLine(String),
    #[error("cannot start {}", program.display())]
    Start { program: PathBuf, source: io::Error },
    #[error("--against needs other players: name some, or give --folder")]
    NobodyAgainst,
    #[error("{name} fails again and again, so nobody can be marked against it. It {fault}")]
    OpponentFails { name: SmolStr, fault: FaultKind },
    #[error("{} holds more than {most} bots", path.display())]
    TooManyBots { path: PathBuf, most: usize },
    #[error("the sandbox cannot hold here, so no bot was run: {0}")]
    NoSandbox(String),
    #[error("cannot read {}", path.display())]
    Read { path: PathBuf, source: io::Error },
    #[error("cannot write {}", path.display())]
    Write { path: PathBuf, source: io::Error },
    #[error("cannot start a thread for the games")]
    Thread(#[source] io::Error),
}
