//! The work that nobody asks for: waking what is due, and freeing unused names.

use std::sync::Arc;
use std::time::Duration;

use store::{JournalKind, Time};
use tokio::time::timeout;

use crate::season;
use crate::table::{self, Ask};
use crate::world::World;

const ROUND: Duration = Duration::from_secs(60);
/// After a failure, so that bots and clocks go on soon after an outage at the start.
const RETRY: Duration = Duration::from_secs(2);
/// A name that has never played is kept this long.
const UNUSED_NAME: Duration = Duration::from_secs(24 * 60 * 60);

pub(crate) async fn run(world: Arc<World>) {
    loop {
        world.addresses.forget_idle();
        let done = wake_due(&world).await.and(free_unused_names(&world).await);
        if let Err(error) = &done {
            tracing::warn!(%error, "housekeeping failed");
        }
        _ = timeout(if done.is_ok() { ROUND } else { RETRY }, world.vacancy.notified()).await;
    }
}

/// Opening a journal is enough: its task sees for itself what is due.
async fn wake_due(world: &Arc<World>) -> store::Result<()> {
    let (now, mut after) = (world.now(), None);
    loop {
        let page = world.store.due(now, after).await?;
        let Some(&(last, due)) = page.last() else { return Ok(()) };
        after = Some((due, last.code));
        for (journal, _) in page {
            // One that cannot be opened has been logged, and is tried again in the next round.
            match journal.kind {
                JournalKind::Table => drop(table::ask(world, journal.code, Ask::Wake).await),
                JournalKind::Season => drop(season::ask(world, journal.code, season::Ask::Rouse).await),
            }
        }
    }
}

async fn free_unused_names(world: &World) -> store::Result<()> {
    let (before, mut after) = (world.now() - UNUSED_NAME, Time(i64::MIN));
    loop {
        let page = world.store.unplayed(before, after).await?;
        let Some(last) = page.last() else { return Ok(()) };
        after = last.joined;
        let epoch = world.epoch();
        let people = world.people.look_up(page.iter().map(|account| account.id)).await;
        if !world.is_unbroken_since(epoch).await {
            return Ok(());
        }
        let gone: Vec<_> = people.iter().filter(|it| !it.is_online()).map(|presence| presence.player).collect();
        world.store.delete_players(&gone).await?;
    }
}
