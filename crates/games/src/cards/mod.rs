//! The 52 playing cards, and sets of them as bit masks, for any card game.

mod multiset;

use std::fmt;
use std::ops::{BitAnd, BitOr, Sub};
use std::str::FromStr;

use serde::{Deserialize, Deserializer, Serialize, Serializer, de};

use crate::cpu::nth_set_bit;
pub use multiset::Cards;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub enum Suit {
    #[serde(rename = "S")]
    Spades,
    #[serde(rename = "H")]
    Hearts,
    #[serde(rename = "D")]
    Diamonds,
    #[serde(rename = "C")]
    Clubs,
}

impl Suit {
    pub const ALL: [Suit; 4] = [Suit::Spades, Suit::Hearts, Suit::Diamonds, Suit::Clubs];

    pub fn letter(self) -> &'static str {
        ["S", "H", "D", "C"][self as usize]
    }

    pub fn symbol(self) -> char {
        ['♠', '♥', '♦', '♣'][self as usize]
    }

    pub fn word(self) -> &'static str {
        ["spades", "hearts", "diamonds", "clubs"][self as usize]
    }

    pub fn is_red(self) -> bool {
        matches!(self, Suit::Hearts | Suit::Diamonds)
    }
}

impl FromStr for Suit {
    type Err = ();

    fn from_str(letter: &str) -> Result<Suit, ()> {
        Suit::ALL.into_iter().find(|suit| suit.letter() == letter).ok_or(())
    }
}

#[rustfmt::skip]
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Rank { Ace, Two, Three, Four, Five, Six, Seven, Eight, Nine, Ten, Jack, Queen, King }

impl Rank {
    pub const ALL: [Rank; 13] = {
        use Rank::*;
        [Ace, Two, Three, Four, Five, Six, Seven, Eight, Nine, Ten, Jack, Queen, King]
    };

    pub fn name(self) -> &'static str {
        ["A", "2", "3", "4", "5", "6", "7", "8", "9", "10", "J", "Q", "K"][self as usize]
    }

    pub fn word(self) -> &'static str {
        ["ace", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten", "jack", "queen", "king"]
            [self as usize]
    }

    /// `an eight`, `a jack`.
    pub fn with_article(self) -> String {
        format!("{} {}", if matches!(self, Rank::Ace | Rank::Eight) { "an" } else { "a" }, self.word())
    }
}

impl FromStr for Rank {
    type Err = ();

    fn from_str(name: &str) -> Result<Rank, ()> {
        Rank::ALL.into_iter().find(|rank| rank.name() == name).ok_or(())
    }
}

impl Serialize for Rank {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_str(self.name())
    }
}

impl<'de> Deserialize<'de> for Rank {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Rank, D::Error> {
        smol_str::SmolStr::deserialize(deserializer)?.parse().map_err(|()| de::Error::custom("not a rank"))
    }
}

/// One of the 52. Its number is its bit in [`CardSet`]: 16 bits to a suit, of which 13 are used.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Card(u8);

macro_rules! names {
    ($($suit:literal)*) => { [$([
        concat!("A", $suit), concat!("2", $suit), concat!("3", $suit), concat!("4", $suit), concat!("5", $suit),
        concat!("6", $suit), concat!("7", $suit), concat!("8", $suit), concat!("9", $suit), concat!("10", $suit),
        concat!("J", $suit), concat!("Q", $suit), concat!("K", $suit),
    ]),*] };
}

static NAMES: [[&str; 13]; 4] = names!("S" "H" "D" "C");

impl Card {
    pub const fn new(rank: Rank, suit: Suit) -> Card {
        Card((suit as u8) << 4 | rank as u8)
    }

    pub fn rank(self) -> Rank {
        Rank::ALL[(self.0 as usize & 15).min(12)]
    }

    pub fn suit(self) -> Suit {
        match self.0 >> 4 & 3 {
            0 => Suit::Spades,
            1 => Suit::Hearts,
            2 => Suit::Diamonds,
            _ => Suit::Clubs,
        }
    }

    /// The four cards of this rank.
    pub(crate) fn peers(self) -> CardSet {
        CardSet(CardSet::of_rank(Rank::Ace).0 << (self.0 & 15))
    }

    /// The higher ranks of this suit.
    pub(crate) fn above_in_suit(self) -> CardSet {
        CardSet::of_suit(self.suit()) & CardSet(!1 << self.0)
    }

    /// `QC`, as on the wire. Its [`fmt::Display`] is `Q♣`, for people.
    pub fn name(self) -> &'static str {
        NAMES[self.suit() as usize][self.rank() as usize]
    }
}

impl fmt::Display for Card {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{}{}", self.rank().name(), self.suit().symbol())
    }
}

impl fmt::Debug for Card {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(self.name())
    }
}

impl FromStr for Card {
    type Err = ();

    fn from_str(name: &str) -> Result<Card, ()> {
        let (rank, suit) = name.split_at_checked(name.len().wrapping_sub(1)).ok_or(())?;
        Ok(Card::new(rank.parse()?, suit.parse()?))
    }
}

impl Serialize for Card {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_str(self.name())
    }
}

impl<'de> Deserialize<'de> for Card {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Card, D::Error> {
        smol_str::SmolStr::deserialize(deserializer)?.parse().map_err(|()| de::Error::custom("not a card"))
    }
}

/// A set of cards. It iterates by suit, and within a suit from ace to king.
#[derive(Clone, Copy, Default, PartialEq, Eq, Hash)]
pub struct CardSet(pub(crate) u64);

impl CardSet {
    pub const NONE: CardSet = CardSet(0);
    pub const PACK: CardSet = CardSet(0x1fff_1fff_1fff_1fff);
    /// The 32 cards from the sevens to the aces.
    pub const SHORT_PACK: CardSet = CardSet(0x1fc1_1fc1_1fc1_1fc1);

    pub const fn of_rank(rank: Rank) -> CardSet {
        CardSet(0x0001_0001_0001_0001 << rank as u8)
    }

    pub const fn of_suit(suit: Suit) -> CardSet {
        CardSet(0x1fff << (16 * suit as u8))
    }

    pub fn contains(self, card: Card) -> bool {
        self.0 >> card.0 & 1 == 1
    }

    pub fn len(self) -> usize {
        self.0.count_ones() as usize
    }

    pub fn is_empty(self) -> bool {
        self.0 == 0
    }

    /// Every card that has the rank of one of these.
    pub(crate) fn peers(self) -> CardSet {
        let halves = self.0 | self.0.rotate_left(32);
        CardSet(halves | halves.rotate_left(16))
    }

    /// Any one of the cards, each with equal chance if `lot` is random.
    #[inline(always)]
    pub(crate) fn pick(self, lot: u32) -> Option<Card> {
        if self.is_empty() {
            return None;
        }
        let skip = (u64::from(lot) * self.len() as u64) >> 32;
        Some(Card(nth_set_bit(self.0, skip as u32) as u8))
    }

    pub fn iter(self) -> impl Iterator<Item = Card> + Clone {
        let mut rest = self.0;
        std::iter::from_fn(move || {
            let lowest = (rest != 0).then(|| Card(rest.trailing_zeros() as u8));
            rest &= rest.wrapping_sub(1);
            lowest
        })
    }
}

impl From<Card> for CardSet {
    fn from(card: Card) -> CardSet {
        CardSet(1 << card.0)
    }
}

impl FromIterator<Card> for CardSet {
    fn from_iter<I: IntoIterator<Item = Card>>(cards: I) -> CardSet {
        cards.into_iter().fold(CardSet::NONE, |set, card| set | card)
    }
}

impl<T: Into<CardSet>> BitOr<T> for CardSet {
    type Output = CardSet;

    fn bitor(self, other: T) -> CardSet {
        CardSet(self.0 | other.into().0)
    }
}

impl<T: Into<CardSet>> Sub<T> for CardSet {
    type Output = CardSet;

    fn sub(self, other: T) -> CardSet {
        CardSet(self.0 & !other.into().0)
    }
}

impl BitAnd for CardSet {
    type Output = CardSet;

    fn bitand(self, other: CardSet) -> CardSet {
        CardSet(self.0 & other.0)
    }
}

impl fmt::Debug for CardSet {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.debug_set().entries(self.iter()).finish()
    }
}
