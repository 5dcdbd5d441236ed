//! The dense engine: every cell of a bounded world, one bit each.
//!
//! The world is cut into eight horizontal bands, one for each lane of the kernel, and into columns of 64 cells. Columns
//! are grouped in strips that fit a core's cache. A strip has a copy of the column on either side, whose errors take 64
//! generations to reach it, so for that long it needs nothing from the others and can have a thread of its own.
//!
//! A world with irregular seams gets a border of one cell, which is filled anew for each generation.

use std::ops::Range;

use num_bigint::BigUint;
use rayon::prelude::*;

use super::context::{Context, Work};
use super::period::PeriodDetector;
use crate::Edges;
use crate::geometry::{Rect, low_bits};
use crate::kernel::{Kernel, Vector};
use crate::pattern::BoundedWorld;
use crate::tree::{Canvas, Leaf, Side, Store, Tree};

const LANES: usize = 8;
const ROUND: u64 = 64;
const STRIP_BYTES: usize = 640 << 10;
const SLICE: Work = 20_000_000;

/// The rows of a band, with one more above and below that is copied from its neighbours.
type Column = Box<[Vector]>;

pub(super) struct Dense {
    area: Rect,
    /// `area` without the border, if there is one.
    inside: Rect,
    /// The copies that fill the border, from the first cell to the second.
    border: Vec<[CellAddress; 2]>,
    wraps_sideways: bool,
    bands: Bands,
    strips: Vec<Strip>,
    /// The generations for which the pattern is sure to stay inside `area`, where the world has no edge.
    room: u64,
    period: PeriodDetector<Vec<Strip>>,
    pub work: Work,
}

/// Where the rows are. The bands are equally high, so the last ones may overlap.
struct Bands {
    height: usize,
    tops: [usize; LANES],
    /// The copies that bring the rows around each band up to date, as (row, lane) to (row, lane).
    borders: Vec<([usize; 2], [usize; 2])>,
}

#[derive(Clone, Copy)]
struct CellAddress {
    strip: u32,
    column: u32,
    row: u32,
    lane: u8,
    bit: u8,
}

#[derive(Clone, PartialEq)]
struct Strip {
    own: Range<i64>,
    /// The numbers of `columns[1..]`: its own, and the copies on either side.
    held: Range<i64>,
    /// The first is a spare. Each column's next generation is written over its left neighbour.
    columns: Vec<Column>,
    blank: Column,
    /// The cells of the last column that are inside the world.
    last_mask: u64,
}

impl Bands {
    fn new(rows: usize, wraps: bool) -> Self {
        let height = rows.div_ceil(LANES);
        let mut bands =
            Self { height, tops: std::array::from_fn(|lane| (lane * height).min(rows - height)), borders: Vec::new() };
        for (lane, top) in bands.tops.into_iter().enumerate() {
            let above = top.checked_sub(1).or(wraps.then_some(rows - 1));
            let below = Some(top + height).filter(|&y| y < rows).or(wraps.then_some(0));
            for (y, row) in [(above, 0), (below, height + 1)] {
                if let Some(y) = y {
                    bands.borders.push((bands.place(y), [row, lane]));
                }
            }
        }
        bands
    }

    /// The row and the lane of a column that hold row `y` of the world.
    fn place(&self, y: usize) -> [usize; 2] {
        let lane = y / self.height;
        [y - self.tops[lane] + 1, lane]
    }

    /// Every row and lane that holds it, where bands overlap.
    fn places(&self, y: usize) -> impl Iterator<Item = [usize; 2]> + use<> {
        let tops = self.tops;
        (y / self.height..LANES).take_while(move |&lane| tops[lane] <= y).map(move |lane| [y - tops[lane] + 1, lane])
    }

    fn blank(&self) -> Column {
        vec![Vector::default(); self.height + 2].into()
    }
}

impl Strip {
    fn column_mut(&mut self, number: i64) -> &mut Column {
        &mut self.columns[(number - self.held.start) as usize + 1]
    }

    /// `ages` counts the generations from the kernel's present one.
    fn advance(&mut self, ages: Range<u64>, bands: &Bands, kernel: &Kernel) {
        for age in ages {
            for column in &mut self.columns[1..] {
                for &([from_row, from_lane], [row, lane]) in &bands.borders {
                    column[row].0[lane] = column[from_row].0[from_lane];
                }
            }
            self.columns[0].copy_from_slice(&self.blank);
            for at in 1..self.columns.len() {
                let (left, rest) = self.columns.split_at_mut(at);
                kernel.column(age, &mut left[at - 1], &rest[0], rest.get(1).unwrap_or(&self.blank));
            }
            self.columns.rotate_right(1);
            if let Some(last) = self.columns.last_mut().filter(|_| self.last_mask != u64::MAX) {
                last.iter_mut().flat_map(|words| &mut words.0).for_each(|word| *word &= self.last_mask);
            }
        }
    }
}

impl Dense {
    /// The cells to keep: the whole world, but only the pattern and a margin in a direction without bounds.
    pub fn area(tree: &Tree, world: &BoundedWorld) -> Option<(Rect, u64)> {
        let live = tree.bounds()?.to_rect()?;
        let (mut area, mut room) = (world.area.inset(-i64::from(world.shape.has_irregular_seams())), u64::MAX);
        for (span, live) in [(&mut area.x, live.x), (&mut area.y, live.y)] {
            if *span == Rect::UNBOUNDED {
                let margin = 256 + (live.end - live.start) / 8;
                (*span, room) = (live.start - margin..live.end + margin, margin as u64);
            }
        }
        Some((area, room))
    }

    /// With the copies between strips and the state that `period` saves.
    pub fn bytes(area: &Rect, world: &BoundedWorld) -> u64 {
        let border = if world.shape.has_irregular_seams() { 4 * (area.width() + area.height()) as u64 } else { 0 };
        (area.width() as u64 / 64 + 5)
            .saturating_mul(area.height() as u64 / LANES as u64 + 3)
            .saturating_mul(64 * 5 / 2)
            .saturating_add(border * size_of::<[CellAddress; 2]>() as u64)
    }

    pub fn work_per_generation(area: &Rect, kernel: &Kernel) -> Work {
        let vectors = (area.width() as u64 / 64 + 3).saturating_mul(area.height() as u64 / LANES as u64 + 16);
        vectors.saturating_mul(kernel.work_per_square) / 8
    }

    pub fn new(tree: &Tree, world: &BoundedWorld, (area, room): (Rect, u64), context: &Context) -> Self {
        let has_border = world.shape.has_irregular_seams();
        let wraps = |span: &Range<i64>| world.shape.edges == Edges::Wrap && !has_border && *span != Rect::UNBOUNDED;
        let wraps_sideways = wraps(&world.area.x);
        let bands = Bands::new(area.height() as usize, wraps(&world.area.y));

        let columns = (area.width() as usize).div_ceil(64);
        let mut strips = columns.div_ceil((STRIP_BYTES / size_of_val(&*bands.blank())).max(24));
        if let Some(pool) = context.pool_for(Self::work_per_generation(&area, &context.kernel) * ROUND) {
            strips = strips.next_multiple_of(pool.current_num_threads()).min(columns.div_ceil(4));
        }
        let (columns, per_strip) = (columns as i64, columns.div_ceil(strips));
        let strips = (0..columns).step_by(per_strip).map(|first| {
            let own = first..columns.min(first + per_strip as i64);
            let held = if wraps_sideways {
                own.start - 1..own.end + 1
            } else {
                0.max(own.start - 1)..columns.min(own.end + 1)
            };
            let last_mask = if wraps_sideways { u64::MAX } else { low_bits(area.width() - 64 * (held.end - 1)) };
            let columns = (held.start..=held.end).map(|_| bands.blank()).collect();
            Strip { own, held, columns, blank: bands.blank(), last_mask }
        });
        let strips = strips.collect();
        let (inside, border) = (area.inset(has_border.into()), Vec::new());
        let mut dense =
            Self { area, inside, border, wraps_sideways, bands, strips, room, period: PeriodDetector::new(), work: 0 };
        dense.load(tree);
        for place in has_border.then(|| world.shape.border()).into_iter().flatten() {
            let source = dense.addresses(world.shape.cell_seen_at(place))[0];
            dense.border.extend(dense.addresses(place).into_iter().map(|target| [source, target]));
        }
        dense
    }

    /// Every copy of a cell of a world with a border, the one in its own strip first.
    fn addresses(&self, [x, y]: [i64; 2]) -> Vec<CellAddress> {
        let (number, bit) = ((x + 1) / 64, ((x + 1) % 64) as u8);
        let own = self.strip_of(number);
        let holders = [own, own.wrapping_sub(1), own + 1].into_iter().filter_map(|at| {
            let held = self.strips.get(at).map(|strip| &strip.held).filter(|held| held.contains(&number))?;
            Some((at as u32, (number - held.start + 1) as u32))
        });
        let in_strip = |(strip, column)| {
            let places = self.bands.places((y + 1) as usize);
            places.map(move |[row, lane]| CellAddress { strip, column, row: row as u32, lane: lane as u8, bit })
        };
        holders.flat_map(in_strip).collect()
    }

    fn fill_border(&mut self) {
        fn word(strips: &mut [Strip], cell: CellAddress) -> &mut u64 {
            &mut strips[cell.strip as usize].columns[cell.column as usize][cell.row as usize].0[usize::from(cell.lane)]
        }
        for &[source, target] in &self.border {
            let state = *word(&mut self.strips, source) >> source.bit & 1;
            let word = word(&mut self.strips, target);
            *word = *word & !(1 << target.bit) | state << target.bit;
        }
    }

    fn load(&mut self, tree: &Tree) {
        let area = self.area.clone();
        tree.arena.visit(tree.root, &area, &mut |place, leaf| {
            let x = place.x.start - area.x.start;
            for half in 0..=((x & 63) + Leaf::SIDE - 1) / 64 {
                let number = (x >> 6) + half;
                if number < 0 || number * 64 >= area.width() {
                    continue;
                }
                let strip = self.strip_of(number);
                let column = self.strips[strip].column_mut(number);
                for (y, row) in leaf.live_rows() {
                    let (y, cells) = (
                        (place.y.start + y - area.y.start) as usize,
                        (u128::from(row) << (x & 63) >> (64 * half)) as u64,
                    );
                    self.bands.places(y).for_each(|[row, lane]| column[row].0[lane] |= cells);
                }
            }
        });
    }

    pub fn tree(&self) -> Tree {
        let mut canvas = Canvas::default();
        for x in (0..self.area.width()).step_by(64) {
            let (column, mask) = (self.column(x / 64), low_bits(self.area.width() - x));
            for y in 0..self.area.height() {
                let [row, lane] = self.bands.place(y as usize);
                canvas.draw(self.area.x.start + x, self.area.y.start + y, column[row].0[lane] & mask);
            }
        }
        let mut store = Store::new();
        let root = canvas.into_root(&mut store, Default::default());
        let root = store.crop(root, &(&self.inside).into(), Side::Inside);
        store.export(root)
    }

    fn strip_of(&self, number: i64) -> usize {
        (number / self.strips[0].own.end) as usize
    }

    fn column(&self, number: i64) -> &Column {
        let strip = &self.strips[self.strip_of(number)];
        &strip.columns[(number - strip.held.start) as usize + 1]
    }

    /// The cells of column `number`, which on a torus may lie beyond the edge, wholly or in part.
    fn gather(&self, number: i64) -> Column {
        let (width, mut gathered, mut filled) = (self.area.width(), self.bands.blank(), 0);
        while filled < 64 && (self.wraps_sideways || 64 * number + filled < width) {
            let x = (64 * number + filled).rem_euclid(width);
            let count = (64 - filled).min(width - x).min(64 - x % 64);
            let rows = gathered.iter_mut().zip(self.column(x / 64));
            for (word, source) in rows.flat_map(|(to, from)| to.0.iter_mut().zip(&from.0)) {
                *word |= (source >> (x % 64) & low_bits(count)) << filled;
            }
            filled += count;
        }
        gathered
    }

    /// Brings up to date each strip's copies of cells from elsewhere.
    fn exchange(&mut self) {
        for at in 0..self.strips.len() {
            let (own, held) = (self.strips[at].own.clone(), self.strips[at].held.clone());
            let width = self.area.width();
            for number in held.filter(|number| !own.contains(number) || 64 * (number + 1) > width) {
                *self.strips[at].column_mut(number) = self.gather(number);
            }
        }
    }

    pub fn is_out_of_room(&self) -> bool {
        self.room == 0
    }

    pub fn advance(&mut self, remaining: &BigUint, context: &Context) -> BigUint {
        if let Some(skipped) = self.period.whole_cycles(remaining) {
            return skipped;
        }
        let rate = Self::work_per_generation(&self.area, &context.kernel);
        let generations =
            u64::try_from(remaining).unwrap_or(ROUND).min(ROUND.min(self.room)).min((SLICE / rate).max(8));
        self.exchange();
        let batch = if self.border.is_empty() { generations } else { 1 };
        for age in (0..generations).step_by(batch as usize) {
            self.fill_border();
            let (bands, kernel) = (&self.bands, &context.kernel);
            let advance = |strip: &mut Strip| strip.advance(age..age + batch, bands, kernel);
            match context.pool_for(rate * batch) {
                Some(pool) => pool.install(|| self.strips.par_iter_mut().for_each(advance)),
                None => self.strips.iter_mut().for_each(advance),
            }
        }
        self.period.observe(&self.strips, context.kernel.phase_after(generations), generations);
        self.room -= generations;
        self.work += rate * generations;
        generations.into()
    }
}
