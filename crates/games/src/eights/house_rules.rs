//! The house rules, as the game reads them.

use super::{Card, CardSet, Cards, Rank};

/// After this many reshuffles the pile stays where it is, so that players who try to go on for ever cannot.
pub const MAX_RESHUFFLES: u8 = 100;

/// What playing a card does to the order of play, or to the next player.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Effect {
    Skip,
    Reverse,
    PlayAgain,
    /// If it `stacks`, the next player may pass the debt on with a card of the same rank.
    Draw {
        cards: u8,
        stacks: bool,
    },
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct HouseRules {
    pub hand: u8,
    pub packs: u8,
    pub short_pack: bool,
    pub reshuffle: bool,
    /// 0 for none.
    pub draw_limit: u8,
    pub wild: Rank,
    /// By rank. The wild one has none.
    pub effects: [Option<Effect>; 13],
    /// The cards that it costs not to call the last card. 0 if nobody calls.
    pub call_penalty: u8,
    /// Whether several cards of one rank may be played in a turn.
    pub several: bool,
}

impl HouseRules {
    pub const PLAIN: HouseRules = HouseRules {
        hand: 5,
        packs: 1,
        short_pack: false,
        reshuffle: false,
        draw_limit: 0,
        wild: Rank::Eight,
        effects: [None; 13],
        call_penalty: 0,
        several: false,
    };

    /// All the cards of the game.
    #[inline]
    pub fn deck(&self) -> Cards {
        let pack = if self.short_pack { CardSet::SHORT_PACK } else { CardSet::PACK };
        Cards::from(pack) + if self.packs > 1 { pack } else { CardSet::NONE }
    }

    #[inline]
    pub fn wilds(&self) -> CardSet {
        CardSet::of_rank(self.wild)
    }

    #[inline]
    pub fn effect(&self, card: Card) -> Option<Effect> {
        self.effects[card.rank() as usize]
    }

    /// The cards whose effect is `wanted`.
    #[inline]
    pub(super) fn with_effect(&self, wanted: impl Fn(Effect) -> bool) -> CardSet {
        let ranks = Rank::ALL.into_iter().filter(|&rank| self.effects[rank as usize].is_some_and(&wanted));
        ranks.fold(CardSet::NONE, |cards, rank| cards | CardSet::of_rank(rank))
    }

    /// The cards after which there may be more to do than to pass the turn on.
    #[inline]
    pub(super) fn special(&self) -> CardSet {
        if self.several || self.call_penalty > 0 { CardSet::PACK } else { self.with_effect(|_| true) }
    }
}

impl Default for HouseRules {
    fn default() -> HouseRules {
        HouseRules::PLAIN
    }
}
