//! Moving a tree by one row, without spreading it out.

use rustc_hash::FxHashMap;

use super::arena::{EMPTY, Id, Root, Tree, is_leaf};
use super::canvas::LeafLimit;
use super::{leaf::Leaf, store::Store};
use crate::Error;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum ShiftDirection {
    Up,
    Down,
}

struct Shifter<'a> {
    from: &'a Store,
    to: Store,
    direction: ShiftDirection,
    /// For the entries of `done`.
    limit: u64,
    done: FxHashMap<[Id; 2], Id>,
}

impl Store {
    /// The cells of `root`, one row further up or down.
    pub fn export_shifted(&mut self, root: Root, direction: ShiftDirection, limit: LeafLimit) -> Result<Tree, Error> {
        let (root, limit) = (self.grow(root), 4 * limit.0);
        let mut shifter = Shifter { from: self, to: Store::new(), direction, limit, done: FxHashMap::default() };
        let too_large = || {
            let what = "different pairs of squares that lie one above the other";
            Error::TooLarge(format!("the pattern is too large for macrocell: the limit is {limit} {what}"))
        };
        let id = shifter.square(root.id, EMPTY).ok_or_else(too_large)?;
        Ok(shifter.to.export(Root { id, ..root }))
    }
}

impl Shifter<'_> {
    /// What takes the place of `id`. The square `behind` it gives the new row.
    fn square(&mut self, id: Id, behind: Id) -> Option<Id> {
        if id | behind == EMPTY {
            return Some(EMPTY);
        } else if let Some(&shifted) = self.done.get(&[id, behind]) {
            return Some(shifted);
        } else if self.done.len() as u64 > self.limit {
            return None;
        }
        let arena = &self.from.arena;
        let shifted = if is_leaf(id | behind) {
            let mut leaf = Leaf::EMPTY;
            for y in 0..Leaf::SIDE {
                let source = if self.direction == ShiftDirection::Down { y - 1 } else { y + 1 };
                let square = if (0..Leaf::SIDE).contains(&source) { id } else { behind };
                *leaf.row_mut(y as usize) = arena.leaf(square).row(source.rem_euclid(Leaf::SIDE) as usize);
            }
            self.to.add_leaf(&leaf)
        } else {
            let (own, behind, mut children) = (arena.children(id), arena.children(behind), [EMPTY; 4]);
            for (at, child) in children.iter_mut().enumerate() {
                let is_at_the_back = (at < 2) == (self.direction == ShiftDirection::Down);
                *child = self.square(own[at], if is_at_the_back { behind[at ^ 2] } else { own[at ^ 2] })?;
            }
            self.to.join(children)
        };
        self.done.insert([id, behind], shifted);
        Some(shifted)
    }
}
