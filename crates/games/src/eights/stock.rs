//! The face-down cards, and the two sources of their order.

use sha2::Digest;

use super::{Card, CardSet, Cards, Rank, Suit};
use crate::{Rng, Secret};

/// Room for two packs, and a power of two.
const CAPACITY: usize = 128;

pub trait Shuffle {
    /// Puts `cards` in order, top first. `time` is 0 for the deal and k for the k-th reshuffle.
    fn shuffle(&mut self, cards: &mut [Card], time: u8);
}

/// The sealed deck, which anyone can work out again from the secret.
impl Shuffle for Secret {
    fn shuffle(&mut self, cards: &mut [Card], time: u8) {
        let mut prefix = self.hasher();
        if time > 0 {
            prefix.update(smol_str::format_smolstr!("{time}:").as_bytes());
        }
        let (mut keyed, mut seen) = ([([0; 32], Stock::FILLER); CAPACITY], CardSet::NONE);
        for (slot, &card) in keyed.iter_mut().zip(&*cards) {
            let twin = if seen.contains(card) { "#2" } else { "" };
            *slot = (prefix.clone().chain_update(card.name()).chain_update(twin).finalize().into(), card);
            seen = seen | card;
        }
        keyed[..cards.len()].sort_unstable();
        for (card, (_, sorted)) in cards.iter_mut().zip(keyed) {
            *card = sorted;
        }
    }
}

/// For playouts inside a search, and for benchmarks.
impl Shuffle for Rng {
    /// Fisher and Yates's, with four places drawn from each random word. The bias is below one in 10¹².
    #[inline(always)]
    fn shuffle(&mut self, cards: &mut [Card], _time: u8) {
        let (mut rng, len) = (self.clone(), cards.len());
        for four in (0..len).step_by(4) {
            let mut word = rng.u64(..);
            for last in (four..four + 4).take_while(|&last| last < len) {
                let scaled = u128::from(word) * (last as u128 + 1);
                cards.swap(last, (scaled >> 64) as usize);
                word = scaled as u64;
            }
        }
        *self = rng;
    }
}

/// A ring, since a wild card that is turned up as the starter goes to the bottom.
#[derive(Clone, Copy, Debug)]
pub(super) struct Stock {
    ring: [Card; CAPACITY],
    top: usize,
    len: u8,
}

impl Stock {
    const FILLER: Card = Card::new(Rank::Ace, Suit::Spades);

    /// Top first.
    #[inline(always)]
    pub fn of(cards: impl Iterator<Item = Card>) -> Stock {
        let mut ring = [Stock::FILLER; CAPACITY];
        let len = ring.iter_mut().zip(cards).fold(0, |len, (place, card)| {
            *place = card;
            len + 1
        });
        Stock { ring, top: 0, len }
    }

    #[inline(always)]
    pub fn shuffled(cards: Cards, shuffle: &mut impl Shuffle, time: u8) -> Stock {
        let mut stock = Stock::of(cards.iter());
        shuffle.shuffle(&mut stock.ring[..stock.len.into()], time);
        stock
    }

    /// All the cards, shuffled for the deal. The usual pack is laid out beforehand, for the speed of playouts.
    #[inline(always)]
    pub fn deck(cards: Cards, shuffle: &mut impl Shuffle) -> Stock {
        if cards != CardSet::PACK.into() {
            return Stock::shuffled(cards, shuffle, 0);
        }
        const IN_ORDER: [Card; CAPACITY] = {
            let (mut ring, mut place) = ([Stock::FILLER; CAPACITY], 0);
            while place < 52 {
                ring[place] = Card::new(Rank::ALL[place % 13], Suit::ALL[place / 13]);
                place += 1;
            }
            ring
        };
        let mut stock = Stock { ring: IN_ORDER, top: 0, len: 52 };
        shuffle.shuffle(&mut stock.ring[..52], 0);
        stock
    }

    /// So many cards that nobody looks at.
    pub fn unknown(len: u8) -> Stock {
        Stock { ring: [Stock::FILLER; CAPACITY], top: 0, len }
    }

    /// Only the top `len` cards.
    pub fn cut_to(self, len: u8) -> Stock {
        Stock { len: self.len.min(len), ..self }
    }

    pub fn len(&self) -> u8 {
        self.len
    }

    pub fn is_empty(&self) -> bool {
        self.len == 0
    }

    pub fn take(&mut self) -> Option<Card> {
        self.len = self.len.checked_sub(1)?;
        let card = self.ring[self.top % CAPACITY];
        self.top += 1;
        Some(card)
    }

    pub fn put_under(&mut self, card: Card) {
        self.ring[(self.top + usize::from(self.len)) % CAPACITY] = card;
        self.len += 1;
    }
}
