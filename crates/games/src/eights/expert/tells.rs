//! What a player's moves give away about their hand. Anyone at the table could work this out.
//!
//! Someone who draws probably had nothing that fits, so every card held at that moment is none of the fitting ones.
//! Such conclusions rest on habits, and a habit is no longer assumed once a player has been seen to break it.

use super::super::position::fitting;
use super::super::{Card, Cards, Effects, Move, Rank, Suit};
use crate::{MAX_SEATS, Seat};

/// The habits that a player has kept so far.
#[derive(Clone, Copy, Debug, PartialEq, PartialOrd)]
pub enum Style {
    /// Has drawn while holding a playable card.
    Wily,
    /// Draws only when nothing fits.
    Frugal,
    /// Is frugal, follows suit with the highest penalty first, and keeps an eight until nothing else fits.
    Tidy,
}

/// Cards of a hand that were all picked up between the same two clues.
#[derive(Clone, Copy, Debug, Default)]
pub struct Batch {
    /// What each of them could be.
    pub among: Cards,
    pub count: u8,
}

/// A hand as batches, oldest first. Each has met all the clues of the later ones, so their sets are nested.
#[derive(Clone, Copy, Debug, Default)]
pub struct Sketch {
    batches: [Batch; 5],
    len: usize,
}

impl Sketch {
    fn unknown(count: u8) -> Sketch {
        let mut sketch = Sketch::default();
        sketch.add(count);
        sketch
    }

    #[inline(always)]
    pub fn batches(&self) -> &[Batch] {
        &self.batches[..self.len]
    }

    fn count(&self) -> u8 {
        self.batches().iter().map(|batch| batch.count).sum()
    }

    fn rule_out(&mut self, cards: Cards) {
        self.batches.iter_mut().for_each(|batch| batch.among = batch.among - cards);
    }

    fn add(&mut self, count: u8) {
        // Room is made by forgetting the clue that sets the two oldest batches apart.
        match self.batches().windows(2).rposition(|pair| pair[0].among == pair[1].among) {
            Some(twin) => self.fold(twin),
            None if self.len == self.batches.len() => self.fold(0),
            None => {}
        }
        self.batches[self.len] = Batch { among: Cards::PACK, count };
        self.len += 1;
    }

    /// Merges a batch into the next.
    fn fold(&mut self, index: usize) {
        self.batches[index + 1].count += self.batches[index].count;
        self.remove(index);
    }

    fn remove(&mut self, index: usize) {
        self.batches.copy_within(index + 1.., index);
        self.len -= 1;
    }

    /// Takes a card out of the oldest batch that could hold it, which assumes the least about the rest. If none could,
    /// the clues were wrong: they are dropped, and the answer is false.
    fn play(&mut self, card: Card) -> bool {
        let Some(index) = self.batches().iter().position(|batch| batch.count > 0 && batch.among.contains(card)) else {
            *self = Sketch::unknown(self.count() - 1);
            return false;
        };
        self.batches[index].count -= 1;
        if self.batches[index].count == 0 {
            self.remove(index);
        }
        true
    }

    /// The sketch narrowed to the `unseen` cards, unless too few of them are left for it to be true.
    #[inline(always)]
    fn within(mut self, unseen: Cards) -> Option<Sketch> {
        let mut needed = 0;
        for batch in &mut self.batches[..self.len] {
            batch.among = batch.among & unseen;
            needed += usize::from(batch.count);
            if batch.among.len() < needed {
                return None;
            }
        }
        Some(self)
    }

    /// The chance that the hand holds at least one of `cards`.
    #[inline(always)]
    pub fn chance_of_any(&self, cards: Cards) -> f32 {
        let (mut misses, mut ways, mut dealt) = (1.0, 1.0, 0);
        for batch in self.batches() {
            let (all, others) = (batch.among.len(), (batch.among - cards).len());
            let end = dealt + usize::from(batch.count);
            if others < end {
                return 1.0;
            }
            if others < all {
                for earlier in dealt..end {
                    misses *= (others - earlier) as i32 as f64;
                    ways *= (all - earlier) as i32 as f64;
                }
            }
            dealt = end;
        }
        (1.0 - misses / ways) as f32
    }

    /// How many of `cards` the hand holds on average.
    #[inline(always)]
    pub fn expected(&self, cards: Cards) -> f32 {
        let (mut expected, mut dealt) = (0.0, 0);
        for batch in self.batches() {
            let (left, pool) = ((batch.among & cards).len() as i32 as f32 - expected, batch.among.len() as i32 - dealt);
            expected += f32::from(batch.count) * left / pool.max(1) as f32;
            dealt += i32::from(batch.count);
        }
        expected
    }
}

#[derive(Clone, Copy, Debug)]
pub struct Tell {
    pub style: Style,
    /// The hand, if the player is frugal.
    frugal: Sketch,
    /// The hand, if the player is tidy.
    tidy: Sketch,
    /// How many cards the player has played, each of them a test of the style.
    pub plays: u8,
    /// The suit that the player last changed to, and how many of it they have played since.
    pub favourite: Option<(Suit, u8)>,
    /// Whether the player's last card was an eight.
    named: bool,
}

impl Tell {
    /// The hand as it looks to someone who has seen all but the `unseen` cards.
    #[inline(always)]
    pub fn read(&self, unseen: Cards) -> (Style, Sketch) {
        if self.style == Style::Tidy
            && let Some(sketch) = self.tidy.within(unseen)
        {
            return (Style::Tidy, sketch);
        }
        match self.frugal.within(unseen) {
            Some(sketch) if self.style == Style::Wily => (Style::Wily, sketch),
            Some(sketch) => (Style::Frugal, sketch),
            None => (Style::Wily, Sketch::unknown(self.frugal.count()).within(unseen).unwrap_or_default()),
        }
    }

    /// The hand as batches to deal. A tidy player who has just named a suit holds a card of it.
    pub fn batches(&self, unseen: Cards) -> Vec<Batch> {
        let (style, sketch) = self.read(unseen);
        let mut batches = sketch.batches().to_vec();
        if let Some((suit, _)) = self.favourite.filter(|_| self.named && style == Style::Tidy) {
            let of_suit = |batch: &Batch| (batch.among & Cards::of_suit(suit)) - Cards::EIGHTS;
            if let Some(index) = batches.iter().position(|batch| batch.count > 0 && !of_suit(batch).is_empty()) {
                batches[index].count -= 1;
                batches.push(Batch { among: of_suit(&batches[index]), count: 1 });
            }
        }
        batches
    }

    fn rule_out(&mut self, cards: Cards) {
        self.frugal.rule_out(cards);
        self.tidy.rule_out(cards);
    }

    fn add(&mut self, count: u8) {
        self.frugal.add(count);
        self.tidy.add(count);
    }

    fn play(&mut self, card: Card, named: Option<Suit>, pile: &Pile) {
        match (self.frugal.play(card), self.tidy.play(card)) {
            (false, _) => self.style = Style::Wily,
            (true, false) if self.style == Style::Tidy => self.style = Style::Frugal,
            _ => {}
        }
        if Cards::EIGHTS.contains(card) {
            self.tidy.rule_out(pile.fitting() - Cards::EIGHTS);
        } else if card.suit() == pile.suit && pile.debt == 0 && card.rank() < Rank::Ten {
            self.tidy.rule_out(card.above_in_suit() - Cards::EIGHTS);
        }
        self.plays = self.plays.saturating_add(1);
        self.named = named.is_some();
        self.favourite = match (named.unwrap_or(card.suit()), self.favourite) {
            (suit, _) if named.is_some() || suit != pile.suit => Some((suit, 0)),
            (suit, Some((favourite, since))) if suit == favourite => Some((suit, since.saturating_add(1))),
            (_, unchanged) => unchanged,
        };
    }
}

/// The pile as it was before a move.
pub struct Pile {
    pub top: Card,
    pub suit: Suit,
    pub debt: u8,
    pub buried: Cards,
}

impl Pile {
    fn fitting(&self) -> Cards {
        fitting(self.top, self.suit, self.debt)
    }

    /// What lies under the top card after `made`, unless it has been reshuffled.
    pub fn buried_after(&self, made: Move) -> Cards {
        if matches!(made, Move::Play(..)) { self.buried | self.top } else { self.buried }
    }
}

#[derive(Clone, Copy, Debug)]
pub struct Tells([Tell; MAX_SEATS]);

impl Tells {
    pub fn at_the_deal(hand: u8) -> Tells {
        let dealt = Sketch::unknown(hand);
        Tells(
            [Tell { style: Style::Tidy, frugal: dealt, tidy: dealt, plays: 0, favourite: None, named: false };
                MAX_SEATS],
        )
    }

    #[inline(always)]
    pub fn of(&self, seat: Seat) -> &Tell {
        &self.0[seat.index()]
    }

    pub fn note(&mut self, seat: Seat, made: Move, pile: &Pile, effects: Effects) {
        let tell = &mut self.0[seat.index()];
        match made {
            Move::Play(card, named) => tell.play(card, named, pile),
            Move::Draw | Move::Pass => tell.rule_out(pile.fitting()),
        }
        if made == Move::Draw && effects.took.is_none() {
            tell.add(1);
        }
        if effects.reshuffled {
            self.0.iter_mut().for_each(|tell| tell.rule_out(pile.buried_after(made)));
        }
        if let Some(took) = effects.took {
            self.0[took.seat.index()].add(took.cards);
        }
    }
}
