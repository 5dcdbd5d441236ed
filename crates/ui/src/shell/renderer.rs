//! Frames as bytes for a terminal.
//!
//! Only the rows that changed are sent. Between frames the renderer keeps each row's bytes and no cells, which is what
//! keeps an idle SSH player small.

use std::fmt::Write;

use base64::prelude::{BASE64_STANDARD, Engine};
use ratatui::buffer::{Cell, CellWidth};
use ratatui::layout::Position;
use ratatui::style::{Color, Modifier};

use super::{Canvas, ColorDepth, Theme};

/// The alternate screen, no wrapping at the margin, and pasted text marked as such.
pub const ENTER: &str = "\x1b[?1049h\x1b[?7l\x1b[?2004h\x1b[?25l";
/// Undoes [`ENTER`] and all that a frame may have set.
pub const LEAVE: &str = "\x1b[0m\x1b[?1002l\x1b[?1006l\x1b[?2004l\x1b[?7h\x1b[?25h\x1b[?1049l";
pub(super) const ASK_BACKGROUND: &str = "\x1b]11;?\x1b\\";

#[derive(Default)]
pub(super) struct TerminalRenderer {
    rows: Vec<Box<str>>,
    cursor: Option<Position>,
    mouse: bool,
}

impl TerminalRenderer {
    /// The next frame is sent whole.
    pub fn forget(&mut self) {
        self.rows.clear();
    }

    /// Empty if nothing changed.
    pub fn render(&mut self, canvas: &Canvas) -> String {
        let (mut out, area) = (String::new(), canvas.buffer.area);
        if self.rows.len() != usize::from(area.height) {
            self.rows = vec![Box::default(); area.height.into()];
            out.push_str("\x1b[0m\x1b[2J");
        }
        let cells = canvas.buffer.content.chunks(area.width.max(1).into());
        for (y, (cells, shown)) in cells.zip(&mut self.rows).enumerate() {
            let row = encode(cells, canvas.theme);
            if *row != **shown {
                let _ = write!(out, "\x1b[{};1H{row}", y + 1);
                *shown = row.into();
            }
        }
        if !out.is_empty() || canvas.cursor != self.cursor {
            // A terminal that knows mode 2026 shows the frame at once, and the others pass over it.
            out.insert_str(0, "\x1b[?2026h\x1b[?25l");
            if let Some(at) = canvas.cursor {
                let _ = write!(out, "\x1b[{};{}H\x1b[?25h", at.y + 1, at.x + 1);
            }
            out.push_str("\x1b[?2026l");
            self.cursor = canvas.cursor;
        }
        if std::mem::replace(&mut self.mouse, canvas.mouse) != canvas.mouse {
            out.push_str(if canvas.mouse { "\x1b[?1002h\x1b[?1006h" } else { "\x1b[?1002l\x1b[?1006l" });
        }
        if let Some(text) = &canvas.clipboard {
            // It goes first, so that the text is there when the frame says so.
            out.insert_str(0, &format!("\x1b]52;c;{}\x07", BASE64_STANDARD.encode(text)));
        }
        if canvas.bell {
            out.push('\x07');
        }
        out
    }
}

type CellStyle = (Color, Color, Modifier);
const PLAIN: CellStyle = (Color::Reset, Color::Reset, Modifier::empty());

fn encode(cells: &[Cell], theme: Theme) -> String {
    let pen_of = |cell: &Cell| match theme.colors {
        ColorDepth::None => (Color::Reset, Color::Reset, cell.modifier),
        _ => (cell.fg, cell.bg, cell.modifier),
    };
    let used = cells.iter().rposition(|cell| cell.symbol() != " " || pen_of(cell) != PLAIN).map_or(0, |last| last + 1);
    let (mut row, mut pen, mut x) = (String::new(), PLAIN, 0);
    while let Some(cell) = cells[..used].get(x) {
        if std::mem::replace(&mut pen, pen_of(cell)) != pen {
            select(&mut row, pen);
        }
        let symbol = Some(cell.symbol()).filter(|symbol| !symbol.contains(char::is_control)).unwrap_or(" ");
        let span = usize::from(symbol.cell_width().max(1));
        if symbol.is_ascii() {
            row.push_str(symbol);
        } else if !theme.unicode {
            row.extend(std::iter::repeat_n(ascii(symbol), span));
        } else if span == 1 && symbol.chars().all(is_surely_narrow) {
            row.push_str(symbol);
        } else {
            // Terminals disagree about the width of such characters, so blank their cells and say where the next one is.
            let _ = write!(row, "{:span$}\x1b[{}G{symbol}\x1b[{}G", "", x + 1, x + span + 1);
        }
        x += span;
    }
    if pen != PLAIN {
        row.push_str("\x1b[0m");
    }
    if x < cells.len() {
        row.push_str("\x1b[K");
    }
    row
}

/// Latin, Greek and Cyrillic letters, punctuation, arrows, boxes, blocks, suits and Braille.
fn is_surely_narrow(character: char) -> bool {
    matches!(character, '\u{ae}'..='\u{2ff}' | '\u{370}'..='\u{482}' | '‐'..='‧' | '‹' | '›' | '←'..='↓' | '─'..='◿'
        | '♠'..='♧' | '\u{2800}'..='\u{28ff}')
}

fn select(row: &mut String, (ink, ground, modifier): CellStyle) {
    use Color::*;
    const DARK: [Color; 8] = [Black, Red, Green, Yellow, Blue, Magenta, Cyan, Gray];
    const BRIGHT: [Color; 8] = [DarkGray, LightRed, LightGreen, LightYellow, LightBlue, LightMagenta, LightCyan, White];
    const MODIFIERS: [(Modifier, &str); 6] = [
        (Modifier::BOLD, ";1"),
        (Modifier::DIM, ";2"),
        (Modifier::ITALIC, ";3"),
        (Modifier::UNDERLINED, ";4"),
        (Modifier::REVERSED, ";7"),
        (Modifier::CROSSED_OUT, ";9"),
    ];
    row.push_str("\x1b[0");
    row.extend(MODIFIERS.iter().filter(|(flag, _)| modifier.contains(*flag)).map(|(_, code)| *code));
    for (color, base) in [(ink, 30), (ground, 40)] {
        let among = |colors: [Color; 8]| colors.iter().position(|named| *named == color);
        let _ = match (color, among(DARK).or(among(BRIGHT).map(|index| index + 60))) {
            (Indexed(index), _) => write!(row, ";{};5;{index}", base + 8),
            (Rgb(red, green, blue), _) => write!(row, ";{};2;{red};{green};{blue}", base + 8),
            (_, Some(offset)) => write!(row, ";{}", base + offset),
            (_, None) => Ok(()),
        };
    }
    row.push('m');
}

fn ascii(symbol: &str) -> char {
    match symbol.chars().next().unwrap_or(' ') {
        base if base.is_ascii() => base,
        '♠' => 'S',
        '♥' => 'H',
        '♦' => 'D',
        '♣' => 'C',
        '─' | '–' | '—' | '·' => '-',
        '═' | '━' => '=',
        '│' | '┃' | '║' => '|',
        '╱' => '/',
        '╲' => '\\',
        '╳' | '×' | '✗' => 'x',
        '─'..='╿' | '✓' => '+',
        '░' | '▒' => ':',
        '▀'..='▟' | '■' => '#',
        '←' | '‹' | '◀' | '◂' => '<',
        '→' | '›' | '▶' | '▸' => '>',
        '↑' | '▲' => '^',
        '↓' | '▼' => 'v',
        '•' | '●' | '★' => '*',
        '○' => 'o',
        '…' => '~',
        '‘' | '’' => '\'',
        '“' | '”' => '"',
        _ => '?',
    }
}

#[cfg(test)]
mod tests {
    use ratatui::layout::Rect;
    use ratatui::text::Span;

    use super::*;

    fn canvas(theme: Theme, rows: [&str; 2]) -> Canvas {
        let mut canvas = Canvas::new(Rect::new(0, 0, 20, 2), theme);
        canvas.lines(canvas.area, rows.map(|row| Span::styled(row, Theme::default().bad()).into()));
        canvas
    }

    #[test]
    fn only_rows_that_changed_are_sent() {
        let mut renderer = TerminalRenderer::default();
        renderer.render(&canvas(Theme::default(), ["same", "old"]));
        let sent = renderer.render(&canvas(Theme::default(), ["same", "new"]));
        assert!(sent.contains("new") && !sent.contains("same"), "{sent:?}");
        assert_eq!(renderer.render(&canvas(Theme::default(), ["same", "new"])), "");
    }

    #[test]
    fn a_plain_terminal_gets_neither_colour_nor_unicode() {
        let plain = Theme { colors: ColorDepth::None, unicode: false, ..Theme::default() };
        let sent = TerminalRenderer::default().render(&canvas(plain, ["╭─Q♥ 明e\u{301}!", ""]));
        assert!(sent.contains("H+-QH ??e!\x1b[K") && sent.is_ascii(), "{sent:?}");
    }

    #[test]
    fn control_characters_in_text_never_reach_the_terminal() {
        let sent = TerminalRenderer::default().render(&canvas(Theme::default(), ["a\x1b[5J\u{9b}5J\x07", ""]));
        assert!(sent.contains("a[5J5J") && !sent.contains('\x07'), "{sent:?}");
    }
}
