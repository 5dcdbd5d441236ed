//! This server among others: who is to know what it hears from them, and how it leaves. With SQLite none of this runs.

use std::sync::Arc;
use std::time::Duration;

use protocol::{Code, Push};
use store::{ClusterEvent, JournalKind, Membership, PlayerId, Topic};
use tokio::time::{Instant, sleep, sleep_until};

use crate::app::App;
use crate::outbox::{self, Priority};
use crate::peer_message::PeerMessage;
use crate::presence::Presence;
use crate::runtime::{Message, PublishReason};
use crate::season::SeasonMessage;
use crate::services::Services;
use crate::table::TableMessage;

/// A server that stops sends this many players away in each period, so that they do not all fall on the others at once.
const DRAIN_RATE: (usize, Duration) = (50, Duration::from_millis(10));
/// It takes no longer than this, which is less than service managers allow.
const DRAIN_TIMEOUT: Duration = Duration::from_secs(6);
const DRAIN_NOTICE: &str = "This server is stopping. Connect again: every game goes on.";

pub(crate) fn listen(app: &Arc<App>) {
    let (Some(cluster), app) = (&app.services.cluster, Arc::downgrade(app)) else { return };
    cluster.listen(move |event| {
        if let Some(app) = app.upgrade() {
            dispatch(&app, event);
        }
    });
}

/// Sends the players on to the other servers, a few at a time, and waits for the answers that they are still owed.
pub(crate) async fn drain(services: &Services) {
    services.begin_stopping();
    let deadline = Instant::now() + DRAIN_TIMEOUT;
    for crowd in services.people.online().chunks(DRAIN_RATE.0) {
        crowd.iter().for_each(|presence| presence.dismiss(DRAIN_NOTICE));
        sleep_until(deadline.min(Instant::now() + DRAIN_RATE.1)).await;
    }
    while Instant::now() < deadline && !services.people.online().is_empty() {
        sleep(DRAIN_RATE.1).await;
    }
}

fn dispatch(app: &App, event: ClusterEvent) {
    let services = &app.services;
    match event {
        ClusterEvent::Appended { code, length, last } => {
            app.tables.send_if_open(code, Message::Appended { length, last: last.clone() });
            app.seasons.send_if_open(code, Message::Appended { length, last });
        }
        // A bot may have moved since, and the player is to see every move.
        ClusterEvent::Joined { journal: Membership { code, kind: JournalKind::Table }, length } => {
            app.tables.open_and_send(code, Message::Announce(length.saturating_sub(1), PublishReason::Remote));
        }
        // A season tells its members itself.
        ClusterEvent::Joined { .. } => {}
        ClusterEvent::Presence { player, elsewhere } => {
            if let Some(presence) = services.people.find(player).filter(|presence| presence.set_elsewhere(elsewhere)) {
                presence.seats().iter().for_each(|seat| app.tables.notify(seat.table, TableMessage::PresenceChanged));
                presence.seasons().into_iter().for_each(|code| app.seasons.notify(code, SeasonMessage::PeerChanged));
            }
        }
        ClusterEvent::Message { topic, text } => match (topic, serde_json::from_str(&text)) {
            (Topic::Journal(code), Ok(message)) => dispatch_to_journal(app, code, message),
            (Topic::Player(player), Ok(message)) => dispatch_to_player(app, player, message),
            _ => tracing::debug!("passing over a message from a newer server"),
        },
        ClusterEvent::ServerLost => {
            app.seasons.send_to_all_open(|| Message::ToCurrentActor(SeasonMessage::PeerLost, None));
            app.janitor.notify_one();
        }
        ClusterEvent::Reconnected => {
            *services.outages.up_since.lock() = Instant::now();
            app.janitor.notify_one();
            tokio::spawn(review_accounts(services.clone(), services.people.online()));
        }
    }
}

fn dispatch_to_journal(app: &App, code: Code, message: PeerMessage) {
    match message {
        PeerMessage::Chat { sender, line } => app.tables.notify(code, TableMessage::Chat(sender, Box::new(line))),
        PeerMessage::Clock { turn, left } => app.tables.notify(code, TableMessage::PeerClock { turn, left }),
        PeerMessage::SeasonChanged(_) => app.seasons.notify(code, SeasonMessage::PeerChanged),
        PeerMessage::AccountChanged | PeerMessage::Dismissed(_) | PeerMessage::Rematch(_) => {}
    }
}

fn dispatch_to_player(app: &App, player: PlayerId, message: PeerMessage) {
    let services = &app.services;
    let Some(presence) = services.people.find(player) else { return };
    match message {
        PeerMessage::AccountChanged => drop(tokio::spawn(review_accounts(services.clone(), vec![presence]))),
        PeerMessage::Dismissed(why) => presence.dismiss(&why),
        PeerMessage::SeasonChanged(season) => {
            presence.push(&outbox::encode(&Push::SeasonChanged { season }), Priority::Essential);
        }
        PeerMessage::Rematch(table) if presence.is_here() => {
            app.tables.open_and_send(table, Message::Announce(0, PublishReason::Remote))
        }
        PeerMessage::Chat { .. } | PeerMessage::Clock { .. } | PeerMessage::Rematch(_) => {}
    }
}

/// Puts into effect what was done to these players on another server. After a failure the server resumes, and all its
/// players are reviewed.
async fn review_accounts(services: Arc<Services>, people: Vec<Arc<Presence>>) -> store::Result<()> {
    for presence in people.iter().filter(|presence| presence.is_here()) {
        // Two reviews of one player must not overtake each other.
        let _alone = presence.seating.lock().await;
        match services.store.account(presence.player).await? {
            None => presence.dismiss("This player is no more. Connect again."),
            Some(account) if account.banned => presence.dismiss("This server's operator has banned you."),
            Some(account) => {
                presence.set_name(account.name);
                presence.set_muted(services.store.muted_by(account.id).await?.iter().map(|muted| muted.id).collect());
            }
        }
    }
    Ok(())
}
