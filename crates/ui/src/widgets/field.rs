//! One line of text being typed.

use ratatui::layout::{Position, Rect};
use unicode_segmentation::UnicodeSegmentation;

use crate::shell::{Canvas, Input, Key, width};

#[derive(Debug)]
pub struct TextField {
    before: String,
    after: String,
    /// In characters.
    limit: usize,
}

impl TextField {
    pub fn new(text: &str, limit: usize) -> TextField {
        TextField { before: text.chars().take(limit).collect(), after: String::new(), limit }
    }

    pub fn text(&self) -> String {
        format!("{}{}", self.before, self.after).trim().into()
    }

    /// Whether the input was the field's.
    pub fn input(&mut self, input: Input) -> bool {
        let TextField { before, after, limit } = self;
        let previous = before.grapheme_indices(true).next_back().map_or(0, |(start, _)| start);
        let next = after.graphemes(true).next().map_or(0, str::len);
        match input {
            Input::Key(Key::Char(typed)) | Input::Pasted(typed) => {
                let typed = if typed.is_control() { ' ' } else { typed };
                before.extend((before.chars().count() + after.chars().count() < *limit).then_some(typed));
            }
            Input::Key(Key::Backspace) => before.truncate(previous),
            Input::Key(Key::Delete) => after.replace_range(..next, ""),
            Input::Key(Key::Left) => after.insert_str(0, &before.split_off(previous)),
            Input::Key(Key::Right) => before.extend(after.drain(..next)),
            Input::Key(Key::Home | Key::Ctrl('a')) => after.insert_str(0, &std::mem::take(before)),
            Input::Key(Key::End | Key::Ctrl('e')) => before.extend(after.drain(..)),
            Input::Key(Key::Ctrl('u')) => before.clear(),
            Input::Key(Key::Ctrl('k')) => after.clear(),
            Input::Key(Key::Ctrl('w')) => before.truncate(before.trim_end().rfind(' ').map_or(0, |space| space + 1)),
            Input::Key(Key::Alt('d')) => {
                let word = after.trim_start();
                *after = word[word.find(' ').unwrap_or(word.len())..].to_owned();
            }
            _ => return false,
        }
        true
    }

    /// Scrolls so that the cursor stays in sight.
    pub fn draw(&self, canvas: &mut Canvas, area: Rect) {
        let mut used = 0;
        let hidden = self.before.grapheme_indices(true).rev().find(|(_, grapheme)| {
            used += width(grapheme);
            used + 2 > area.width
        });
        let shown = &self.before[hidden.map_or(0, |(start, grapheme)| start + grapheme.len())..];
        canvas.line(area, format!("{shown}{}", self.after));
        canvas.cursor = Some(Position::new(area.x + width(shown), area.y));
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn edited(text: &str, keys: &[Key]) -> String {
        let mut field = TextField::new(text, 12);
        keys.iter().for_each(|&key| assert!(field.input(key.into())));
        field.text()
    }

    #[test]
    fn a_letter_and_its_accent_are_edited_as_one() {
        assert_eq!(edited("cafe\u{301}s", &[Key::Left, Key::Backspace, Key::Char('é')]), "cafés");
        assert_eq!(edited("e\u{301}明", &[Key::Home, Key::Delete, Key::Right, Key::Char('日')]), "明日");
    }

    #[test]
    fn it_stops_at_its_limit_and_erases_by_words() {
        assert_eq!(edited("good game al", &[Key::Char('l')]), "good game al");
        assert_eq!(edited("good game ", &[Key::Ctrl('w')]), "good");
        assert_eq!(edited("good game", &[Key::Home, Key::Alt('d')]), "game");
    }
}
