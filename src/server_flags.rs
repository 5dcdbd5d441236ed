//! The flags of a server. Each can also come from the environment.

use std::net::IpAddr;
use std::path::PathBuf;
use std::time::Duration;

use anyhow::ensure;
use clap::Args;
use gateway::TrustedProxy;
use gateway::http::{PublicUrl, SiteConfig};
use host::{HostSettings, PortSetting};
use server::Config;

use crate::database_flags::DatabaseFlags;

#[derive(Args, Clone)]
#[command(next_help_heading = "Server")]
pub struct ServerFlags {
    /// Where every door listens; 0.0.0.0 lets the network in
    #[arg(long, value_name = "ADDRESS", env = "PARLOR_BIND", default_value = "127.0.0.1", value_parser = address)]
    pub bind: IpAddr,

    /// The TCP door, for `parlor join`, nc and programs: a port, ADDRESS:PORT, 0 for a free port, or off [default: 7788]
    #[arg(long, env = "PARLOR_PORT")]
    pub port: Option<PortSetting>,

    /// The HTTP door, for browsers and WebSockets: a port, ADDRESS:PORT, 0 for a free port, or off [default: 7780]
    #[arg(long, value_name = "PORT", env = "PARLOR_HTTP_PORT")]
    http_port: Option<PortSetting>,

    /// Serve HTTPS and wss:// with the certificate chain in this PEM file; a renewed one is picked up by itself
    #[arg(long, value_name = "FILE", env = "PARLOR_TLS_CERT", requires = "tls_key")]
    tls_cert: Option<PathBuf>,

    /// The certificate's private key, in a PEM file
    #[arg(long, value_name = "FILE", env = "PARLOR_TLS_KEY", requires = "tls_cert")]
    tls_key: Option<PathBuf>,

    /// Where browsers reach this server, for invitations and behind a proxy, such as `https://example.org/parlor`
    #[arg(long, value_name = "URL", env = "PARLOR_PUBLIC_URL")]
    public_url: Option<PublicUrl>,

    /// Believe X-Forwarded-For from this reverse proxy: an address, or a network such as 10.0.0.0/8; may be repeated
    #[arg(long, value_name = "ADDRESS", env = "PARLOR_TRUSTED_PROXY", value_delimiter = ',')]
    trusted_proxy: Vec<TrustedProxy>,

    /// Do not offer the league tool at /league
    #[arg(long, env = "PARLOR_NO_LEAGUE", value_parser = clap::builder::BoolishValueParser::new())]
    no_league: bool,

    /// Require the PROXY protocol, version 1 or 2, from each --trusted-proxy on every door
    #[arg(long, env = "PARLOR_PROXY_PROTOCOL", value_parser = clap::builder::BoolishValueParser::new())]
    proxy_protocol: bool,

    /// The SSH door, for friends who have installed nothing: a port, ADDRESS:PORT, 0 for a free port, or off [default: 7722]
    #[arg(long, value_name = "PORT", env = "PARLOR_SSH_PORT")]
    pub ssh_port: Option<PortSetting>,

    #[command(flatten)]
    pub database: DatabaseFlags,

    /// The pause before a bot's move, so that people can follow
    #[arg(long, value_name = "MS", env = "PARLOR_BOT_DELAY", default_value_t = 600)]
    pub bot_delay: u32,

    /// How long a player must have been gone before the others may let a bot play for them, or claim the game
    #[arg(long, value_name = "SECONDS", env = "PARLOR_ABSENCE", default_value_t = 60)]
    pub absence: u32,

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

impl ServerFlags {
    pub fn settings(&self) -> anyhow::Result<HostSettings> {
        ensure!(
            !self.proxy_protocol || !self.trusted_proxy.is_empty(),
            "--proxy-protocol needs the proxy's address in --trusted-proxy"
        );
        let server = Config {
            bot_delay: Duration::from_millis(self.bot_delay.into()),
            absence: Duration::from_secs(self.absence.into()),
            rate_limit: self.rate_limit,
            max_per_address: self.max_per_address,
            invitation: self.invitation.clone(),
            ..Config::default()
        };
        Ok(HostSettings {
            server,
            postgres: self.database.address()?,
            bind: self.bind,
            tcp_port: self.port,
            http_port: self.http_port,
            ssh_port: self.ssh_port,
            site: SiteConfig {
                url: self.public_url.clone(),
                proxies: self.trusted_proxy.clone(),
                no_league: self.no_league,
            },
            proxy_protocol: if self.proxy_protocol { self.trusted_proxy.clone() } else { Vec::new() },
            tls: self.tls_cert.clone().zip(self.tls_key.clone()),
        })
    }
}

fn address(text: &str) -> Result<IpAddr, &'static str> {
    let found = host::resolve((text.trim_matches(['[', ']']), 0));
    found.map(|found| found.ip()).ok_or("give an address of this machine, such as 127.0.0.1, 0.0.0.0 or ::")
}
