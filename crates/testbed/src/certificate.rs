//! Certificates as people make them for themselves.

use std::path::Path;
use std::process::Command;

use crate::postgres::output;

/// Writes `NAME.crt` and `NAME.key` with OpenSSL's defaults, and returns their paths.
pub fn self_signed(folder: &Path, name: &str, common_name: &str) -> [String; 2] {
    let [certificate, key] =
        ["crt", "key"].map(|ending| folder.join(name).with_extension(ending).display().to_string());
    let request = "req -x509 -nodes -newkey ec -pkeyopt ec_paramgen_curve:prime256v1 -subj".split(' ');
    output(Command::new("openssl").args(request).arg(format!("/CN={common_name}")).args([
        "-out",
        &certificate,
        "-keyout",
        &key,
    ]));
    [certificate, key]
}
