//! The base of HashLife: the way from four leaves to one.

use super::logic::{INTERLEAVED, Logic, RowSet, Scratch, span, without_margin};
use super::register::Register;
use crate::tree::Leaf;

/// The most generations that [`super::Kernel::blocks`] can advance.
pub(crate) const BLOCK_GENERATIONS: u32 = 16;

/// See [`super::Kernel::blocks`].
///
/// Most of a square is empty or has period 2. So it goes two generations at a time, and only in the rows near those
/// that changed in the last two. Each generation spoils a ring of cells, which is then of no more interest.
#[inline(always)]
pub(super) fn advance<R: Register, L: Logic>(
    logic: [&L; 2],
    blocks: &[[&Leaf; 4]],
    generations: u32,
    centres: &mut [Leaf],
    Scratch { squares, .. }: &mut Scratch,
) -> usize {
    let mut computed = 0;
    for (blocks, centres) in blocks.chunks(INTERLEAVED).zip(centres.chunks_mut(INTERLEAVED)) {
        // The two generations before the first count as empty.
        let mut changed = [0; INTERLEAVED];
        for ((&quarters, [cells, odd, _]), changed) in blocks.iter().zip(&mut *squares).zip(&mut changed) {
            cells.set_quarters(quarters);
            for y in (0..64).step_by(R::LANES) {
                *changed |= cells.load::<R>(y).live_lanes() << y;
                odd.store(y, R::splat(0));
            }
        }
        let mut age = 0;
        while age + 2 <= generations as usize && changed != [0; INTERLEAVED] {
            let near = |rows: RowSet| rows | rows << 1 | rows >> 1;
            let due = changed.map(|rows| near(near(rows)) & without_margin(age + 1));
            age += 2;
            for ([cells, odd, _], &due) in squares.iter_mut().zip(&due) {
                logic[0].step_rows::<R>(cells, due, odd);
            }
            for (([cells, odd, spare], &due), changed) in squares.iter_mut().zip(&due).zip(&mut changed) {
                let unspoilt = without_margin(age);
                *changed = logic[1].update_rows::<R>([odd, cells, spare], due, unspoilt) & unspoilt;
                computed += 2 * span(due).len();
            }
        }
        for (centre, [cells, odd, _]) in centres.iter_mut().zip(&mut *squares) {
            if generations % 2 == 1 {
                logic[0].step::<R>(cells, 16..48, odd, 16);
            }
            let last = if generations % 2 == 1 { odd } else { cells };
            for y in 0..32 {
                *centre.row_mut(y) = (last.0[y + 16] >> 16) as u32;
            }
        }
    }
    computed
}
