//! B3/S23, which needs nothing but registers.
//!
//! Three cells in a line are counted in two bits. Three such lines then give the count of a cell with its eight
//! neighbours, so every sum is used three times.

use std::ops::Range;

use super::logic::{Logic, RowSet, Square, line_sum, with_sides};
use super::register::{Register, Vector};

pub(super) struct Conway;

impl Logic for Conway {
    #[inline(always)]
    fn step<R: Register>(&self, cells: &Square, rows: Range<usize>, next: &mut Square, to: usize) {
        let mut done = 0;
        while rows.start + done < rows.end {
            next.store(to + done, next_rows::<R>(cells, rows.start + done));
            done += R::LANES;
        }
    }

    #[inline(always)]
    fn step_rows<R: Register>(&self, cells: &Square, due: RowSet, next: &mut Square) {
        for y in covering::<R>(due) {
            next.store(y, next_rows::<R>(cells, y));
        }
    }

    #[inline(always)]
    fn update_rows<R: Register>(&self, [cells, next, _]: [&mut Square; 3], due: RowSet, columns: u64) -> RowSet {
        let mut changed = 0;
        for y in covering::<R>(due) {
            changed |= next.update(y, next_rows::<R>(cells, y), columns);
        }
        changed
    }

    /// The lines are horizontal.
    #[inline(always)]
    fn column<R: Register>(&self, left: &mut [Vector], middle: &[Vector], right: &[Vector]) {
        let rows = middle.len();
        assert!(rows >= 3 && left.len() == rows && right.len() == rows);
        for part in 0..size_of::<Vector>() / size_of::<R>() {
            let mut above = line_sum(with_sides::<R>([&left[0], &middle[0], &right[0]], part));
            let mut line = with_sides([&left[1], &middle[1], &right[1]], part);
            let mut own = line_sum(line);
            for row in 2..rows {
                let next_line = with_sides([&left[row], &middle[row], &right[row]], part);
                let below = line_sum(next_line);
                left[row - 1].parts_mut()[part] = R::life(line, [above, own, below]);
                (above, own, line) = (own, below, next_line);
            }
        }
    }
}

/// The next generation of a register of rows from `y` on. The lines are vertical.
#[inline(always)]
fn next_rows<R: Register>(cells: &Square, y: usize) -> R {
    // The remainder only spares a check of the bounds.
    let (line, zero) = (R::load_three(&cells.0[(y - 1) % 64..]), R::splat(0));
    let [ones, twos] = line_sum(line);
    R::life(line, [[ones.west(zero), twos.west(zero)], [ones, twos], [ones.east(zero), twos.east(zero)]])
}

/// The first rows of the fewest registers that cover these.
#[inline(always)]
fn covering<R: Register>(mut rows: RowSet) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let y = (rows != 0).then(|| rows.trailing_zeros() as usize)?;
        rows &= u64::MAX << R::LANES << y;
        Some(y)
    })
}
