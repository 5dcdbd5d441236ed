//! A game as the rest of parlor finds it: by name, with its description as data.

use std::fmt;
use std::ops::RangeInclusive;

use smol_str::{SmolStr, ToSmolStr};

use crate::play::Running;
use crate::{CLOCK, GAMES, Game, OptionError, OptionSpec, Options, Play, Preset, Secret};

pub struct About {
    pub name: &'static str,
    pub title: &'static str,
    /// The rules in a few paragraphs, for someone who has never played.
    pub rules: &'static str,
    pub seats: RangeInclusive<usize>,
    pub options: &'static [OptionSpec],
    pub presets: &'static [Preset],
    /// Whether the secret decides anything, so that there is a seal to show.
    pub sealed: bool,
}

pub struct Kind {
    pub about: About,
    bot: fn(usize) -> Option<&'static str>,
    start: fn(usize, &Options, &Secret) -> Box<dyn Play>,
    read_typed: fn(&str) -> Option<SmolStr>,
}

#[derive(Debug, PartialEq, thiserror::Error)]
pub enum SetupError {
    #[error("there is no game {0:?}: the games are {known}", known = list(GAMES.iter().map(Kind::name)))]
    UnknownGame(SmolStr),
    #[error("there is no bot {name:?}: the bots are {known}")]
    UnknownBot { name: SmolStr, known: String },
    #[error("{title} is for {allowed} players, not {seats}")]
    Seats { title: &'static str, allowed: String, seats: usize },
    #[error(transparent)]
    Option(#[from] OptionError),
}

impl Kind {
    pub(crate) const fn of<G: Game>() -> Kind {
        Kind {
            about: G::ABOUT,
            bot: |index| G::BOTS.get(index).map(|bot| bot.name),
            start: |seats, options, secret| Box::new(Running::new(G::new(seats, options, secret), seats)),
            read_typed: |typed| G::read_typed(typed).map(|read| read.to_smolstr()),
        }
    }

    pub fn named(name: &str) -> Result<&'static Kind, SetupError> {
        GAMES.iter().find(|kind| kind.name() == name).ok_or_else(|| SetupError::UnknownGame(name.into()))
    }

    pub fn name(&self) -> &'static str {
        self.about.name
    }

    /// The built-in bots, from the weakest to the strongest.
    pub fn bots(&self) -> impl Iterator<Item = &'static str> + use<> {
        (0..).map_while(self.bot)
    }

    pub fn has_bot(&self, name: &str) -> bool {
        self.bots().any(|bot| bot == name)
    }

    pub fn check_bot(&self, name: &str) -> Result<(), SetupError> {
        if self.has_bot(name) {
            return Ok(());
        }
        Err(SetupError::UnknownBot { name: name.into(), known: list(self.bots()) })
    }

    pub fn check_seats(&self, seats: usize) -> Result<(), SetupError> {
        if self.about.seats.contains(&seats) {
            return Ok(());
        }
        let (fewest, most) = self.about.seats.clone().into_inner();
        let allowed = if fewest == most { most.to_string() } else { format!("{fewest} to {most}") };
        Err(SetupError::Seats { title: self.about.title, allowed, seats })
    }

    pub fn check_options(&self, options: &Options) -> Result<(), SetupError> {
        Ok(options.check(self.about.options)?)
    }

    /// The options that make these rules differ from the plain game's. The clock is no rule.
    pub fn house_rules<'a>(&self, options: &'a Options) -> impl Iterator<Item = &'static OptionSpec> + use<'a> {
        self.about.options.iter().filter(|spec| spec.name != CLOCK.name && *options.get(spec) != spec.default)
    }

    pub fn start(&self, seats: usize, options: &Options, secret: &Secret) -> Result<Box<dyn Play>, SetupError> {
        self.check_seats(seats)?;
        self.check_options(options)?;
        Ok((self.start)(seats, options, secret))
    }

    /// The wire name of a move as a person typed it: `8C:H` for `♣8 hearts`. It may still be illegal.
    pub fn read_typed(&self, typed: &str) -> Option<SmolStr> {
        (self.read_typed)(typed)
    }
}

impl fmt::Debug for Kind {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(self.name())
    }
}

fn list(names: impl Iterator<Item = &'static str>) -> String {
    names.collect::<Vec<_>>().join(", ")
}
