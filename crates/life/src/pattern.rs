//! A pattern: its cells, its rule and its world.

use std::fmt;
use std::sync::{Arc, OnceLock};

use num_bigint::BigUint;

use crate::geometry::Rect;
use crate::metadata::Metadata;
use crate::tree::{MAX_LEVEL, NodeValues, Store, Tree};
use crate::world::World;
use crate::{Bounds, Error, Rule};

/// Live cells and the rule that they follow. It never changes, and a clone shares its cells.
///
/// Cells are kept as a quadtree whose equal parts are stored once, so a pattern can be far larger than memory.
/// Parse one from a string, [`read`](Self::read) one, or build one [`from_cells`](Self::from_cells).
#[derive(Clone)]
pub struct Pattern {
    pub(crate) rule: Rule,
    /// The top left cell of a bounded world.
    pub(crate) corner: [i64; 2],
    pub(crate) frame: Option<Rect>,
    pub(crate) metadata: Metadata,
    pub(crate) tree: Arc<Tree>,
    /// The share of live cells in each square, once a picture has needed it.
    pub(crate) densities: Arc<OnceLock<NodeValues<f64>>>,
}

/// A bounded world as the engines see it. A direction without bounds is [`Rect::UNBOUNDED`].
#[derive(Clone)]
pub(crate) struct BoundedWorld {
    pub shape: World,
    pub area: Rect,
}

impl BoundedWorld {
    pub fn too_far() -> Error {
        Error::TooLarge("in a bounded world the limit on coordinates is 2^59".into())
    }
}

/// Where Golly has the top left cell of the rule's world.
pub(crate) fn default_corner(rule: Rule) -> [i64; 2] {
    [rule.width(), rule.height()].map(|side| -i64::from(side.unwrap_or(0) / 2))
}

impl Pattern {
    /// Fails if a cell lies outside the world.
    pub(crate) fn new(tree: Tree, rule: Rule, corner: [i64; 2], frame: Option<Rect>) -> Result<Self, Error> {
        let pattern = Self {
            rule,
            corner,
            frame,
            metadata: Metadata::default(),
            tree: Arc::new(tree),
            densities: Arc::default(),
        };
        pattern.checked()
    }

    /// Fails if the pattern is too wide, or a cell lies outside the world.
    pub(crate) fn checked(self) -> Result<Self, Error> {
        if self.tree.root.level > MAX_LEVEL {
            return Err(Error::TooLarge(format!("the pattern is too wide: the limit is 2^{MAX_LEVEL} cells")));
        }
        if let Some((world, bounds)) = self.bounded_world().and_then(|world| Some((world, self.bounds()?)))
            && !world.area.covers(&bounds.to_rect().ok_or_else(BoundedWorld::too_far)?)
        {
            return Err(Error::OutsideWorld(self.rule));
        }
        Ok(self)
    }

    /// Other cells in the same world.
    pub(crate) fn with_tree(&self, tree: Tree) -> Self {
        Self { tree: Arc::new(tree), densities: Arc::default(), ..self.clone() }
    }

    /// The pattern with these live cells, each as (x, y). A bounded world is centred on the origin, and the cells must
    /// be inside it.
    pub fn from_cells(rule: Rule, cells: impl IntoIterator<Item = (i64, i64)>) -> Result<Self, Error> {
        Self::new(Tree::from_cells(cells.into_iter().map(Into::into)), rule, default_corner(rule), None)
    }

    /// The rule, with the kind and size of the world.
    pub fn rule(&self) -> Rule {
        self.rule
    }

    /// The name that the pattern's file gave it.
    pub fn name(&self) -> Option<&str> {
        self.metadata.name.as_deref()
    }

    /// Who found the pattern, if its file says so.
    pub fn author(&self) -> Option<&str> {
        self.metadata.author.as_deref()
    }

    /// The comments of the pattern's file, line by line.
    pub fn comments(&self) -> impl Iterator<Item = &str> {
        self.metadata.comments.lines()
    }

    /// The generation that the pattern's file gave, or 0, and all that have been run since.
    pub fn generation(&self) -> &BigUint {
        &self.metadata.generation
    }

    /// The number of live cells.
    pub fn population(&self) -> BigUint {
        self.tree.population()
    }

    /// The smallest rectangle round the live cells, if there are any.
    pub fn bounds(&self) -> Option<Bounds> {
        self.tree.bounds()
    }

    /// The cells of a bounded world. A direction without bounds spans 2^61 cells.
    pub fn world(&self) -> Option<Bounds> {
        self.bounded_world().map(|world| Bounds::from(&world.area))
    }

    /// The rectangle that the pattern's file spelt out cell by cell, as a text grid or plaintext does.
    pub fn frame(&self) -> Option<Bounds> {
        self.frame.as_ref().map(Bounds::from)
    }

    /// About how much memory the pattern takes.
    pub fn bytes(&self) -> usize {
        let names = [self.name(), self.author()].into_iter().flatten().map(str::len);
        self.tree.bytes() + self.metadata.comments.len() + names.sum::<usize>()
    }

    /// The occupied blocks of 32x32 cells, equal ones counted each time. Moving the pattern, or writing it in any
    /// format but macrocell, takes time and memory in proportion.
    pub fn blocks(&self) -> u64 {
        self.tree.leaf_count()
    }

    /// The [`bounds`](Self::bounds), if they are near the origin.
    pub(crate) fn rect(&self) -> Option<Rect> {
        self.bounds()?.to_rect()
    }

    /// Whether the rule strobes and the generation is odd. The same cells then have another future.
    pub(crate) fn is_in_odd_phase(&self) -> bool {
        self.rule.strobes() && self.generation().bit(0)
    }

    pub(crate) fn bounded_world(&self) -> Option<BoundedWorld> {
        let span = |start: i64, side: Option<u32>| side.map_or(Rect::UNBOUNDED, |side| start..start + i64::from(side));
        let area = Rect { x: span(self.corner[0], self.rule.width()), y: span(self.corner[1], self.rule.height()) };
        Some(BoundedWorld { shape: self.rule.world?, area })
    }

    /// What to add to a cell's coordinates to have the world where Golly has it.
    pub(crate) fn shift_to_default_corner(&self) -> [i64; 2] {
        let default = default_corner(self.rule);
        [default[0] - self.corner[0], default[1] - self.corner[1]]
    }
}

/// Equal patterns have the same rule and the same cells in the same places, whatever their names and generations.
impl PartialEq for Pattern {
    fn eq(&self, other: &Self) -> bool {
        let mut store = Store::new();
        self.rule == other.rule && self.corner == other.corner && store.import(&self.tree) == store.import(&other.tree)
    }
}

impl Eq for Pattern {}

impl fmt::Debug for Pattern {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Pattern")
            .field("rule", &self.rule.to_string())
            .field("population", &self.population())
            .field("bounds", &self.bounds())
            .finish_non_exhaustive()
    }
}
