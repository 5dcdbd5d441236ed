//! Players who have lost their connection: for how long, and how the others go on without them.

use client::{AbsentPlayer, KnownTable};
use protocol::Request;
use ratatui::layout::Rect;

use crate::narration;
use crate::screens::choice::ChoiceDialog;
use crate::shell::{Canvas, RectExt};
use crate::widgets::{padded, paragraph};
use crate::words::{SeatNames, time_left};

/// The rows that the log keeps, however many are away.
const MIN_LOG_HEIGHT: u16 = 2;

/// Cuts a line for each absent player off the top of the log's area.
pub fn draw(table: &KnownTable, canvas: &mut Canvas, area: &mut Rect) {
    let (names, style) = (SeatNames::of(&table.state), canvas.theme.notable().bold());
    let sentence = |absent: &AbsentPlayer| {
        let advice = match absent.wait {
            _ if absent.stand_in.is_some() => String::new(),
            _ if absent.is_overdue() => " Press w to go on without them.".into(),
            Some(wait) => format!(" You can go on in {}.", time_left(wait)),
            None => String::new(),
        };
        narration::absence(&names, absent) + &advice
    };
    let cells = padded(*area).width;
    let lines: Vec<_> = table.absent_players().iter().flat_map(|it| paragraph(&sentence(it), cells, style)).collect();
    let rows = area.cut_top((lines.len() as u16).min(area.height.saturating_sub(MIN_LOG_HEIGHT)));
    canvas.lines(padded(rows), lines);
}

pub fn can_go_on(table: &KnownTable) -> bool {
    table.absent_players().iter().any(AbsentPlayer::is_overdue)
}

/// Offers a stand-in or a claim for each player who has been away for long enough.
pub fn dialog(table: &KnownTable) -> ChoiceDialog {
    let (state, names) = (&table.state, SeatNames::of(&table.state));
    let stake = if state.score.is_some() { "match" } else { "game" };
    let answers = table.absent_players().into_iter().filter(AbsentPlayer::is_overdue).flat_map(|absent| {
        let (name, table, seat) = (names.name(absent.seat), state.table, absent.seat.index());
        let stand_in = (format!("Let a bot play for {name}"), Request::StandIn { table: table.into(), seat });
        let claim = (format!("Claim: {name} forfeits"), Request::Claim { table: table.into(), seat });
        absent.stand_in.is_none().then_some(stand_in).into_iter().chain([claim])
    });
    let text = format!("A bot plays until they are back, and the game is then not rated. A claim ends their {stake}.");
    ChoiceDialog::numbered("Go on without them?", &text, answers).about(state, |then, now| then.players == now.players)
}
