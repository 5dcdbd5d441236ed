//! The HTTP door: the browser client, a few routes for programs, and the JSON conversation at `/ws`.

mod api;
mod connection;
mod files;
mod frames;
mod routes;
mod site;
mod tls;
mod websocket;

use std::net::SocketAddr;
use std::sync::Arc;

use axum::Router;
use axum::http::{HeaderMap, HeaderName};
use protocol::Doors;
use server::Server;
use tokio::net::TcpStream;

pub use site::{Proxy, PublicUrl, Site};
pub use tls::{Tls, TlsError};

use crate::Door;

pub struct HttpDoor {
    server: Server,
    site: Site,
    tls: Option<Tls>,
    router: Router,
}

impl HttpDoor {
    pub fn new(server: Server, site: Site, tls: Option<Tls>) -> HttpDoor {
        HttpDoor { router: routes::all(server.clone()), server, site, tls }
    }
}

impl Door for HttpDoor {
    fn name(&self) -> &'static str {
        "http"
    }

    fn enter(self: Arc<Self>, stream: TcpStream, peer: SocketAddr) {
        connection::accept(self, stream, peer.ip());
    }

    fn advertise(&self, doors: &mut Doors, at: protocol::Door) {
        let scheme = if self.tls.is_some() { "https" } else { "http" };
        let host = if at.host.contains(':') { format!("[{}]", at.host) } else { at.host.clone() };
        doors.url = Some(self.site.url.as_ref().map_or(format!("{scheme}://{host}:{}", at.port), PublicUrl::to_string));
        // Behind a proxy the door listens on loopback, and friends reach it all the same.
        doors.http = Some(protocol::Door { loopback: at.loopback && self.site.url.is_none(), ..at });
    }
}

/// The items of a header that is a list, however many lines it takes.
fn items(headers: &HeaderMap, name: HeaderName) -> impl DoubleEndedIterator<Item = &str> {
    headers.get_all(name).into_iter().flat_map(|line| line.to_str().unwrap_or_default().split(',')).map(str::trim)
}
