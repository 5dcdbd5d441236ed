//! What a table's journal holds, one event a line as JSON. This is a stored format: add to it, and change nothing.

use games::{GameKind, RESIGN};
use protocol::{Code, MatchScore, Offer, Options, Player, SeasonTag, Seat, SmolStr};
use serde::{Deserialize, Serialize};
use store::{PlayerId, Time};

use crate::runtime::Env;

#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Event {
    /// Always the first.
    Opened(Box<Opening>),
    /// Someone takes this seat, and those from there on move down.
    Sat(Seat, Occupant),
    /// Someone takes the place that was kept for them.
    Came(Seat),
    /// A seat is freed before the start, and the later ones move up.
    Left(Seat),
    /// The same, by the host's doing. The player stays out.
    Removed(Seat),
    /// Someone leaves a challenge or a rematch, and their seat goes with them.
    Declined(Seat),
    Renamed(Seat, SmolStr),
    Started(Time),
    /// A move, or a resignation.
    Move(Seat, SmolStr),
    /// The same, made by the clock.
    Timeout(Seat, SmolStr),
    /// An absent player resigns, on another's claim.
    Claimed(Seat),
    /// This built-in bot plays for an absent player.
    StandIn(Seat, SmolStr),
    /// A player is back who had a stand-in, or who has forfeited meanwhile.
    Returned(Seat),
    /// Follows the last move, or closes a table whose game is not over.
    Ended(Time),
    /// The rematch, or the next deal of a match.
    Next(Code),
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(crate) struct Opening {
    pub at: Time,
    pub game: SmolStr,
    /// The version of the game's rules.
    #[serde(default = "first_version")]
    pub rules: u32,
    pub options: Options,
    pub seats: usize,
    pub secret: String,
    pub occupants: Vec<Occupant>,
    #[serde(default, skip_serializing_if = "is_false")]
    pub private: bool,
    /// Of the match before this deal, from its second deal on.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub score: Option<MatchScore>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub season: Option<SeasonTag>,
    #[serde(default, skip_serializing_if = "is_false")]
    pub casual: bool,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub offer: Option<Offer>,
    /// The first of the tables that led to this one.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub origin: Option<Code>,
    /// Those whom a host removed from one of them.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub removed: Vec<PlayerId>,
}

impl Opening {
    /// A public table with a fresh secret, outside any match or season.
    pub fn new(kind: &GameKind, options: Options, seats: usize, occupants: Vec<Occupant>, env: &dyn Env) -> Opening {
        let (at, game, secret) = (env.now(), kind.name().into(), env.new_secret().reveal().into());
        Opening { at, game, rules: kind.rules_version, options, seats, secret, occupants, ..Opening::default() }
    }
}

impl Event {
    /// Any move but a resignation.
    pub fn is_plain_move(&self) -> bool {
        matches!(self, Event::Move(_, name) | Event::Timeout(_, name) if name != RESIGN)
    }
}

impl From<Opening> for Event {
    fn from(opening: Opening) -> Event {
        Event::Opened(Box::new(opening))
    }
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct Occupant {
    pub name: SmolStr,
    /// None for a built-in bot. An outside bot is a player like any other.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub player: Option<PlayerId>,
    #[serde(default, skip_serializing_if = "is_false")]
    pub bot: bool,
    /// The place is kept, and not yet taken.
    #[serde(default, skip_serializing_if = "is_false")]
    pub awaited: bool,
    /// A bot that was named at the table's creation, and lets those who come sit before it.
    #[serde(default, skip_serializing_if = "is_false")]
    pub sits_last: bool,
    /// The player has muted the one who keeps this place for them, and so is not told of it.
    #[serde(default, skip_serializing_if = "is_false")]
    pub uninformed: bool,
    /// The built-in bot that plays for the player until they are back.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub stand_in: Option<SmolStr>,
}

impl Occupant {
    pub fn built_in(name: SmolStr) -> Occupant {
        Occupant { name, bot: true, ..Occupant::default() }
    }

    pub fn player(player: PlayerId, name: SmolStr, bot: bool) -> Occupant {
        Occupant { player: Some(player), bot, ..Occupant::built_in(name) }
    }

    /// The built-in bot that makes this seat's moves now, if one does.
    pub fn played_by(&self) -> Option<&str> {
        self.stand_in.as_deref().or_else(|| self.built_in_bot())
    }

    /// Which built-in bot this is. The server alone names those, so for them the name can be trusted.
    pub fn built_in_bot(&self) -> Option<&str> {
        Player::built_in_named(&self.name).filter(|_| self.player.is_none())
    }
}

fn first_version() -> u32 {
    1
}

fn is_false(flag: &bool) -> bool {
    !flag
}
