//! The doors: bytes to requests, and the limits on both. Behind every door is the same [`server::Session`].

mod advertise;
mod door;
pub mod http;
mod listen;
mod probing_link;
mod proxy;
mod ssh;
mod tcp;
mod text;

use std::io;
use std::net::{IpAddr, Ipv4Addr, Ipv6Addr, SocketAddr};
use std::sync::Arc;

use protocol::Doors;
use server::Server;

pub use door::Door;
pub use proxy::TrustedProxy;
pub use ssh::SshDoor;
pub use tcp::TcpDoor;

use listen::Listener;

/// The open doors of one server. Dropping it stops the listening, and leaves those who have come in.
pub struct Gateway {
    server: Server,
    balancers: Arc<[TrustedProxy]>,
    listeners: Vec<Listener>,
}

impl Gateway {
    /// A connection from one of the `balancers` has to begin with a header of the PROXY protocol.
    pub fn new(server: Server, balancers: Vec<TrustedProxy>) -> Gateway {
        Gateway { server, balancers: balancers.into(), listeners: Vec::new() }
    }

    pub fn open(&mut self, door: Arc<dyn Door>, address: SocketAddr) -> io::Result<()> {
        self.listeners.push(Listener::start(door, self.balancers.clone(), address)?);
        self.advertise();
        Ok(())
    }

    /// Each door's name, and where it listens.
    pub fn addresses(&self) -> impl Iterator<Item = (&'static str, SocketAddr)> {
        self.listeners.iter().map(|listener| (listener.door.name(), listener.address))
    }

    /// Moves the doors that listen on loopback to every address of this machine. Ports and connections stay.
    pub async fn open_to_network(&mut self) -> io::Result<()> {
        let mut outcome = Ok(());
        for listener in self.listeners.iter_mut().filter(|listener| listener.address.ip().is_loopback()) {
            let any: IpAddr =
                if listener.address.is_ipv4() { Ipv4Addr::UNSPECIFIED.into() } else { Ipv6Addr::UNSPECIFIED.into() };
            outcome = outcome.and(listener.move_to(any).await);
        }
        self.advertise();
        outcome
    }

    fn advertise(&self) {
        let mut doors = Doors::default();
        for listener in &self.listeners {
            listener.door.advertise(&mut doors, advertise::reachable_at(listener.address));
        }
        self.server.set_doors(doors);
    }
}
