//! What all the tasks of one server share.

use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

use parking_lot::Mutex;
use protocol::{Doors, ErrorCode, Refusal};
use store::{Cluster, Store, Time};
use tokio::sync::Notify;
use tokio::time::{Instant, timeout};

use crate::Config;
use crate::addresses::Addresses;
use crate::lobby::Lobby;
use crate::metrics::Metrics;
use crate::presence::People;
use crate::registry::Registry;
use crate::season::Season;
use crate::table::Table;
use crate::thinkers::Thinkers;

/// How long a verdict on the store's health is reused, so that asking for it cannot make the disk busy.
const HEALTH_LASTS: Duration = Duration::from_millis(500);
const HEALTH_PATIENCE: Duration = Duration::from_secs(2);
pub(crate) const STOPPING: &str = "The server is stopping. Every game is saved.";

pub(crate) struct World {
    pub config: Config,
    pub store: Store,
    /// The other servers, if the store can have any.
    pub cluster: Option<Cluster>,
    pub tables: Registry<Table>,
    pub seasons: Registry<Season>,
    pub people: People,
    pub lobby: Lobby,
    pub addresses: Addresses,
    pub thinkers: Thinkers,
    pub metrics: Metrics,
    /// When the server started, or last came back to its cluster.
    pub back_since: Mutex<Instant>,
    /// Has the janitor look for what is due before its time.
    pub vacancy: Notify,
    pub doors: Mutex<Doors>,
    health: tokio::sync::Mutex<Option<(Instant, bool)>>,
    stopping: AtomicBool,
}

impl World {
    pub fn new(config: Config, store: Store) -> World {
        let cluster = store.cluster();
        World {
            addresses: Addresses::new(&config),
            metrics: Metrics::new(&store),
            config,
            store,
            tables: Registry::default(),
            seasons: Registry::default(),
            back_since: Mutex::new(Instant::now()),
            people: People::new(cluster.clone()),
            lobby: Lobby::new(cluster.clone()),
            cluster,
            vacancy: Notify::new(),
            thinkers: Thinkers::default(),
            doors: Mutex::default(),
            health: tokio::sync::Mutex::default(),
            stopping: AtomicBool::new(false),
        }
    }

    pub fn now(&self) -> Time {
        (self.config.now)()
    }

    /// When a timer has to fire for it to be `time`.
    pub fn instant_of(&self, time: Time) -> Instant {
        Instant::now() + time.since(self.now())
    }

    /// Changes whenever this server comes back to its cluster after an absence.
    pub fn epoch(&self) -> u32 {
        self.cluster.as_ref().map_or(0, Cluster::epoch)
    }

    /// False if this server may have missed something, or kept players from moving, at any time since `epoch`.
    pub async fn is_unbroken_since(&self, epoch: u32) -> bool {
        let Some(cluster) = &self.cluster else { return true };
        !self.is_stopping() && cluster.is_unbroken_since(epoch).await
    }

    pub async fn is_healthy(&self) -> bool {
        let mut health = self.health.lock().await;
        if let Some((_, healthy)) = health.filter(|(found, _)| found.elapsed() < HEALTH_LASTS) {
            return healthy && !self.is_stopping();
        }
        let healthy = matches!(timeout(HEALTH_PATIENCE, self.store.probe()).await, Ok(Ok(())));
        *health = Some((Instant::now(), healthy));
        healthy && !self.is_stopping()
    }

    pub fn is_stopping(&self) -> bool {
        self.stopping.load(Ordering::Relaxed)
    }

    /// From now on nobody is let in, and the server reports ill health.
    pub fn begin_stopping(&self) {
        self.stopping.store(true, Ordering::Relaxed);
    }

    pub fn stop(&self) {
        self.begin_stopping();
        for presence in self.people.online() {
            presence.dismiss(STOPPING);
        }
    }
}

/// The cause goes to the log: a path or a host's name is not for players.
pub(crate) fn unavailable(error: store::Error) -> Refusal {
    match error {
        store::Error::Unavailable(_) => {
            tracing::debug!(%error, "refusing a request");
            ErrorCode::Unavailable
                .because("the server cannot reach its storage just now; nothing is lost, so try again")
        }
        store::Error::Damaged(_) => {
            tracing::error!(%error, "refusing a request");
            ErrorCode::Unavailable
                .because("the stored data for this is damaged; the server's log tells its operator more")
        }
    }
}
