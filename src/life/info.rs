//! `parlor life info`: what a pattern is.

use std::io::{self, Write};
use std::time::{Duration, Instant};

use life::Limit;
use ui::life::{abbreviated, identity};

use super::options::{ReportFormat, Source};
use super::progress::Progress;

const MAX_GENERATIONS: u64 = 1 << 48;

#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    source: Source,
    /// Search no further than this generation: a number or 2^K, up to 2^48
    #[arg(short, long, value_name = "N", default_value_t = identity::GENERATIONS, value_parser = parse_budget)]
    generations: u64,
    /// Give up after so many seconds
    #[arg(long, value_name = "N", default_value_t = identity::SECONDS, value_parser = clap::value_parser!(u64).range(1..))]
    seconds: u64,
    /// How to print the answer
    #[arg(long, default_value = "text")]
    format: ReportFormat,
}

fn parse_budget(text: &str) -> Result<u64, String> {
    let generations = u64::try_from(ui::life::parse_generations(text)?).ok();
    generations
        .filter(|&generations| generations <= MAX_GENERATIONS)
        .ok_or_else(|| "the limit is 2^48 generations".into())
}

pub fn run(args: &Args) -> anyhow::Result<()> {
    let pattern = args.source.load()?;
    let (began, allowed, mut progress) = (Instant::now(), Duration::from_secs(args.seconds), Progress::start()?);
    let found = pattern.identify(args.generations, args.source.limits(), |generation| {
        let message = || format!("generation {}, for at most {} s", abbreviated(&generation.into()), args.seconds);
        progress.show(&began.elapsed().as_millis().into(), &allowed.as_millis().into(), message);
        began.elapsed() < allowed && !progress.is_interrupted()
    });
    if let Some((_, generation)) = found.limit.filter(|_| progress.is_interrupted()) {
        anyhow::bail!("stopped at generation {}", abbreviated(&generation.into()));
    }
    drop(progress);

    let hint = match found.limit {
        Some((Limit::Generations, ..MAX_GENERATIONS)) => "; --generations allows more",
        Some((Limit::Stopped, _)) => "; --seconds allows more",
        Some((Limit::Size, _)) => "; --memory allows more",
        _ => "",
    };
    Ok(match args.format {
        ReportFormat::Text => writeln!(io::stdout(), "{}{hint}", identity::text(&found)),
        ReportFormat::Json => writeln!(io::stdout(), "{}", identity::json(&found)),
    }?)
}
