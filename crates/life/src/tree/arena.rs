//! The nodes and leaves of quadtrees.

use std::convert::Infallible;

use rustc_hash::FxHashMap;

use super::index::IndexItem;
use super::leaf::{Leaf, hash_four};
use super::memo::{Memo, MemoKind};
use crate::geometry::Rect;
use crate::huge_vec::HugeVec;

/// Names a node or, with [`LEAF_BIT`], a leaf.
pub(crate) type Id = u32;

/// The empty square of every level.
pub(crate) const EMPTY: Id = 0;
pub(super) const LEAF_BIT: Id = 1 << 31;
/// A child that no square has, for nodes that stand for something else.
pub(crate) const MARK: Id = LEAF_BIT;

/// The deepest tree. It bounds every recursion.
pub(crate) const MAX_LEVEL: u32 = 1100;
/// The deepest tree whose coordinates fit a [`Rect`].
pub(crate) const MAX_RECT_LEVEL: u32 = 60;

/// It never spans two cache lines.
#[derive(Default)]
#[repr(align(32))]
pub(crate) struct Node {
    /// North-west, north-east, south-west, south-east.
    pub children: [Id; 4],
    pub(super) memos: [Memo; 2],
}

impl Node {
    pub(super) fn new(children: [Id; 4]) -> Self {
        Self { children, memos: Default::default() }
    }

    #[inline(always)]
    pub fn memo(&self, kind: MemoKind) -> &Memo {
        &self.memos[kind as usize]
    }
}

impl PartialEq for Node {
    #[inline]
    fn eq(&self, other: &Self) -> bool {
        self.children == other.children
    }
}

impl IndexItem for Node {
    #[inline]
    fn hash(&self) -> u64 {
        hash_four(self.children)
    }
}

/// A whole pattern in some arena.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) struct Root {
    pub id: Id,
    pub level: u32,
}

impl Root {
    pub const EMPTY: Self = Self { id: EMPTY, level: Leaf::LEVEL + 1 };

    /// The square that the root covers. It must be near the origin.
    pub(super) fn square(self) -> Rect {
        assert!(self.level <= MAX_RECT_LEVEL + 2, "the tree is too wide for machine words");
        let half = 1 << (self.level - 1);
        Rect { x: -half..half, y: -half..half }
    }
}

/// Nodes and leaves. The first of each is the empty one.
pub(crate) struct Arena {
    pub(super) nodes: HugeVec<Node>,
    pub(super) leaves: HugeVec<Leaf>,
}

/// A pattern in an arena of its own, which holds nothing else. Its root is as small as it can be.
pub(crate) struct Tree {
    pub arena: Arena,
    pub root: Root,
}

pub(crate) fn is_leaf(id: Id) -> bool {
    id & LEAF_BIT != 0
}

/// Where a node or leaf stands among its kind.
#[inline]
pub(super) fn slot(id: Id) -> usize {
    (id & !LEAF_BIT) as usize
}

impl Arena {
    /// It may grow to about `expected` bytes; 0 if that is not known.
    pub(super) fn new(expected: usize) -> Self {
        Self {
            nodes: HugeVec::starting_with(Node::default(), expected),
            leaves: HugeVec::starting_with(Leaf::EMPTY, expected),
        }
    }

    pub fn node_count(&self) -> usize {
        self.nodes.len()
    }

    #[inline]
    pub fn node(&self, id: Id) -> &Node {
        &self.nodes[id as usize]
    }

    #[inline]
    pub fn children(&self, id: Id) -> [Id; 4] {
        self.node(id).children
    }

    #[inline]
    pub fn leaf(&self, id: Id) -> &Leaf {
        &self.leaves[slot(id)]
    }

    /// Calls `visit` with every leaf that meets `area`, and its place.
    pub fn visit(&self, root: Root, area: &Rect, visit: &mut impl FnMut(&Rect, &Leaf)) {
        let Ok(()) = self.try_visit(root, area, &mut |place, leaf| {
            visit(place, leaf);
            Ok::<_, Infallible>(())
        });
    }

    /// As [`Arena::visit`], up to the first error.
    pub fn try_visit<E>(
        &self,
        root: Root,
        area: &Rect,
        visit: &mut impl FnMut(&Rect, &Leaf) -> Result<(), E>,
    ) -> Result<(), E> {
        self.visit_from(root.id, &root.square(), area, visit)
    }

    fn visit_from<E>(
        &self,
        id: Id,
        place: &Rect,
        area: &Rect,
        visit: &mut impl FnMut(&Rect, &Leaf) -> Result<(), E>,
    ) -> Result<(), E> {
        if id == EMPTY || !place.intersects(area) {
            return Ok(());
        }
        if is_leaf(id) {
            return visit(place, self.leaf(id));
        }
        let mut quarters = self.children(id).into_iter().zip(place.quarters());
        quarters.try_for_each(|(child, place)| self.visit_from(child, &place, area, visit))
    }

    /// A copy of what `root` reaches.
    pub fn extract(&self, root: Root) -> Tree {
        let mut arena = Self::new(0);
        let id = self.copy(root.id, &mut arena, &mut FxHashMap::default());
        Tree { arena, root: Root { id, ..root } }
    }

    fn copy(&self, id: Id, target: &mut Self, copies: &mut FxHashMap<Id, Id>) -> Id {
        if let Some(&copy) = if id == EMPTY { Some(&EMPTY) } else { copies.get(&id) } {
            return copy;
        }
        let copy = if is_leaf(id) {
            target.leaves.push(*self.leaf(id));
            (target.leaves.len() - 1) as Id | LEAF_BIT
        } else {
            let mut children = self.children(id);
            for child in &mut children {
                *child = self.copy(*child, target, copies);
            }
            target.nodes.push(Node::new(children));
            (target.nodes.len() - 1) as Id
        };
        copies.insert(id, copy);
        copy
    }
}

/// A value for every node and leaf of a [`Tree`].
pub(crate) struct NodeValues<T> {
    leaves: Vec<T>,
    nodes: Vec<T>,
}

impl<T> std::ops::Index<Id> for NodeValues<T> {
    type Output = T;

    fn index(&self, id: Id) -> &T {
        if is_leaf(id) { &self.leaves[slot(id)] } else { &self.nodes[slot(id)] }
    }
}

impl Tree {
    /// Works out a value for everything in the tree, from the leaves up. The empty square has the default value.
    pub fn fold<T: Default>(&self, leaf: impl FnMut(&Leaf) -> T, mut node: impl FnMut([&T; 4]) -> T) -> NodeValues<T> {
        let leaves = std::iter::once(T::default()).chain(self.arena.leaves[1..].iter().map(leaf)).collect();
        let mut values = NodeValues { leaves, nodes: vec![T::default()] };
        for Node { children, .. } in &self.arena.nodes[1..] {
            let value = node(children.map(|child| &values[child]));
            values.nodes.push(value);
        }
        values
    }

    pub fn bytes(&self) -> usize {
        size_of_val(&*self.arena.nodes) + size_of_val(&*self.arena.leaves)
    }
}
