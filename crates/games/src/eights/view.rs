//! What a seat or a watcher sees of Crazy Eights. It has no room for another's hand or the stock's order.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{Card, Cards, HouseRules, Rank, Suit};
use crate::Seat;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[schemars(rename = "EightsView")]
pub struct View {
    /// Null for a watcher. With two packs a card can be there twice.
    #[schemars(with = "Option<Vec<String>>")]
    pub hand: Option<Cards>,
    #[schemars(with = "String")]
    pub top: Card,
    /// The suit to follow: the top card's, or the one named with a wild card.
    #[schemars(with = "String")]
    pub suit: Suit,
    pub stock: u8,
    /// How many cards each seat holds.
    pub counts: Vec<u8>,
    /// The wild rank, as in a card's name. Left out if it is 8.
    #[serde(default = "eight", skip_serializing_if = "is_eight")]
    #[schemars(with = "String")]
    pub wild: Rank,
    /// How many cards the player in turn takes, unless they play one of the top card's rank.
    #[serde(default, skip_serializing_if = "is_default")]
    pub debt: u8,
    /// How many cards the player in turn has played. Another of their rank has to follow.
    #[serde(default, skip_serializing_if = "is_default")]
    pub played: u8,
    /// Whether play runs from higher seats to lower.
    #[serde(default, skip_serializing_if = "is_default")]
    pub reversed: bool,
    /// How often the player in turn may still draw, where there is a limit.
    #[serde(default, skip_serializing_if = "is_default")]
    pub draws_left: Option<u8>,
    /// What the last move set off under the house rules.
    #[serde(default, skip_serializing_if = "is_default")]
    pub effects: MoveEffects,
    /// Each seat's penalty, once the game is over.
    #[serde(default, skip_serializing_if = "is_default")]
    pub penalties: Option<Vec<u32>>,
    /// For built-in bots. On the wire the table's options say the same.
    #[serde(skip)]
    pub house: HouseRules,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
#[schemars(rename = "Effects")]
// Every move clears it, which this makes a single store.
#[repr(align(16))]
pub struct MoveEffects {
    /// Who was skipped.
    #[serde(skip_serializing_if = "is_default")]
    pub skipped: Option<Seat>,
    /// How many were skipped after that player.
    #[serde(skip_serializing_if = "is_default")]
    pub also_skipped: u8,
    /// Who paid a debt, and lost the turn.
    #[serde(skip_serializing_if = "is_default")]
    pub took: Option<CardsTaken>,
    /// Who paid for not calling the last card.
    #[serde(skip_serializing_if = "is_default")]
    pub forgot: Option<CardsTaken>,
    /// Whether the player has another turn.
    #[serde(skip_serializing_if = "is_default")]
    pub again: bool,
    #[serde(skip_serializing_if = "is_default")]
    pub reversed: bool,
    #[serde(skip_serializing_if = "is_default")]
    pub reshuffled: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[schemars(rename = "Took")]
pub struct CardsTaken {
    pub seat: Seat,
    /// Fewer than were owed when the stock ran out.
    pub cards: u8,
}

fn is_default<T: Default + PartialEq>(value: &T) -> bool {
    *value == T::default()
}

fn eight() -> Rank {
    Rank::Eight
}

fn is_eight(rank: &Rank) -> bool {
    *rank == Rank::Eight
}
