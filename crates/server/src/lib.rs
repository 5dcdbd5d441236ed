//! Tables, the lobby, players, clocks and seasons. No sockets, no SQL, and no rules.
//!
//! A door turns a connection into a [`Session`]. The session hands each request to the task of the table that it names,
//! and that task stores what happens before it shows anyone.

mod addresses;
pub mod admin;
mod cluster;
mod config;
mod janitor;
mod lobby;
mod metrics;
mod names;
mod outbox;
mod players;
mod presence;
mod registry;
mod season;
mod session;
mod table;
mod thinkers;
mod world;

use std::net::IpAddr;
use std::sync::Arc;

use protocol::{Doors, Refusal};
use store::Store;

pub use addresses::Admission;
pub use config::Config;
pub use session::Session;

use world::World;

/// A handle to a running server.
#[derive(Clone)]
pub struct Server(Arc<World>);

impl Server {
    /// Starts the server's own tasks, so this needs a runtime. Stored tables are opened as they are wanted.
    pub fn start(config: Config, store: Store) -> Server {
        let world = Arc::new(World::new(config, store));
        cluster::listen(&world);
        tokio::spawn(lobby::publish(world.clone()));
        tokio::spawn(janitor::run(world.clone()));
        Server(world)
    }

    /// Counts a connection against its address until the admission is dropped. A door asks before any handshake.
    pub fn admit(&self, address: IpAddr) -> Result<Admission, Refusal> {
        self.0.addresses.admit(address).inspect_err(|refusal| self.0.metrics.refused(refusal.code))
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

    /// Sets what the request `server` answers.
    pub fn set_doors(&self, doors: Doors) {
        *self.0.doors.lock() = doors;
    }

    pub fn doors(&self) -> Doors {
        self.0.doors.lock().clone()
    }

    /// How many players are connected.
    pub fn players_online(&self) -> usize {
        self.0.people.online().len()
    }

    pub async fn administer(&self, order: admin::Order) -> Result<admin::Outcome, Refusal> {
        admin::carry_out(&self.0, order).await
    }

    /// Whether moves can be stored.
    pub async fn is_healthy(&self) -> bool {
        self.0.is_healthy().await
    }

    /// In Prometheus's text format.
    pub fn metrics(&self) -> String {
        self.0.metrics.encode()
    }

    /// In a cluster, hands the players over to the other servers. It comes before [`Server::stop`].
    pub async fn drain(&self) {
        if self.0.cluster.is_some() {
            cluster::drain(&self.0).await;
        }
    }

    /// Tells every player that the server is stopping, and ends their sessions. Nothing needs saving.
    pub fn stop(&self) {
        self.0.stop();
    }
}
