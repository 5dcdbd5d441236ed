//! `parlor life`: the viewer, or its frames as text, and `parlor life run`.

mod files;
mod frames;
mod numbers;
mod run;
pub mod viewer;

use std::path::PathBuf;

use clap::{Subcommand, ValueEnum};
use life::{BigUint, Edges, Limits, ReadOptions, Rule};

use crate::terminal;

#[derive(clap::Args)]
#[command(args_conflicts_with_subcommands = true)]
pub struct Args {
    #[command(subcommand)]
    command: Option<Command>,
    /// A text grid of spaces and #, RLE, .cells, Life 1.05 or 1.06, or macrocell, gzipped or not; - is standard input.
    /// Without one there is a menu of classic patterns
    file: Option<PathBuf>,
    /// Stop at this generation: a number or 2^K
    #[arg(short, long, value_name = "N", value_parser = numbers::generations, requires = "file")]
    generations: Option<BigUint>,
    #[command(flatten)]
    setup: Setup,
}

#[derive(Subcommand)]
enum Command {
    /// Compute a generation, as fast as possible
    Run(run::Args),
}

/// How a pattern is read and run.
#[derive(clap::Args)]
struct Setup {
    /// Use this rule and not the file's, such as B36/S23 or, on a torus, B3/S23:T64,64
    #[arg(long, requires = "file")]
    rule: Option<String>,
    /// Bound the world to the file's grid
    #[arg(long, requires = "file")]
    edges: Option<EdgesArg>,
    /// Accept a text grid smaller than 5x5 or larger than 40x40
    #[arg(long)]
    any_size: bool,
    /// Compute on at most this many threads [default: one for each core]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u16).range(1..=1024))]
    threads: Option<u16>,
    /// The most memory for the engines, such as 512M or 8G; a bare number is MiB
    #[arg(long, value_name = "SIZE", default_value = "2G", value_parser = numbers::memory)]
    memory: usize,
}

#[derive(Clone, Copy, ValueEnum)]
enum EdgesArg {
    /// Nothing lives beyond the edges
    Dead,
    /// Opposite edges are joined
    Wrap,
}

impl Setup {
    fn read_options(&self) -> Result<ReadOptions, life::Error> {
        let mut options = ReadOptions::default();
        options.rule = self.rule.as_deref().map(str::parse::<Rule>).transpose()?;
        options.any_size = self.any_size;
        options.edges = self.edges.map(|edges| match edges {
            EdgesArg::Dead => Edges::Dead,
            EdgesArg::Wrap => Edges::Wrap,
        });
        Ok(options)
    }

    fn limits(&self) -> Limits {
        Limits::default().with_memory(self.memory).with_threads(self.threads.map_or(0, usize::from))
    }
}

pub fn run(args: Args) -> anyhow::Result<()> {
    if let Some(Command::Run(args)) = args.command {
        return run::run(&args);
    }
    let limits = args.setup.limits();
    let Some(file) = &args.file else {
        anyhow::ensure!(
            terminal::is_available(),
            "without a terminal there is no menu: name a file, as in `parlor life glider.rle`"
        );
        return viewer::show(viewer::menu(limits));
    };
    let pattern = files::load(file, &args.setup)?;
    if file.as_os_str() == "-" {
        viewer::take_keys_from_terminal();
    }
    if !terminal::is_available() {
        return frames::print(&pattern, args.generations.as_ref(), limits);
    }
    let title = file.file_name().unwrap_or_default().to_string_lossy();
    viewer::show(viewer::menu(limits).showing(&title, &pattern, args.generations).map_err(anyhow::Error::msg)?)
}

/// Adds the flag that helps, where there is one.
fn with_remedy(error: life::Error) -> anyhow::Error {
    match error {
        life::Error::GridSize { .. } => anyhow::anyhow!("{error}; --any-size lifts that limit"),
        life::Error::Memory { .. } => anyhow::anyhow!("{error}; allow more with --memory"),
        life::Error::Io(error) => error.into(),
        other => other.into(),
    }
}
