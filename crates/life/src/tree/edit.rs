//! New trees from old: growing, shrinking and merging.

use num_bigint::BigInt;
use num_traits::{Signed, Zero};
use rustc_hash::FxHashMap;

use super::arena::{EMPTY, Id, Root, is_leaf};
use super::{leaf::Leaf, store::Store};

impl Store {
    /// The same cells in a square of twice the side.
    pub fn grow(&mut self, root: Root) -> Root {
        let mut children = self.arena.children(root.id);
        for (corner, child) in children.iter_mut().enumerate() {
            let mut padded = [EMPTY; 4];
            padded[3 - corner] = *child;
            *child = self.join(padded);
        }
        Root { id: self.join(children), level: root.level + 1 }
    }

    pub fn grow_to(&mut self, mut root: Root, level: u32) -> Root {
        while root.level < level {
            root = self.grow(root);
        }
        root
    }

    /// The same cells in the smallest square.
    pub fn shrink(&mut self, mut root: Root) -> Root {
        while root.level > Root::EMPTY.level {
            let quarters = self.arena.children(root.id).map(|child| self.arena.children(child));
            let outer_ring_is_empty =
                (0..4).all(|corner| (0..4).all(|part| part == 3 - corner || quarters[corner][part] == EMPTY));
            if !outer_ring_is_empty {
                break;
            }
            root =
                Root { id: self.join([0, 1, 2, 3].map(|corner| quarters[corner][3 - corner])), level: root.level - 1 };
        }
        root
    }

    /// The cells that live in just one of `a` and `b`. That adds cells to empty space, and takes live ones away.
    pub fn toggle(&mut self, a: Root, b: Root) -> Root {
        self.merge(a, b, Leaf::toggled)
    }

    /// The cells of `a` and `b` together. Where both have a leaf, `merge_leaves` decides.
    pub fn merge(&mut self, a: Root, b: Root, merge_leaves: fn(&Leaf, &Leaf) -> Leaf) -> Root {
        let (a, b) = (self.grow_to(a, b.level), self.grow_to(b, a.level));
        let id = self.merge_from(a.id, b.id, merge_leaves);
        self.shrink(Root { id, ..a })
    }

    fn merge_from(&mut self, a: Id, b: Id, merge_leaves: fn(&Leaf, &Leaf) -> Leaf) -> Id {
        if a == EMPTY || b == EMPTY {
            return a | b;
        }
        if is_leaf(a) {
            return self.add_leaf(&merge_leaves(self.arena.leaf(a), self.arena.leaf(b)));
        }
        let (mut children, others) = (self.arena.children(a), self.arena.children(b));
        for (child, other) in children.iter_mut().zip(others) {
            *child = self.merge_from(*child, other, merge_leaves);
        }
        self.join(children)
    }

    /// The tree of leaves at distinct places. Places, and the `offset` that is added to them, count in leaves.
    pub fn assemble(&mut self, mut squares: Vec<([i64; 2], Id)>, mut offset: [BigInt; 2]) -> Root {
        squares.retain(|&(_, id)| id != EMPTY);
        let mut level = Leaf::LEVEL;
        loop {
            // Each level takes over the lowest bit of the offset, until only its sign is left.
            let mut carry = [0; 2];
            for (offset, carry) in offset.iter_mut().zip(&mut carry) {
                if offset.is_negative() && offset.bits() == 1 {
                    (*offset, *carry) = (BigInt::ZERO, -1);
                } else {
                    *carry = i64::from(offset.bit(0));
                    *offset -= *carry;
                }
            }
            squares.iter_mut().for_each(|([x, y], _)| (*x, *y) = (*x + carry[0], *y + carry[1]));
            level += 1;
            if offset.iter().all(BigInt::is_zero)
                && squares.iter().flat_map(|(at, _)| at).all(|at| (-1..=0).contains(at))
            {
                let mut children = [EMPTY; 4];
                squares.into_iter().for_each(|([x, y], id)| children[(2 * y + x + 3) as usize] = id);
                let id = self.join(children);
                return self.shrink(Root { id, level });
            }
            let mut parents = FxHashMap::<[i64; 2], [Id; 4]>::default();
            for ([x, y], id) in squares {
                parents.entry([x >> 1, y >> 1]).or_default()[(2 * (y & 1) + (x & 1)) as usize] = id;
            }
            squares = parents.into_iter().map(|(at, children)| (at, self.join(children))).collect();
            offset = offset.map(|offset| offset >> 1);
        }
    }
}
