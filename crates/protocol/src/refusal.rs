//! Why a request was refused: a code for programs and a sentence for people.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use smol_str::SmolStr;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum ErrorCode {
    BadRequest,
    HelloFirst,
    BadName,
    NameTaken,
    BadToken,
    /// The server takes new players only by invitation, and none or a wrong one was given.
    BadInvitation,
    Banned,
    NotFound,
    TableFull,
    NotAllowed,
    InProgress,
    Limit,
    /// Storage is failing. The request may yet prove stored: send it again.
    Unavailable,
    NotSeated,
    Stale,
    NotPlaying,
    NotYourTurn,
    IllegalMove,
    /// A code of a newer server.
    #[serde(other)]
    Unknown,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema, thiserror::Error)]
#[error("{message}")]
pub struct Refusal {
    pub code: ErrorCode,
    pub message: String,
    /// With `name_taken`, a name that is free.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub suggestion: Option<SmolStr>,
}

impl ErrorCode {
    pub fn because(self, message: impl ToString) -> Refusal {
        Refusal { code: self, message: message.to_string(), suggestion: None }
    }
}

impl From<games::SetupError> for Refusal {
    fn from(error: games::SetupError) -> Refusal {
        ErrorCode::BadRequest.because(error)
    }
}
