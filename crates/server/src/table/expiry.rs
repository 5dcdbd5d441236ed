//! When a table at which nothing happens is closed. Pure.

use std::time::Duration;

use protocol::Status;
use store::Time;

use super::state::TableState;
use crate::runtime::{Alarm, Replayed};

const HOUR: Duration = Duration::from_secs(60 * 60);
/// A waiting table is closed when nobody has been connected for this long.
const DESERTED: Duration = HOUR;
/// Any table is closed after this long without a move.
const ABANDONED: Duration = HOUR.saturating_mul(24 * 30);
/// While someone waits at a table, its closing is put off this often, and by this much more than [`DESERTED`].
const RENEWAL: Duration = Duration::from_secs(10 * 60);

/// When a table whose last event was at `touched` needs attention, if nobody asks for it.
pub(super) fn due(table: &TableState, touched: Time) -> Option<Time> {
    match table.status() {
        Status::Waiting if table.season.is_none() => Some(touched + DESERTED + RENEWAL),
        // It goes on with nobody connected: by a season's clock, or among the bots that are left.
        Status::Playing if table.season.is_some() || table.people().next().is_none() => Some(touched),
        Status::Waiting | Status::Playing => Some(touched + ABANDONED),
        Status::Over => None,
    }
}

/// What happens, and when, to a table that waits for a person with no clock running: a postponement, or `close`.
pub(super) fn next<T>(
    table: &Replayed<TableState>,
    anyone_connected: bool,
    now: Time,
    close: Alarm<T>,
) -> (Alarm<T>, Time) {
    let (abandoned, due) = (table.touched + ABANDONED, table.due.unwrap_or(now));
    if table.status() == Status::Playing || table.season.is_some() {
        // Moves do not touch the metadata, so the store's idea of when the table is due falls behind.
        if due <= now && now < abandoned { (Alarm::Postpone(abandoned), now) } else { (close, abandoned) }
    } else if !anyone_connected {
        let deserted = now + DESERTED;
        if due > deserted { (Alarm::Postpone(deserted), now) } else { (close, due.min(abandoned)) }
    } else if due - DESERTED < abandoned {
        (Alarm::Postpone(now + DESERTED + RENEWAL), due - DESERTED)
    } else {
        (close, abandoned)
    }
}
