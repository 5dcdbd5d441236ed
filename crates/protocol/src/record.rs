//! The record of a finished game, and how anyone checks it from its secret alone.

use games::{GameKind, MoveError, Secret, SetupError};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use smol_str::SmolStr;

use crate::{GameResult, Move, Options, Seat, View, reason};

/// The newest format. It differs from the first only in allowing more options, and with them more seats and moves.
const RECORD_FORMAT: u32 = 2;
const OPTIONS_OF_FORMAT_1: [&str; 8] =
    ["clock", "hand", "reshuffle", "draw_limit", "twos", "queens_skip", "aces_reverse", "match_to"];

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Record {
    pub format: u32,
    pub table: SmolStr,
    pub game: SmolStr,
    /// The version of the game's rules; 1 if left out.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub rules: Option<u32>,
    pub options: Options,
    pub players: Vec<SmolStr>,
    pub bots: Vec<bool>,
    /// Null for a table that was closed before its deal.
    pub started: Option<String>,
    pub ended: String,
    pub seal: Option<String>,
    pub moves: Vec<Move>,
    pub result: GameResult,
}

/// A moment of a finished game, with all hands open.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Frame {
    pub last: Option<Move>,
    pub turn: Option<Seat>,
    /// What each seat saw.
    pub views: Vec<View>,
}

/// The first thing that is wrong with a record.
#[derive(Debug, PartialEq, thiserror::Error)]
pub enum RecordError {
    #[error("the record has format {0}, and this parlor reads formats 1 to {RECORD_FORMAT}: use a newer one")]
    Format(u32),
    #[error(transparent)]
    Setup(#[from] SetupError),
    #[error("the seal cannot be checked: {0}")]
    Secret(&'static str),
    #[error("the seal is not the SHA-256 of the secret, so this is not the deal that the players were promised")]
    Seal,
    #[error("move {number} ({name:?} by seat {seat}) is wrong: {why}")]
    Move { number: usize, seat: Seat, name: SmolStr, why: MoveError },
    #[error("the result is wrong: the game is not over after its {0} moves")]
    Unfinished(usize),
    #[error("the result is wrong: the moves lead to {actual}, and the record says {claimed}")]
    Result { actual: String, claimed: String },
}

impl Record {
    /// The oldest format that allows these options, so that as many readers as possible can check the record.
    pub fn format_for(options: &Options) -> u32 {
        if options.0.keys().all(|name| OPTIONS_OF_FORMAT_1.contains(&name.as_str())) { 1 } else { RECORD_FORMAT }
    }

    pub fn check_format(format: u32) -> Result<(), RecordError> {
        if (1..=RECORD_FORMAT).contains(&format) { Ok(()) } else { Err(RecordError::Format(format)) }
    }

    /// The field `rules` for a game of this kind.
    pub fn rules_of(kind: &GameKind) -> Option<u32> {
        Some(kind.rules_version).filter(|&version| version > 1)
    }

    /// Checks the seal, the deal, every move and the result, and returns the deal and the position after each move.
    pub fn replay(&self) -> Result<Vec<Frame>, RecordError> {
        Record::check_format(self.format)?;
        let kind = GameKind::with_rules(&self.game, self.rules.unwrap_or(1))?;
        kind.check_options(&self.options)?;
        let closed = self.result.reason == reason::CLOSED && self.result.winners.is_empty();
        if closed && self.started.is_none() && self.moves.is_empty() {
            return Ok(Vec::new());
        }

        let mut play = kind.start(self.players.len(), &self.options, &self.secret(kind)?)?;
        let frame = |play: &dyn games::DynGame, last| Frame {
            last,
            turn: play.turn(),
            views: Seat::all(self.players.len()).map(|seat| play.view(Some(seat))).collect(),
        };
        let mut frames = vec![frame(&*play, None)];
        for (index, made) in self.moves.iter().enumerate() {
            let flaw = |why| RecordError::Move { number: index + 1, seat: made.seat, name: made.name.clone(), why };
            play.replay(made.seat, &made.name).map_err(flaw)?;
            frames.push(frame(&*play, Some(made.clone())));
        }

        let claimed = describe(&self.result);
        match play.outcome().map(|outcome| describe(&GameResult::new(outcome, None))) {
            None if !closed => Err(RecordError::Unfinished(self.moves.len())),
            Some(actual) if actual != claimed => Err(RecordError::Result { actual, claimed }),
            _ => Ok(frames),
        }
    }

    fn secret(&self, kind: &GameKind) -> Result<Secret, RecordError> {
        if !kind.spec.sealed {
            return Ok(Secret::from_bytes([0; 32]));
        }
        let secret = self.result.secret.as_deref().ok_or(RecordError::Secret("the result has no secret"))?;
        let secret: Secret = secret.parse().map_err(RecordError::Secret)?;
        if self.seal.as_deref() != Some(&secret.seal()) {
            return Err(RecordError::Seal);
        }
        Ok(secret)
    }
}

impl GameResult {
    /// Whether the secret that was shown at the end is the one that `seal` promised at the deal.
    pub fn keeps(&self, seal: &str) -> bool {
        self.secret.as_deref().and_then(|secret| secret.parse::<Secret>().ok()).is_some_and(|it| it.seal() == seal)
    }
}

fn describe(result: &GameResult) -> String {
    let mut winners: Vec<_> = result.winners.iter().map(|seat| seat.index()).collect();
    winners.sort_unstable();
    format!("the winners {winners:?} by {:?}", result.reason)
}
