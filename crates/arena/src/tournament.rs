//! What is to be played, and by whom.

use std::num::NonZeroUsize;
use std::path::PathBuf;
use std::sync::Arc;

use games::{CLOCK, GameKind, MATCH_TO, OptionSpec, Options};
use smol_str::SmolStr;

use crate::{BotError, CommandLine, Error, ExternalBot, Fault, FaultKind, PassedOver, Sandbox, TimeLimits};

pub struct Entrant {
    /// As it was given.
    pub name: SmolStr,
    /// None for a built-in bot.
    pub command: Option<CommandLine>,
    /// Whether it was found in a folder, and not named by whoever runs the arena.
    pub(crate) handed_in: bool,
}

impl Entrant {
    /// A built-in bot's name, or `cmd:` and a command.
    pub fn named(name: &str, kind: &GameKind) -> Result<Entrant, Error> {
        let command = name.strip_prefix("cmd:").map(str::parse).transpose()?;
        if command.is_none() {
            kind.check_bot(name).map_err(Error::UnknownBot)?;
        }
        Ok(Entrant { name: name.into(), command, handed_in: false })
    }

    /// A handed-in bot that cannot be started is at fault itself. A command that cannot is the user's mistake.
    pub(crate) async fn fault_of(&self, error: BotError, program: &mut ExternalBot) -> Result<Fault, Error> {
        match error {
            BotError::Fault(fault) => Ok(fault),
            BotError::CannotStart(Error::Start { program: path, source }) if self.handed_in => {
                let hint =
                    if path.is_file() { "; if it is a script, see to its #! line and its line ends" } else { "" };
                let why = format!("{}: {source}{hint}", path.file_name().unwrap_or_default().display());
                Ok(program.kill_for_fault(FaultKind::Unstartable { why }).await)
            }
            BotError::CannotStart(error) => Err(error),
        }
    }
}

pub struct Tournament {
    pub kind: &'static GameKind,
    pub options: Options,
    /// With more of them than seats, everyone plays everyone.
    pub entrants: Vec<Entrant>,
    /// Whether each of them meets only the last instead, which takes all other seats and is not ranked.
    pub against_last: bool,
    /// Whether one that fails again and again is taken out.
    pub drops_broken: bool,
    pub seats: usize,
    /// In all, or for each of those who meet the last.
    pub games: u64,
    pub seed: u64,
    pub limits: TimeLimits,
    pub sandbox: Option<Arc<Sandbox>>,
    /// Stops as soon as it is clear whether the first entrant's score is this far from an equal share.
    pub sprt: Option<f64>,
    pub jobs: NonZeroUsize,
    /// The folder for every game's record.
    pub records: Option<PathBuf>,
    /// For the report.
    pub passed_over: Vec<PassedOver>,
}

pub enum TournamentProgress<'a> {
    Games {
        played: u64,
        planned: u64,
    },
    /// The first fault of its kind by this entrant.
    Fault {
        entrant: &'a str,
        fault: &'a Fault,
    },
    Dropped {
        entrant: &'a str,
    },
}

impl Tournament {
    /// The entrant whom all others meet.
    pub(crate) fn opponent(&self) -> Option<usize> {
        self.entrants.len().checked_sub(1).filter(|_| self.against_last)
    }

    /// How many entrants are ranked. They come first.
    pub(crate) fn ranked(&self) -> usize {
        self.opponent().unwrap_or(self.entrants.len())
    }

    /// None for a built-in bot.
    pub(crate) fn program(&self, entrant: usize) -> Option<ExternalBot> {
        let command = self.entrants[entrant].command.clone()?;
        Some(ExternalBot::new(command, self.limits).confined_to(self.sandbox.clone()))
    }

    pub(crate) fn check_terms(&self) -> Result<(), Error> {
        self.kind.check_seats(self.seats).map_err(|error| match self.seats > *self.kind.spec.all_seats().end() {
            true if self.seats == self.entrants.len() => Error::TooManyPlayers(error),
            _ => error.into(),
        })?;
        self.kind.check_table(self.seats, &self.options)?;
        let is_set = |spec: &&OptionSpec| self.options.is_given(spec) && self.options.number(spec) > 0;
        [CLOCK, MATCH_TO].iter().find(is_set).map_or(Ok(()), |spec| Err(Error::HostOption(spec.name)))
    }
}
