//! Ratings and past games.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use smol_str::SmolStr;

use crate::Code;

/// How one player does at one game.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Rating {
    pub name: SmolStr,
    pub bot: bool,
    pub game: SmolStr,
    /// Everyone starts at 1500.
    pub rating: i32,
    /// Whether too few rated games stand behind it.
    pub provisional: bool,
    pub rated_games: u32,
    /// These three count every finished game, rated or not.
    pub won: u32,
    pub drawn: u32,
    pub lost: u32,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Leaderboard {
    pub game: SmolStr,
    /// The best first. The first row has the place `offset` + 1.
    pub leaders: Vec<Rating>,
    pub offset: usize,
    pub more: bool,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Profile {
    pub name: SmolStr,
    pub bot: bool,
    pub joined: String,
    /// One for each game that the player has finished.
    pub ratings: Vec<Rating>,
    /// The newest first.
    pub past: Vec<PastGame>,
    /// The `before` that asks for the next page; null on the last.
    pub older: Option<i64>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct PastGame {
    /// Null for a private table in someone else's profile, since its code opens its record.
    pub table: Option<Code>,
    pub game: SmolStr,
    pub ended: String,
    pub opponents: Vec<SmolStr>,
    pub verdict: Verdict,
    pub reason: SmolStr,
    /// After this game, if it was rated.
    pub rating: Option<i32>,
}

/// A rating after a game.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct RatingPoint {
    pub ended: String,
    pub rating: i32,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Verdict {
    Won,
    /// A draw, or a shared win.
    Drawn,
    Lost,
    /// The table was closed without a result.
    Void,
}
