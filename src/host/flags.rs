//! The flags of a server. Each can also come from the environment.

use std::net::{IpAddr, SocketAddr, ToSocketAddrs};
use std::str::FromStr;
use std::time::Duration;

use clap::Args;
use server::Config;

use super::DatabaseFlags;
use super::http::HttpFlags;

#[derive(Args, Clone, Debug)]
#[command(next_help_heading = "Server")]
pub struct HostFlags {
    /// Where every door listens; 0.0.0.0 lets the network in
    #[arg(long, value_name = "ADDRESS", env = "PARLOR_BIND", default_value = "127.0.0.1", value_parser = address)]
    pub bind: IpAddr,

    /// The TCP door, for `parlor join`, nc and programs: a port, ADDRESS:PORT, 0 for a free port, or off [default: 7788]
    #[arg(long, env = "PARLOR_PORT")]
    pub port: Option<Port>,

    #[command(flatten)]
    pub http: HttpFlags,

    /// The SSH door, for friends who have installed nothing: a port, ADDRESS:PORT, 0 for a free port, or off [default: 7722]
    #[arg(long, value_name = "PORT", env = "PARLOR_SSH_PORT")]
    pub ssh_port: Option<Port>,

    #[command(flatten)]
    pub database: DatabaseFlags,

    /// The pause before a bot's move, so that people can follow
    #[arg(long, value_name = "MS", env = "PARLOR_BOT_DELAY", default_value_t = 600)]
    pub bot_delay: u32,

    /// Requests a second on one connection; 0 lifts every limit on rates
    #[arg(long, value_name = "N", env = "PARLOR_RATE_LIMIT", default_value_t = 50, value_parser = clap::value_parser!(u32).range(..=1_000_000))]
    pub rate_limit: u32,

    /// Connections from one address; 0 lifts every limit on an address
    #[arg(long, value_name = "N", env = "PARLOR_MAX_PER_ADDRESS", default_value_t = 256)]
    pub max_per_address: u32,

    /// A word that new players must know to register
    #[arg(long, value_name = "WORD", env = "PARLOR_INVITATION", hide_env_values = true, value_parser = clap::builder::NonEmptyStringValueParser::new())]
    pub invitation: Option<String>,
}

impl HostFlags {
    pub fn config(&self) -> Config {
        Config {
            bot_delay: Duration::from_millis(self.bot_delay.into()),
            rate_limit: self.rate_limit,
            max_per_address: self.max_per_address,
            invitation: self.invitation.clone(),
            ..Config::default()
        }
    }
}

/// Where one door listens.
#[derive(Clone, Copy, Debug)]
pub enum Port {
    Off,
    Number(u16),
    At(SocketAddr),
}

impl Port {
    pub fn address(self, bind: IpAddr) -> Option<SocketAddr> {
        match self {
            Port::Off => None,
            Port::Number(port) => Some(SocketAddr::new(bind, port)),
            Port::At(address) => Some(address),
        }
    }
}

impl FromStr for Port {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Port, Self::Err> {
        match text.parse() {
            _ if text == "off" => Ok(Port::Off),
            Ok(port) => Ok(Port::Number(port)),
            Err(_) => resolve(text).map(Port::At).ok_or("give a port from 0 to 65535, ADDRESS:PORT, or off"),
        }
    }
}

fn address(text: &str) -> Result<IpAddr, &'static str> {
    let found = resolve((text.trim_matches(['[', ']']), 0));
    found.map(|found| found.ip()).ok_or("give an address of this machine, such as 127.0.0.1, 0.0.0.0 or ::")
}

fn resolve(name: impl ToSocketAddrs) -> Option<SocketAddr> {
    name.to_socket_addrs().ok()?.min_by_key(SocketAddr::is_ipv6)
}
