//! Which engine runs, and when to change.
//!
//! On the plane, tiles are about twice as fast as HashLife for a square that has never been seen, and HashLife is nearly
//! free for one that has. So large, crowded patterns start on tiles, and move to HashLife when many of their squares
//! come again. All others start in HashLife, and try tiles when most of its work goes into new squares. In a bounded
//! world the dense engine runs unless the world is nearly empty.
//!
//! A review costs a copy of the pattern, so one is held only after many times that much work.

use super::dense::Dense;
use super::tiles::Tiles;
use super::{Engine, Universe, Work};
use crate::Edges;
use crate::geometry::{NEAR, Rect};
use crate::pattern::Enclosure;
use crate::tree::Tree;

/// Tiles give way when less than this percentage of their work is on new squares.
const TILES_LEAST_NEW: Work = 60;
/// HashLife lets tiles try when more than this percentage of its work is on new squares of the smallest size.
const HASHLIFE_MOST_NEW: Work = 65;
/// With fewer leaves HashLife's tables stay in the cache, and tiles gain nothing.
const LEAST_LEAVES_FOR_TILES: u64 = 128;
/// The live cells in an average leaf of a crowded pattern.
const CROWDED: u64 = 64;
/// The work of handing one leaf to another engine and getting it going there.
const WORK_TO_MOVE_LEAF: Work = 1000;
const LEAST_WORK_BETWEEN_REVIEWS: Work = 200_000;

#[derive(Default)]
pub(super) struct Chooser {
    /// What the running engine had done at the last review.
    reviewed: Effort,
    /// The work from one review to the next.
    interval: Work,
    /// How often tiles have given way. HashLife gets twice as long to prove itself each time.
    returns: u32,
}

#[derive(Clone, Copy, Default)]
struct Effort {
    all: Work,
    /// On squares of 64x64 that had not been seen before.
    new: Work,
}

impl Universe {
    pub(super) fn choose_engine(&mut self) {
        let (now, then) = (self.effort(), self.chooser.reviewed);
        let is_due = now.all - then.all >= self.chooser.interval;
        let percent_new = (now.new - then.new) * 100 / (now.all - then.all).max(1);
        match &self.engine {
            Engine::Start => {
                self.review(|tree| tree.population() >= tree.spread_leaves().saturating_mul(CROWDED).into())
            }
            Engine::Dense(dense) if is_due || dense.is_out_of_room() => self.review(|_| false),
            Engine::HashLife if is_due && !self.hashlife.is_paused() => {
                self.review(|_| percent_new > HASHLIFE_MOST_NEW)
            }
            Engine::Tiles(tiles)
                if !self.has_memory_for_tiles(tiles.len() as u64) || is_due && percent_new < TILES_LEAST_NEW =>
            {
                self.chooser.returns += 1;
                self.review(|_| false);
            }
            Engine::Tiles(tiles) if is_due => self.note_review(tiles.len() as u64),
            _ => {}
        }
    }

    fn effort(&self) -> Effort {
        match &self.engine {
            Engine::Start => Effort::default(),
            Engine::Dense(dense) => Effort { all: dense.work, new: 0 },
            Engine::Tiles(tiles) => Effort { all: tiles.work, new: tiles.novelty.new * Tiles::WORK_PER_TILE },
            Engine::HashLife => Effort { all: self.hashlife.work, new: self.hashlife.block_work },
        }
    }

    fn note_review(&mut self, leaves: u64) {
        let patience = match &self.engine {
            Engine::Tiles(_) => 1,
            Engine::HashLife => 8 << self.chooser.returns.min(24),
            _ => 256,
        };
        let cost = leaves.saturating_mul(WORK_TO_MOVE_LEAF).max(LEAST_WORK_BETWEEN_REVIEWS);
        (self.chooser.reviewed, self.chooser.interval) = (self.effort(), cost.saturating_mul(patience));
    }

    fn has_memory_for_tiles(&self, tiles: u64) -> bool {
        let free = self.setting.limits.memory.saturating_sub(self.hashlife.store.bytes());
        tiles <= (free / Tiles::BYTES_PER_TILE) as u64
    }

    /// Looks at the whole pattern. `seems_chaotic` matters only on the plane.
    fn review(&mut self, seems_chaotic: impl FnOnce(&Tree) -> bool) {
        let tree = self.pattern().tree;
        if let Some(enclosure) = self.setting.enclosure.clone() {
            self.review_bounded(&tree, &enclosure);
        } else if seems_chaotic(&tree) && self.tiles_can_hold(&tree) {
            self.engine = Engine::Tiles(Tiles::new(&tree));
        } else {
            self.start_hashlife(&tree);
        }
        self.note_review(tree.distinct_leaves());
    }

    fn tiles_can_hold(&self, tree: &Tree) -> bool {
        let leaves = tree.spread_leaves();
        (LEAST_LEAVES_FOR_TILES..2 * tree.distinct_leaves()).contains(&leaves)
            && self.has_memory_for_tiles(2 * leaves)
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
