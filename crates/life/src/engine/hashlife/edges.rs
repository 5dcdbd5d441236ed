//! HashLife in a bounded world that is too large or too empty to be worth a bit for every cell.
//!
//! Far from the edges the world behaves like the plane. Near them, a torus is surrounded with copies of its far sides
//! for a short jump. Any other world goes one generation at a time, with a border of the cells that are seen across its
//! seams. The result is then cropped.

use num_bigint::BigUint;

use super::{HashLife, WORK_PER_NODE};
use crate::engine::context::{Context, Work};
use crate::geometry::Rect;
use crate::pattern::BoundedWorld;
use crate::tree::{Canvas, Leaf, MAX_RECT_LEVEL, Root, Side};
use crate::world::World;
use crate::{Edges, Error};

/// Across the seam of a torus, jumps are of 2 to this power generations.
const SEAM_STEP: u32 = 6;
/// No jump is longer than the widest world.
const LONGEST_STEP: u32 = 30;
/// Leaves along a seam are copied one by one, and each takes about so many bytes on the way.
const MEMORY_PER_SEAM_LEAF: usize = 256;
/// So many are allowed in any memory.
const MIN_SEAM_LEAVES: usize = 2048;

impl HashLife {
    /// One jump, or a part of one.
    pub fn advance_within(
        &mut self,
        world: &BoundedWorld,
        remaining: &BigUint,
        context: &Context,
    ) -> Result<BigUint, Error> {
        if let Some(skipped) = self.period.whole_cycles(remaining) {
            return Ok(skipped);
        }
        if self.root.level > MAX_RECT_LEVEL {
            return Err(BoundedWorld::too_far());
        }
        let area = &world.area;
        let longest = (remaining.bits() as u32 - 1).min(self.longest_step).min(LONGEST_STEP);
        let live = self.store.arena.bounds(self.root).map(|bounds| bounds.clamped());
        let is_clear = |step: &u32| live.as_ref().is_none_or(|live| area.inset(1 << step).covers(live));
        let clear = (0..=longest).take_while(is_clear).last();
        let (seam, memory) =
            (longest.min(SEAM_STEP).min(area.width().min(area.height()).ilog2()), context.limits.memory);
        let (from, step) = match world.shape.edges {
            Edges::Wrap if clear < Some(seam) => (self.surround(world, 1 << seam, memory)?, seam),
            Edges::KleinBottle | Edges::CrossSurface | Edges::Sphere if clear.is_none() => {
                (self.add_border(world, memory)?, 0)
            }
            _ => (self.root, clear.unwrap_or(0)),
        };
        self.counters.work += WORK_PER_NODE * Work::from(self.root.level);
        let Some(root) = self.jump(from, step, context)? else { return Ok(BigUint::ZERO) };
        self.root = if clear >= Some(step) { root } else { self.store.crop(root, &area.into(), Side::Inside) };
        self.period.observe(&self.root, context.kernel.phase_after(1 << step), 1 << step);
        Ok(BigUint::from(1u64 << step))
    }

    /// The torus with the cells within `margin` of each edge repeated beyond the opposite one.
    fn surround(&mut self, world: &BoundedWorld, margin: i64, memory: usize) -> Result<Root, Error> {
        let (surroundings, mut border) = (world.area.inset(-margin), Border::new(memory));
        let World { width, height, seams: [top, left], .. } = world.shape;
        // With a shift, the second copy along the seam can be in reach too.
        let copies = |side: u32| if side == 0 { 0..=0 } else { -2..=2 };
        for (across, down) in copies(width).flat_map(|across| copies(height).map(move |down| (across, down))) {
            let by = [
                across * i64::from(width) - down * i64::from(top.shift),
                down * i64::from(height) - across * i64::from(left.shift),
            ];
            let source = surroundings.translated([-by[0], -by[1]]);
            if by != [0, 0] && source.intersects(&world.area) {
                border.copy(self, &source, |canvas, place, leaf| canvas.draw_leaf(leaf, place, by))?;
            }
        }
        Ok(self.with_border(border))
    }

    /// The world with the cells that are seen just beyond its edges.
    fn add_border(&mut self, world: &BoundedWorld, memory: usize) -> Result<Root, Error> {
        let (Rect { x, y }, mut border) = (&world.area, Border::new(memory));
        let rows = [y.start, y.end - 1].map(|row| Rect { x: x.clone(), y: row..row + 1 });
        let columns = [x.start, x.end - 1].map(|column| Rect { x: column..column + 1, y: y.clone() });
        for edge in rows.iter().chain(&columns) {
            border.copy(self, edge, |canvas, place, leaf| {
                for [dx, dy] in leaf.live_cells() {
                    let cell = [place.x.start + dx - x.start, place.y.start + dy - y.start];
                    world.shape.places_showing(cell).for_each(|[dx, dy]| canvas.draw(x.start + dx, y.start + dy, 1));
                }
            })?;
        }
        Ok(self.with_border(border))
    }

    fn with_border(&mut self, border: Border) -> Root {
        let cells = border.canvas.into_root(&mut self.store, Default::default());
        self.store.toggle(self.root, cells)
    }
}

/// The cells beyond a world's edges. Unlike a tree it shares no leaves, so a long seam may not fit in the memory.
struct Border {
    canvas: Canvas,
    leaves_copied: usize,
    memory: usize,
}

impl Border {
    fn new(memory: usize) -> Self {
        Self { canvas: Canvas::default(), leaves_copied: 0, memory }
    }

    /// Has `draw` copy each leaf's cells within `source`.
    fn copy(&mut self, from: &HashLife, source: &Rect, draw: impl Fn(&mut Canvas, &Rect, &Leaf)) -> Result<(), Error> {
        from.store.arena.try_visit(from.root, source, &mut |place, leaf| {
            self.leaves_copied += 1;
            if self.leaves_copied > (self.memory / MEMORY_PER_SEAM_LEAF).max(MIN_SEAM_LEAVES) {
                return Err(Error::Memory { limit: self.memory });
            }
            draw(&mut self.canvas, place, &leaf.clipped(place, source));
            Ok(())
        })
    }
}
