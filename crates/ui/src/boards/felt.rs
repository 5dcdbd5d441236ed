//! The table's cloth, and the name plates on it. With fewer than 256 colours there is no cloth.

use std::time::Duration;

use protocol::Seat;
use ratatui::layout::Rect;
use ratatui::style::{Color, Style};
use ratatui::text::{Line, Span};

use super::Scene;
use crate::shell::{Canvas, Colors, Theme, fit, width};

/// From here on the clock warns.
const HURRY: Duration = Duration::from_secs(10);

#[derive(Clone, Copy)]
pub struct Felt {
    pub text: Style,
    pub faint: Style,
    /// For words that must be seen.
    pub loud: Style,
    /// A lit plate or square.
    pub lit: Style,
    theme: Theme,
}

impl Felt {
    pub fn lay(canvas: &mut Canvas, area: Rect) -> Felt {
        let theme = canvas.theme;
        let lit = theme.on(theme.color(16, Color::Black), theme.color(221, Color::LightYellow)).bold();
        let felt = if theme.colors == Colors::Many {
            let ink = |index| theme.on(Color::Indexed(index), Color::Indexed(23));
            Felt { text: ink(231), faint: ink(109), loud: ink(221).bold(), lit, theme }
        } else {
            Felt { text: Style::new(), faint: theme.faint(), loud: theme.notable().bold(), lit, theme }
        };
        canvas.fill(area, felt.text);
        felt
    }

    /// The name, lit and pointed at while it is that player's turn, with the clock and the points in a match.
    pub(super) fn plate(&self, scene: &Scene, seat: Seat, cells: u16) -> Line<'static> {
        let (mark, style) = match () {
            () if scene.turn == Some(seat) => (" ▸ ", self.lit),
            () if scene.winners.contains(&seat) => (" ★ ", self.lit),
            () => (" ", self.text.bold()),
        };
        let clock = scene.clock.filter(|_| scene.turn == Some(seat)).map(|left| {
            let seconds = left.as_millis().div_ceil(1000);
            let (warning, style) = if left <= HURRY { ("!", self.theme.alarm()) } else { ("", style) };
            Span::styled(format!(" {}:{:02}{warning} ", seconds / 60, seconds % 60), style)
        });
        let points = scene.score.and_then(|score| score.scores.get(seat.index()));
        let after: Vec<_> =
            clock.into_iter().chain(points.map(|n| Span::styled(format!(" {n} pts"), self.text))).collect();
        let taken = after.iter().map(|span| width(&span.content)).sum::<u16>() + width(mark) + 1;
        let name = Span::styled(format!("{mark}{} ", fit(scene.names.name(seat), cells.saturating_sub(taken))), style);
        [name].into_iter().chain(after).collect()
    }
}
