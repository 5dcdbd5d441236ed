//! The list of classics, with a look at the chosen one.

use life::Pattern;
use ratatui::layout::Rect;
use ratatui::style::Style;
use ratatui::text::Line;

use super::camera::Camera;
use super::classics::CLASSICS;
use super::picture;
use super::timeline::Moment;
use crate::shell::{Canvas, Cut, Flow, Hint, Input, Key, Mouse};
use crate::widgets::{bar, padded, paragraph};

pub struct Menu {
    chosen: usize,
    preview: Moment,
    /// Where the list was drawn, and the first classic in it.
    list: (Rect, usize),
    /// Why the last choice could not be opened.
    pub refusal: Option<String>,
}

pub enum Choice {
    Open(&'static str, Pattern),
    None(Flow),
}

impl Menu {
    pub fn new() -> Menu {
        Menu { chosen: 0, preview: Moment::first(CLASSICS[0].pattern()), list: (Rect::ZERO, 0), refusal: None }
    }

    pub fn hints() -> Vec<Hint> {
        vec![Hint::new("↑↓", "choose"), Hint::new("enter", "run"), Hint::new("q", "leave")]
    }

    pub fn draw(&mut self, canvas: &mut Canvas) {
        bar(canvas, "Life", "");
        let (theme, mut area) = (canvas.theme, canvas.area);
        let list = canvas.panel(area.cut_left(23), "Patterns", true);
        self.list = (list, (self.chosen + 1).saturating_sub(list.height.into()));
        for (row, (at, classic)) in list.rows().zip(CLASSICS.iter().enumerate().skip(self.list.1)) {
            let (style, mark) = if at == self.chosen { (theme.selected(), '›') } else { (Style::new(), ' ') };
            canvas.fill(row, style);
            canvas.line(row, Line::styled(format!("{mark} {}", classic.name), style));
        }

        let classic = &CLASSICS[self.chosen];
        let mut inside = padded(canvas.panel(area, classic.name, false));
        let (text, style) =
            self.refusal.as_deref().map_or((classic.about, Style::new()), |refusal| (refusal, theme.bad()));
        let lines = paragraph(text, inside.width, style);
        canvas.lines(inside.cut_top(lines.len().max(2) as u16 + 1), lines);
        if !inside.is_empty() {
            let mut camera = Camera::new();
            camera.area = inside;
            camera.fit(&self.preview);
            picture::draw(canvas, &camera, &self.preview.pattern, None);
        }
    }

    pub fn input(&mut self, input: Input) -> Choice {
        let (list, first) = self.list;
        let chosen = match input {
            Input::Key(Key::Char('q') | Key::Esc) => return Choice::None(Flow::Quit),
            Input::Key(Key::Enter | Key::Char(' ')) => return self.open(),
            Input::Key(Key::Up | Key::Char('k')) | Input::Mouse(Mouse::WheelUp, _) => self.chosen + CLASSICS.len() - 1,
            Input::Key(Key::Down | Key::Char('j')) | Input::Mouse(Mouse::WheelDown, _) => self.chosen + 1,
            Input::Mouse(Mouse::Press, at) if list.contains(at) => match first + usize::from(at.y - list.y) {
                clicked if clicked == self.chosen => return self.open(),
                clicked => clicked.min(CLASSICS.len() - 1),
            },
            _ => return Choice::None(Flow::Ignored),
        };
        self.choose(chosen % CLASSICS.len());
        Choice::None(Flow::Used)
    }

    fn choose(&mut self, chosen: usize) {
        (self.chosen, self.preview, self.refusal) = (chosen, Moment::first(CLASSICS[chosen].pattern()), None);
    }

    fn open(&mut self) -> Choice {
        let pattern = self.preview.pattern.clone();
        // A fresh soup for next time.
        self.choose(self.chosen);
        Choice::Open(CLASSICS[self.chosen].name, pattern)
    }
}
