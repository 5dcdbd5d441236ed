//! The question that Esc asks of someone who has a seat.

use std::sync::Arc;

use protocol::{Offer, Request, State, Status};

use crate::screens::Transition;
use crate::screens::choice::ChoiceDialog;
use crate::words::match_warning;

const KEEP: &str = "Keep my seat, and look around";

pub fn dialog(state: &Arc<State>) -> ChoiceDialog {
    let leave = |resign| Some(Request::Leave { table: state.table.into(), resign });
    let dialog = match state.status {
        Status::Waiting if state.awaits_me() && state.season.is_none() => {
            ChoiceDialog::new("Answer later?", "They wait until you accept or decline.")
                .option('k', "Answer later", None, Transition::Leave)
                .option('x', "Decline", leave(false), Transition::Leave)
        }
        Status::Waiting => {
            let give_up = match state.offer {
                Some(Offer::Challenge) => "Take the challenge back",
                Some(Offer::Quick) => "Stop waiting",
                _ => "Give up my seat",
            };
            ChoiceDialog::new("Leave the table?", "If you keep your seat, you are told when the game begins.")
                .option('l', give_up, leave(false), Transition::Leave)
                .option('k', KEEP, None, Transition::Leave)
        }
        _ => {
            let clock = if state.clock_ms.is_some() { " Its clock keeps running." } else { "" };
            let warning = match_warning(state).map(|warning| format!("\n{warning}")).unwrap_or_default();
            let text = format!("You can come back to it from the home screen.{clock}{warning}");
            let resign = if state.score.is_some() { "Resign the match" } else { "Resign" };
            let dialog = ChoiceDialog::new("Leave the game?", text).option('k', KEEP, None, Transition::Leave);
            dialog.option('r', resign, leave(true), Transition::Back)
        }
    };
    dialog.about(state, |then, now| now.is_mine() && then.awaits_me() == now.awaits_me())
}
