//! What the cards left in a hand count.

use super::{Card, CardSet, Cards, HouseRules, Rank};

const WILD_PENALTY: u32 = 50;

/// Of a rank that is not wild.
const fn face_value(rank: Rank) -> u32 {
    [1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 10, 10, 10][rank as usize]
}

/// Summed one binary digit of the values at a time.
#[inline(always)]
fn face_values(cards: CardSet) -> u32 {
    const WITH_DIGIT: [u64; 4] = {
        let (mut masks, mut index) = ([0; 4], 0);
        while index < 4 * Rank::ALL.len() {
            let (rank, digit) = (Rank::ALL[index / 4], index % 4);
            masks[digit] |= CardSet::of_rank(rank).0 * (face_value(rank) >> digit & 1) as u64;
            index += 1;
        }
        masks
    };
    WITH_DIGIT.iter().enumerate().map(|(digit, mask)| (cards.0 & mask).count_ones() << digit).sum()
}

impl HouseRules {
    #[inline(always)]
    pub(super) fn card_penalty(&self, card: Card) -> u32 {
        if card.rank() == self.wild { WILD_PENALTY } else { face_value(card.rank()) }
    }

    #[inline(always)]
    pub(super) fn penalty(&self, cards: Cards) -> u32 {
        let wilds = self.wilds();
        let others = face_values(cards.distinct() - wilds) + face_values(cards.twins() - wilds);
        others + WILD_PENALTY * (cards & wilds).len() as u32
    }
}
