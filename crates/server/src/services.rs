//! What all tables, seasons and sessions of one server share.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

use store::{Cluster, Store, Time, Topic};
use tokio::time::{Instant, timeout};

use crate::addresses::Addresses;
use crate::bot_pool::BotPool;
use crate::config::Config;
use crate::documents::Documents;
use crate::lobby::Lobby;
use crate::metrics::Metrics;
use crate::online::OnlineList;
use crate::outages::{Epoch, Outages};
use crate::peer_message::PeerMessage;
use crate::presence::{People, Presence};

/// How long a verdict on the store's health is reused, so that asking for it cannot make the disk busy.
const HEALTH_LIFETIME: Duration = Duration::from_millis(500);
const HEALTH_TIMEOUT: Duration = Duration::from_secs(2);
/// During a longer commit, a move may be waiting unread behind its connection's last request.
const STALLED_COMMIT: Duration = Duration::from_secs(1);

pub(crate) struct Services {
    pub config: Config,
    pub store: Store,
    /// The other servers, if the store can have any.
    pub cluster: Option<Cluster>,
    pub people: Arc<People>,
    pub lobby: Lobby,
    pub addresses: Addresses,
    pub bots: BotPool,
    pub documents: Arc<Documents>,
    pub outages: Outages,
    pub metrics: Metrics,
    pub online: OnlineList,
    health: tokio::sync::Mutex<Option<(Instant, bool)>>,
    stopping: AtomicBool,
}

impl Services {
    pub fn new(config: Config, store: Store) -> Services {
        let cluster = store.cluster();
        Services {
            addresses: Addresses::new(&config),
            metrics: Metrics::new(&store),
            outages: Outages::new((config.now)()),
            people: People::new(cluster.clone()),
            online: OnlineList::default(),
            lobby: Lobby::new(cluster.clone()),
            bots: BotPool::new(),
            documents: Arc::new(Documents::new()),
            health: tokio::sync::Mutex::default(),
            stopping: AtomicBool::new(false),
            config,
            store,
            cluster,
        }
    }

    pub fn now(&self) -> Time {
        (self.config.now)()
    }

    /// When a timer has to fire for it to be `time`.
    pub fn instant_of(&self, time: Time) -> Instant {
        Instant::now() + time.since(self.now())
    }

    /// For how long the player has been gone. The time before a restart or an outage does not count.
    pub fn absence(&self, presence: &Presence) -> Option<Duration> {
        let gone_since = presence.gone_since()?;
        self.outages.check(self.now());
        Some(gone_since.max(*self.outages.up_since.lock()).elapsed())
    }

    pub fn epoch(&self) -> Epoch {
        let freezes = self.outages.freezes.load(Ordering::Relaxed);
        Epoch { freezes, cluster: self.cluster.as_ref().map_or(0, Cluster::epoch) }
    }

    /// False if this server may have missed something, or kept players from moving, at any time since `epoch`.
    pub async fn was_up_since(&self, epoch: Epoch) -> bool {
        if let Some(cluster) = &self.cluster
            && (self.is_stopping() || !cluster.is_unbroken_since(epoch.cluster).await)
        {
            return false;
        }
        self.outages.check(self.now());
        self.epoch() == epoch && self.store.commit_age() <= STALLED_COMMIT
    }

    /// Sends the other servers a message that has to arrive.
    pub fn send_to_peers(&self, topic: Topic, message: impl FnOnce() -> PeerMessage) {
        self.cluster.as_ref().inspect(|cluster| cluster.send(topic, message().to_json()));
    }

    /// Sends them one that is better lost than late.
    pub fn notify_peers(&self, topic: Topic, message: PeerMessage) {
        self.cluster.as_ref().inspect(|cluster| cluster.notify(topic, message.to_json()));
    }

    pub async fn is_healthy(&self) -> bool {
        let mut health = self.health.lock().await;
        if health.is_none_or(|(found, _)| found.elapsed() >= HEALTH_LIFETIME) {
            let healthy = matches!(timeout(HEALTH_TIMEOUT, self.store.probe()).await, Ok(Ok(())));
            *health = Some((Instant::now(), healthy));
        }
        health.is_some_and(|(_, healthy)| healthy) && !self.is_stopping()
    }

    pub fn is_stopping(&self) -> bool {
        self.stopping.load(Ordering::Relaxed)
    }

    /// From now on nobody is let in, and the server reports ill health.
    pub fn begin_stopping(&self) {
        self.stopping.store(true, Ordering::Relaxed);
    }
}
