//! The tiled engine's unit: a square of cells with a margin, into which its neighbours' cells are copied.

use super::logic::{Logic, RowSet, Scratch, span, without_margin};
use super::register::Register;

/// A word for each row of the square with its margin, which is kept empty, and room for the widest register to run over
/// the end.
#[derive(Clone, Copy, PartialEq, Eq)]
#[repr(align(64))]
pub(crate) struct Tile([u64; 72]);

/// The rows of a tile that have changed: near its western edge, anywhere, and near its eastern edge.
#[derive(Clone, Copy, Default)]
pub(crate) struct Changes([RowSet; 3]);

/// A tile that is to be advanced.
pub(crate) struct DueTile<'a> {
    pub tiles: &'a [Tile],
    /// Where it and its neighbours are among those, in reading order.
    pub around: &'a [u32; 9],
    /// The only ones that can change.
    pub rows: RowSet,
    /// At most [`Tile::GENERATIONS`].
    pub generations: u32,
}

const MARGIN: usize = Tile::GENERATIONS as usize;
const SIDE: usize = Tile::SIDE as usize;
/// The rows, or the columns, that are not in the margin.
const INSIDE: u64 = without_margin(MARGIN);
/// The columns for each part of [`Changes`].
const COLUMNS: [u64; 3] = [INSIDE & u64::MAX >> SIDE, INSIDE, INSIDE & u64::MAX << SIDE];

impl Tile {
    /// The most that a tile can advance at once, and so the width of its margin.
    pub const GENERATIONS: u32 = 4;
    pub const SIDE: i64 = 64 - 2 * Self::GENERATIONS as i64;
    pub const EMPTY: Self = Self([0; 72]);

    /// Bit 0 is the leftmost cell.
    pub fn row(&self, y: usize) -> u64 {
        self.0[y + MARGIN] >> MARGIN
    }

    /// The rows from `y` on, counted with the margin. The remainder only spares a check of the bounds.
    #[inline(always)]
    fn load<R: Register>(&self, y: usize) -> R {
        R::load(&self.0[y % 64..])
    }

    /// Cells beyond the right edge are left out.
    pub fn draw(&mut self, y: usize, cells: u64) {
        self.0[y + MARGIN] |= cells << MARGIN & INSIDE;
    }

    pub fn as_bytes(&self) -> &[u8] {
        bytemuck::cast_slice(&self.0[MARGIN..][..SIDE])
    }

    /// How it differs from an empty tile.
    pub fn live_rows(&self) -> Changes {
        Changes(COLUMNS.map(|columns| (0..64).map(|y| u64::from(self.0[y] & columns != 0) << y).sum()))
    }
}

impl Changes {
    /// Counted as for [`Tile::row`].
    pub fn first_row(self) -> Option<usize> {
        (self.0[1] != 0).then(|| self.0[1].trailing_zeros() as usize - MARGIN)
    }

    /// For the tile and its neighbours, in reading order, the rows that the changes can reach in a round.
    #[inline]
    pub fn reach(self) -> [RowSet; 9] {
        let spread = |rows: RowSet| [1, 1, 2].into_iter().fold(rows, |rows, by| rows | rows << by | rows >> by);
        let [west, own, east] = [spread(self.0[0]), spread(self.0[1]), spread(self.0[2])];
        let (above, below) = (|rows: RowSet| rows << SIDE & INSIDE, |rows: RowSet| rows >> SIDE & INSIDE);
        [
            above(west),
            above(own),
            above(east),
            west & INSIDE,
            own & INSIDE,
            east & INSIDE,
            below(west),
            below(own),
            below(east),
        ]
    }
}

/// See [`super::Kernel::tile`].
///
/// Each generation is written from the first row of a square on, so that the next can load just what was stored.
#[inline(always)]
pub(super) fn advance<R: Register, L: Logic>(
    logic: [&L; 2],
    DueTile { tiles, around, rows: due, generations }: DueTile<'_>,
    next: &mut Tile,
    Scratch { squares: [[cells, spare, _], ..], margins }: &mut Scratch,
) -> Changes {
    let [nw, north, ne, west, tile, east, sw, south, se] = around.map(|id| &tiles[id as usize]);
    // It is quicker to fill the margins than to find out if they are needed.
    for y in 0..MARGIN {
        margins.0[y] = with_margins([nw, north, ne], SIDE + y);
        margins.0[MARGIN + SIDE + y] = with_margins([sw, south, se], MARGIN + y);
    }
    let (rows, generations) = (span(due), generations as usize);
    let (top, mut height, mut y) = (rows.start - generations, rows.len() + 2 * generations, 0);
    while y < height {
        cells.store(y, with_margins::<R>([west, tile, east], top + y).or(margins.load(top + y)));
        y += R::LANES;
    }

    let (mut cells, mut spare) = (cells, spare);
    for age in 0..generations {
        logic[age % 2].step::<R>(cells, 1..height - 1, spare, 0);
        (cells, spare, height) = (spare, cells, height - 2);
    }

    let (mut changes, mut y) = ([0; 3], rows.start);
    while y < rows.end {
        let before = tile.load::<R>(y);
        let differences = cells.load::<R>(y - rows.start).xor(before).and(R::splat(INSIDE)).keep_lanes(due >> y);
        for part in 0..3 {
            changes[part] |= differences.and(R::splat(COLUMNS[part])).live_lanes() << y;
        }
        before.xor(differences).store(&mut next.0[y % 64..]);
        y += R::LANES;
    }
    Changes(changes)
}

/// Rows of a tile from `y` on, with the nearest cells of its neighbours on either side.
#[inline(always)]
fn with_margins<R: Register>([west, tile, east]: [&Tile; 3], y: usize) -> R {
    west.load::<R>(y).shift_right(SIDE as u32).or(tile.load(y)).or(east.load::<R>(y).shift_left(SIDE as u32))
}
