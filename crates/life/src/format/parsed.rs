//! What a file says, and how that and the reader's options settle the rule and the world.

use super::states::States;
use super::text::Span;
use crate::geometry::Rect;
use crate::metadata::Metadata;
use crate::notation::parse_rule;
use crate::pattern::{BoundedWorld, default_corner};
use crate::tree::{Canvas, LeafLimit, Tree};
use crate::world::{MAX_SIDE, World};
use crate::{Edges, Error, Pattern, Rule};

/// Ways to read a file other than as it stands.
#[derive(Clone, Copy, Debug, Default)]
#[non_exhaustive]
pub struct ReadOptions {
    /// Replaces the file's rule. A bounded world stays unless this rule has one of its own.
    pub rule: Option<Rule>,
    /// Gives the world these edges. An unbounded one shrinks to the file's grid, or else to the live cells.
    pub edges: Option<Edges>,
    /// Lifts the limits of 5x5 and 40x40 on a text grid.
    pub any_size: bool,
    /// Lowers the limit on [`Pattern::blocks`], which bounds the memory for reading: a few bytes of RLE can ask for a
    /// great deal. In macrocell, equal blocks count once.
    pub max_blocks: Option<u64>,
}

impl ReadOptions {
    pub(super) fn leaf_limit(&self) -> LeafLimit {
        LeafLimit(self.max_blocks.unwrap_or(u64::MAX).min(LeafLimit::default().0))
    }

    pub(super) fn canvas(&self) -> Canvas {
        Canvas::with_limit(self.leaf_limit())
    }
}

pub(super) struct ParsedFile {
    pub tree: Tree,
    pub header: Header,
    /// The rectangle that the file gives the pattern.
    pub frame: Option<Rect>,
    pub placement: Placement,
}

/// What a file has beside its cells, in any format.
#[derive(Default)]
pub(super) struct Header {
    pub rule: Option<Rule>,
    pub states: States,
    pub metadata: Metadata,
}

/// How cells and a bounded world are brought together.
pub(super) enum Placement {
    /// The file has coordinates, in which the world is centred on the origin.
    Origin,
    /// The frame stays at (0, 0), and the world is centred on it.
    Frame,
}

impl Header {
    /// A rule that is not supported does no harm if the options replace it.
    pub fn read_rule(&mut self, written: Span<'_>, options: &ReadOptions) -> Result<(), Error> {
        let written = written.trim();
        let is_replaced = |rule: Rule| rule.world.is_some() || !written.bytes().contains(&b':');
        (self.rule, self.states) = match parse_rule(written.as_str()) {
            Ok((rule, highest)) => (Some(rule), States { highest }),
            Err(_) if written.is_empty() || options.rule.is_some_and(is_replaced) => Default::default(),
            Err(error) => return Err(written.error(error.to_string())),
        };
        Ok(())
    }

    /// Before any edges are asked for.
    pub fn rule_to_run(&self, options: &ReadOptions) -> Rule {
        let of_file = self.rule.unwrap_or_default();
        options.rule.map_or(of_file, |rule| Rule { world: rule.world.or(of_file.world), ..rule })
    }
}

fn new_world(edges: Edges, width: u32, height: u32) -> Result<World, Error> {
    World::new(edges, width, height)
        .map_err(|reason| Error::Rule { rule: format!("{edges:?} {width}x{height}"), reason })
}

impl ParsedFile {
    pub fn finish(self, options: &ReadOptions) -> Result<Pattern, Error> {
        let mut rule = self.header.rule_to_run(options);
        let mut corner = default_corner(rule);
        if let Some(world) = &mut rule.world {
            if let Some(edges) = options.edges.filter(|&edges| edges != world.edges) {
                *world = new_world(edges, world.width, world.height)?;
            }
            if matches!(self.placement, Placement::Frame) {
                let frame = self.extent()?;
                corner[0] += if world.width > 0 { frame.width() / 2 } else { 0 };
                corner[1] += if world.height > 0 { frame.height() / 2 } else { 0 };
            }
        } else if let Some(edges) = options.edges {
            self.tree.check_leaf_count()?;
            let area = self.extent()?;
            let side = |length: i64| {
                let side = u32::try_from(length.max(1)).ok().filter(|&side| side <= MAX_SIDE);
                side.ok_or_else(|| Error::TooLarge("the limit on a bounded world's side is 2,000,000,000".into()))
            };
            rule.world = Some(new_world(edges, side(area.width())?, side(area.height())?)?);
            corner = [area.x.start, area.y.start];
        }
        let spelt_out = self.frame.filter(|_| matches!(self.placement, Placement::Frame));
        let mut pattern = Pattern::new(self.tree, rule, corner, spelt_out)?;
        pattern.metadata = self.header.metadata;
        Ok(pattern)
    }

    /// The frame, widened to the live cells if it does not hold them.
    fn extent(&self) -> Result<Rect, Error> {
        let live = self.tree.bounds().map(|bounds| bounds.to_rect().ok_or_else(BoundedWorld::too_far)).transpose()?;
        Ok(live.into_iter().chain(self.frame.clone()).reduce(Rect::union).unwrap_or(Rect::new(0, 0, 0, 0)))
    }
}
