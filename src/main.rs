//! The command line: arguments in, calls out. Each subcommand has a module of its own.

mod data;
#[allow(dead_code)]
mod host;
mod life;
mod runtime;
mod serve;
#[allow(dead_code)]
mod terminal;

use std::io::ErrorKind;
use std::process::ExitCode;

use clap::{Parser, Subcommand};

/// Parlour games in a terminal: play them, and host them.
#[derive(Parser)]
#[command(version)]
struct Cli {
    #[command(subcommand)]
    command: Option<Command>,

    #[command(flatten)]
    data: data::DataFolder,
}

#[derive(Subcommand)]
enum Command {
    /// Run a server
    Serve(serve::Serve),
    /// Watch Conway's Life, or compute a far generation
    Life(life::Args),
}

fn run(cli: Cli) -> anyhow::Result<()> {
    match cli.command {
        None => Ok(()),
        Some(Command::Serve(serve)) => serve.run(&cli.data),
        Some(Command::Life(args)) => life::run(args),
    }
}

fn main() -> ExitCode {
    match run(Cli::parse()) {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) if reader_went_away(&error) => ExitCode::SUCCESS,
        Err(error) => {
            eprintln!("parlor: {error:#}");
            ExitCode::FAILURE
        }
    }
}

/// `parlor … | head` is no failure.
fn reader_went_away(error: &anyhow::Error) -> bool {
    error
        .chain()
        .filter_map(|cause| cause.downcast_ref::<std::io::Error>())
        .any(|io| io.kind() == ErrorKind::BrokenPipe)
}
