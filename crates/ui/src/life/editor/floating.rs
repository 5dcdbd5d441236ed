//! A pattern that has been pasted or picked up, and is not placed yet.

use life::{Bounds, Error, Limits, Pattern, Symmetry, Universe};

use super::{EditResult, Editor, History};
use crate::life::camera::{Cell, middle};

#[derive(Clone)]
pub struct Floating {
    /// With the cursor at its origin, on the unbounded plane.
    pub cells: Pattern,
    pub bounds: Option<Bounds>,
    /// What it will be laid on: the pattern, less what was picked up.
    pub ground: Pattern,
}

impl Floating {
    /// The cells of `piece`, with the cursor at the one that is `held`.
    fn new(piece: &Pattern, held: &Cell, ground: Pattern) -> Result<Floating, Error> {
        let cells = piece.with_rule(ground.rule().unbounded())?.translated(&-&held[0], &-&held[1])?;
        Ok(Floating { bounds: cells.bounds(), cells, ground })
    }

    /// Turned or mirrored about its middle, so that doing it again and again does not move it.
    fn transformed(&self, symmetry: Symmetry) -> Result<Floating, Error> {
        let image = self.cells.transformed(symmetry)?;
        let Some((old, new)) = self.bounds.clone().zip(image.bounds()) else { return Ok(self.clone()) };
        let (old, new) = (middle(&old), middle(&new));
        Floating::new(&image, &[&new[0] - &old[0], &new[1] - &old[1]], self.ground.clone())
    }

    /// A generation later.
    fn stepped(&self, limits: Limits) -> Result<Floating, Error> {
        let mut universe = Universe::with_limits(&self.cells, limits);
        universe.advance(&1u8.into())?;
        Floating::new(&universe.pattern(), &Cell::default(), self.ground.clone())
    }

    /// The ground with the cells on it.
    fn placed(&self, [x, y]: &Cell) -> Result<Pattern, Error> {
        self.ground.overlaid(&self.cells.translated(x, y)?)
    }

    pub fn bounds_at(&self, [x, y]: &Cell) -> Option<Bounds> {
        self.bounds.clone().map(|bounds| Bounds { x: bounds.x + x, y: bounds.y + y, ..bounds })
    }
}

impl Editor {
    /// Makes the cells in an area float, held by its middle. They leave the pattern only when they are placed.
    pub fn pick_up(&mut self, area: &Bounds) -> EditResult {
        self.float(&self.pattern().cropped(area), &middle(area), self.pattern().cleared(area))
    }

    pub(super) fn float(&mut self, piece: &Pattern, held: &Cell, ground: Pattern) -> EditResult {
        self.check_blocks(piece.blocks())?;
        let history = History::new(|floating: &Floating| floating.cells.bytes(), self.history_bytes);
        self.floating = Some((Floating::new(piece, held, ground)?, history));
        Ok(())
    }

    pub fn transform_floating(&mut self, symmetry: Symmetry) -> EditResult {
        self.change_floating(|floating| floating.transformed(symmetry))
    }

    pub fn step_floating(&mut self) -> EditResult {
        let limits = self.limits;
        self.change_floating(|floating| floating.stepped(limits))
    }

    fn change_floating(&mut self, change: impl FnOnce(&Floating) -> Result<Floating, Error>) -> EditResult {
        let Some(changed) = self.floating().map(change).transpose()? else { return Ok(()) };
        // Wherever it was moved to, a block can have come to lie on four.
        self.check_blocks(changed.cells.blocks() / 4)?;
        if let Some((floating, history)) = &mut self.floating {
            history.record(std::mem::replace(floating, changed));
        }
        Ok(())
    }

    pub fn place_floating(&mut self, at: &Cell) -> EditResult {
        if let Some(placed) = self.floating().map(|floating| floating.placed(at)) {
            self.commit(placed?)?;
        }
        self.drop_floating()
    }

    pub fn drop_floating(&mut self) -> EditResult {
        self.floating = None;
        Ok(())
    }
}
