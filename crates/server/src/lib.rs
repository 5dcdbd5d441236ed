//! Tables, the lobby, players, clocks and seasons. No sockets, no SQL, and no rules.
//!
//! A door turns a connection into a [`Session`]. The session puts each request to the table or season that it names,
//! which stores what happens before it shows anyone. Imports go one way:
//!
//! `session`, `admin`, `janitor`, `cluster` → `players` → `app` → `season` → `table` → `runtime` → `services` → the rest

mod addresses;
pub mod admin;
mod app;
mod bot_pool;
mod cluster;
mod config;
mod documents;
mod encoded;
mod followers;
mod janitor;
mod limiter;
mod lobby;
mod metrics;
mod names;
mod online;
mod outages;
mod outbox;
mod peer_message;
mod players;
mod presence;
mod quick_queue;
mod refusals;
mod runtime;
mod season;
mod services;
mod session;
mod table;

use std::net::IpAddr;
use std::sync::Arc;

use futures_util::future::BoxFuture;
use prometheus_client::encoding::text::encode;
use protocol::{Doors, Refusal};
use store::Store;

pub use addresses::Admission;
pub use bot_pool::lower_thread_priority;
pub use config::Config;
pub use encoded::Encoded;
pub use outbox::Outbox;
pub use session::{Response, Session};

use app::App;

/// A handle to a running server.
#[derive(Clone)]
pub struct Server(Arc<App>);

impl Server {
    /// Starts the server's own tasks, so this needs a runtime. Stored tables are opened as they are wanted.
    pub fn start(config: Config, store: Store) -> Server {
        let app = Arc::new(App::new(config, store));
        cluster::listen(&app);
        let services = app.services.clone();
        tokio::spawn(async move { services.lobby.publish().await });
        tokio::spawn(janitor::watch_for_outages(app.clone()));
        tokio::spawn(janitor::run(app.clone()));
        Server(app)
    }

    /// Counts a connection against its address until the admission is dropped. A door asks before any handshake.
    pub fn admit(&self, address: IpAddr) -> Result<Admission, Refusal> {
        self.0.services.addresses.admit(address).inspect_err(|refusal| self.0.services.metrics.refused(refusal.code))
    }

    /// A session for a connection that has been admitted.
    pub fn open(&self, admission: Admission) -> Session {
        Session::new(self.0.clone(), Some(admission))
    }

    pub fn connect(&self, address: IpAddr) -> Result<Session, Refusal> {
        Ok(self.open(self.admit(address)?))
    }

    /// A session for the person who runs this process: no limit on rates, no invitation, no hurry to greet.
    pub fn connect_locally(&self) -> Session {
        Session::new(self.0.clone(), None)
    }

    /// Whether this key, in SSH's transport format, is a player's.
    pub async fn knows_ssh_key(&self, key: &[u8]) -> store::Result<bool> {
        Ok(self.0.services.store.account_with(&store::Credential::ssh_key(key)).await?.is_some())
    }

    /// Sets what the request `server` answers.
    pub fn set_doors(&self, doors: Doors) {
        *self.0.doors.lock() = doors;
    }

    pub fn doors(&self) -> Doors {
        self.0.doors.lock().clone()
    }

    /// How many players are connected.
    pub fn players_online(&self) -> usize {
        self.0.services.people.online().len()
    }

    pub fn administer(&self, request: admin::AdminRequest) -> BoxFuture<'_, Result<admin::AdminReply, Refusal>> {
        Box::pin(admin::execute(&self.0, request))
    }

    /// Whether moves can be stored.
    pub async fn is_healthy(&self) -> bool {
        self.0.services.is_healthy().await
    }

    /// In Prometheus's text format.
    pub fn metrics(&self) -> String {
        let mut text = String::new();
        encode(&mut text, &self.0.services.metrics.registry).expect("writing to a string cannot fail");
        text
    }

    /// In a cluster, hands the players over to the other servers. It comes before [`Server::stop`].
    pub async fn drain(&self) {
        if self.0.services.cluster.is_some() {
            cluster::drain(&self.0.services).await;
        }
    }

    /// Tells every player that the server is stopping, and ends their sessions. Nothing needs saving.
    pub fn stop(&self) {
        self.0.services.begin_stopping();
        self.0.services.people.online().iter().for_each(|presence| presence.dismiss(refusals::STOPPING));
    }
}
