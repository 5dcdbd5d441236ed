//! What the logic of all rules shares: a square of cells, and adding up cells.

use std::ops::Range;

use super::register::{Register, Vector};
use crate::tree::Leaf;

/// Some of the 64 rows of a [`Square`], as bits.
pub(crate) type RowSet = u64;

/// 64x64 cells, a word for each row, and room for the widest register to run over the end.
#[derive(Clone, Copy)]
#[repr(align(64))]
pub(crate) struct Square(pub [u64; 80]);

impl Square {
    pub const EMPTY: Self = Self([0; 80]);

    #[inline(always)]
    pub fn set_quarters(&mut self, [nw, ne, sw, se]: [&Leaf; 4]) {
        for y in 0..32 {
            self.0[y] = u64::from(nw.row(y)) | u64::from(ne.row(y)) << 32;
            self.0[y + 32] = u64::from(sw.row(y)) | u64::from(se.row(y)) << 32;
        }
    }

    /// The rows from `y` on. The remainder only spares a check of the bounds.
    #[inline(always)]
    pub(super) fn load<R: Register>(&self, y: usize) -> R {
        R::load(&self.0[y % 64..])
    }

    #[inline(always)]
    pub(super) fn store<R: Register>(&mut self, y: usize, rows: R) {
        rows.store(&mut self.0[y % 64..]);
    }

    /// Stores the rows, and returns those that this changes within some `columns`.
    #[inline(always)]
    pub(super) fn update<R: Register>(&mut self, y: usize, rows: R, columns: u64) -> RowSet {
        let changed = rows.xor(self.load(y)).and(R::splat(columns)).live_lanes() << y;
        self.store(y, rows);
        changed
    }
}

/// The blocks that take turns, a generation each. A load that spans two stores has to wait until they are done, and
/// meanwhile another block keeps the processor busy.
pub(super) const INTERLEAVED: usize = 2;

/// Room for the kernel to work in. What it holds between calls means nothing, and keeping it spares clearing it.
pub(crate) struct Scratch {
    pub(super) squares: [[Square; 3]; INTERLEAVED],
    /// For the rows above and below a tile. Those between them stay empty.
    pub(super) margins: Square,
}

impl Default for Scratch {
    fn default() -> Self {
        Self { squares: [[Square::EMPTY; 3]; INTERLEAVED], margins: Square::EMPTY }
    }
}

/// One generation of a rule, as bitwise arithmetic.
pub(super) trait Logic: Send + Sync + 'static {
    /// Writes the next generation of `rows`, which lie within 1..63, and of the rest of the last register, to `next` from
    /// the row `to` on. The first and the last column come out wrong.
    fn step<R: Register>(&self, cells: &Square, rows: Range<usize>, next: &mut Square, to: usize);

    /// As [`Logic::step`], to the same rows of `next`. Any rows between and after the `due` ones may be written too.
    #[inline(always)]
    fn step_rows<R: Register>(&self, cells: &Square, due: RowSet, next: &mut Square) {
        self.step::<R>(cells, span(due), next, span(due).start);
    }

    /// The same, and returns the rows of `next` that this changes within some `columns`.
    #[inline(always)]
    fn update_rows<R: Register>(&self, [cells, next, spare]: [&mut Square; 3], due: RowSet, columns: u64) -> RowSet {
        self.step_rows::<R>(cells, due, spare);
        let mut changed = 0;
        for y in span(due).step_by(R::LANES) {
            changed |= next.update(y, spare.load::<R>(y), columns);
        }
        changed
    }

    /// See [`super::Kernel::column`].
    fn column<R: Register>(&self, left: &mut [Vector], middle: &[Vector], right: &[Vector]);
}

/// From the first of the rows to the last.
#[inline(always)]
pub(crate) fn span(rows: RowSet) -> Range<usize> {
    rows.trailing_zeros() as usize..64 - rows.leading_zeros() as usize
}

/// The rows, or the columns, of a square without so many on either side.
#[inline(always)]
pub(crate) const fn without_margin(margin: usize) -> u64 {
    u64::MAX << (2 * margin) >> margin
}

/// Each cell's neighbour to the west, the cell, and its neighbour to the east, in one part of three vectors.
#[inline(always)]
pub(super) fn with_sides<R: Register>([left, middle, right]: [&Vector; 3], part: usize) -> [R; 3] {
    let cells: R = middle.parts()[part];
    [cells.west(left.parts()[part]), cells, cells.east(right.parts()[part])]
}

#[inline(always)]
pub(super) fn line_sum<R: Register>([before, cells, after]: [R; 3]) -> [R; 2] {
    R::add(before, after, cells)
}
