//! What an outside bot did wrong, with all that its author needs to see why.

use std::fmt;

use serde::Serialize;

/// Bytes in an answer.
pub(crate) const LINE_LIMIT: usize = 1024;

#[derive(Clone, Debug, PartialEq, Serialize, thiserror::Error)]
#[serde(tag = "kind", rename_all = "snake_case")]
pub enum FaultKind {
    #[error("gave no answer within {ms} ms (is the move a whole line, and is the output flushed?)")]
    Late { ms: u128 },
    #[error("answered {answer:?}: {why}")]
    Illegal { answer: String, why: String },
    #[error("wrote more than {LINE_LIMIT} bytes without ending the line")]
    #[serde(rename = "flood")]
    LineTooLong,
    #[error("ended ({status})")]
    Exited { status: String },
    #[error("closed its standard output")]
    #[serde(rename = "mute")]
    OutputClosed,
    #[error("could not be started: {why}")]
    Unstartable { why: String },
    #[error("used more than {limit}, which is all that the sandbox allows")]
    #[serde(rename = "limit")]
    OverLimit { limit: String },
    #[error("wrote {output:?} although `legal` was empty (anything but moves belongs on standard error)")]
    #[serde(rename = "unasked")]
    UnexpectedOutput { output: String },
    #[error("kept running after its input had ended")]
    #[serde(rename = "lingered")]
    DidNotExit,
}

#[derive(Clone, Debug, Serialize)]
pub struct Fault {
    #[serde(flatten)]
    pub kind: FaultKind,
    /// The last state that the bot was sent.
    pub state: Box<serde_json::value::RawValue>,
    /// The end of its standard error.
    pub stderr: String,
}

/// A sentence without its subject, and then indented lines. It holds the bot's own text, control characters included.
impl fmt::Display for Fault {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{}\n    state: {}", self.kind, self.state)?;
        self.stderr.lines().try_for_each(|line| write!(f, "\n    stderr: {line}"))
    }
}
