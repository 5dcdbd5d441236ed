//! `parlor life run`: one generation, its figures, and perhaps its file.

use std::io::{self, Write};
use std::path::PathBuf;

use life::{BigUint, Format, Universe};
use ui::life::report;

use super::files;
use super::hint::with_hint;
use super::options::{ReportFormat, Source};
use super::progress::Progress;
use crate::output;

#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    source: Source,
    /// How far to go from the file as it stands: a number or 2^K
    #[arg(short, long, value_name = "N", value_parser = ui::life::parse_generations)]
    generations: BigUint,
    /// Write the result as .rle, .mc, .cells or .txt (a grid), with .gz to pack it; - is RLE on standard output
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,
    /// How to print the figures
    #[arg(long, default_value = "text")]
    format: ReportFormat,
}

pub fn run(args: &Args) -> anyhow::Result<()> {
    let output_path = args.output.as_deref().filter(|path| path.as_os_str() != "-");
    output_path.map(files::output_file).transpose()?;
    let mut universe = Universe::with_limits(&args.source.load()?, args.source.limits());
    let mut progress = Progress::start()?;
    progress.advance(&mut universe, &args.generations, &args.generations)?;
    let pattern = universe.pattern();

    let report = match args.format {
        ReportFormat::Text => report::text(&args.generations, &pattern),
        ReportFormat::Json => report::json(&args.generations, &pattern),
    };
    let saved = output_path.map(|path| files::save(path, &pattern, |bytes| progress.saving(bytes)));
    drop(progress);
    if let Some(saved) = saved {
        saved?.inspect(|warning| output::report(format_args!("parlor: {warning}")));
    } else if args.output.is_some() {
        pattern.write(Format::Rle, io::stdout().lock()).map_err(with_hint)?;
        return Ok(writeln!(io::stderr(), "{report}")?);
    }
    Ok(writeln!(io::stdout(), "{report}")?)
}
