//! The work that nobody asks for: noticing outages, waking what is due, and deleting unused names and old chat.

use std::sync::Arc;
use std::time::Duration;

use store::{JournalKind, Time};
use tokio::time::{sleep, timeout};

use crate::app::App;
use crate::outages::HEARTBEAT;
use crate::runtime::Message;
use crate::services::Services;

const PERIOD: Duration = Duration::from_secs(60);
/// After a failure, so that bots and clocks go on soon after an outage at the start.
const RETRY: Duration = Duration::from_secs(2);
/// A name that has never played is kept this long.
const UNUSED_NAME: Duration = Duration::from_secs(24 * 60 * 60);
/// Chat is kept this long.
const CHAT_LIFETIME: Duration = Duration::from_secs(30 * 24 * 60 * 60);

pub(crate) async fn watch_for_outages(app: Arc<App>) {
    let mut epoch = app.services.epoch();
    loop {
        sleep(HEARTBEAT).await;
        app.services.outages.check(app.services.now());
        if std::mem::replace(&mut epoch, app.services.epoch()) != epoch {
            app.tables.send_to_all_open(|| Message::Resume);
            app.seasons.send_to_all_open(|| Message::Resume);
        }
    }
}

pub(crate) async fn run(app: Arc<App>) {
    loop {
        app.services.addresses.forget_idle();
        app.services.documents.clear();
        let done = wake_due(&app).await.and(free_unused_names(&app.services).await);
        let done = done.and(app.services.store.expire_chat(app.services.now() - CHAT_LIFETIME).await);
        if let Err(error) = &done {
            tracing::warn!(%error, "housekeeping failed");
        }
        _ = timeout(if done.is_ok() { PERIOD } else { RETRY }, app.janitor.notified()).await;
    }
}

/// Opening a journal is enough: it sees for itself what is due.
async fn wake_due(app: &App) -> store::Result<()> {
    let (now, mut after) = (app.services.now(), None);
    loop {
        let page = app.services.store.due(now, after).await?;
        let Some(&(last, due)) = page.last() else { return Ok(()) };
        after = Some((due, last.code));
        for (journal, _) in page {
            // One that cannot be opened has been logged, and is tried again in the next round.
            match journal.kind {
                JournalKind::Table => drop(app.tables.with(journal.code, |_, _| ()).await),
                JournalKind::Season => drop(app.seasons.with(journal.code, |_, _| ()).await),
            }
        }
    }
}

async fn free_unused_names(services: &Services) -> store::Result<()> {
    let (before, mut after) = (services.now() - UNUSED_NAME, Time(i64::MIN));
    loop {
        let page = services.store.unplayed(before, after).await?;
        let Some(last) = page.last() else { return Ok(()) };
        after = last.joined;
        let epoch = services.epoch();
        let people = services.people.look_up(page.iter().map(|account| account.id)).await;
        if !services.was_up_since(epoch).await {
            return Ok(());
        }
        let gone: Vec<_> = people.iter().filter(|it| !it.is_online()).map(|presence| presence.player).collect();
        services.store.delete_players(&gone).await?;
    }
}
