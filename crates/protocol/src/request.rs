//! What a client can ask. Codes are plain text here, since a malformed one is `not_found` and no `bad_request`.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use smol_str::SmolStr;

use crate::{Options, PROTOCOL, is_false, yes};

/// Each is answered with an empty `ok`, unless it names another reply.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(tag = "type", rename_all = "snake_case")]
pub enum Request {
    /// Answered with `Welcome`. The state of each unfinished table follows.
    Hello(Hello),
    /// Does nothing, also before `hello`.
    Ping,
    /// Answered with `Server`, also before `hello`.
    Server,
    /// Answered with `Welcome`.
    Rename {
        name: SmolStr,
    },
    /// Answered with `LinkCode`: a short-lived code with which one other device becomes this player.
    Link,
    /// Uses a link code, in place of `hello` or as a player who has no games yet. Answered with `Welcome`.
    Redeem {
        code: SmolStr,
    },
    /// Stops or resumes another player's chat. Answered with `Muted`.
    Mute {
        name: SmolStr,
        #[serde(default = "yes")]
        on: bool,
    },

    /// Answered with `Games`.
    Games,
    /// Answered with `Tables`: open ones first, then the newest.
    Tables {
        #[serde(default)]
        offset: usize,
    },
    /// While on, the first page of `tables` is sent as `lobby`: at once, and then at most twice a second.
    FollowLobby {
        #[serde(default = "yes")]
        on: bool,
    },
    /// Answered with `Online`: people before programs, each by name.
    Online {
        #[serde(default)]
        offset: usize,
    },
    /// Answered with `Table`.
    Create(Create),
    /// Answered with `Table`: a private one with a place kept for that player, who accepts with `join` or declines
    /// with `leave`. It takes the place of an earlier challenge to the same player.
    Challenge(Challenge),
    /// Answered with `Table`: a seat opposite someone else who asked for this, or a table at which to wait for one.
    Quick {
        game: SmolStr,
    },
    Join {
        table: SmolStr,
    },
    AddBot {
        table: SmolStr,
        bot: SmolStr,
    },
    Remove {
        table: SmolStr,
        seat: usize,
    },
    Start {
        table: SmolStr,
    },
    /// Answered with `Table`. `leave` on that new table declines it.
    Rematch {
        table: SmolStr,
    },
    Watch {
        table: SmolStr,
    },
    Move {
        table: SmolStr,
        seq: u64,
        #[serde(rename = "move")]
        name: SmolStr,
    },
    /// The strongest bot's move, for a player alone against built-in bots. Answered with `Hint`.
    Hint {
        table: SmolStr,
    },
    Leave {
        table: SmolStr,
        #[serde(default = "yes")]
        resign: bool,
    },
    /// A bot plays for an absent player until they are back, and the game is no longer rated.
    StandIn {
        table: SmolStr,
        seat: usize,
    },
    /// An absent player resigns.
    Claim {
        table: SmolStr,
        seat: usize,
    },
    Chat {
        table: SmolStr,
        text: String,
    },
    /// For those who sit or watch. Answered with `History`.
    History {
        table: SmolStr,
    },
    /// Answered with `Record`.
    Record {
        table: SmolStr,
    },
    /// Answered with `Replay`.
    Replay {
        table: SmolStr,
    },

    /// Answered with `Leaderboard`.
    Leaderboard {
        game: SmolStr,
        #[serde(default)]
        offset: usize,
    },
    /// Answered with `Profile`.
    Profile {
        /// One's own if left out.
        #[serde(default)]
        name: Option<SmolStr>,
        /// The `older` of the page before.
        #[serde(default)]
        before: Option<i64>,
    },
    /// Answered with `RatingHistory`.
    RatingHistory {
        /// One's own if left out.
        #[serde(default)]
        name: Option<SmolStr>,
        game: SmolStr,
    },

    /// Answered with `Seasons`: one's own, then the newest public ones.
    Seasons,
    /// Answered with `NewSeason`.
    CreateSeason(CreateSeason),
    JoinSeason {
        season: SmolStr,
    },
    StartSeason {
        season: SmolStr,
    },
    /// For the creator: ends the season where it stands. Tables that wait are closed; running games no longer count.
    CloseSeason {
        season: SmolStr,
    },
    /// Answered with `Season`.
    Season {
        season: SmolStr,
        /// Whether to be sent `season_changed` from now on. Its entrants and its creator always are.
        #[serde(default, skip_serializing_if = "is_false")]
        follow: bool,
        /// The one round to send; all of them if left out.
        #[serde(default, skip_serializing_if = "Option::is_none")]
        round: Option<RoundChoice>,
    },
    /// Takes an entrant out: oneself, or anyone for the creator. Results stand, and the rest are walkovers.
    Withdraw {
        season: SmolStr,
        #[serde(default)]
        name: Option<SmolStr>,
    },
    /// For the creator: the seconds that each round has, counted from now for the current one; 0 for no deadline.
    SetDeadline {
        season: SmolStr,
        deadline: u32,
    },
    /// Answered with `Sheet`.
    ExportSeason {
        season: SmolStr,
        format: SheetFormat,
    },
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Hello {
    pub protocol: u32,
    /// May be left out beside a token.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub name: Option<SmolStr>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub token: Option<SmolStr>,
    /// Marks a new player as a program.
    #[serde(default, skip_serializing_if = "is_false")]
    pub bot: bool,
    /// For a new player on a server that asks for one.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub invitation: Option<SmolStr>,
}

impl Hello {
    pub fn new(name: impl Into<SmolStr>, token: Option<SmolStr>) -> Hello {
        Hello { protocol: PROTOCOL, name: Some(name.into()), token, bot: false, invitation: None }
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Create {
    pub game: SmolStr,
    /// 2 if left out.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub seats: Option<usize>,
    #[serde(default)]
    pub bots: Vec<SmolStr>,
    /// Seats the bots first instead of last, so that one of them begins.
    #[serde(default, skip_serializing_if = "is_false")]
    pub bots_first: bool,
    #[serde(default)]
    pub options: Options,
    #[serde(default, skip_serializing_if = "is_false")]
    pub private: bool,
    /// False for a casual game.
    #[serde(default = "yes")]
    pub rated: bool,
}

impl Default for Create {
    fn default() -> Create {
        let (game, seats, bots, options) = Default::default();
        Create { game, seats, bots, bots_first: false, options, private: false, rated: true }
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Challenge {
    pub name: SmolStr,
    pub game: SmolStr,
    #[serde(default)]
    pub options: Options,
    /// False for a casual game.
    #[serde(default = "yes")]
    pub rated: bool,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct CreateSeason {
    pub name: SmolStr,
    pub game: SmolStr,
    #[serde(default)]
    pub bots: Vec<SmolStr>,
    /// False: the creator only organises.
    #[serde(default = "yes")]
    pub play: bool,
    /// True: a fixture's table waits until both have sent `join` for it.
    #[serde(default)]
    pub ready_check: bool,
    /// For a win, a draw and a loss; 3, 1 and 0 if left out.
    #[serde(default)]
    pub points: Option<[u16; 3]>,
    /// How often each pair meets: 1 or 2.
    #[serde(default = "CreateSeason::default_legs")]
    pub legs: u32,
    /// In each fixture. Its score is the games that each side won, and it earns points once.
    #[serde(default = "CreateSeason::default_games")]
    pub games: u32,
    /// An entrant who has been disconnected for so many seconds while their fixture is due loses it; 0 for never.
    #[serde(default)]
    pub walkover_after: u32,
    /// The seconds that each round has, after which an absent player loses by walkover; 0 for no deadline.
    #[serde(default)]
    pub deadline: u32,
    /// For every table. The clock cannot be 0, and `match_to` is refused.
    #[serde(default)]
    pub options: Options,
    #[serde(default)]
    pub private: bool,
}

impl CreateSeason {
    pub fn new(name: impl Into<SmolStr>, game: impl Into<SmolStr>) -> CreateSeason {
        CreateSeason {
            name: name.into(),
            game: game.into(),
            bots: Vec::new(),
            play: true,
            ready_check: false,
            points: None,
            legs: CreateSeason::default_legs(),
            games: CreateSeason::default_games(),
            walkover_after: 0,
            deadline: 0,
            options: Options::default(),
            private: false,
        }
    }

    pub fn default_legs() -> u32 {
        2
    }

    pub fn default_games() -> u32 {
        1
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case", expecting = "`round` is a number from 1, or \"current\"")]
pub enum RoundChoice {
    /// The round being played, or the last that began. None is sent before the start.
    Current,
    /// From 1.
    #[serde(untagged)]
    Number(usize),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum SheetFormat {
    /// The fixtures with their scores, as `parlor league standings` reads them.
    Csv,
    /// One page with the fixtures and the table.
    Html,
}
