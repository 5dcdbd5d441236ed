//! What servers say to each other beside their journals.

use std::time::Duration;

use protocol::{ChatLine, Code};
use serde::{Deserialize, Serialize};
use store::PlayerId;

/// Two releases run side by side during an upgrade, so add to this and change nothing.
#[derive(Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum PeerMessage {
    Chat {
        sender: PlayerId,
        #[serde(flatten)]
        line: ChatLine,
    },
    Clock {
        turn: u32,
        left: Duration,
    },
    /// The player's name or list of muted players is no longer what it was.
    AccountChanged,
    /// The player's connections are to end, with these words.
    Dismissed(String),
    SeasonChanged(Code),
    /// A rematch of this finished table has been opened. The player's server may no longer have it in memory.
    Rematch(Code),
}

impl PeerMessage {
    pub fn to_json(&self) -> String {
        serde_json::to_string(self).expect("a message is plain data")
    }
}
