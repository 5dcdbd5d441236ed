//! A stream of bytes to a host, through TLS where that is asked for. A certificate is always verified.

use std::io;
use std::path::Path;
use std::sync::{Arc, OnceLock};

use tls::{Certificate, PemError, Trust};
use tokio::io::{AsyncRead, AsyncWrite};
use tokio::net::TcpStream;
use tokio_rustls::TlsConnector;
use tokio_rustls::rustls::pki_types::ServerName;
use tokio_rustls::rustls::{self, CertificateError, ClientConfig};

use crate::address::Endpoint;

pub(crate) trait Socket: AsyncRead + AsyncWrite + Unpin + Send {}

impl<T: AsyncRead + AsyncWrite + Unpin + Send> Socket for T {}

/// Whose certificates are believed. The default is the system's authorities.
#[derive(Clone, Debug, Default)]
pub struct TrustRoots {
    extra: Vec<Certificate>,
    /// Made on first use.
    config: OnceLock<Arc<ClientConfig>>,
}

impl TrustRoots {
    /// The system's authorities, and those in a PEM file.
    pub fn with_authorities(file: &Path) -> Result<TrustRoots, PemError> {
        Ok(TrustRoots { extra: tls::read_certificates(file)?, config: OnceLock::new() })
    }

    fn connector(&self) -> TlsConnector {
        let config = self.config.get_or_init(|| {
            let authorities = [tls::system_authorities(), self.extra.clone()].concat();
            Arc::new(tls::client(Trust::Authorities(authorities)).with_no_client_auth())
        });
        config.clone().into()
    }
}

pub(crate) async fn dial(endpoint: &Endpoint, trust: &TrustRoots) -> io::Result<Box<dyn Socket>> {
    let tcp = TcpStream::connect((endpoint.host.as_str(), endpoint.port)).await?;
    tcp.set_nodelay(true)?;
    if !endpoint.tls {
        return Ok(Box::new(tcp));
    }
    let name = ServerName::try_from(endpoint.host.clone()).map_err(io::Error::other)?;
    Ok(Box::new(trust.connector().connect(name, tcp).await.map_err(with_advice)?))
}

fn with_advice(error: io::Error) -> io::Error {
    let advice = match error.get_ref().and_then(|cause| cause.downcast_ref()) {
        // A self-signed certificate that is not trusted comes as `Other`.
        Some(rustls::Error::InvalidCertificate(CertificateError::UnknownIssuer | CertificateError::Other(_))) => {
            "if the server's certificate is self-signed or has an authority of its own, name that with --ca FILE"
        }
        Some(rustls::Error::InvalidMessage(_)) => "this port does not seem to speak TLS",
        _ => return error,
    };
    io::Error::new(error.kind(), format!("{error}; {advice}"))
}
