//! `strong` and `expert`. Both read the others' hands from their moves, rate their choices with a learned network, and
//! play the best of them on in deals that agree with what they have seen. `docs/bots.md` says how strong that is.

mod belief;
mod choices;
mod endgame;
mod features;
mod inferences;
mod network;
mod search;
#[cfg(test)]
mod tests;
mod training;

pub use network::NetworkKind;
pub use training::Trainer;

use super::{HouseRules, Move, Position, View};
use crate::{Rng, SeatHistory};
use belief::BeliefState;

/// The work for one move of `strong`, counted in moves made.
const STRONG_STEPS: u32 = 10_000;
/// The same for `expert`, with two players and with more. A larger table leaves fewer decisions, and the network judges
/// them less well.
const EXPERT_STEPS: [u32; 2] = [30_000, 80_000];

pub(super) fn strong(history: &SeatHistory<View, Move>, rng: &mut Rng) -> Move {
    search::best_move(&BeliefState::from_history(history, rng), NetworkKind::Brisk, STRONG_STEPS, rng)
}

pub(super) fn expert(history: &SeatHistory<View, Move>, rng: &mut Rng) -> Move {
    let belief = BeliefState::from_history(history, rng);
    let steps = EXPERT_STEPS[usize::from(belief.position.playing.len() > 2)];
    search::best_move(&belief, expert_network(&belief.position), steps, rng)
}

/// The networks that draw freely have seen only one full pack, wild eights, and one card a turn.
fn expert_network(position: &Position) -> NetworkKind {
    let (house, plain) = (&position.house, &HouseRules::PLAIN);
    match position.playing.len() {
        _ if house.deck() != plain.deck() || house.wild != plain.wild || house.several => NetworkKind::Brisk,
        2 => NetworkKind::Duel,
        _ => NetworkKind::Crowd,
    }
}
