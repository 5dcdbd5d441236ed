//! A cursor over rows that scroll.

use ratatui::layout::Rect;
use ratatui::text::Line;

use crate::shell::{Canvas, Input, Key, Mouse, RectExt};

#[derive(Debug, Default)]
pub struct List {
    pub cursor: usize,
    offset: usize,
    /// Where it was last drawn.
    area: Rect,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum ListEvent {
    Ignored,
    Moved,
    /// By Enter or a click.
    Chosen(usize),
}

impl List {
    /// The columns that the cursor and the mark for more rows take from each row.
    pub const MARGINS: u16 = 4;

    pub fn is_under(&self, input: Input) -> bool {
        matches!(input, Input::Mouse(Mouse::Press | Mouse::WheelUp | Mouse::WheelDown, at) if self.area.contains(at))
    }

    pub fn input(&mut self, input: Input, rows: usize) -> ListEvent {
        let Some(last) = rows.checked_sub(1) else { return ListEvent::Ignored };
        let (cursor, page) = (self.cursor.min(last), usize::from(self.area.height.max(1)));
        self.cursor = match input {
            Input::Key(Key::Enter) => return ListEvent::Chosen(cursor),
            Input::Key(Key::Up) => cursor.checked_sub(1).unwrap_or(last),
            Input::Key(Key::Down) => (cursor + 1) % rows,
            Input::Key(Key::PageUp) => cursor.saturating_sub(page),
            Input::Key(Key::PageDown) => last.min(cursor + page),
            Input::Key(Key::Home) => 0,
            Input::Key(Key::End) => last,
            _ if !self.is_under(input) => return ListEvent::Ignored,
            Input::Mouse(Mouse::WheelUp, _) => cursor.saturating_sub(1),
            Input::Mouse(Mouse::WheelDown, _) => last.min(cursor + 1),
            Input::Mouse(_, at) if self.offset + usize::from(at.y - self.area.y) < rows => {
                self.cursor = self.offset + usize::from(at.y - self.area.y);
                return ListEvent::Chosen(self.cursor);
            }
            _ => return ListEvent::Ignored,
        };
        ListEvent::Moved
    }

    /// For rows that change by themselves: the cursor stays with its row as others come and go.
    pub fn replace_rows<T, K: PartialEq>(&mut self, rows: &mut Vec<T>, fresh: Vec<T>, key: impl Fn(&T) -> K) {
        let chosen = rows.get(self.cursor).map(&key);
        self.cursor = fresh.iter().position(|row| Some(key(row)) == chosen).unwrap_or(self.cursor);
        *rows = fresh;
    }

    /// Returns where the text of the row under the cursor is.
    pub fn draw(&mut self, canvas: &mut Canvas, area: Rect, rows: Vec<Line>, focused: bool) -> Rect {
        let (count, height) = (rows.len(), usize::from(area.height));
        self.area = area;
        self.cursor = self.cursor.min(count.saturating_sub(1));
        self.offset = self.offset.max((self.cursor + 1).saturating_sub(height)).min(self.cursor);
        self.offset = self.offset.min(count.saturating_sub(height));

        let mut under_cursor = Rect::ZERO;
        for (whole, (index, line)) in area.rows().zip(rows.into_iter().enumerate().skip(self.offset)) {
            let mut row = whole;
            let (left, right) = (row.cut_left(2), row.cut_right(2));
            canvas.line(row, line);
            if index == self.offset && index > 0 {
                canvas.line(right, Line::styled(" ↑", canvas.theme.faint()));
            } else if index + 1 == self.offset + height && index + 1 < count {
                canvas.line(right, Line::styled(" ↓", canvas.theme.faint()));
            }
            if focused && index == self.cursor {
                canvas.line(left, "▸");
                canvas.buffer.set_style(whole, canvas.theme.selected());
                under_cursor = row;
            }
        }
        under_cursor
    }
}
