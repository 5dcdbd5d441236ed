//! A journal, and what is appended to it.

use protocol::{Code, SmolStr, Status};
use serde::{Deserialize, Serialize};

use crate::sql::words;
use crate::{FinishedGame, PlayerId, Time};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum JournalKind {
    Table,
    Season,
}

words!(JournalKind { Table => "table", Season => "season" });
words!(Status { Waiting => "waiting", Playing => "playing", Over => "over" });

/// Stands in a journal for events that were stored and can no longer be read.
pub(crate) const LOST_EVENT: &str = "LOST\n";

#[derive(Clone, Debug, PartialEq)]
pub struct Journal {
    pub kind: JournalKind,
    pub status: Status,
    /// Each ends in a line feed.
    pub events: String,
    /// How many the whole journal has.
    pub length: usize,
    /// When the last event was stored.
    pub touched: Time,
    pub due: Option<Time>,
}

/// Appends that are stored together or not at all, to different journals.
pub type Commit = Vec<Append>;

#[derive(Clone, Debug)]
pub struct Append {
    pub code: Code,
    /// How many events the writer believes the journal to have. This decides every race. 0 opens a journal.
    pub position: usize,
    /// Each ends in a line feed. There may be none, to change the metadata alone.
    pub events: String,
    pub at: Time,
    /// Given at position 0, and whenever something in it changes.
    pub meta: Option<Box<JournalMeta>>,
}

/// What can be found out about a journal without reading it.
#[derive(Clone, Debug)]
pub struct JournalMeta {
    pub kind: JournalKind,
    pub status: Status,
    /// When it needs attention although nobody asks for it.
    pub due: Option<Time>,
    /// How a list shows it.
    pub listing: Option<SmolStr>,
    /// Whether others than its members find it in that list.
    pub public: bool,
    pub joined: Vec<PlayerId>,
    pub left: Vec<PlayerId>,
    /// Comes with a game's last event, so that its result counts exactly once.
    pub finished: Option<FinishedGame>,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Membership {
    pub code: Code,
    pub kind: JournalKind,
}

#[derive(Clone, Debug, PartialEq)]
pub struct ListedJournal {
    pub code: Code,
    pub listing: SmolStr,
    pub mine: bool,
}

impl Append {
    /// The journal's length afterwards.
    pub(crate) fn end(&self) -> usize {
        self.position + self.events.bytes().filter(|&byte| byte == b'\n').count()
    }
}
