//! `parlor verify`: checks records from their secrets alone.

use std::io::Write;
use std::path::{Path, PathBuf};

use anyhow::{anyhow, ensure};
use client::TrustRoots;
use ui::words::{SeatNames, count, safe};

use crate::output;
use crate::record_source::{self, CaFlag};

#[derive(clap::Args)]
pub struct VerifyArgs {
    /// A record: a file, - for standard input, or the URL of a record or a replay
    #[arg(required = true, value_name = "FILE")]
    sources: Vec<PathBuf>,
    /// The seal that you saw during the game, which the record must have too
    #[arg(long, value_name = "HEX")]
    seal: Option<String>,
    #[command(flatten)]
    authority: CaFlag,
}

pub fn run(args: VerifyArgs) -> anyhow::Result<()> {
    let trust = args.authority.trust()?;
    let mut failed = 0;
    for source in &args.sources {
        match verify(source, args.seal.as_deref(), &trust) {
            Ok(verdict) => writeln!(output::Stdout, "{verdict}")?,
            Err(error) if args.sources.len() == 1 => return Err(error),
            Err(error) => {
                failed += 1;
                output::report(format_args!("parlor: {error}"));
            }
        }
    }
    ensure!(failed == 0, "{failed} of {} records did not pass", args.sources.len());
    Ok(())
}

fn verify(source: &Path, seal: Option<&str>, trust: &TrustRoots) -> anyhow::Result<String> {
    let (record, name) = (record_source::load(source, trust)?.1, safe(&record_source::name(source)).into_owned());
    seal.map(|seen| records::compare_seal(&record, seen)).transpose().map_err(|error| anyhow!("{name}: {error}"))?;
    let deal = if records::checked_seal(&record).is_some() { "the seal, the deal, " } else { "" };
    let result = ui::narration::result(&record.game, &SeatNames::of_record(&record), &record.result);
    Ok(format!("{name}: {deal}{} and the result hold. {result}", count(record.moves.len(), "move")))
}
