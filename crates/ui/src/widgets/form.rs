//! A form in a dialog. Its owner keeps the values, describes them as rows, and is told of each edit.

use ratatui::layout::{Position, Rect};
use ratatui::style::Stylize;
use ratatui::text::{Line, Span};

use super::{List, ListEvent, column, paragraph};
use crate::shell::{Canvas, Input, Key, KeyHint, Mouse, RectExt, width};

const LABELS: u16 = 22;
const WIDTH: u16 = 66;
const HELP_ROWS: u16 = 3;

pub struct FormRow<Id> {
    id: Id,
    label: String,
    value: String,
    help: String,
    kind: RowKind,
}

#[derive(Clone, Copy, PartialEq)]
enum RowKind {
    Choice,
    Text,
    /// Shows and hides the details.
    Expander,
    Detail,
}

impl<Id> FormRow<Id> {
    /// A value that the arrows step through. A number may be typed too.
    pub fn choice(id: Id, label: impl ToString, value: impl ToString, help: impl ToString) -> FormRow<Id> {
        FormRow {
            id,
            label: label.to_string(),
            value: value.to_string(),
            help: help.to_string(),
            kind: RowKind::Choice,
        }
    }

    pub fn text(id: Id, label: &str, value: &str, help: &str) -> FormRow<Id> {
        FormRow { kind: RowKind::Text, ..FormRow::choice(id, label, value, help) }
    }

    /// The row that shows and hides the form's details. It is never edited.
    pub fn expander(id: Id, label: &str, help: &str) -> FormRow<Id> {
        FormRow { kind: RowKind::Expander, ..FormRow::choice(id, label, "", help) }
    }

    /// Makes it a choice that is shown only once the form is expanded.
    pub fn detail(self) -> FormRow<Id> {
        FormRow { kind: RowKind::Detail, ..self }
    }

    fn is_text(&self) -> bool {
        self.kind == RowKind::Text
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum FieldEdit {
    /// 1 or -1.
    Step(isize),
    /// `first` is the first key since the cursor came to the row.
    Type {
        typed: char,
        first: bool,
    },
    Erase,
    Clear,
}

impl FieldEdit {
    pub fn apply_to_text(self, text: &mut String, limit: usize) {
        match self {
            FieldEdit::Type { typed, .. } if text.chars().count() < limit => text.push(typed),
            FieldEdit::Erase => _ = text.pop(),
            FieldEdit::Clear => text.clear(),
            _ => {}
        }
    }

    /// A typed number may be too small for the moment, as the 1 of 10 is.
    pub fn apply_to_number(self, number: i64, min: i64, max: i64) -> i64 {
        const ROUND: [i64; 15] = [0, 10, 20, 30, 45, 60, 100, 120, 150, 200, 300, 500, 600, 1000, 3600];
        let stepped = match self {
            FieldEdit::Step(step) if max <= 100 => number.saturating_add(step as i64),
            FieldEdit::Step(1..) => ROUND.into_iter().find(|&round| round > number).unwrap_or(max),
            FieldEdit::Step(_) => ROUND.into_iter().rfind(|&round| round < number).unwrap_or(min),
            FieldEdit::Type { typed, first } => {
                let Some(digit) = typed.to_digit(10).map(i64::from) else { return number };
                return if first { digit } else { number.saturating_mul(10).saturating_add(digit) }.min(max);
            }
            FieldEdit::Erase => return number / 10,
            FieldEdit::Clear => min,
        };
        stepped.min(max).max(min)
    }

    pub fn apply_to_switch(self, on: &mut bool) {
        *on ^= matches!(self, FieldEdit::Step(_));
    }
}

/// The choice that an edit leads to, going round at the ends.
pub fn step_choice<T: PartialEq + Clone>(choices: &[T], now: &T, edit: FieldEdit) -> T {
    let FieldEdit::Step(step) = edit else { return now.clone() };
    let next = choices.iter().position(|choice| choice == now).map_or(0, |at| at as isize + step);
    next.checked_rem_euclid(choices.len() as isize).map_or(now, |next| &choices[next as usize]).clone()
}

pub enum FormEvent<Id> {
    Ignored,
    Moved,
    Edited(Id, FieldEdit),
    Submitted,
    Cancelled,
}

#[derive(Debug, Default)]
pub struct Form {
    list: List,
    typing: bool,
    expanded: bool,
    /// The column of the arrows that step back.
    back: u16,
    button: Rect,
}

impl Form {
    pub fn hints(submit: &'static str) -> Vec<KeyHint> {
        KeyHint::list(&[("enter", submit), ("↑↓", "choose"), ("←→", "change"), ("esc", "back")])
    }

    fn shown<'a, Id>(&self, rows: &'a [FormRow<Id>]) -> Vec<&'a FormRow<Id>> {
        rows.iter().filter(|row| self.expanded || row.kind != RowKind::Detail).collect()
    }

    fn edit<Id: Clone>(&mut self, row: &FormRow<Id>, edit: FieldEdit) -> FormEvent<Id> {
        if row.kind == RowKind::Expander {
            edit.apply_to_switch(&mut self.expanded);
            return FormEvent::Moved;
        }
        FormEvent::Edited(row.id.clone(), edit)
    }

    pub fn input<Id: Clone>(&mut self, all_rows: &[FormRow<Id>], input: Input) -> FormEvent<Id> {
        let rows = self.shown(all_rows);
        let Some(row) = rows.get(self.list.cursor).or(rows.last()) else { return FormEvent::Ignored };
        let first = !std::mem::take(&mut self.typing);
        let edit = match input {
            Input::Key(Key::Enter) => return FormEvent::Submitted,
            Input::Mouse(Mouse::Press, at) if self.button.contains(at) => return FormEvent::Submitted,
            Input::Key(Key::Esc) => return FormEvent::Cancelled,
            Input::Key(Key::Tab) => return self.input(all_rows, Key::Down.into()),
            Input::Key(Key::BackTab) => return self.input(all_rows, Key::Up.into()),
            Input::Key(Key::Left) => FieldEdit::Step(-1),
            Input::Key(Key::Right) => FieldEdit::Step(1),
            Input::Key(Key::Char(' ')) if !row.is_text() => FieldEdit::Step(1),
            Input::Key(Key::Char(typed)) | Input::Pasted(typed) if row.is_text() || typed.is_ascii_digit() => {
                FieldEdit::Type { typed, first }
            }
            Input::Key(Key::Backspace) => FieldEdit::Erase,
            Input::Key(Key::Ctrl('u')) => FieldEdit::Clear,
            _ => {
                return match (self.list.input(input, rows.len()), input) {
                    (ListEvent::Ignored, _) => FormEvent::Ignored,
                    (ListEvent::Chosen(index), Input::Mouse(_, at)) if at.x >= self.back => {
                        self.edit(rows[index], FieldEdit::Step(if at.x <= self.back + 1 { -1 } else { 1 }))
                    }
                    _ => FormEvent::Moved,
                };
            }
        };
        self.typing = !matches!(edit, FieldEdit::Step(_));
        self.edit(row, edit)
    }

    pub fn draw<Id>(&mut self, canvas: &mut Canvas, title: &str, rows: &[FormRow<Id>], submit: &str) {
        let (theme, rows) = (canvas.theme, self.shown(rows));
        let mut area = canvas.dialog(title, WIDTH, rows.len() as u16 + 1 + HELP_ROWS);
        let button = Line::styled(format!(" {submit} "), theme.selected().bold()).right_aligned();
        self.button = canvas.line(Rect { y: area.bottom(), height: 1, ..area }, button);
        let help_area = area.cut_bottom(HELP_ROWS);
        area.cut_bottom(1);

        let lines = rows.iter().map(|row| {
            let arrow = |arrow| Span::styled(if row.is_text() { "  " } else { arrow }, theme.faint());
            let value = match row.kind {
                RowKind::Expander if self.expanded => "hide",
                RowKind::Expander => "show",
                _ => &row.value,
            };
            Line::from(vec![column(&row.label, LABELS).into(), arrow("‹ "), value.bold(), arrow(" ›")])
        });
        let current = self.list.draw(canvas, area, lines.collect(), true);
        self.back = current.x + LABELS;
        if let Some(row) = rows.get(self.list.cursor) {
            canvas.lines(help_area, paragraph(&row.help, help_area.width, theme.faint()));
            let end = (self.back + 2 + width(&row.value)).min(current.right());
            canvas.cursor = row.is_text().then_some(Position::new(end, current.y));
        }
    }
}
