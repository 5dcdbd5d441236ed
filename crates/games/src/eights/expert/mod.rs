//! `expert`: reads the others' hands from their moves, rates its choices with a learned network, and plays the best of
//! them on in deals that agree with what it has seen. `docs/bots.md` says how strong that is.

mod endgame;
mod features;
mod network;
mod scene;
mod search;
mod tells;
#[cfg(test)]
mod tests;
mod training;

pub use training::{Company, Trainer};

use super::{Eights, Move};
use crate::{Memory, Rng};

pub(super) fn think(memory: &Memory<Eights>, rng: &mut Rng) -> Move {
    let scene = scene::Scene::recall(memory, rng);
    network::obvious(&scene.position).unwrap_or_else(|| search::best_move(&scene, rng))
}
