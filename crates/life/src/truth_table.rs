//! Boolean functions of a cell and its eight neighbours.

use std::ops::{BitAnd, BitOr, BitXor, Not};

use crate::Symmetry;
use crate::geometry::Cell;

/// The live cells of a 3x3 square, as three octal digits for its rows from the top. The high bit of a digit is the
/// west.
pub(crate) type Cells3x3 = usize;

/// The middle cell of a [`Cells3x3`].
pub(crate) const CENTRE: Cells3x3 = 0o020;

/// The square round `cell`, each of its cells with its bit in a [`Cells3x3`].
pub(crate) fn square_round([x, y]: Cell) -> impl Iterator<Item = (Cell, Cells3x3)> {
    (0..9).map(move |at| ([x + at % 3 - 1, y + at / 3 - 1], 0o400 >> at))
}

/// A bit for each [`Cells3x3`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct TruthTable([u64; 8]);

impl TruthTable {
    pub const NEVER: Self = Self([0; 8]);
    pub const ALWAYS: Self = Self([u64::MAX; 8]);
    /// B3/S23.
    pub const LIFE: Self = {
        let (mut table, mut square) = (Self::NEVER, 0 as Cells3x3);
        while square < 512 {
            if square.count_ones() == 3 || (square & !CENTRE).count_ones() == 3 {
                table.0[square / 64] |= 1 << (square % 64);
            }
            square += 1;
        }
        table
    };

    pub fn from_fn(is_set: impl Fn(Cells3x3) -> bool) -> Self {
        Self(std::array::from_fn(|word| (0..64).map(|bit| u64::from(is_set(64 * word + bit)) << bit).sum()))
    }

    pub fn get(&self, square: Cells3x3) -> bool {
        self.0[square / 64] >> (square % 64) & 1 == 1
    }

    /// Whether the two give the same wherever `care` is set.
    pub fn agrees(&self, other: &Self, care: &Self) -> bool {
        (0..8).all(|at| (self.0[at] ^ other.0[at]) & care.0[at] == 0)
    }

    /// Whether the function gives the same for every square and its image.
    pub fn has_symmetry(&self, symmetry: Symmetry) -> bool {
        let centre = symmetry.apply([0, 0]);
        let bit_of = |image| square_round(centre).find(|&(cell, _)| cell == image).map_or(0, |(_, bit)| bit);
        let moves: Vec<_> = square_round([0, 0]).map(|(cell, bit)| (bit, bit_of(symmetry.apply(cell)))).collect();
        let image = |square| moves.iter().filter(|(from, _)| square & from != 0).map(|(_, to)| to).sum();
        *self == Self::from_fn(|square| self.get(image(square)))
    }

    /// The same function of a square whose cells are all inverted.
    pub fn of_inverted_cells(&self) -> Self {
        Self::from_fn(|square| self.get(square ^ 0o777))
    }
}

macro_rules! word_by_word {
    ($($operator:ident::$method:ident),*) => {$(
        impl $operator for TruthTable {
            type Output = Self;

            fn $method(self, other: Self) -> Self {
                Self(std::array::from_fn(|at| self.0[at].$method(other.0[at])))
            }
        }
    )*};
}
word_by_word!(BitAnd::bitand, BitOr::bitor, BitXor::bitxor);

impl Not for TruthTable {
    type Output = Self;

    fn not(self) -> Self {
        self ^ Self::ALWAYS
    }
}
