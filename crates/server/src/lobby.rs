//! The public tables at which someone is connected. Each table keeps its own row up to date.

use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::sync::Arc;
use std::time::Duration;

use parking_lot::Mutex;
use protocol::{Code, Listing, Push, Status, limits};
use store::Time;
use tokio::sync::Notify;

use crate::outbox::Outbox;
use crate::world::World;

const PAUSE: Duration = Duration::from_millis(500);
/// A crowd of followers is told less often, so that the lobby never costs more than the games.
const PAUSE_PER_FOLLOWER: Duration = Duration::from_millis(2);

/// Open tables come first, and the newest first among them.
pub(crate) type Place = (Status, Reverse<Time>, Code);

#[derive(Default)]
pub(crate) struct Lobby {
    rows: Mutex<BTreeMap<Place, Listing>>,
    followers: Mutex<Vec<Arc<Outbox>>>,
    changed: Notify,
}

impl Lobby {
    pub fn replace(&self, old: Option<Place>, new: Option<(Place, Listing)>) {
        if old.is_some() || new.is_some() {
            let mut rows = self.rows.lock();
            old.and_then(|place| rows.remove(&place));
            rows.extend(new);
            self.changed.notify_one();
        }
    }

    pub fn page(&self, offset: usize) -> protocol::Lobby {
        let rows = self.rows.lock();
        protocol::Lobby { tables: rows.values().skip(offset).take(limits::PAGE).cloned().collect(), total: rows.len() }
    }

    pub fn follow(&self, outbox: &Arc<Outbox>) {
        // Under the lock, so that no older page can come after this one.
        let mut followers = self.followers.lock();
        outbox.push(Push::Lobby(Arc::new(self.page(0))));
        followers.push(outbox.clone());
    }

    pub fn unfollow(&self, outbox: &Arc<Outbox>) {
        self.followers.lock().retain(|other| !Arc::ptr_eq(other, outbox));
    }

    /// Returns how many were told.
    fn tell_followers(&self) -> usize {
        let followers = self.followers.lock();
        let page = Push::Lobby(Arc::new(self.page(0)));
        followers.iter().for_each(|outbox| outbox.push(page.clone()));
        followers.len()
    }
}

pub(crate) async fn publish(world: Arc<World>) {
    loop {
        world.lobby.changed.notified().await;
        let told = world.lobby.tell_followers();
        tokio::time::sleep(PAUSE.max(PAUSE_PER_FOLLOWER * told as u32)).await;
    }
}
