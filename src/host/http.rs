//! The flags of the HTTP door.

use std::path::PathBuf;

use clap::Args;
use gateway::http::{HttpDoor, Proxy, PublicUrl, Site, Tls};
use server::Server;

use super::flags::Port;

#[derive(Args, Clone, Debug)]
pub struct HttpFlags {
    /// The HTTP door, for browsers and WebSockets: a port, ADDRESS:PORT, 0 for a free port, or off [default: 7780]
    #[arg(long, value_name = "PORT", env = "PARLOR_HTTP_PORT")]
    pub http_port: Option<Port>,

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
    trusted_proxy: Vec<Proxy>,
}

impl HttpFlags {
    pub fn door(&self, server: Server) -> anyhow::Result<HttpDoor> {
        let pair = self.tls_cert.as_deref().zip(self.tls_key.as_deref());
        let tls = pair.map(|(certificate, key)| Tls::load(certificate, key)).transpose()?;
        Ok(HttpDoor::new(server, Site { url: self.public_url.clone(), proxies: self.trusted_proxy.clone() }, tls))
    }
}
