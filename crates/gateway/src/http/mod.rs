//! The HTTP door: the browser client, a few routes for programs, and the JSON conversation at `/ws`.

mod api;
mod context;
mod door;
mod files;
mod frames;
mod headers;
mod league;
mod routes;
mod site;
mod tls;
mod websocket;

pub use door::HttpDoor;
pub use frames::Frames;
pub use site::{PublicUrl, SiteConfig};
pub use tls::{TlsCertificate, TlsError};
