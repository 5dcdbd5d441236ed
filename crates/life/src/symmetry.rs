//! The eight ways to turn and mirror a square.

use crate::geometry::Cell;

/// A turn or a reflection about the origin, which is the top left corner of the cell (0, 0).
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Symmetry {
    /// Comes before the reflections.
    swaps_axes: bool,
    /// Of x and of y.
    reflects: [bool; 2],
}

impl Symmetry {
    /// A quarter turn clockwise.
    pub const CLOCKWISE: Self = Self { swaps_axes: true, reflects: [true, false] };
    /// A quarter turn anticlockwise.
    pub const ANTICLOCKWISE: Self = Self { swaps_axes: true, reflects: [false, true] };
    /// Left and right change places.
    pub const LEFT_RIGHT: Self = Self { swaps_axes: false, reflects: [true, false] };
    /// Top and bottom change places.
    pub const TOP_BOTTOM: Self = Self { swaps_axes: false, reflects: [false, true] };

    pub(crate) fn all() -> impl Iterator<Item = Self> {
        (0..8).map(|bits| Self { swaps_axes: bits & 4 != 0, reflects: [bits & 2 != 0, bits & 1 != 0] })
    }

    pub(crate) fn apply(self, [x, y]: Cell) -> Cell {
        let cell = if self.swaps_axes { [y, x] } else { [x, y] };
        [0, 1].map(|axis| if self.reflects[axis] { -1 - cell[axis] } else { cell[axis] })
    }
}
