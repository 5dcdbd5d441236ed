//! What a server is started with.

use std::net::{IpAddr, SocketAddr, ToSocketAddrs};
use std::path::PathBuf;
use std::str::FromStr;

pub struct HostSettings {
    pub server: server::Config,
    /// None for SQLite in the data folder.
    pub postgres: Option<store::Address>,
    pub bind: IpAddr,
    /// For each door, None means its default port.
    pub tcp_port: Option<PortSetting>,
    pub http_port: Option<PortSetting>,
    pub ssh_port: Option<PortSetting>,
    pub site: gateway::http::SiteConfig,
    /// Those whose connections begin with a header of the PROXY protocol.
    pub proxy_protocol: Vec<gateway::TrustedProxy>,
    /// The files of the certificate chain and of its key.
    pub tls: Option<(PathBuf, PathBuf)>,
}

/// Where one door listens.
#[derive(Clone, Copy, Debug)]
pub enum PortSetting {
    Off,
    Number(u16),
    At(SocketAddr),
}

impl PortSetting {
    pub fn address(self, bind: IpAddr) -> Option<SocketAddr> {
        match self {
            PortSetting::Off => None,
            PortSetting::Number(port) => Some(SocketAddr::new(bind, port)),
            PortSetting::At(address) => Some(address),
        }
    }
}

impl FromStr for PortSetting {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<PortSetting, Self::Err> {
        match text.parse() {
            _ if text == "off" => Ok(PortSetting::Off),
            Ok(port) => Ok(PortSetting::Number(port)),
            Err(_) => resolve(text).map(PortSetting::At).ok_or("give a port from 0 to 65535, ADDRESS:PORT, or off"),
        }
    }
}

/// Prefers IPv4.
pub fn resolve(name: impl ToSocketAddrs) -> Option<SocketAddr> {
    name.to_socket_addrs().ok()?.min_by_key(SocketAddr::is_ipv6)
}
