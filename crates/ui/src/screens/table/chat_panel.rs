//! The log of moves and chat, and the line in which one writes.

use client::LogEntry;
use protocol::{ChatLine, Code, Refusal, Request, SmolStr, State, Status, limits};
use ratatui::layout::Rect;
use ratatui::text::{Line, Span};

use crate::narration::{self, LogLine};
use crate::screens::choice::ChoiceDialog;
use crate::screens::{AppContext, Transition};
use crate::shell::{Canvas, Input, Key, Mouse, RectExt, Theme, wrap};
use crate::widgets::{TextField, padded, paragraph, with_cards};
use crate::words::safe;

/// With fewer rows, a rule takes the place of the border.
const MIN_BORDERED_HEIGHT: u16 = 8;

#[derive(Default)]
pub struct ChatPanel {
    draft: Option<TextField>,
    /// Rows back from the newest.
    scroll: usize,
}

impl ChatPanel {
    pub fn is_open(&self) -> bool {
        self.draft.is_some()
    }

    pub fn draw(&mut self, cx: &AppContext, state: &State, canvas: &mut Canvas, mut area: Rect) {
        let theme = canvas.theme;
        let title = match state.status {
            _ if self.scroll > 0 => "Earlier: PgDn leads back",
            Status::Waiting => "Chat",
            _ => "Moves and chat",
        };
        let mut area = padded(if area.height >= MIN_BORDERED_HEIGHT {
            canvas.panel(area, title, self.is_open())
        } else {
            let rule = area.cut_top(1);
            canvas.line(rule, Line::styled("─".repeat(rule.width.into()), theme.border()));
            canvas.line(padded(padded(rule)), Line::styled(format!(" {title} "), theme.faint()));
            area
        });
        if let Some(draft) = &self.draft {
            let mut row = area.cut_bottom(1);
            canvas.line(row.cut_left(5), Span::styled("say:", theme.key()));
            draft.draw(canvas, row);
        }
        // Only as much of the log is put into words as can be seen.
        let heard = |entry: &&LogEntry| entry.chat().is_none_or(|line| !cx.model.muted.contains(&line.from));
        let newest_first = narration::log(cx.model.log(state).rev().filter(heard));
        let rows = newest_first.flat_map(|(entry, told)| lines(entry, told, area.width, theme).into_iter().rev());
        let rows: Vec<_> = rows.take(self.scroll + usize::from(area.height)).collect();
        self.scroll = rows.len().saturating_sub(area.height.into());
        canvas.lines(area, rows.into_iter().rev());
    }

    pub fn input(&mut self, cx: &AppContext, table: Code, input: Input) -> Transition {
        match input {
            Input::Key(Key::Char('c' | '/')) => self.draft = Some(TextField::new("", limits::CHAT)),
            Input::Key(Key::Char('m')) => {
                return cx.model.state(table).map_or(Transition::Ignored, |state| Transition::open(mute(cx, &state)));
            }
            Input::Key(Key::PageUp) | Input::Mouse(Mouse::WheelUp, _) => self.scroll += 3,
            Input::Key(Key::PageDown) | Input::Mouse(Mouse::WheelDown, _) => {
                self.scroll = self.scroll.saturating_sub(3)
            }
            _ => return Transition::Ignored,
        }
        Transition::Stay
    }

    /// A message that is refused stays in its line.
    pub async fn write(&mut self, cx: &mut AppContext, table: Code, input: Input) -> Result<Transition, Refusal> {
        let Some(draft) = &mut self.draft else { return Ok(Transition::Ignored) };
        match input {
            Input::Key(Key::Enter) if !draft.text().is_empty() => {
                cx.call(Request::Chat { table: table.into(), text: draft.text() }).await?;
            }
            Input::Key(Key::Enter | Key::Esc) => {}
            _ if draft.input(input) => return Ok(Transition::Stay),
            _ => return Ok(self.input(cx, table, input)),
        }
        *self = ChatPanel::default();
        Ok(Transition::Stay)
    }
}

fn lines(entry: &LogEntry, told: Vec<LogLine>, cells: u16, theme: Theme) -> Vec<Line<'static>> {
    let told = told.into_iter().flat_map(|line| match line {
        LogLine::Move(told) => wrap(&told, cells).into_iter().map(|row| with_cards(row, theme)).collect(),
        LogLine::Note(note) => paragraph(&note, cells, theme.faint()),
    });
    told.chain(entry.chat().into_iter().flat_map(|line| chat_lines(line, cells, theme))).collect()
}

/// The bar beside each row keeps a long message from passing for a move, or for another's message.
fn chat_lines(line: &ChatLine, cells: u16, theme: Theme) -> Vec<Line<'static>> {
    let speaker = format!("{}:", safe(&line.from));
    let said = format!("{speaker} {}", safe(&line.text));
    let row = |(index, row): (usize, &str)| {
        let (name, rest) = row.split_at(if index == 0 && row.starts_with(&speaker) { speaker.len() } else { 0 });
        Line::from(vec![Span::styled(format!("│ {name}"), theme.key()), rest.to_owned().into()])
    };
    wrap(&said, cells.saturating_sub(2)).into_iter().enumerate().map(row).collect()
}

/// Offers those who spoke last, those at the table, and those who are muted.
fn mute(cx: &AppContext, state: &State) -> ChoiceDialog {
    let speakers = cx.model.log(state).rev().filter_map(LogEntry::chat).map(|line| &line.from);
    let seated = state.players.iter().filter(|player| !player.is_built_in()).map(|player| &player.name);
    let mut names: Vec<&SmolStr> = Vec::new();
    for name in speakers.chain(seated).chain(&cx.model.muted) {
        if *name != cx.model.name && !names.contains(&name) {
            names.push(name);
        }
    }
    let text = if names.is_empty() {
        "Nobody else is here."
    } else {
        "You do not see the chat of those whom you mute, at any table."
    };
    let answers = names.into_iter().map(|name| {
        let on = !cx.model.muted.contains(name);
        (format!("{} {}", if on { "Mute" } else { "Unmute" }, safe(name)), Request::Mute { name: name.clone(), on })
    });
    ChoiceDialog::numbered("Mute", text, answers)
}
