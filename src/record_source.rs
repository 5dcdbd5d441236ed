//! A record that is named on the command line.

use std::path::{Path, PathBuf};

use anyhow::anyhow;
use client::TrustRoots;
use protocol::{Frame, Record};
use ui::words::safe;

#[derive(clap::Args)]
pub struct CaFlag {
    /// Also trust the certificate authority in this PEM file
    #[arg(long, value_name = "FILE")]
    ca: Option<PathBuf>,
}

impl CaFlag {
    pub fn trust(&self) -> anyhow::Result<TrustRoots> {
        let Some(file) = &self.ca else { return Ok(TrustRoots::default()) };
        Ok(TrustRoots::with_authorities(file)?)
    }
}

/// A record that has passed every check, with the position after each move. An error names the source.
pub fn load(source: &Path, trust: &TrustRoots) -> anyhow::Result<(Vec<Frame>, Record)> {
    let checked = records::load(source, trust).and_then(|record| Ok((record.replay()?, record)));
    checked.map_err(|error| anyhow!("{}", safe(&format!("{}: {error:#}", name(source)))))
}

pub fn name(source: &Path) -> String {
    if source == "-" { "standard input".into() } else { source.display().to_string() }
}
