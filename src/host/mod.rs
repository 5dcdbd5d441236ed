//! A server in this process: its store, and its doors.

pub mod control;
mod database;
mod flags;
mod http;

use std::fs;
use std::io::ErrorKind;
use std::net::{Ipv4Addr, Ipv6Addr, SocketAddr};
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;

use anyhow::{Context, bail};
use gateway::{Door, Gateway, SshDoor, TcpDoor};
use rustix::process::{Resource, Rlimit, Signal, getrlimit, setrlimit};
use server::{Config, Server};
use store::{OpenError, Sqlite, Store};
use tokio::signal::unix::{SignalKind, signal};

use control::Control;
pub use database::DatabaseFlags;
pub use flags::HostFlags;
use flags::Port;

/// In the data folder while a server runs there: the address of its TCP door.
const ADDRESS_FILE: &str = "address";
/// How long to wait for a server that has the folder to open its door, or to let go of the folder.
const STARTING: Duration = Duration::from_secs(3);
/// The time for a last word to reach everyone.
const FAREWELL: Duration = Duration::from_millis(150);

pub struct Host {
    pub server: Server,
    pub gateway: Gateway,
    store: Store,
    /// None in a cluster, whose servers do not have their folder to themselves.
    address_file: Option<PathBuf>,
    _control: Option<Control>,
}

/// The server of a data folder.
pub enum Found {
    Started(Host),
    /// Another process has the folder, and this is its TCP door.
    Running(SocketAddr),
}

/// What to do when a door's usual port is taken. A port that was asked for by name is never replaced.
#[derive(Clone, Copy, PartialEq)]
enum Taken {
    Fail,
    PickAnother,
}

impl Host {
    pub async fn start(flags: &HostFlags, folder: &Path) -> anyhow::Result<Host> {
        Host::open_doors(flags, folder, flags.database.open(folder).await?, Taken::Fail)
    }

    /// For a person who wants to play: any free port will do, and so will a server that runs already.
    pub async fn start_or_find(flags: &HostFlags, folder: &Path) -> anyhow::Result<Found> {
        let began = std::time::Instant::now();
        loop {
            match flags.database.open(folder).await {
                Err(OpenError::InUse(_)) => {}
                opened => return Host::open_doors(flags, folder, opened?, Taken::PickAnother).map(Found::Started),
            }
            if let Some(address) = Host::address_in(folder) {
                return Ok(Found::Running(address));
            }
            if began.elapsed() > STARTING {
                bail!("a server runs on {} with no TCP door to join it by; use another --data", folder.display());
            }
            tokio::time::sleep(Duration::from_millis(50)).await;
        }
    }

    /// The TCP door of the server that runs on a folder, or last did.
    pub fn address_in(folder: &Path) -> Option<SocketAddr> {
        fs::read_to_string(folder.join(ADDRESS_FILE)).ok()?.parse().ok()
    }

    fn open_doors(flags: &HostFlags, folder: &Path, store: Store, taken: Taken) -> anyhow::Result<Host> {
        raise_file_limit();
        // Caught, a quota on the size of files is a failed write like any other. Uncaught, it ends the process.
        drop(signal(SignalKind::from_raw(Signal::XFSZ.as_raw()))?);
        let address_file = store.cluster().is_none().then(|| folder.join(ADDRESS_FILE));
        // One that is there was left by a server that was killed.
        _ = address_file.as_ref().map(fs::remove_file);
        let server = Server::start(flags.config(), store.clone());
        let mut gateway = Gateway::new(server.clone());
        let mut open = |door: Arc<dyn Door>, flag: &str, given: Option<Port>, usual: u16| {
            let Some(address) = given.unwrap_or(Port::Number(usual)).address(flags.bind) else { return Ok(()) };
            match gateway.open(door.clone(), address) {
                Err(error)
                    if error.kind() == ErrorKind::AddrInUse && given.is_none() && taken == Taken::PickAnother =>
                {
                    gateway.open(door, SocketAddr::new(address.ip(), 0))
                }
                opened => opened,
            }
            .with_context(|| format!("cannot listen on {address}; choose another place with {flag} or --bind"))
        };
        open(Arc::new(TcpDoor(server.clone())), "--port", flags.port, 7788)?;
        open(Arc::new(flags.http.door(server.clone())?), "--http-port", flags.http.http_port, 7780)?;
        if !matches!(flags.ssh_port, Some(Port::Off)) {
            open(Arc::new(SshDoor::new(server.clone(), folder)?), "--ssh-port", flags.ssh_port, 7722)?;
        }

        if let Some((file, (_, address))) = address_file.as_ref().zip(gateway.addresses().find(|it| it.0 == "tcp")) {
            // Without it a second `parlor` cannot find this one, which is no reason not to serve.
            _ = fs::write(file, from_this_machine(address).to_string());
        }
        let control = Control::open(folder, server.clone());
        let _control =
            control.inspect_err(|error| tracing::warn!(%error, "`parlor admin` cannot reach this server")).ok();
        Ok(Host { server, gateway, store, address_file, _control })
    }

    /// Closes the doors, and tells everyone who is connected.
    pub async fn stop(self) {
        drop(self.gateway);
        _ = self.address_file.map(fs::remove_file);
        self.server.drain().await;
        let anyone = self.server.players_online() > 0;
        self.server.stop();
        if anyone {
            tokio::time::sleep(FAREWELL).await;
        }
        self.store.close().await;
    }
}

/// A server with no doors, that keeps nothing.
pub fn private(bot_delay: Duration) -> anyhow::Result<Server> {
    Ok(Server::start(Config { bot_delay, ..Config::default() }, Store::new(Sqlite::in_memory()?)))
}

/// A server with no doors on a database that exists, for an operator's orders. Its store is to be closed after them.
pub async fn doorless(database: &DatabaseFlags, folder: &Path) -> anyhow::Result<(Server, Store)> {
    if !database.is_postgres() {
        check_has_database(folder)?;
    }
    let store = database.open(folder).await?;
    Ok((Server::start(Config::default(), store.clone()), store))
}

pub fn check_has_database(folder: &Path) -> anyhow::Result<()> {
    match folder.join(Sqlite::FILE).try_exists() {
        Ok(true) => Ok(()),
        Ok(false) => bail!("there is no database in {}: name the server's folder with --data", folder.display()),
        Err(error) => bail!("cannot look into {}: {error}; run this as the server's user", folder.display()),
    }
}

fn from_this_machine(mut address: SocketAddr) -> SocketAddr {
    if address.ip().is_unspecified() {
        address.set_ip(if address.is_ipv4() { Ipv4Addr::LOCALHOST.into() } else { Ipv6Addr::LOCALHOST.into() });
    }
    address
}

/// Each connection is an open file, and the usual soft limit is 1,024.
pub fn raise_file_limit() {
    let Rlimit { current, maximum } = getrlimit(Resource::Nofile);
    // macOS reports no maximum, and then refuses more than this.
    let wanted = Some(maximum.unwrap_or(10_240));
    if current.is_some()
        && current < wanted
        && setrlimit(Resource::Nofile, Rlimit { current: wanted, maximum }).is_err()
    {
        tracing::warn!(limit = current, "cannot raise the limit of open files");
    }
}
