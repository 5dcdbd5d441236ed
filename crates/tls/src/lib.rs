//! TLS for parlor's clients and for its connections to PostgreSQL, and the PEM files that it is set up from.

mod pem;
mod verifier;

use std::sync::Arc;

use rustls::client::WantsClientCert;
use rustls::crypto::CryptoProvider;
use rustls::{ClientConfig, ConfigBuilder};

pub use pem::{PemError, read_certificates, read_key};
pub use verifier::Trust;

pub type Certificate = rustls::pki_types::CertificateDer<'static>;

pub fn provider() -> Arc<CryptoProvider> {
    #[allow(deprecated, reason = "ring has no post-quantum key exchange, but builds in a fraction of the time")]
    Arc::new(rustls::crypto::ring::default_provider())
}

/// Reading them takes longer than all the rest of a start.
pub fn system_authorities() -> Vec<Certificate> {
    rustls_native_certs::load_native_certs().certs
}

pub fn client(trust: Trust) -> ConfigBuilder<ClientConfig, WantsClientCert> {
    let builder = ClientConfig::builder_with_provider(provider()).with_safe_default_protocol_versions();
    let verifier = Arc::new(verifier::Verifier::new(trust));
    builder.expect("ring supports the default versions").dangerous().with_custom_certificate_verifier(verifier)
}
