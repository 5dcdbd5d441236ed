//! The public tables at which someone is connected. Each table keeps its own row up to date.

use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::sync::Arc;
use std::time::Duration;

use parking_lot::Mutex;
use protocol::{Code, Listing, Push, Refusal, Status, limits};
use store::{Cluster, Time};
use tokio::sync::Notify;

use crate::followers::Followers;
use crate::outbox::{self, Priority};
use crate::presence::Viewer;
use crate::refusals::unavailable;

const PAUSE: Duration = Duration::from_millis(500);
/// A crowd of followers is told less often, so that the lobby never costs more than the games.
const PAUSE_PER_FOLLOWER: Duration = Duration::from_millis(2);

/// Open tables come first, and the newest first among them.
pub(crate) type SortKey = (Status, Reverse<Time>, Code);

pub(crate) struct Lobby {
    rows: Mutex<BTreeMap<SortKey, Listing>>,
    /// If there is one, it keeps the rows instead, with those of the other servers.
    cluster: Option<Cluster>,
    followers: Mutex<Followers>,
    /// What the followers were last sent. It is held while a page is made, so that no older one can come after it.
    told: tokio::sync::Mutex<Option<Arc<protocol::Lobby>>>,
    changed: Notify,
}

impl Lobby {
    pub fn new(cluster: Option<Cluster>) -> Lobby {
        let (rows, followers, told, changed) = Default::default();
        Lobby { rows, cluster, followers, told, changed }
    }

    pub fn replace(&self, old: Option<SortKey>, new: Option<(SortKey, Listing)>) {
        let Some((_, Reverse(opened), table)) = new.as_ref().map(|(key, _)| *key).or(old) else { return };
        if let Some(cluster) = &self.cluster {
            return cluster.list(table, new.map(|(_, listing)| (opened, listing)));
        }
        let mut rows = self.rows.lock();
        old.and_then(|key| rows.remove(&key));
        rows.extend(new);
        self.changed.notify_one();
    }

    pub async fn page(&self, offset: usize) -> Result<protocol::Lobby, Refusal> {
        if let Some(cluster) = &self.cluster {
            return cluster.lobby(offset).await.map_err(unavailable);
        }
        let rows = self.rows.lock();
        let tables = rows.values().skip(offset).take(limits::PAGE).cloned().collect();
        Ok(protocol::Lobby { tables, total: rows.len() })
    }

    pub async fn follow(&self, viewer: &Viewer) -> Result<Arc<Viewer>, Refusal> {
        let mut told = self.told.lock().await;
        let page = Arc::new(self.page(0).await?);
        let mut followers = self.followers.lock();
        // If the others have another page, all of them get the next.
        *told = Some(page.clone()).filter(|page| followers.is_empty() || Some(page) == told.as_ref());
        viewer.outbox.push(&outbox::encode(&Push::Lobby(page)), Priority::Lobby);
        self.changed.notify_one();
        Ok(followers.add(viewer))
    }

    /// Returns how many there are.
    async fn tell_followers(&self) -> usize {
        let mut told = self.told.lock().await;
        if self.followers.lock().is_empty() {
            return 0;
        }
        let page = self.page(0).await.ok().map(Arc::new).filter(|page| Some(page) != told.as_ref());
        let followers = self.followers.lock();
        if let Some(page) = page {
            let line = outbox::encode(&Push::Lobby(page.clone()));
            followers.iter().for_each(|follower| follower.outbox.push(&line, Priority::Lobby));
            *told = Some(page);
        }
        followers.iter().count()
    }

    /// Keeps the followers up to date, for ever.
    pub async fn publish(&self) {
        let mut followers = 0;
        loop {
            // Nothing announces the changes of other servers, which would cost each as much as all their tables.
            if self.cluster.is_none() || followers == 0 {
                self.changed.notified().await;
            }
            followers = self.tell_followers().await;
            tokio::time::sleep(PAUSE.max(PAUSE_PER_FOLLOWER * followers as u32)).await;
        }
    }
}
