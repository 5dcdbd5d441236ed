//! The two simple bots. Both draw only when they must.

use std::cmp::Reverse;

use super::{Card, Cards, Move, Rank, Suit, View};
use crate::Rng;

pub fn random(view: &View, legal: &[Move], rng: &mut Rng) -> Move {
    let playable = playable(legal);
    match playable.iter().nth(rng.usize(..playable.len().max(1))) {
        Some(card) => play(view, card, || Suit::ALL[rng.usize(..4)]),
        None => legal[0],
    }
}

pub fn greedy(view: &View, legal: &[Move], _rng: &mut Rng) -> Move {
    let playable = playable(legal);
    let held = |suit| ((view.hand.unwrap_or_default() - Cards::EIGHTS) & Cards::of_suit(suit)).len();
    let plain =
        (playable - Cards::EIGHTS).iter().min_by_key(|card| Reverse((held(card.suit()), card.rank().penalty())));
    let longest = || Suit::ALL.into_iter().min_by_key(|&suit| Reverse(held(suit))).unwrap_or(view.suit);
    plain.or(playable.iter().next()).map_or(legal[0], |card| play(view, card, longest))
}

fn playable(legal: &[Move]) -> Cards {
    legal.iter().filter_map(|legal| if let Move::Play(card, _) = legal { Some(*card) } else { None }).collect()
}

fn play(view: &View, card: Card, name_suit: impl FnOnce() -> Suit) -> Move {
    let needs_suit = card.rank() == Rank::Eight && view.hand != Some(card.into());
    Move::Play(card, needs_suit.then(name_suit))
}
