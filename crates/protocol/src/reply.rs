//! What a server sends: the contents of an `ok`, and the messages that nobody asked for.

use std::sync::Arc;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use smol_str::SmolStr;

use crate::{
    Code, Frame, GameInfo, Leaderboard, Listing, Move, PastGame, Profile, RatingPoint, Record, Season, SeasonListing,
    State,
};

/// The fields of an `ok`. They carry no tag, so a reader tries the variants in this order.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(untagged)]
pub enum Reply {
    Welcome(Box<Welcome>),
    Server(Box<ServerInfo>),
    Season(Box<Season>),
    Profile(Box<Profile>),
    Leaderboard(Box<Leaderboard>),
    Tables(Lobby),
    Online(Online),
    History(History),
    RatingHistory {
        /// The oldest first. A long history is thinned evenly, and keeps its first and its last game.
        points: Vec<RatingPoint>,
    },
    Games {
        games: Vec<GameInfo>,
    },
    Replay {
        record: Box<Record>,
        /// The deal, then one after each move.
        frames: Vec<Frame>,
    },
    Record {
        record: Box<Record>,
    },
    Table {
        table: Code,
    },
    NewSeason {
        season: Code,
    },
    Seasons {
        seasons: Vec<SeasonListing>,
    },
    LinkCode {
        code: SmolStr,
        /// How long it lasts.
        seconds: u32,
    },
    Hint {
        #[serde(rename = "move")]
        name: SmolStr,
    },
    Muted {
        muted: Vec<SmolStr>,
    },
    Sheet {
        sheet: String,
    },
    Done {},
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Welcome {
    pub name: SmolStr,
    /// Empty for someone who came with an SSH key, and needs none.
    pub token: SmolStr,
    /// Whether the player was made just now.
    #[serde(default)]
    pub new: bool,
    /// Games that ended while the player was away. Each is told once.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub ended: Vec<PastGame>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub muted: Vec<SmolStr>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct ServerInfo {
    pub version: SmolStr,
    pub doors: Doors,
    /// Whether a new player needs an invitation.
    pub invitation: bool,
}

/// Where friends can come in. A closed door is null.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Doors {
    pub tcp: Option<Door>,
    pub http: Option<Door>,
    pub ssh: Option<Door>,
    /// The browser client's address without a final slash. An invitation is this and `/t/CODE`.
    pub url: Option<String>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Door {
    /// The server's best guess at its own name or address.
    pub host: String,
    pub port: u16,
    /// Whether only this machine can reach it.
    pub loopback: bool,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Lobby {
    pub tables: Vec<Listing>,
    /// On all pages.
    #[serde(default)]
    pub total: usize,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Online {
    pub players: Vec<OnlinePlayer>,
    /// On all pages.
    pub total: usize,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct OnlinePlayer {
    pub name: SmolStr,
    pub bot: bool,
    /// Whether they are in a game that is running.
    pub playing: bool,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Chat {
    pub table: Code,
    /// As in the table's state.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub origin: Option<Code>,
    /// As in [`ChatLine`]. The first release sends none.
    #[serde(default)]
    pub id: i64,
    pub from: SmolStr,
    pub text: String,
}

/// What has happened at a table so far.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct History {
    pub moves: Vec<Move>,
    /// The latest lines at all tables with this one's origin, the oldest first.
    pub chat: Vec<ChatLine>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct ChatLine {
    /// Higher for a later line; 0 for one that was said on a server of the first release.
    #[serde(default)]
    pub id: i64,
    pub from: SmolStr,
    pub text: String,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(tag = "type", rename_all = "snake_case")]
pub enum Push {
    State(Arc<State>),
    Chat(Arc<Chat>),
    Lobby(Arc<Lobby>),
    /// Something to ask `season` about again. At most twice a second for a season.
    SeasonChanged {
        season: Code,
    },
    /// The player's name has changed, whichever connection or operator changed it.
    Renamed {
        name: SmolStr,
    },
    /// A sentence for the person: a table had to start again, they were removed, the server is stopping.
    Notice {
        table: Option<Code>,
        text: SmolStr,
    },
    /// A message of a newer server.
    #[serde(other)]
    Unknown,
}
