//! Moving the cursor, going from mode to mode, and handing edits to the editor.

use life::{BigInt, Bounds, Rule};

use super::{Mode, Viewer};
use crate::life::camera::{Zoom, ends, middle};
use crate::life::editor::{EditResult, Editor};
use crate::life::simulation::Request;

impl Viewer {
    /// Waits for the edit, since whether something floats afterwards decides what the next key means.
    pub(super) async fn edit<T: Send + 'static>(
        &mut self,
        change: impl FnOnce(&mut Editor) -> EditResult<T> + Send + 'static,
    ) -> Option<T> {
        let outcome = self.simulation.edit(change).await;
        match (self.simulation.state().floating.is_some(), self.mode == Mode::Place) {
            (true, false) => self.enter(Mode::Place),
            (false, true) => self.mode = Mode::Watch,
            _ => {}
        }
        outcome
    }

    /// Pauses the pattern and holds the camera still. The cursor starts in the middle of the view.
    pub(super) fn enter(&mut self, mode: Mode) {
        if self.mode == Mode::Watch {
            self.simulation.pause_for(Request::Stop);
            self.cursor = self.camera.view().0;
        }
        (self.mode, self.fitted_to, self.camera.follows, self.stroke) = (mode, None, None, None);
    }

    /// By so many pixels.
    pub(super) fn move_cursor(&mut self, by: [i64; 2]) {
        self.cursor = [0, 1].map(|axis| &self.cursor[axis] + (BigInt::from(by[axis]) << self.camera.zoom.scale()));
        self.camera.reveal(&self.cursor);
    }

    pub(super) fn start_drawing(&mut self) {
        self.enter(Mode::Draw);
        self.camera.zoom = self.camera.zoom.min(Zoom::BLOCKS);
        self.camera.reveal(&self.cursor);
    }

    /// Returns whether the cell now lives.
    pub(super) async fn toggle_at_cursor(&mut self) -> Option<bool> {
        let cell = self.cursor.clone();
        self.edit(move |editor| editor.toggle(&cell)).await
    }

    pub(super) async fn select_all(&mut self) {
        let bounds = |editor: &mut Editor| Ok(editor.timeline().current().bounds.clone().ok_or("Nothing lives.")?);
        if let Some(bounds) = self.edit(bounds).await {
            let [(left, right), (top, bottom)] = ends(&bounds);
            self.enter(Mode::Select(Some([left, top])));
            self.cursor = [right, bottom];
        }
    }

    pub(super) async fn pick_up(&mut self, area: Bounds) {
        let held = middle(&area);
        if self.edit(move |editor| editor.pick_up(&area)).await.is_some() {
            self.cursor = held;
        }
    }

    /// Shows the whole of a pattern that `paste` makes float, and says if it was meant for another rule.
    pub(super) async fn float(&mut self, paste: impl FnOnce(&mut Editor) -> EditResult<Rule> + Send + 'static) {
        let Some((own_rule, floating)) = self.edit(paste).await.zip(self.simulation.state().floating) else { return };
        if let Some(bounds) = floating.bounds_at(&self.cursor).filter(|bounds| !self.camera.shows(bounds)) {
            self.camera.frame(&bounds, self.camera.zoom);
        }
        if own_rule.unbounded() != floating.cells.rule() {
            self.tell(Err(format!("This is a pattern for {own_rule}. R changes the rule once it is placed.")));
        }
    }
}
