//! Which engine runs, and when to change.
//!
//! On the plane, tiles are two or three times cheaper than HashLife for a square that has never been seen, and HashLife
//! is nearly free for one that has. So a pattern starts on tiles, moves to HashLife when few of its squares are new, and
//! comes back if HashLife turns out to be the dearer. In a bounded world the dense engine runs unless the world is
//! nearly empty. A review costs a copy of the pattern, so one is held only after many times that much work.

use num_bigint::BigUint;
use num_traits::ToPrimitive;

use super::dense::Dense;
use super::tiles::Tiles;
use super::{Engine, Universe, Work};
use crate::Edges;
use crate::geometry::{NEAR, Rect};
use crate::pattern::Enclosure;
use crate::tree::Tree;

/// Tiles give way when fewer than this share of their squares are new.
const LEAST_NOVELTY: f64 = 0.3;
/// The work of handing one leaf to another engine and getting it going there.
const WORK_TO_MOVE_LEAF: Work = 1000;
const LEAST_WORK_BETWEEN_REVIEWS: Work = 200_000;

#[derive(Default)]
pub(super) struct Chooser {
    /// The generation, the running engine's work and the tiles' count of new squares at the last review.
    reviewed: (BigUint, Work, u64),
    /// The work from one review to the next.
    interval: Work,
    /// What a leaf cost for each generation when tiles last ran.
    tile_rate: Option<f64>,
    /// How often HashLife has given way to tiles. It gets twice as long to prove itself each time.
    retreats: u32,
}

impl Universe {
    pub(super) fn choose_engine(&mut self) {
        let (_, work_then, new_then) = self.chooser.reviewed;
        let work = self.work() - work_then;
        let is_due = work >= self.chooser.interval;
        match &self.engine {
            Engine::Start => self.review(None),
            Engine::Dense(dense) if is_due || dense.is_out_of_room() => self.review(None),
            Engine::HashLife if is_due && !self.hashlife.is_paused() => self.review(Some(self.rate(work))),
            Engine::Tiles(tiles) if !self.has_memory_for_tiles(tiles.len() as u64) => {
                self.hashlife.clear();
                self.chooser.retreats += 1;
                self.leave_tiles(work);
            }
            Engine::Tiles(tiles) if is_due => {
                if (((tiles.novelty.new - new_then) * Tiles::WORK_PER_TILE) as f64) < LEAST_NOVELTY * work as f64 {
                    self.leave_tiles(work);
                } else {
                    self.note_review(tiles.len() as u64);
                }
            }
            _ => {}
        }
    }

    fn work(&self) -> Work {
        match &self.engine {
            Engine::Start => 0,
            Engine::Dense(dense) => dense.work,
            Engine::Tiles(tiles) => tiles.work,
            Engine::HashLife => self.hashlife.work,
        }
    }

    /// `work` for each generation since the last review.
    fn rate(&self, work: Work) -> f64 {
        work as f64 / (&self.generation - &self.chooser.reviewed.0).to_f64().unwrap_or(f64::INFINITY).max(1.0)
    }

    fn note_review(&mut self, leaves: u64) {
        let (patience, new) = match &self.engine {
            Engine::Tiles(tiles) => (1, tiles.novelty.new),
            Engine::HashLife => (16 << self.chooser.retreats.min(24), 0),
            _ => (256, 0),
        };
        let cost = leaves.saturating_mul(WORK_TO_MOVE_LEAF).max(LEAST_WORK_BETWEEN_REVIEWS);
        self.chooser.interval = cost.saturating_mul(patience);
        self.chooser.reviewed = (self.generation.clone(), self.work(), new);
    }

    fn has_memory_for_tiles(&self, tiles: u64) -> bool {
        let free = self.setting.limits.memory.saturating_sub(self.hashlife.store.bytes());
        tiles <= (free / Tiles::BYTES_PER_TILE) as u64
    }

    fn leave_tiles(&mut self, work: Work) {
        let tree = self.pattern().tree;
        self.chooser.tile_rate = Some(self.rate(work) / tree.spread_leaves().max(1) as f64);
        self.start_hashlife(&tree);
        self.note_review(tree.distinct_leaves());
    }

    /// Looks at the whole pattern. `hashlife_rate` is what a generation has lately cost, if HashLife is running.
    fn review(&mut self, hashlife_rate: Option<f64>) {
        let tree = self.pattern().tree;
        if let Some(enclosure) = self.setting.enclosure.clone() {
            self.review_bounded(&tree, &enclosure);
        } else if self.tiles_suit(&tree, hashlife_rate) {
            self.chooser.retreats += u32::from(hashlife_rate.is_some());
            self.engine = Engine::Tiles(Tiles::new(&tree));
        } else {
            self.start_hashlife(&tree);
        }
        self.note_review(tree.distinct_leaves());
    }

    fn tiles_suit(&self, tree: &Tree, hashlife_rate: Option<f64>) -> bool {
        let leaves = tree.spread_leaves();
        // Before tiles have run, every leaf is taken to be active on both grids.
        let tile_rate = self.chooser.tile_rate.unwrap_or(Tiles::WORK_PER_TILE as f64 / 8.0) * leaves as f64;
        hashlife_rate.map_or(leaves <= 4 * tree.distinct_leaves(), |rate| rate > 1.5 * tile_rate)
            && self.has_memory_for_tiles(leaves.saturating_mul(4))
            && tree.arena.is_within(tree.root, &Rect::ALL.inset(NEAR))
    }

    fn review_bounded(&mut self, tree: &Tree, enclosure: &Enclosure) {
        // With dead edges HashLife may be held to single generations.
        let (per_jump, per_leaf) = if enclosure.edges == Edges::Wrap { (400, 30) } else { (3000, 300) };
        let sparse_rate = tree.spread_leaves().saturating_mul(per_leaf).saturating_add(per_jump);
        let area = Dense::area(tree, enclosure).filter(|(area, _)| {
            Dense::bytes(area) <= self.setting.limits.memory as u64 && Dense::work_per_generation(area) <= sparse_rate
        });
        match (area, &self.engine) {
            (Some(_), Engine::Dense(dense)) if !dense.is_out_of_room() => {}
            (Some(area), _) => {
                // The old grid goes before the new one comes.
                self.engine = Engine::Start;
                self.hashlife.clear();
                self.engine = Engine::Dense(Dense::new(tree, enclosure, area, &self.setting));
            }
            (None, _) => self.start_hashlife(tree),
        }
    }

    pub(super) fn start_hashlife(&mut self, tree: &Tree) {
        if !matches!(std::mem::replace(&mut self.engine, Engine::HashLife), Engine::HashLife) {
            self.hashlife.load(tree);
        }
    }
}
