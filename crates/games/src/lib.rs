//! Rules and bots, a folder for each game. Pure: no I/O, no clock, no async.
//!
//! A game implements [`Game`] with its own types. The server and the arena hold it as a [`Play`], which speaks in the
//! moves' names, so they know no rule. Only a [`View`] can be serialized: a hidden card has no way onto the wire.

mod bot;
mod cpu;
pub mod eights;
mod game;
mod kind;
mod options;
mod play;
mod seat;
mod secret;
#[cfg(test)]
mod tests;
pub mod ttt;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

pub use bot::{Bot, Brain, Decision, Memory, Step};
pub use fastrand::Rng;
pub use game::{Game, Outcome, Reason};
pub use kind::{About, Kind, SetupError};
pub use options::{CLOCK, Domain, MATCH_TO, OptionError, OptionSpec, Options, Preset, Value};
pub use play::{Illegal, Play, Played, RESIGN};
pub use seat::{MAX_SEATS, Seat, Seats};
pub use secret::Secret;

/// Every game that can be played.
pub static GAMES: [Kind; 2] = [Kind::of::<eights::Eights>(), Kind::of::<ttt::TicTacToe>()];

/// What one seat, or a watcher, can see of a game.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(untagged)]
pub enum View {
    Eights(eights::View),
    Ttt(ttt::View),
    /// The view of a game that only a newer server knows.
    Unknown {},
}

/// Whether any game has a built-in bot of this name.
pub fn is_bot(name: &str) -> bool {
    GAMES.iter().any(|kind| kind.has_bot(name))
}
