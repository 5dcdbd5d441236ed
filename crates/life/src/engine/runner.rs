//! Which engine runs, and when to change.
//!
//! On the plane, tiles are faster than HashLife for cells that have never been seen, and HashLife is
//! nearly free for those that have. So crowded patterns start on tiles, and move to HashLife when most of their tiles
//! come again. All others start in HashLife, which gives way if it is not gaining speed and a trial shows tiles to be
//! faster. In a bounded world the dense engine runs unless the world is nearly empty.
//!
//! A review costs a copy of the pattern, so one is held only after many times that much work.

use num_bigint::BigUint;

use super::context::{Context, Limits, Work};
use super::dense::Dense;
use super::hashlife::HashLife;
use super::tiles::Tiles;
use crate::geometry::{MAX_COORDINATE, Rect};
use crate::kernel::Kernel;
use crate::pattern::BoundedWorld;
use crate::tree::Tree;
use crate::{Edges, Error, Pattern};

/// Tiles give way when less than this percentage of them is new.
const TILES_MIN_NEW: u64 = 35;
/// Tiles that win against HashLife a second time run for up to so many times the work that HashLife has just had.
const MAX_TILES_TURN: Work = 4;
/// Tiles are not tried again while their last trial is this many times as slow as HashLife is now.
const MAX_TILES_LAG: Work = 8;
/// The live cells in an average leaf of a crowded pattern.
const CROWDED: u64 = 64;
const MIN_CROWDED_LEAVES: u64 = 128;
/// The work of handing one leaf to another engine and getting it going there.
const WORK_TO_MOVE_LEAF: Work = 1000;
const MIN_WORK_BETWEEN_REVIEWS: Work = 200_000;

pub(super) enum Engine {
    /// None has run yet.
    Start,
    Dense(Dense),
    Tiles(Tiles),
    /// [`Runner::hashlife`], which keeps its memos while another engine runs.
    HashLife,
}

/// Runs a pattern on one engine after another.
pub(super) struct Runner {
    start: Pattern,
    pub context: Context,
    pub engine: Engine,
    pub hashlife: HashLife,
    /// What the running engine had done at the last review.
    reviewed: EngineCounts,
    /// The work from one review to the next.
    interval: Work,
    /// How often tiles have given way. HashLife gets twice as long to prove itself each time.
    returns: u32,
    /// HashLife's work when they last did.
    work_at_return: Work,
    /// The work for a generation in the last trial of tiles.
    tiles_rate: Work,
}

#[derive(Clone, Copy, Default)]
struct EngineCounts {
    work: Work,
    /// These two are counted only by tiles.
    sampled: u64,
    new: u64,
}

impl Runner {
    pub fn new(pattern: &Pattern, mut limits: Limits) -> Self {
        // Ids have 31 bits.
        limits.memory = limits.memory.min(usize::try_from(32u64 << 30).unwrap_or(usize::MAX));
        let mut kernel = Kernel::best(pattern.rule());
        kernel.skip(pattern.generation());
        let hashlife = HashLife::new(limits.memory);
        let context = Context::new(kernel, pattern.bounded_world(), limits);
        let (start, reviewed) = (pattern.clone(), EngineCounts::default());
        Self {
            start,
            context,
            engine: Engine::Start,
            hashlife,
            reviewed,
            interval: 0,
            returns: 0,
            work_at_return: 0,
            tiles_rate: 0,
        }
    }

    /// Returns the number of generations done, which may be none.
    pub fn run_slice(&mut self, remaining: &BigUint) -> Result<BigUint, Error> {
        let done = match (&mut self.engine, &self.context.world) {
            (Engine::Start, _) => BigUint::ZERO,
            (Engine::Dense(dense), _) => dense.advance(remaining, &self.context),
            (Engine::Tiles(tiles), _) => tiles.advance(remaining, &self.context),
            (Engine::HashLife, None) => self.hashlife.advance(remaining, &self.context)?,
            (Engine::HashLife, Some(world)) => self.hashlife.advance_within(world, remaining, &self.context)?,
        };
        self.context.kernel.skip(&done);
        Ok(done)
    }

    pub fn pattern(&self) -> Pattern {
        match &self.engine {
            Engine::Start => self.start.clone(),
            Engine::Dense(dense) => self.start.with_tree(dense.tree()),
            Engine::Tiles(tiles) => self.start.with_tree(tiles.tree()),
            Engine::HashLife => self.start.with_tree(self.hashlife.tree()),
        }
    }

    pub fn choose_engine(&mut self) {
        let (now, then) = (self.progress(), self.reviewed);
        let is_due = now.work - then.work >= self.interval;
        let tiles_may_win =
            || !self.hashlife.is_gaining() && self.tiles_rate / MAX_TILES_LAG <= self.hashlife.present_rate();
        let may_have_rival = || self.context.world.is_some() || tiles_may_win();
        match &self.engine {
            Engine::Start => self.review(Self::first_tiles),
            Engine::Dense(dense) if is_due || dense.is_out_of_room() => self.review(|_, _| None),
            Engine::HashLife if is_due && self.hashlife.can_give_way() && may_have_rival() => {
                self.review(Self::faster_tiles)
            }
            Engine::Tiles(tiles)
                if !self.has_memory_for_tiles(tiles.len() as u64)
                    || is_due && (now.new - then.new) * 100 <= (now.sampled - then.sampled) * TILES_MIN_NEW =>
            {
                (self.returns, self.work_at_return) = (self.returns + 1, self.hashlife.counters.work);
                self.review(|_, _| None);
            }
            Engine::Tiles(tiles) if is_due => self.next_review(tiles.len() as u64, 2),
            _ => {}
        }
    }

    fn progress(&self) -> EngineCounts {
        let only = |work| EngineCounts { work, ..EngineCounts::default() };
        match &self.engine {
            Engine::Start => only(0),
            Engine::Dense(dense) => only(dense.work),
            Engine::HashLife => only(self.hashlife.counters.work),
            Engine::Tiles(Tiles { work, sampler, .. }) => {
                EngineCounts { work: *work, sampled: sampler.sampled, new: sampler.new }
            }
        }
    }

    /// After `factor` times the work of a review.
    fn next_review(&mut self, leaves: u64, factor: u64) {
        let cost = leaves.saturating_mul(WORK_TO_MOVE_LEAF).max(MIN_WORK_BETWEEN_REVIEWS);
        (self.reviewed, self.interval) = (self.progress(), cost.saturating_mul(factor));
    }

    fn first_tiles(&mut self, tree: &Tree) -> Option<(Tiles, Work)> {
        if is_crowded(tree) { Some((self.new_tiles(tree)?, 0)) } else { None }
    }

    /// Tiles for the pattern, if a trial on a copy shows that they would clearly beat HashLife, and the least work that
    /// they are to do.
    fn faster_tiles(&mut self, tree: &Tree) -> Option<(Tiles, Work)> {
        if self.hashlife.last_jumps[1].work / 4 / WORK_TO_MOVE_LEAF < tree.leaf_count() {
            return None;
        }
        let rate = self.new_tiles(tree)?.trial_rate(&self.context).max(1);
        self.tiles_rate = rate;
        if self.returns == 0 {
            return (rate * 3 < self.hashlife.present_rate() * 2).then(|| (Tiles::new(tree), 0));
        }
        // The pattern repeats itself, so HashLife may yet take off. The less the tiles gain, the sooner it goes on.
        let (rival, had) = (self.hashlife.last_jumps[1].rate(), self.hashlife.counters.work - self.work_at_return);
        (rate * 2 < rival).then(|| (Tiles::new(tree), had * (rival / rate - 1).min(MAX_TILES_TURN)))
    }

    fn has_memory_for_tiles(&self, tiles: u64) -> bool {
        let free = self.context.limits.memory.saturating_sub(self.hashlife.store.bytes());
        tiles <= (free / Tiles::BYTES_PER_TILE) as u64
    }

    /// Looks at the whole pattern. `tiles` is asked only on the plane.
    fn review(&mut self, tiles: impl FnOnce(&mut Self, &Tree) -> Option<(Tiles, Work)>) {
        let tree = self.pattern().tree;
        if let Some(world) = self.context.world.clone() {
            self.review_bounded(&tree, &world);
            self.next_review(tree.distinct_leaves(), if matches!(self.engine, Engine::Dense(_)) { 1024 } else { 8 });
        } else if let Some((tiles, turn)) = tiles(self, &tree) {
            self.engine = Engine::Tiles(tiles);
            self.next_review(tree.distinct_leaves(), 2);
            self.interval = self.interval.max(turn);
        } else {
            self.start_hashlife(&tree);
            self.next_review(tree.distinct_leaves(), 4 << self.returns.min(24));
        }
    }

    fn new_tiles(&self, tree: &Tree) -> Option<Tiles> {
        let is_near = tree.is_within(&Rect::ALL.inset(MAX_COORDINATE));
        (is_near && self.has_memory_for_tiles(tree.leaf_count())).then(|| Tiles::new(tree))
    }

    fn review_bounded(&mut self, tree: &Tree, world: &BoundedWorld) {
        // Off the torus HashLife may be held to single generations.
        let (per_jump, squares_per_leaf) = if world.shape.edges == Edges::Wrap { (1500, 4) } else { (10_000, 40) };
        let per_leaf = squares_per_leaf * self.context.kernel.work_per_square;
        let sparse_rate = tree.leaf_count().saturating_mul(per_leaf).saturating_add(per_jump);
        let area = Dense::area(tree, world).filter(|(area, _)| {
            Dense::bytes(area, world) <= self.context.limits.memory as u64
                && Dense::work_per_generation(area, &self.context.kernel) <= sparse_rate
        });
        match (area, &self.engine) {
            (Some(_), Engine::Dense(dense)) if !dense.is_out_of_room() => {}
            (Some(area), _) => {
                // The old grid goes before the new one comes.
                self.engine = Engine::Start;
                self.hashlife = HashLife::new(self.context.limits.memory);
                self.engine = Engine::Dense(Dense::new(tree, world, area, &self.context));
            }
            (None, _) => self.start_hashlife(tree),
        }
    }

    pub fn start_hashlife(&mut self, tree: &Tree) {
        if !matches!(std::mem::replace(&mut self.engine, Engine::HashLife), Engine::HashLife) {
            self.hashlife.load(tree);
        }
    }
}

/// Whether the pattern looks like a large soup.
fn is_crowded(tree: &Tree) -> bool {
    let leaves = tree.leaf_count();
    (MIN_CROWDED_LEAVES..2 * tree.distinct_leaves()).contains(&leaves) && tree.population() >= (leaves * CROWDED).into()
}
