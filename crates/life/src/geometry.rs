//! Rectangles of cells. x grows to the right and y downwards.

use std::ops::Range;

use num_bigint::{BigInt, BigUint};
use num_traits::ToPrimitive;

/// Coordinates within this distance of the origin are handled as machine words, with room to spare for sums.
pub(crate) const MAX_COORDINATE: i64 = 1 << 59;

/// The x and y of a cell near the origin.
pub(crate) type Cell = [i64; 2];

/// A rectangle of cells, of any size and anywhere.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Bounds {
    /// The leftmost column.
    pub x: BigInt,
    /// The top row.
    pub y: BigInt,
    /// The number of columns.
    pub width: BigUint,
    /// The number of rows.
    pub height: BigUint,
}

impl Bounds {
    /// The smallest rectangle that covers both.
    pub fn union(&self, other: &Self) -> Self {
        let hull = |[(a, a_length), (b, b_length)]: [(&BigInt, &BigUint); 2]| {
            let (start, end) = (a.min(b), (a + BigInt::from(a_length.clone())).max(b + BigInt::from(b_length.clone())));
            (start.clone(), (end - start).into_parts().1)
        };
        let (x, width) = hull([self, other].map(|bounds| (&bounds.x, &bounds.width)));
        let (y, height) = hull([self, other].map(|bounds| (&bounds.y, &bounds.height)));
        Self { x, y, width, height }
    }

    /// In machine words, with each edge that is beyond [`Rect::ALL`] drawn in to just outside it.
    pub(crate) fn clamped(&self) -> Rect {
        let Range { start: least, end: most } = Rect::UNBOUNDED;
        let clamp = |edge: BigInt| edge.clamp((least - 1).into(), (most + 1).into()).to_i64().unwrap_or_default();
        let span = |start: &BigInt, length: &BigUint| clamp(start.clone())..clamp(start + BigInt::from(length.clone()));
        Rect { x: span(&self.x, &self.width), y: span(&self.y, &self.height) }
    }

    /// The same rectangle in machine words, if it lies near the origin.
    pub(crate) fn to_rect(&self) -> Option<Rect> {
        let span = |start: &BigInt, length: &BigUint| {
            let start = start.to_i64()?;
            let end = start.checked_add(length.to_i64()?)?;
            (-MAX_COORDINATE <= start && end <= MAX_COORDINATE).then_some(start..end)
        };
        Some(Rect { x: span(&self.x, &self.width)?, y: span(&self.y, &self.height)? })
    }
}

/// A rectangle near the origin.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Rect {
    pub x: Range<i64>,
    pub y: Range<i64>,
}

impl Rect {
    /// Stands in for a direction without bounds.
    pub const UNBOUNDED: Range<i64> = -2 * MAX_COORDINATE..2 * MAX_COORDINATE;
    pub const ALL: Self = Self { x: Self::UNBOUNDED, y: Self::UNBOUNDED };

    pub fn new(x: i64, y: i64, width: i64, height: i64) -> Self {
        Self { x: x..x + width, y: y..y + height }
    }

    /// The smallest rectangle round the cells, if there are any.
    pub fn around(cells: &[Cell]) -> Option<Self> {
        cells.iter().map(|&[x, y]| Self::new(x, y, 1, 1)).reduce(Self::union)
    }

    pub fn corner(&self) -> Cell {
        [self.x.start, self.y.start]
    }

    pub fn corners(&self) -> [[i64; 2]; 4] {
        let Self { x, y } = self;
        [[x.start, y.start], [x.end, y.start], [x.start, y.end], [x.end, y.end]]
    }

    pub fn width(&self) -> i64 {
        self.x.end - self.x.start
    }

    pub fn height(&self) -> i64 {
        self.y.end - self.y.start
    }

    pub fn inset(&self, by: i64) -> Self {
        Self { x: self.x.start + by..self.x.end - by, y: self.y.start + by..self.y.end - by }
    }

    pub fn translated(&self, [dx, dy]: [i64; 2]) -> Self {
        Self { x: self.x.start + dx..self.x.end + dx, y: self.y.start + dy..self.y.end + dy }
    }

    /// The smallest rectangle that covers both.
    pub fn union(self, other: Self) -> Self {
        let hull = |a: Range<i64>, b: Range<i64>| a.start.min(b.start)..a.end.max(b.end);
        Self { x: hull(self.x, other.x), y: hull(self.y, other.y) }
    }

    pub fn covers(&self, other: &Self) -> bool {
        let covers = |a: &Range<i64>, b: &Range<i64>| a.start <= b.start && b.end <= a.end;
        covers(&self.x, &other.x) && covers(&self.y, &other.y)
    }

    pub fn intersects(&self, other: &Self) -> bool {
        let meets = |a: &Range<i64>, b: &Range<i64>| a.start.max(b.start) < a.end.min(b.end);
        meets(&self.x, &other.x) && meets(&self.y, &other.y)
    }

    /// The quarters of a square, in the order of a node's children.
    pub fn quarters(&self) -> [Self; 4] {
        let half = self.width() / 2;
        [(0, 0), (half, 0), (0, half), (half, half)]
            .map(|(dx, dy)| Self::new(self.x.start + dx, self.y.start + dy, half, half))
    }
}

impl From<&Rect> for Bounds {
    fn from(rect: &Rect) -> Self {
        Self {
            x: rect.x.start.into(),
            y: rect.y.start.into(),
            width: rect.width().unsigned_abs().into(),
            height: rect.height().unsigned_abs().into(),
        }
    }
}

/// A word whose lowest `count` bits are set; all of them from 64 on.
pub(crate) fn low_bits(count: i64) -> u64 {
    if count >= 64 { u64::MAX } else { (1 << count.max(0)) - 1 }
}

/// The positions of the ones, from the lowest.
#[inline(always)]
pub(crate) fn set_bits(mut word: u64) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let at = (word != 0).then(|| word.trailing_zeros() as usize)?;
        word &= word - 1;
        Some(at)
    })
}
