//! An arena in which equal squares have one id, so that comparing ids compares cells.

use super::arena::{Arena, EMPTY, Id, LEAF_BIT, Node, Root, Tree, is_leaf, slot};
use super::index::Index;
use super::leaf::Leaf;
use crate::Symmetry;

pub(crate) struct Store {
    pub arena: Arena,
    pub(super) node_index: Index,
    pub(super) leaf_index: Index,
}

impl Store {
    pub fn new() -> Self {
        Self::expecting(0)
    }

    /// A store that may grow to about this size.
    pub fn expecting(bytes: usize) -> Self {
        Self { arena: Arena::new(bytes), node_index: Index::new(), leaf_index: Index::new() }
    }

    #[inline]
    pub fn bytes(&self) -> usize {
        self.arena.nodes.len() * (size_of::<Node>() + Index::BYTES_PER_ITEM)
            + self.arena.leaves.len() * (size_of::<Leaf>() + Index::BYTES_PER_ITEM)
    }

    /// The node with these children.
    #[inline]
    pub fn join(&mut self, children: [Id; 4]) -> Id {
        if children == [EMPTY; 4] {
            return EMPTY;
        }
        self.node_index.intern(&mut self.arena.nodes, Node::new(children)) as Id
    }

    #[inline]
    pub fn add_leaf(&mut self, leaf: &Leaf) -> Id {
        if leaf.is_empty() {
            return EMPTY;
        }
        self.leaf_index.intern(&mut self.arena.leaves, *leaf) as Id | LEAF_BIT
    }

    pub fn import(&mut self, tree: &Tree) -> Root {
        self.import_with(tree, |leaf| *leaf, [0, 1, 2, 3])
    }

    /// The tree turned or mirrored about the origin.
    pub fn import_transformed(&mut self, tree: &Tree, symmetry: Symmetry) -> Root {
        let mut order = [0; 4];
        for (child, quarter) in [[-1, -1], [0, -1], [-1, 0], [0, 0]].into_iter().enumerate() {
            let [x, y] = symmetry.apply(quarter);
            order[(2 * y + x + 3) as usize] = child;
        }
        self.import_with(tree, |leaf| leaf.transformed(symmetry), order)
    }

    fn import_with(&mut self, tree: &Tree, map_leaf: impl Fn(&Leaf) -> Leaf, order: [usize; 4]) -> Root {
        let leaves: Vec<Id> = tree.arena.leaves.iter().map(|leaf| self.add_leaf(&map_leaf(leaf))).collect();
        let mut nodes = vec![EMPTY];
        for node in &tree.arena.nodes[1..] {
            let children = node.children.map(|id| if is_leaf(id) { leaves[slot(id)] } else { nodes[slot(id)] });
            nodes.push(self.join(order.map(|child| children[child])));
        }
        Root { id: nodes[slot(tree.root.id)], ..tree.root }
    }

    pub fn export(&mut self, root: Root) -> Tree {
        let root = self.shrink(root);
        self.arena.extract(root)
    }
}
