//! Which cells are on the screen, and how large.

use life::{BigInt, Bounds, Window};
use ratatui::layout::{Position, Rect};

use super::timeline::Snapshot;

/// A cell's x and y.
pub type Cell = [BigInt; 2];

/// Each step out halves the size of a cell.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Zoom(u32);

impl Zoom {
    /// A cell is four characters wide and two high.
    const NEAREST: Zoom = Zoom(0);
    /// The furthest at which a character belongs to one cell.
    pub const BLOCKS: Zoom = Zoom(1);
    pub const HALF_BLOCKS: Zoom = Zoom(2);
    pub const BRAILLE: Zoom = Zoom(3);
    pub const FURTHEST: Zoom = Zoom(1200);

    /// A pixel's side is 2 to this power cells.
    pub fn scale(self) -> u32 {
        self.0.saturating_sub(Zoom::BRAILLE.0)
    }

    /// The pixel, across and down, in which this character starts.
    pub fn pixel(self, column: u16, row: u16) -> [usize; 2] {
        let shift = self.0.min(Zoom::BRAILLE.0);
        [(usize::from(column) << shift) / 4, (usize::from(row) << shift) / 2]
    }
}

pub struct Camera {
    centre: Cell,
    pub zoom: Zoom,
    /// While the camera keeps the pattern in view: how far it may zoom out to do so.
    pub follows: Option<Zoom>,
    pub area: Rect,
}

impl Camera {
    pub fn new() -> Camera {
        Camera { centre: Cell::default(), zoom: Zoom::HALF_BLOCKS, follows: None, area: Rect::new(0, 0, 80, 20) }
    }

    /// The pixels that are wholly on the screen.
    fn pixels(&self) -> [usize; 2] {
        self.zoom.pixel(self.area.width, self.area.height)
    }

    /// With a pixel to spare on the right and below, for one that is cut off.
    pub fn window(&self) -> Window {
        let ([width, height], scale) = (self.pixels(), self.zoom.scale());
        let (x, y) = ((&self.centre[0] >> scale) - width / 2, (&self.centre[1] >> scale) - height / 2);
        Window { x, y, width: width + 1, height: height + 1, scale }
    }

    pub fn cell_at(&self, at: Position) -> Cell {
        let (window, [x, y]) =
            (self.window(), self.zoom.pixel(at.x.saturating_sub(self.area.x), at.y.saturating_sub(self.area.y)));
        [(window.x + x) << window.scale, (window.y + y) << window.scale]
    }

    /// The cell in the middle, and the zoom.
    pub fn view(&self) -> (Cell, Zoom) {
        (self.centre.clone(), self.zoom)
    }

    pub fn shows(&self, bounds: &Bounds) -> bool {
        let (window, pixels) = (self.window(), self.pixels());
        let mut axes = [window.x, window.y].into_iter().zip(pixels).zip(ends(bounds));
        axes.all(|((start, length), (first, last))| {
            first >> window.scale >= start && last >> window.scale < start + length
        })
    }

    /// Centres on `bounds` and zooms out, from `nearest` on, until they are in view.
    pub fn frame(&mut self, bounds: &Bounds, nearest: Zoom) {
        // No screen has 2^12 pixels a side, which saves trying a thousand zooms on a huge pattern.
        self.zoom = nearest.max(Zoom((bounds.width.bits().max(bounds.height.bits()) as u32).saturating_sub(12)));
        self.centre = middle(bounds);
        while !self.shows(bounds) && self.zoom < Zoom::FURTHEST {
            self.zoom.0 += 1;
        }
    }

    /// Shows the whole pattern, with its world or its grid unless that would dwarf it.
    pub fn fit(&mut self, snapshot: &Snapshot) {
        let area = snapshot.pattern.world().or_else(|| snapshot.pattern.frame());
        let live = snapshot.bounds.as_ref();
        live.inspect(|live| self.frame(live, Zoom::NEAREST));
        let furthest = Zoom::BRAILLE.max(Zoom(self.zoom.0 + 2));
        area.as_ref().inspect(|area| self.frame(area, Zoom::NEAREST));
        match live {
            Some(live) if area.is_none() || self.zoom > furthest || !self.shows(live) => self.frame(live, Zoom::BLOCKS),
            None if area.is_none() || self.zoom > furthest => self.zoom = Zoom::BLOCKS,
            _ => {}
        }
    }

    /// Moves only when the pattern leaves the view, and stops following one that has outgrown it.
    pub fn follow(&mut self, snapshot: &Snapshot) {
        let Some((furthest, live)) = self.follows.zip(snapshot.bounds.as_ref()).filter(|(_, live)| !self.shows(live))
        else {
            return;
        };
        let before = self.view();
        self.frame(live, self.zoom);
        if self.zoom > furthest {
            ((self.centre, self.zoom), self.follows) = (before, None);
        }
    }

    /// By eighths of the view.
    pub fn pan(&mut self, by: [i64; 2]) {
        let pixels = self.pixels();
        self.shift([0, 1].map(|axis| BigInt::from(by[axis] * (pixels[axis] as i64 / 8).max(1)) << self.zoom.scale()));
    }

    /// Brings the cell that is now at `from` to `to`.
    pub fn drag(&mut self, from: Position, to: Position) {
        self.place(&self.cell_at(from), to);
    }

    /// Keeps the cell at `about` where it is, or else the middle.
    pub fn zoom_by(&mut self, steps: i32, about: Option<Position>) {
        let anchor = about.map(|at| (self.cell_at(at), at));
        (self.zoom, self.follows) = (Zoom(self.zoom.0.saturating_add_signed(steps)).min(Zoom::FURTHEST), None);
        if let Some((cell, at)) = anchor {
            self.place(&cell, at);
        }
    }

    /// Scrolls by as little as brings `cell` into view.
    pub fn reveal(&mut self, cell: &Cell) {
        let (window, pixels) = (self.window(), self.pixels());
        let starts = [window.x, window.y];
        self.shift([0, 1].map(|axis| {
            let offset = (&cell[axis] >> window.scale) - &starts[axis];
            (&offset - offset.clone().clamp(BigInt::ZERO, pixels[axis].saturating_sub(1).into())) << window.scale
        }));
    }

    fn place(&mut self, cell: &Cell, at: Position) {
        let [x, y] = self.cell_at(at);
        self.shift([&cell[0] - x, &cell[1] - y]);
    }

    fn shift(&mut self, [dx, dy]: Cell) {
        (self.centre, self.follows) = ([&self.centre[0] + dx, &self.centre[1] + dy], None);
    }
}

/// Of two middle cells, the later one.
pub fn middle(bounds: &Bounds) -> Cell {
    ends(bounds).map(|(first, last)| (first + last + 1) >> 1)
}

/// The rectangle that has these two cells in opposite corners.
pub fn between(a: &Cell, b: &Cell) -> Bounds {
    let [x, y] = [0, 1].map(|axis| (&a[axis]).min(&b[axis]).clone());
    let [width, height] = [0, 1].map(|axis| (&a[axis] - &b[axis]).magnitude() + 1u8);
    Bounds { x, y, width, height }
}

/// The first and the last cell, across and down.
pub fn ends(bounds: &Bounds) -> [(BigInt, BigInt); 2] {
    [(&bounds.x, &bounds.width), (&bounds.y, &bounds.height)]
        .map(|(start, length)| (start.clone(), start + BigInt::from(length.clone()) - 1))
}
