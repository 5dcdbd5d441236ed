//! Cutting a tree along a rectangle of any size, in time that grows with its nodes and not with the rectangle.

use num_bigint::BigInt;
use rustc_hash::FxHashMap;

use super::arena::{EMPTY, Id, Root, is_leaf};
use super::{canvas::split_coordinate, leaf::Leaf, store::Store};
use crate::Bounds;
use crate::geometry::Rect;

/// Of a rectangle's edges.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Side {
    Inside,
    Outside,
}

/// Something for the start and for the end of a rectangle, across and then down.
type PerEdge<T> = [[T; 2]; 2];

struct Cropper<'a> {
    store: &'a mut Store,
    keep: Side,
    /// Counted from the root's corner, so that each bit says in which half of a square the edge lies.
    edges: PerEdge<BigInt>,
    /// An edge runs through all the squares of a level in the same place, so equal squares have equal results.
    done: FxHashMap<(Id, PerEdge<bool>), Id>,
}

impl Store {
    /// The cells on one side of the edges of `area`.
    pub fn crop(&mut self, root: Root, area: &Bounds, keep: Side) -> Root {
        // With an empty border, edges beyond the root can be drawn in to its last cell.
        let root = self.grow(root);
        let half = BigInt::from(1u8) << (root.level - 1);
        let from_corner = |edge: BigInt| (edge + &half).clamp(BigInt::ZERO, &half * 2 - 1);
        let edges = [(&area.x, &area.width), (&area.y, &area.height)]
            .map(|(start, length)| [start.clone(), start + BigInt::from(length.clone())].map(from_corner));
        let mut cropper = Cropper { store: self, keep, edges, done: FxHashMap::default() };
        let id = cropper.square(root.id, root.level, [[true; 2]; 2]);
        self.shrink(Root { id, ..root })
    }
}

impl Cropper<'_> {
    /// For a square that meets the rectangle. `crossing` says which edges run through it.
    fn square(&mut self, id: Id, level: u32, crossing: PerEdge<bool>) -> Id {
        if id == EMPTY || crossing == [[false; 2]; 2] {
            return self.whole(id, Side::Inside);
        } else if let Some(&cropped) = self.done.get(&(id, crossing)) {
            return cropped;
        }
        let cropped = if is_leaf(id) { self.leaf(id, crossing) } else { self.node(id, level, crossing) };
        self.done.insert((id, crossing), cropped);
        cropped
    }

    fn whole(&self, id: Id, side: Side) -> Id {
        if side == self.keep { id } else { EMPTY }
    }

    fn node(&mut self, id: Id, level: u32, crossing: PerEdge<bool>) -> Id {
        let mut children = self.store.arena.children(id);
        for (at, child) in children.iter_mut().enumerate() {
            let across = self.half(0, level, crossing[0], at % 2 == 1);
            *child = match across.zip(self.half(1, level, crossing[1], at / 2 == 1)) {
                Some(crossing) => self.square(*child, level - 1, crossing.into()),
                None => self.whole(*child, Side::Outside),
            };
        }
        self.store.join(children)
    }

    /// The edges of one axis that run through a half of a square, or `None` if that half lies beyond one of them.
    fn half(&self, axis: usize, level: u32, crossing: [bool; 2], is_second: bool) -> Option<[bool; 2]> {
        let in_second = |edge: usize| crossing[edge].then(|| self.edges[axis][edge].bit((level - 1).into()));
        let (start, end) = (in_second(0), in_second(1));
        let is_beyond = if is_second { end == Some(false) } else { start == Some(true) };
        (!is_beyond).then_some([start == Some(is_second), end == Some(is_second)])
    }

    fn leaf(&mut self, id: Id, crossing: PerEdge<bool>) -> Id {
        let edge = |axis: usize, edge: usize| crossing[axis][edge].then(|| split_coordinate(&self.edges[axis][edge]).1);
        let [x, y] = [0, 1].map(|axis| edge(axis, 0).unwrap_or(0)..edge(axis, 1).unwrap_or(Leaf::SIDE));
        let leaf = *self.store.arena.leaf(id);
        let inside = leaf.clipped(&Rect::new(0, 0, Leaf::SIDE, Leaf::SIDE), &Rect { x, y });
        self.store.add_leaf(&if self.keep == Side::Inside { inside } else { leaf.toggled(&inside) })
    }
}
