//! Telling the person about a table that they are not looking at: a toast, the bell, and a word in the bar.

use std::time::Duration;

use client::Alert;
use protocol::{Offer, State};
use tokio::time::Instant;

use super::toast::Toast;
use super::{AppContext, ScreenTopic};
use crate::narration;
use crate::words::{self, opponents};

/// Whoever has waited this long may have looked away.
const LONG_WAIT: Duration = Duration::from_secs(5);

impl AppContext {
    pub(super) fn alert(&mut self, before: Option<&State>, state: &State) {
        let idle_since = self.idle_since.entry(state.table).or_insert_with(Instant::now);
        if before.is_some_and(State::needs_me) {
            *idle_since = Instant::now();
        }
        let has_waited = idle_since.elapsed() >= LONG_WAIT;
        let Some(alert) = Alert::between(before, state).filter(|&it| has_waited || it != Alert::YourTurn) else {
            return;
        };
        self.bell |= match alert {
            Alert::Offered | Alert::YourTurn => true,
            Alert::Began => has_waited || before.is_none(),
            Alert::Ended => !state.declined.is_empty(),
        };
        if self.shown == ScreenTopic::Table(state.table) || (alert == Alert::Offered && self.shows_rematch(state)) {
            return;
        }
        let title = self.title(&state.game);
        let game = format!("{title} with {}", opponents(state));
        let text = match alert {
            Alert::Offered => format!("{}. Press Ctrl-G to answer.", words::offer(state, &title)),
            Alert::Began => format!("{game} has begun. Press Ctrl-G to go there."),
            Alert::YourTurn => format!("It is your turn in {game}. Press Ctrl-G to go there."),
            Alert::Ended if state.view.is_none() => {
                format!("{title}: {}", narration::outcome(state).unwrap_or_default())
            }
            Alert::Ended => format!("{game}: {}", narration::outcome(state).unwrap_or_default()),
        };
        self.toast = Some(Toast::about(state.table, &text));
    }

    /// Whether the result on the screen makes this offer itself.
    fn shows_rematch(&self, offer: &State) -> bool {
        let ScreenTopic::Table(shown) = self.shown else { return false };
        self.model.state(shown).is_some_and(|shown| shown.leads_to(offer))
    }

    /// For the bar, for as long as another table needs the player.
    pub(super) fn reminder(&self) -> Option<&'static str> {
        let state = self.other_active_table().filter(|state| state.needs_me())?;
        let is_challenge = state.awaits_me() && state.offer == Some(Offer::Challenge);
        Some(if is_challenge { "● a challenge (g)" } else { "● a table waits (g)" })
    }
}
