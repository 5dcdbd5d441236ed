//! `expert`: reads the others' hands from their moves, rates its choices with a learned network, and plays the best of
//! them on in deals that agree with what it has seen. `docs/bots.md` says how strong that is.

mod endgame;
mod features;
mod network;
mod scene;
mod search;
mod tells;
mod training;

pub use training::{Company, Trainer};

use super::{Eights, Move};
use crate::{Memory, Outcome, Rng, Seat};

pub(super) fn think(memory: &Memory<Eights>, rng: &mut Rng) -> Move {
    let scene = scene::Scene::recall(memory, rng);
    network::obvious(&scene.position).unwrap_or_else(|| search::best_move(&scene, rng))
}

/// A seat's part of the win, from 0 to 1.
fn share(outcome: Outcome, seat: Seat) -> f32 {
    if outcome.winners.contains(seat) { 1.0 / outcome.winners.len() as f32 } else { 0.0 }
}
