//! What a fixture's table has to tell its season.

use std::sync::Arc;

use protocol::{Code, Seat};
use tokio::sync::oneshot;

use super::Ask;
use super::sheet::Sheet;
use crate::world::World;

/// Each pair is home, then away.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Report {
    Played { won: [bool; 2] },
    Closed { came: [bool; 2] },
}

/// None while the table has not ended, or cannot be read.
pub(crate) async fn report(world: &Arc<World>, table: Code) -> Option<Report> {
    let (reply, report) = oneshot::channel();
    super::ask(world, table, Ask::Report(reply)).await.ok()?;
    report.await.ok()?
}

impl Sheet {
    pub(super) fn report(&self) -> Option<Report> {
        self.ended?;
        Some(match self.play.as_ref().and_then(|play| play.outcome()) {
            Some(outcome) => Report::Played {
                won: [0, 1].map(|seat| Seat::new(seat).is_some_and(|it| outcome.winners.contains(it))),
            },
            None => Report::Closed { came: [0, 1].map(|seat| self.occupants.get(seat).is_some_and(|it| !it.awaited)) },
        })
    }
}
