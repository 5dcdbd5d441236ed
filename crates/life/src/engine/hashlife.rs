//! HashLife: remembers the future of every square that it has met, so that regular patterns take huge jumps.
//!
//! The recursion ends at squares of 64x64, which the kernel does at once. A jump can be paused at any point: it unwinds,
//! and when it is tried again its memos lead it straight back. Garbage is collected only during such a pause.

use num_bigint::BigUint;

use super::Work;
use super::recurrence::Recurrence;
use crate::Error;
use crate::kernel::Kernel;
use crate::tree::{EMPTY, Id, Keep, Leaf, MAX_LEVEL, Root, Store, Tree};

pub(super) const SLICE: Work = 4_000_000;
const WORK_PER_BLOCK: Work = 170;
pub(super) const WORK_PER_NODE: Work = 150;
/// Jumps start at 2 to this power generations and double, so that progress shows and the chooser gets its turn.
const FIRST_STEP: u32 = 6;

pub(super) struct HashLife {
    pub store: Store,
    pub root: Root,
    kernel: Kernel,
    memory: usize,
    /// The jump in progress is of 2^`step` generations.
    step: u32,
    pub longest_step: u32,
    pub work: Work,
    pause_at: Work,
    /// The squares that a paused jump was working on. Their results are what it must not lose.
    paused: Vec<Id>,
    /// For bounded worlds.
    pub recurrence: Recurrence<Root>,
}

impl HashLife {
    pub fn new(kernel: Kernel, memory: usize) -> Self {
        Self {
            store: Store::expecting(memory),
            root: Root::EMPTY,
            kernel,
            memory,
            step: 0,
            longest_step: FIRST_STEP,
            work: 0,
            pause_at: 0,
            paused: Vec::new(),
            recurrence: Recurrence::new(),
        }
    }

    pub fn load(&mut self, tree: &Tree) {
        self.root = self.store.import(tree);
        self.longest_step = FIRST_STEP;
        self.recurrence = Recurrence::new();
    }

    /// Frees all memory.
    pub fn clear(&mut self) {
        *self = Self { work: self.work, ..Self::new(self.kernel.clone(), self.memory) };
    }

    pub fn tree(&self) -> Tree {
        self.store.arena.extract(self.root)
    }

    /// Whether the last slice ended in the middle of a jump.
    pub fn is_paused(&self) -> bool {
        !self.paused.is_empty()
    }

    /// One jump on the plane, or a part of one.
    pub fn advance(&mut self, remaining: &BigUint) -> Result<BigUint, Error> {
        // The low bits go first. Later jumps are then multiples of the earlier ones and can use their memos.
        let step = remaining.trailing_zeros().map_or(0, |zeros| zeros.min(self.longest_step.into()) as u32);
        Ok(match self.jump(self.root, step)? {
            None => BigUint::ZERO,
            Some(root) if root == self.root => remaining.clone(),
            Some(root) => {
                self.root = root;
                BigUint::from(1u8) << step
            }
        })
    }

    /// The cells of `from` after 2^`step` generations, or `None` after a pause, which voids every id but `self.root`.
    pub fn jump(&mut self, from: Root, step: u32) -> Result<Option<Root>, Error> {
        if from.level.max(step) + 3 > MAX_LEVEL {
            return Err(Error::TooLarge(format!("the pattern is too wide: the limit is 2^{} cells", MAX_LEVEL - 3)));
        }
        // The result is the middle half, and no signal outruns one cell in a generation.
        let padded = self.store.grow_to(from, from.level.max(step + 1) + 2);
        (self.step, self.pause_at) = (step, self.work + SLICE);
        self.paused.clear();
        if let Some(id) = self.result(padded.id, padded.level) {
            self.longest_step += u32::from(step == self.longest_step);
            return Ok(Some(self.store.shrink(Root { id, level: padded.level - 1 })));
        }
        if self.store.bytes() > self.memory {
            self.collect_garbage()?;
        }
        Ok(None)
    }

    /// Gives up as little as will do: first the garbage, then the memos, then the jump in progress.
    fn collect_garbage(&mut self) -> Result<(), Error> {
        self.recurrence.forget_state();
        for keep in [Keep::AllResults, Keep::ResultsOfRoots] {
            self.collect(keep);
            if self.store.bytes() <= self.memory / 3 * 2 {
                return Ok(());
            }
        }
        self.paused.clear();
        self.collect(Keep::ResultsOfRoots);
        if self.step == 0 || self.store.bytes() > self.memory / 3 * 2 {
            return Err(Error::Memory { limit: self.memory });
        }
        self.longest_step = self.step - 1;
        Ok(())
    }

    fn collect(&mut self, keep: Keep) {
        self.paused.push(self.root.id);
        self.store.collect(&mut self.paused, keep);
        self.root.id = self.paused.pop().unwrap_or(EMPTY);
    }

    /// The middle of a square after 2^`self.step` generations, or after as many as its size allows.
    #[inline(always)]
    fn result(&mut self, id: Id, level: u32) -> Option<Id> {
        let (node, step) = (self.store.arena.node(id), self.step.min(level - 2));
        if node.step == step + 1 || id == EMPTY {
            return Some(node.result);
        }
        let result =
            if level == Leaf::LEVEL + 1 { self.block(node.children, 1 << step) } else { self.compute(id, level)? };
        self.store.remember(id, step + 1, result);
        Some(result)
    }

    fn block(&mut self, leaves: [Id; 4], generations: u32) -> Id {
        self.work += WORK_PER_BLOCK;
        let centre = self.kernel.block(leaves.map(|id| self.store.arena.leaf(id)), generations);
        self.store.add_leaf(&centre)
    }

    fn compute(&mut self, id: Id, level: u32) -> Option<Id> {
        if self.work > self.pause_at || self.store.bytes() > self.memory {
            self.paused.push(id);
            return None;
        }
        self.work += WORK_PER_NODE;
        let [nw, ne, sw, se] = self.store.arena.children(id);
        let [a, b, c, d] = [nw, ne, sw, se].map(|child| self.store.arena.children(child));
        let (north, south) = ([a[1], b[0], a[3], b[2]], [c[1], d[0], c[3], d[2]]);
        let (west, east) = ([a[2], a[3], c[0], c[1]], [b[2], b[3], d[0], d[1]]);
        let middle = [a[3], b[2], c[1], d[0]];

        // Nine overlapping squares cover this one. Their middles are taken half way, or in a short jump as they are.
        let mut nine = [EMPTY; 9];
        let halfway = if self.step >= level - 2 {
            let [north, west, middle, east, south] = self.store.join_all([north, west, middle, east, south]);
            nine = [nw, north, ne, west, middle, east, sw, south, se];
            self.results(nine, level - 1)?
        } else {
            [a, north, b, west, middle, east, c, south, d].map(|quarters| self.middle(quarters, level - 1))
        };
        let four = [0, 1, 3, 4].map(|at| [halfway[at], halfway[at + 1], halfway[at + 3], halfway[at + 4]]);
        let four = self.store.join_all(four);
        let Some(results) = self.results(four, level - 1) else {
            self.paused.extend(nine);
            return None;
        };
        Some(self.store.join(results))
    }

    #[inline(always)]
    fn results<const N: usize>(&mut self, squares: [Id; N], level: u32) -> Option<[Id; N]> {
        let mut results = [EMPTY; N];
        for (result, id) in results.iter_mut().zip(squares) {
            let Some(found) = self.result(id, level) else {
                self.paused.extend(squares);
                return None;
            };
            *result = found;
        }
        Some(results)
    }

    /// The middle of the square of `level` that these quarters make.
    fn middle(&mut self, quarters: [Id; 4], level: u32) -> Id {
        if quarters == [EMPTY; 4] {
            EMPTY
        } else if level == Leaf::LEVEL + 1 {
            let middle = self.kernel.block(quarters.map(|id| self.store.arena.leaf(id)), 0);
            self.store.add_leaf(&middle)
        } else {
            self.store.join([0, 1, 2, 3].map(|corner| self.store.arena.children(quarters[corner])[3 - corner]))
        }
    }
}
