//! Rules and bots, a folder for each game. Pure: no I/O, no clock, no async.
//!
//! A game implements [`Game`] with its own types. The server and the arena hold it as a [`DynGame`], which speaks in the
//! moves' names, so they know no rule. Only a [`View`] can be serialized: a hidden card has no way onto the wire.

pub mod connect4;
pub mod eights;
pub mod ttt;

/// The list of games. It hands `$user` each game's variant of [`View`] and its type.
macro_rules! with_games {
    ($user:ident) => {
        $user! {
            Eights: crate::eights::Eights,
            Ttt: crate::ttt::TicTacToe,
            Connect4: crate::connect4::ConnectFour,
        }
    };
}

mod bot;
pub mod cards;
mod cpu;
mod dyn_game;
mod game;
mod kind;
mod options;
mod outcome;
mod scenario;
mod seat;
mod secret;
#[cfg(test)]
mod tests;
mod view;

pub use bot::{Bot, BotDecision, BotStrategy, Observation, SeatHistory};
pub use dyn_game::{AppliedMove, DynGame, MoveError, RESIGN};
pub use fastrand::Rng;
pub use game::{Game, GameSpec, LargeTable};
pub use kind::{GAMES, GameKind, SetupError, is_bot};
pub use options::{CLOCK, MATCH_TO, OptionDomain, OptionError, OptionSpec, Options, Preset, Value};
pub use outcome::{EndReason, Outcome};
pub use scenario::{BotTurn, Scenario, ScenarioGroup, Variation};
pub use seat::{MAX_SEATS, Seat, SeatSet};
pub use secret::Secret;
pub use view::View;
