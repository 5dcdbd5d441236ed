//! Certificates and keys in PEM files.

use std::fmt;
use std::path::{Path, PathBuf};

use rustls::pki_types::PrivateKeyDer;
use rustls::pki_types::pem::{Error, PemObject};

use crate::Certificate;

#[derive(Debug)]
pub struct PemError {
    what: &'static str,
    path: PathBuf,
    cause: Error,
}

impl fmt::Display for PemError {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "cannot read the {} in {}: ", self.what, self.path.display())?;
        match &self.cause {
            Error::Io(error) => error.fmt(f),
            Error::NoItemsFound => {
                f.write_str("there is none; it must be in PEM form (-----BEGIN …), without a password")
            }
            _ => f.write_str("its PEM form is damaged"),
        }
    }
}

impl std::error::Error for PemError {}

/// At least one.
pub fn read_certificates(path: &Path) -> Result<Vec<Certificate>, PemError> {
    Certificate::pem_file_iter(path)
        .and_then(Iterator::collect::<Result<Vec<_>, _>>)
        .and_then(|all| if all.is_empty() { Err(Error::NoItemsFound) } else { Ok(all) })
        .map_err(|cause| PemError { what: "certificate", path: path.into(), cause })
}

pub fn read_key(path: &Path) -> Result<PrivateKeyDer<'static>, PemError> {
    PrivateKeyDer::from_pem_file(path).map_err(|cause| PemError { what: "private key", path: path.into(), cause })
}
