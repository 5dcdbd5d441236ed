//! How the servers on one PostgreSQL hear of each other. There is no leader, and no server talks to another.
//!
//! Each server keeps a lease, and under it a list of its subscriptions. A notification or a message goes to the servers
//! that subscribe to its topic, so a server's work follows its own players and not the size of the cluster. Nothing here
//! decides anything about a game: a journal's length does that, so a lost or late message costs time and no more.

mod event;
mod lease;
mod node;
mod state;
mod sync;

use std::sync::Arc;
use std::sync::atomic::Ordering;

use protocol::{Code, Listing, Lobby, OnlinePlayer, limits};
use tokio::sync::oneshot;

pub use event::{ClusterEvent, Topic};

use crate::account::{PlayerId, random_id};
use crate::journal::{Commit, Membership};
use crate::pg_client::{Pool, PostgresError};
use crate::time::Time;
use event::Notification;
use node::Node;

/// The most bytes of events that a notification carries. It spares its receivers a read.
const MAX_INLINE_EVENTS: usize = 512;

/// A handle to this server's membership of the cluster.
#[derive(Clone)]
pub struct Cluster(Arc<Node>);

/// For as long as it lasts, this server hears about a topic, beginning with how that stands now.
pub struct Subscription(Arc<Node>, Topic);

impl Cluster {
    pub(crate) async fn join(pool: Arc<Pool>) -> Result<Cluster, PostgresError> {
        let (state, work, listener, epoch, task) = Default::default();
        let node = Arc::new(Node { id: random_id(), pool, state, work, listener, epoch, task });
        node.state.lock().subscribe(Topic::Everyone);
        *node.task.lock() = Some(lease::start(node.clone()).await?);
        Ok(Cluster(node))
    }

    /// `listener` is called on the tasks that talk to the database, and must not wait. There is only one.
    pub fn listen(&self, listener: impl Fn(ClusterEvent) + Send + Sync + 'static) {
        assert!(self.0.listener.set(Box::new(listener)).is_ok(), "a store serves one server");
    }

    pub fn subscribe(&self, topic: Topic) -> Subscription {
        self.0.update(|state| state.subscribe(topic));
        Subscription(self.0.clone(), topic)
    }

    /// Says whether a player to whom this server subscribes is connected to it.
    pub fn set_present(&self, player: PlayerId, present: bool) {
        self.0.update(|state| state.set_present(player, present));
    }

    /// Sends a message to the other servers that subscribe to `topic`. Messages come once and in order, also when a
    /// connection breaks, unless a server stays away for longer than its lease.
    pub fn send(&self, topic: Topic, text: String) {
        self.0.update(|state| state.send(topic, text));
    }

    /// Like [`Cluster::send`], for a short text that is better lost than late.
    pub fn notify(&self, topic: Topic, text: String) {
        self.0.update(|state| state.notify(topic, Notification::Mention(topic, text)));
    }

    /// Waits until the database has all that was said here so far, and the listener has heard the state of each new
    /// subscription. False if the database is away.
    pub async fn sync(&self) -> bool {
        let (waiter, done) = oneshot::channel();
        self.0.update(|state| state.pending.waiters.extend(state.is_connected.then_some(waiter)));
        done.await.is_ok()
    }

    /// Changes each time that this server [reconnects](ClusterEvent::Reconnected).
    pub fn epoch(&self) -> u32 {
        self.0.epoch.load(Ordering::Relaxed)
    }

    /// Whether moves could be stored all the time from `epoch` until now. It asks the database.
    pub async fn is_unbroken_since(&self, epoch: u32) -> bool {
        self.0.state.lock().pending.renew = true;
        self.sync().await && self.epoch() == epoch
    }

    /// Each server lists the public tables at which one of its own connections sits. A row has the time at which its
    /// table was opened, and None takes the table off the list.
    pub fn list(&self, table: Code, row: Option<(Time, Listing)>) {
        self.0.update(|state| {
            state.rows.remove(&table);
            state.rows.extend(row.map(|row| (table, row)));
            state.pending.changed_rows.insert(table);
        });
    }

    /// Open tables come first, and the newest first among them. All that this server has listed is in it.
    pub async fn lobby(&self, offset: usize) -> crate::Result<Lobby> {
        // Of two servers' rows for one table, the one that knows of its start is the later.
        let text = "SELECT (SELECT count(DISTINCT code) FROM lobby), ARRAY(
                        SELECT listing FROM lobby AS this WHERE NOT EXISTS (
                            SELECT FROM lobby WHERE code = this.code AND (started, server) > (this.started, this.server))
                        ORDER BY started, opened DESC, code LIMIT $1 OFFSET $2)";
        self.sync().await;
        let offset = i64::from(i32::try_from(offset).unwrap_or(i32::MAX));
        let row = self.0.pool.run(text, &[&(limits::PAGE as i64), &offset]).await?.remove(0);
        let listings = row.get::<_, Vec<&str>>(1).into_iter().filter_map(|json| serde_json::from_str(json).ok());
        Ok(Lobby { tables: listings.collect(), total: row.get::<_, i64>(0) as usize })
    }

    /// The players who are connected to any server, in no order.
    pub async fn online(&self) -> crate::Result<Vec<OnlinePlayer>> {
        let text = "SELECT name, bot = 1, EXISTS (
                        SELECT FROM members, LATERAL (SELECT kind, status FROM journals WHERE code = members.code LIMIT 1)
                        AS journal WHERE player = players.id AND kind = 'table' AND status = 'playing')
                    FROM players
                    WHERE id = ANY (ARRAY(SELECT DISTINCT substr(topic, 2)::BIGINT FROM interests WHERE present))";
        self.sync().await;
        let player = |row: &tokio_postgres::Row| OnlinePlayer {
            name: row.get::<_, &str>(0).into(),
            bot: row.get(1),
            playing: row.get(2),
        };
        Ok(self.0.pool.run(text, &[]).await?.iter().map(player).collect())
    }

    /// Tells those whom it concerns of a commit that has been stored.
    pub(crate) fn announce(&self, commit: &Commit) {
        self.0.update(|state| {
            for append in commit.iter().filter(|append| !append.events.is_empty()) {
                let (code, length) = (append.code, append.end());
                state.note_length(code, length);
                // A journal's first event holds its secret, which has no business in a notification.
                if append.position > 0 {
                    let last =
                        if append.events.len() <= MAX_INLINE_EVENTS { append.events.clone() } else { String::new() };
                    state.notify(Topic::Journal(code), Notification::Grew(code, length, last));
                }
                let Some(meta) = &append.meta else { continue };
                for &player in &meta.joined {
                    let journal = Membership { code, kind: meta.kind };
                    state.notify(Topic::Player(player), Notification::Joined(player, journal, length));
                }
            }
        });
    }

    /// Sends what is waiting and gives up the lease, so that the others need not wait for it to run out.
    pub(crate) async fn leave(&self) {
        self.sync().await;
        let Some(task) = self.0.task.lock().take() else { return };
        task.abort();
        _ = task.await;
        self.0.disconnect();
        if let Ok(mut connection) = self.0.pool.get().await {
            _ = lease::release(&mut connection, self.0.id).await;
        }
    }
}

impl Subscription {
    /// Has the listener told how the topic stands, without waiting for a notification that may be on its way.
    pub fn refresh(&self) {
        self.0.update(|state| state.pending.to_poll.extend([self.1]));
    }
}

impl Drop for Subscription {
    fn drop(&mut self) {
        self.0.update(|state| state.unsubscribe(self.1));
    }
}
