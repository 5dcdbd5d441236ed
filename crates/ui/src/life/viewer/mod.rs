//! One pattern on the screen: what the keys and the mouse do to it, and where things are drawn.

use std::io;
use std::sync::Arc;
use std::time::Instant;

use life::{BigUint, Pattern};
use ratatui::layout::{Position, Rect};
use ratatui::style::Stylize;
use ratatui::text::Line;

use super::camera::{Camera, Cell, Zoom};
use super::numbers::parse_generations;
use super::quota::Quota;
use super::simulation::{Request, RunState, Simulation};
use super::{PatternStore, picture, status};
use crate::shell::{Canvas, Input, InputOutcome, Key, KeyHint, Mouse, RectExt, width};
use crate::widgets::{TextField, bar, padded};
use crate::words::safe;

pub struct Viewer {
    title: String,
    simulation: Simulation,
    store: Option<Arc<dyn PatternStore>>,
    camera: Camera,
    /// Until the person moves the camera, it is fitted again for a new size of window and after a restart.
    fitted_to: Option<Rect>,
    /// The cell under the cursor, while drawing.
    pen: Option<Cell>,
    prompt: Option<(Prompt, TextField)>,
    /// Where the mouse last was with its button down, and what it paints.
    stroke: Option<(Position, bool)>,
    is_warned_of_loss: bool,
}

#[derive(Clone, PartialEq)]
enum Prompt {
    Generation,
    FileName,
    /// Enter has been pressed once on this name, which is taken.
    Replace(String),
}

impl Viewer {
    pub fn new(
        title: &str,
        pattern: &Pattern,
        last: Option<BigUint>,
        quota: Quota,
        store: Option<Arc<dyn PatternStore>>,
    ) -> io::Result<Viewer> {
        Ok(Viewer {
            title: safe(title).into(),
            simulation: Simulation::start(pattern, last, quota)?,
            store,
            camera: Camera::new(),
            fitted_to: Some(Rect::ZERO),
            pen: None,
            prompt: None,
            stroke: None,
            is_warned_of_loss: false,
        })
    }

    pub async fn changed(&self) {
        self.simulation.changed().await;
    }

    pub fn draw(&mut self, canvas: &mut Canvas) {
        let (began, state) = (Instant::now(), self.simulation.state());
        bar(canvas, &self.title, &status::world(state.snapshot.pattern.rule()));
        let (words, figures) = (padded(canvas.area.cut_bottom(1)), padded(canvas.area.cut_bottom(1)));
        self.camera.area = canvas.area;
        let is_at_start = state.snapshot.generation == BigUint::ZERO;
        if self.fitted_to.is_some_and(|area| area != canvas.area || is_at_start) {
            self.fit(&state);
        }
        self.camera.follow(&state.snapshot);
        picture::draw(canvas, &self.camera, &state.snapshot.pattern, self.pen.as_ref());
        status::draw_figures(canvas, figures, &state);
        self.draw_status(canvas, words, &state);
        // Turning the frame into bytes and sending them costs about as much again.
        self.simulation.charge(began.elapsed() * 2);
    }

    fn draw_status(&self, canvas: &mut Canvas, mut row: Rect, state: &RunState) {
        if let Some((question, field)) = &self.prompt {
            let label = match question {
                Prompt::Generation => "Go to generation: ",
                Prompt::FileName => "Save as (.rle .mc .cells .txt): ",
                Prompt::Replace(_) => "It exists; enter replaces it: ",
            };
            canvas.line(row.cut_left(width(label)), label.bold());
            return field.draw(canvas, row);
        }
        let used = canvas.line(row, status::activity(state, self.pen.is_some(), canvas.theme));
        row.cut_left(used.width + 2);
        let mut settings = status::settings(state, &self.camera);
        while width(&settings.join(", ")) > row.width {
            settings.pop();
        }
        canvas.line(row, Line::styled(settings.join(", "), canvas.theme.faint()).right_aligned());
    }

    /// Shows everything, and keeps it in view for as long as the cells need not become dots.
    fn fit(&mut self, state: &RunState) {
        self.camera.fit(&state.snapshot);
        self.camera.follows = self.camera.follows.max(Some(self.camera.zoom.max(Zoom::HALF_BLOCKS)));
        (self.fitted_to, self.pen) = (Some(self.camera.area), None);
    }

    pub fn input(&mut self, input: Input) -> InputOutcome {
        if self.prompt.is_some() {
            return self.answer(input);
        }
        let (state, view) = (self.simulation.state(), self.camera.view());
        let flow = match input {
            Input::Key(key) => {
                self.simulation.set_notice(None);
                self.draw_with(key).unwrap_or_else(|| self.key(key, &state))
            }
            Input::Mouse(mouse, at) => self.mouse(mouse, at, &state),
            Input::Pasted(_) | Input::PasteEnd => InputOutcome::Ignored,
        };
        if self.camera.follows.is_none() && self.camera.view() != view {
            self.fitted_to = None;
        }
        flow
    }

    fn key(&mut self, key: Key, state: &RunState) -> InputOutcome {
        match key {
            Key::Char('q') | Key::Esc => return self.leave(),
            Key::Char(' ') if state.is_running || state.progress.is_some() => self.pause_for(Request::Stop, state),
            Key::Char(' ') => self.simulation.set_pace(true, state.speed),
            Key::Char('n' | '.') => self.pause_for(Request::Step(state.speed), state),
            Key::Char('b' | ',') => self.pause_for(Request::Back(state.speed), state),
            Key::Char('r') => self.simulation.request(Request::GoTo(BigUint::ZERO)),
            Key::Char('+' | '=') => self.simulation.set_pace(state.is_running, state.speed.changed(1)),
            Key::Char('-' | '_') => self.simulation.set_pace(state.is_running, state.speed.changed(-1)),
            Key::Char('g') => self.prompt = Some((Prompt::Generation, TextField::new("", 400))),
            Key::Char('s') if self.store.is_some() => {
                self.pause_for(Request::Stop, state);
                self.prompt = Some((Prompt::FileName, TextField::new("life.rle", 1000)));
            }
            Key::Char('i' | 'z') | Key::PageUp => self.zoom(-1, None),
            Key::Char('o' | 'x') | Key::PageDown => self.zoom(1, None),
            Key::Char('f') | Key::Home => self.fit(state),
            Key::Char('F') => {
                let is_following = self.camera.follows == Some(Zoom::FURTHEST);
                self.camera.follows = (!is_following).then_some(Zoom::FURTHEST);
                self.pen = None;
            }
            Key::Char('d') => self.start_drawing(state),
            key => match direction(key) {
                Some(by) => self.camera.pan(by),
                None => return InputOutcome::Ignored,
            },
        }
        self.is_warned_of_loss = false;
        InputOutcome::Used
    }

    fn pause_for(&self, request: Request, state: &RunState) {
        self.simulation.set_pace(false, state.speed);
        self.simulation.request(request);
    }

    fn zoom(&mut self, steps: i32, about: Option<Position>) {
        self.camera.zoom_by(steps, about);
        self.pen.take_if(|_| self.camera.zoom > Zoom::BLOCKS);
    }

    /// Asks once if a drawing would be lost.
    pub fn leave(&mut self) -> InputOutcome {
        if self.store.is_none() || !self.simulation.state().has_unsaved_drawing || self.is_warned_of_loss {
            return InputOutcome::Quit;
        }
        self.simulation.set_notice(Some(Err("The drawing is not saved: s saves it, q leaves anyway.".into())));
        (self.is_warned_of_loss, self.prompt) = (true, None);
        InputOutcome::Used
    }

    fn start_drawing(&mut self, state: &RunState) {
        self.pause_for(Request::Stop, state);
        (self.camera.zoom, self.camera.follows) = (self.camera.zoom.min(Zoom::BLOCKS), None);
        (self.pen, self.fitted_to) = (Some(self.camera.view().0), None);
    }

    /// The keys that mean something else while drawing.
    fn draw_with(&mut self, key: Key) -> Option<InputOutcome> {
        let pen = self.pen.as_mut()?;
        match key {
            Key::Char(' ') | Key::Enter => self.simulation.request(Request::Paint(pen.clone(), None)),
            Key::Char('d') | Key::Esc => self.pen = None,
            key => {
                let [dx, dy] = direction(key)?;
                *pen = [&pen[0] + dx, &pen[1] + dy];
                self.camera.reveal(pen);
            }
        }
        Some(InputOutcome::Used)
    }

    fn mouse(&mut self, mouse: Mouse, at: Position, state: &RunState) -> InputOutcome {
        let is_inside = self.camera.area.contains(at);
        match (mouse, self.stroke) {
            (Mouse::WheelUp, _) if is_inside => self.zoom(-1, Some(at)),
            (Mouse::WheelDown, _) if is_inside => self.zoom(1, Some(at)),
            (Mouse::Press, _) if is_inside => {
                let [x, y] = self.camera.cell_at(at);
                self.drag(at, at, !state.snapshot.pattern.is_alive(&x, &y));
            }
            (Mouse::Drag, Some((from, paints))) if is_inside => self.drag(from, at, paints),
            (Mouse::Release, _) => self.stroke = None,
            _ => return InputOutcome::Ignored,
        }
        InputOutcome::Used
    }

    /// Moves the view or, while drawing, paints a line: a quick mouse skips characters.
    fn drag(&mut self, from: Position, to: Position, alive: bool) {
        self.stroke = Some((to, alive));
        if self.pen.is_none() {
            return if from != to {
                self.camera.drag(from, to)
            };
        }
        let steps = i32::from(from.x.abs_diff(to.x).max(from.y.abs_diff(to.y))).max(1);
        let between =
            |from: u16, to: u16, step| (i32::from(from) + (i32::from(to) - i32::from(from)) * step / steps) as u16;
        let line = (1..=steps).map(|step| Position::new(between(from.x, to.x, step), between(from.y, to.y, step)));
        let mut cells: Vec<Cell> = line.map(|at| self.camera.cell_at(at)).collect();
        cells.dedup();
        self.pen = cells.last().cloned();
        cells.into_iter().for_each(|cell| self.simulation.request(Request::Paint(cell, Some(alive))));
    }

    fn answer(&mut self, input: Input) -> InputOutcome {
        let Some((question, mut field)) = self.prompt.take().filter(|_| input != Key::Esc.into()) else {
            return InputOutcome::Used;
        };
        let text = field.text();
        match (&question, &self.store) {
            _ if input != Key::Enter.into() => {
                let flow = if field.input(input) { InputOutcome::Used } else { InputOutcome::Ignored };
                let is_renamed = matches!(&question, Prompt::Replace(name) if *name != field.text());
                self.prompt = Some((if is_renamed { Prompt::FileName } else { question }, field));
                return flow;
            }
            _ if text.is_empty() => {}
            (Prompt::Generation, _) => match parse_generations(&text) {
                Ok(goal) => self.pause_for(Request::GoTo(goal), &self.simulation.state()),
                Err(problem) => self.simulation.set_notice(Some(Err(problem))),
            },
            (Prompt::FileName, Some(store)) if store.has(&text) => self.prompt = Some((Prompt::Replace(text), field)),
            (_, Some(store)) => {
                self.simulation.set_notice(Some(Ok("saving…".into())));
                self.simulation.request(Request::Save(store.clone(), text));
            }
            (_, None) => {}
        }
        InputOutcome::Used
    }

    pub fn hints(&self) -> Vec<KeyHint> {
        let save = self.store.as_ref().map(|_| ("s", "save"));
        let hints: Vec<_> = if self.prompt.is_some() {
            vec![("enter", "ok"), ("esc", "cancel")]
        } else if self.pen.is_some() {
            [("←↑↓→", "move"), ("space", "toggle"), ("esc", "done"), ("n", "step")].into_iter().chain(save).collect()
        } else {
            let space = ("space", if self.simulation.state().is_running { "pause" } else { "run" });
            let first = [
                space,
                ("n b", "step"),
                ("+ -", "speed"),
                ("i o", "zoom"),
                ("f", "fit"),
                ("q", "leave"),
                ("d", "draw"),
            ];
            first.into_iter().chain([("g", "go to"), ("r", "restart"), ("F", "follow")]).chain(save).collect()
        };
        hints.into_iter().map(|(keys, does)| KeyHint::new(keys, does)).collect()
    }

    pub fn all_keys(&self) -> Vec<KeyHint> {
        let keys = [
            ("n b", "one frame forwards, or back; going back to before a drawing undoes it"),
            ("+ -", "faster or slower, from a generation a second to 2^256 in a frame"),
            ("g", "go to a generation, such as 5000 or 2^40"),
            ("r", "back to generation 0"),
            ("←↑↓→", "move; so do h j k l, and dragging with the mouse"),
            ("i o", "zoom in or out; so does the wheel. Far out, colour shows crowding"),
            ("f", "fit the whole pattern"),
            ("F", "follow the pattern, zooming out as it grows"),
            ("d", "draw: space toggles a cell, and the mouse paints"),
        ];
        keys.map(|(keys, does)| KeyHint::new(keys, does)).into()
    }
}

fn direction(key: Key) -> Option<[i64; 2]> {
    match key {
        Key::Left | Key::Char('h') => Some([-1, 0]),
        Key::Right | Key::Char('l') => Some([1, 0]),
        Key::Up | Key::Char('k') => Some([0, -1]),
        Key::Down | Key::Char('j') => Some([0, 1]),
        _ => None,
    }
}
