//! A sparse bitmap to draw cells on, in any order, before they become a tree.

use num_bigint::BigInt;
use num_traits::ToPrimitive;
use rustc_hash::FxHashMap;

use super::arena::{EMPTY, Id, Root, Tree, is_leaf};
use super::{leaf::Leaf, store::Store};
use crate::geometry::{Cell, MAX_COORDINATE, Rect};
use crate::huge_vec::HugeVec;
use crate::{Bounds, Error};

/// The most leaves that a pattern may be spelt out in.
#[derive(Clone, Copy)]
pub(crate) struct LeafLimit(pub u64);

impl LeafLimit {
    pub fn check(self, leaves: u64) -> Result<(), Error> {
        let message = || format!("the pattern is too large: the limit is {} occupied blocks of 32x32 cells", self.0);
        if leaves > self.0 { Err(Error::TooLarge(message())) } else { Ok(()) }
    }
}

impl Default for LeafLimit {
    /// A full square of 46,000 cells a side, in 256 MiB.
    fn default() -> Self {
        Self(1 << 21)
    }
}

#[derive(Default)]
pub(crate) struct Canvas {
    /// Whoever draws what others have written checks it.
    pub limit: LeafLimit,
    positions: FxHashMap<[i64; 2], usize>,
    places: Vec<[i64; 2]>,
    /// For each column of leaves, modulo their number, the position of the one that was last drawn on.
    recent: [[u32; 32]; 4],
    leaves: HugeVec<Leaf>,
}

impl Canvas {
    pub fn with_limit(limit: LeafLimit) -> Self {
        Self { limit, ..Self::default() }
    }

    /// Brings cells to life in row `y`: bit 0 of `cells` is column `x`.
    #[inline]
    pub fn draw(&mut self, x: i64, y: i64, cells: u64) {
        let mut cells = u128::from(cells) << (x & (Leaf::SIDE - 1));
        let mut place = [x >> Leaf::LEVEL, y >> Leaf::LEVEL];
        while cells != 0 {
            if cells as u32 != 0 {
                *self.leaf_mut(place).row_mut((y & (Leaf::SIDE - 1)) as usize) |= cells as u32;
            }
            cells >>= Leaf::SIDE;
            place[0] += 1;
        }
    }

    /// Copies a leaf from `place` to `by` cells further on.
    pub fn draw_leaf(&mut self, leaf: &Leaf, place: &Rect, by: [i64; 2]) {
        leaf.live_rows().for_each(|(y, row)| self.draw(place.x.start + by[0], place.y.start + by[1] + y, row.into()));
    }

    #[inline]
    fn leaf_mut(&mut self, place: [i64; 2]) -> &mut Leaf {
        let column = place[0] as usize % self.recent.as_flattened().len();
        let mut position = self.recent.as_flattened()[column] as usize;
        if self.places.get(position) != Some(&place) {
            position = self.position(place);
            self.recent.as_flattened_mut()[column] = position as u32;
        }
        &mut self.leaves[position]
    }

    fn position(&mut self, place: [i64; 2]) -> usize {
        *self.positions.entry(place).or_insert_with(|| {
            self.places.push(place);
            self.leaves.push(Leaf::EMPTY);
            self.leaves.len() - 1
        })
    }

    pub fn leaf_count(&self) -> u64 {
        self.leaves.len() as u64
    }

    /// The drawing as a root in `store`, moved by `offset` whole leaves.
    pub fn into_root(self, store: &mut Store, offset: [BigInt; 2]) -> Root {
        let leaves =
            self.places.into_iter().zip(&*self.leaves).map(|(place, leaf)| (place, store.add_leaf(leaf))).collect();
        store.assemble(leaves, offset)
    }

    pub fn into_tree(self, offset: [BigInt; 2]) -> Tree {
        let mut store = Store::new();
        let root = self.into_root(&mut store, offset);
        store.export(root)
    }
}

impl Tree {
    pub fn from_cells(cells: impl IntoIterator<Item = Cell>) -> Self {
        let mut canvas = Canvas::default();
        cells.into_iter().for_each(|[x, y]| canvas.draw(x, y, 1));
        canvas.into_tree(Default::default())
    }

    /// The live cells, in order. The tree must be near the origin.
    pub fn cells(&self) -> Vec<Cell> {
        let mut cells = Vec::new();
        self.arena.visit(self.root, &Rect::ALL, &mut |place, leaf| {
            cells.extend(leaf.live_cells().map(|[x, y]| [place.x.start + x, place.y.start + y]));
        });
        cells.sort_unstable();
        cells
    }

    /// Fails if the pattern is too large to be visited leaf by leaf.
    pub fn check_leaf_count(&self) -> Result<(), Error> {
        LeafLimit::default().check(self.leaf_count())
    }

    /// Every leaf with its place, as x and y from the corner of `bounds`, which are the tree's own.
    pub fn placed_leaves(&self, bounds: &Bounds) -> Result<Vec<([i64; 2], Id)>, Error> {
        self.check_leaf_count()?;
        if *(&bounds.width).max(&bounds.height) > MAX_COORDINATE.unsigned_abs().into() {
            return Err(Error::TooLarge("the pattern is too wide: the limit is 2^59 cells".into()));
        }
        // The places fit a word, so the sums on the way down may wrap round.
        let half = BigInt::from(1u8) << (self.root.level - 1);
        let wrapped = |start: &BigInt| ((-&half - start) & BigInt::from(u64::MAX)).to_u64().unwrap_or(0) as i64;
        let mut leaves = Vec::new();
        self.gather(self.root.id, self.root.level, [wrapped(&bounds.x), wrapped(&bounds.y)], &mut leaves);
        Ok(leaves)
    }

    fn gather(&self, id: Id, level: u32, [x, y]: [i64; 2], leaves: &mut Vec<([i64; 2], Id)>) {
        if is_leaf(id) {
            leaves.push(([x, y], id));
        } else if id != EMPTY {
            let half = 1i64.unbounded_shl(level - 1);
            for (at, child) in (0..).zip(self.arena.children(id)) {
                self.gather(child, level - 1, [x.wrapping_add(at % 2 * half), y.wrapping_add(at / 2 * half)], leaves);
            }
        }
    }

    /// The same cells, so much further on.
    pub fn translated(&self, dx: &BigInt, dy: &BigInt) -> Result<Self, Error> {
        let mut canvas = Canvas::default();
        let Some(bounds) = self.bounds() else { return Ok(canvas.into_tree(Default::default())) };
        let ((leaf_x, left), (leaf_y, top)) =
            (split_coordinate(&(&bounds.x + dx)), split_coordinate(&(&bounds.y + dy)));
        for ([x, y], id) in self.placed_leaves(&bounds)? {
            canvas.draw_leaf(self.arena.leaf(id), &Rect::new(x, y, Leaf::SIDE, Leaf::SIDE), [left, top]);
        }
        Ok(canvas.into_tree([leaf_x, leaf_y]))
    }
}

/// A coordinate as whole leaves and the cells that are left over.
pub(crate) fn split_coordinate(coordinate: &BigInt) -> (BigInt, i64) {
    (coordinate >> Leaf::LEVEL, (0..Leaf::LEVEL).map(|bit| i64::from(coordinate.bit(bit.into())) << bit).sum())
}
