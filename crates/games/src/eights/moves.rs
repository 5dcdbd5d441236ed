//! Moves, and their names on the wire.
//!
//! The name of a play begins with its card and ends with the suit to follow, whatever else it says. Bots rely on both.

use std::fmt;
use std::str::FromStr;

use super::{Card, Suit};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Move {
    /// A card, with the suit that is named if it is wild: `QC`, `8C:H`.
    Play(Card, Option<Suit>),
    /// The last card but one, with the call and the suit to follow: `QC:call:C`, `8C:call:H`.
    PlayAndCall(Card, Suit),
    /// A card that another of its rank is to follow in the same turn: `QC:more:C`.
    PlayAndContinue(Card),
    Draw,
    Pass,
}

impl Move {
    /// The card that is played, and the suit to follow after it.
    #[inline]
    pub fn played(self) -> Option<(Card, Suit)> {
        match self {
            Move::Play(card, named) => Some((card, named.unwrap_or(card.suit()))),
            Move::PlayAndCall(card, suit) => Some((card, suit)),
            Move::PlayAndContinue(card) => Some((card, card.suit())),
            Move::Draw | Move::Pass => None,
        }
    }
}

impl fmt::Display for Move {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Move::Play(card, None) => f.write_str(card.name()),
            Move::Play(card, Some(suit)) => write!(f, "{}:{}", card.name(), suit.letter()),
            Move::PlayAndCall(card, suit) => write!(f, "{}:call:{}", card.name(), suit.letter()),
            Move::PlayAndContinue(card) => write!(f, "{}:more:{}", card.name(), card.suit().letter()),
            Move::Draw => f.write_str("draw"),
            Move::Pass => f.write_str("pass"),
        }
    }
}

impl FromStr for Move {
    type Err = ();

    fn from_str(name: &str) -> Result<Move, ()> {
        let (card, rest): (Card, _) = match (name, name.split_once(':')) {
            ("draw", _) => return Ok(Move::Draw),
            ("pass", _) => return Ok(Move::Pass),
            (_, None) => return Ok(Move::Play(name.parse()?, None)),
            (_, Some((card, rest))) => (card.parse()?, rest),
        };
        match rest.split_once(':') {
            None => Ok(Move::Play(card, Some(rest.parse()?))),
            Some(("call", suit)) => Ok(Move::PlayAndCall(card, suit.parse()?)),
            Some(("more", suit)) if suit == card.suit().letter() => Ok(Move::PlayAndContinue(card)),
            Some(_) => Err(()),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_wire_has_one_spelling() {
        for name in ["qc", "Q♣", "TH", "QC ", "8C:", "8C:h", "8C:H:S", "", "♣", "Draw", "QC:call", "QC:more:H"] {
            assert_eq!(name.parse::<Move>(), Err(()), "{name}");
        }
    }
}
