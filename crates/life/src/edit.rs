//! New patterns from old. An edit keeps the name, the comments and the generation, and fails if it would put a live
//! cell outside a bounded world.

use num_bigint::{BigInt, BigUint};
use num_traits::{ToPrimitive, Zero};

use crate::geometry::low_bits;
use crate::metadata::Metadata;
use crate::pattern::default_corner;
use crate::tree::{Canvas, Leaf, LeafLimit, Root, Side, Store, Tree, split_coordinate};
use crate::{Bounds, Error, Pattern, Rule, Symmetry};

impl Pattern {
    /// The pattern with this cell brought to life, or killed if it lives. Fails outside a bounded world.
    pub fn toggled(&self, x: &BigInt, y: &BigInt) -> Result<Self, Error> {
        let cell = Tree::from_cells([[0, 0]]).translated(x, y)?;
        self.edited(self.merged(&cell, Leaf::toggled))
    }

    /// The cells inside `area`, as a pattern of their own: on the unbounded plane, and without name or comments.
    pub fn cropped(&self, area: &Bounds) -> Self {
        let mut piece = self.with_tree(self.rebuilt(|store, root| store.crop(root, area, Side::Inside)));
        piece.metadata = Metadata { generation: self.generation().clone(), ..Metadata::default() };
        (piece.rule, piece.corner, piece.frame) = (self.rule.unbounded(), [0, 0], None);
        piece
    }

    /// The pattern without the cells inside `area`.
    pub fn cleared(&self, area: &Bounds) -> Self {
        self.with_tree(self.rebuilt(|store, root| store.crop(root, area, Side::Outside)))
    }

    /// The pattern with the live cells of `other` too. Fails if both have more [`blocks`](Self::blocks) than a file
    /// may.
    pub fn overlaid(&self, other: &Self) -> Result<Self, Error> {
        LeafLimit::default().check(self.blocks().min(other.blocks()))?;
        self.edited(self.merged(&other.tree, Leaf::union))
    }

    /// The pattern with new cells inside `area`: the bits that `cells` gives, for 64 cells of a row at a time.
    pub fn filled(&self, area: &Bounds, mut cells: impl FnMut() -> u64) -> Result<Self, Error> {
        LeafLimit::default().check(area.blocks())?;
        let [width, height] = [&area.width, &area.height].map(|side| side.to_i64().unwrap_or(0));
        let ((leaf_x, left), (leaf_y, top)) = (split_coordinate(&area.x), split_coordinate(&area.y));
        let mut canvas = Canvas::default();
        for x in (0..width).step_by(64) {
            (0..height).for_each(|y| canvas.draw(left + x, top + y, cells() & low_bits(width - x)));
        }
        self.edited(self.cleared(area).merged(&canvas.into_tree([leaf_x, leaf_y]), Leaf::union))
    }

    /// The same cells, so much further to the right and down. Fails if they are too many or too far apart for RLE.
    pub fn translated(&self, dx: &BigInt, dy: &BigInt) -> Result<Self, Error> {
        if dx.is_zero() && dy.is_zero() { Ok(self.clone()) } else { self.edited(self.tree.translated(dx, dy)?) }
    }

    /// The same cells, turned or mirrored about the origin.
    pub fn transformed(&self, symmetry: Symmetry) -> Result<Self, Error> {
        let mut store = Store::new();
        let root = store.import_transformed(&self.tree, symmetry);
        self.edited(store.export(root))
    }

    /// The same cells under another rule, in that rule's world.
    pub fn with_rule(&self, rule: Rule) -> Result<Self, Error> {
        let has_same_size = (rule.width(), rule.height()) == (self.rule.width(), self.rule.height());
        let corner = if has_same_size { self.corner } else { default_corner(rule) };
        let mut pattern = self.clone();
        (pattern.rule, pattern.corner) = (rule, corner);
        pattern.checked()
    }

    fn edited(&self, tree: Tree) -> Result<Self, Error> {
        self.with_tree(tree).checked()
    }

    fn merged(&self, other: &Tree, merge_leaves: fn(&Leaf, &Leaf) -> Leaf) -> Tree {
        self.rebuilt(|store, root| {
            let other = store.import(other);
            store.merge(root, other, merge_leaves)
        })
    }

    /// The pattern with each of these cells brought to life, or killed if it lives.
    pub(crate) fn toggled_all(&self, cells: &Tree) -> Self {
        self.with_tree(self.merged(cells, Leaf::toggled))
    }

    fn rebuilt(&self, change: impl FnOnce(&mut Store, Root) -> Root) -> Tree {
        let mut store = Store::new();
        let root = store.import(&self.tree);
        let root = change(&mut store, root);
        store.export(root)
    }
}

impl Bounds {
    /// The most [`Pattern::blocks`] that the cells in a rectangle of this size can have.
    pub fn blocks(&self) -> u64 {
        let along = |cells: &BigUint| (cells >> Leaf::LEVEL) + 2u8;
        (along(&self.width) * along(&self.height)).to_u64().unwrap_or(u64::MAX)
    }
}
