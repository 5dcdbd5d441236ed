//! `parlor arena`: bots against each other, or one bot against the states that bots get wrong.

use std::io::{self, IsTerminal, Write};
use std::num::NonZeroUsize;
use std::path::PathBuf;
use std::time::Duration;

use anyhow::{Context, bail, ensure};
use arena::{CancellationToken, Entrant, TimeLimits, Tournament, TournamentProgress};
use clap::value_parser;
use games::{GameKind, Rng};
use indicatif::{ProgressBar, ProgressStyle};
use serde::Serialize;
use signal_hook::consts::{SIGHUP, SIGINT, SIGQUIT, SIGTERM};
use signal_hook::iterator::Signals;
use ui::words::{safe, safe_lines};

use crate::house_rules::{HouseRuleFlags, bot_names, game_names};

#[derive(clap::Args)]
#[command(after_help = "Example:\n  parlor arena eights \"cmd:python3 examples/bot.py\" greedy --games 1000\n\n\
                        Bots are not sandboxed: they can do whatever you can.")]
pub struct ArenaArgs {
    #[arg(help = game_names())]
    game: String,
    #[arg(help = format!("{}; or cmd: and a command that reads states and writes moves", bot_names()))]
    #[arg(required = true, value_name = "PLAYER")]
    players: Vec<String>,
    /// How many games in all, rounded up to whole rotations [default: 1000; with --sprt, at most 100000]
    #[arg(long, value_name = "N", value_parser = value_parser!(u64).range(1..=1 << 40))]
    games: Option<u64>,
    /// Players at a table. With more players than that, everyone plays everyone [default: all of them]
    #[arg(long, value_name = "N")]
    seats: Option<usize>,
    /// The same seed gives the same deals [default: a new one, which is shown]
    #[arg(long, value_name = "N")]
    seed: Option<u64>,
    #[command(flatten)]
    house_rules: HouseRuleFlags,
    /// Stop as soon as it is clear whether the first player is stronger, weaker or level
    #[arg(long)]
    sprt: bool,
    /// For --sprt: the smallest difference from an equal share that matters, in percent of the games
    #[arg(long, value_name = "PERCENT", default_value_t = 2.0, requires = "sprt", value_parser = margin)]
    margin: f64,
    /// Try one outside bot on the awkward states, and say what it gets wrong
    #[arg(long, conflicts_with_all = ["games", "seats", "seed", "sprt", "records", "rules", "options"])]
    check: bool,
    /// An outside bot's time for a move
    #[arg(long, value_name = "MS", default_value_t = 1000, value_parser = value_parser!(u32).range(1..))]
    move_time: u32,
    /// Added to the time for a process's first move
    #[arg(long, value_name = "MS", default_value_t = 10_000)]
    start_time: u32,
    /// Games at a time [default: one for each core]
    #[arg(long, value_name = "N")]
    jobs: Option<NonZeroUsize>,
    /// Keep every game's record in this folder
    #[arg(long, value_name = "DIR")]
    records: Option<PathBuf>,
    #[arg(long, value_enum, default_value_t = ReportFormat::Table)]
    format: ReportFormat,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum ReportFormat {
    Table,
    Json,
}

fn margin(typed: &str) -> Result<f64, &'static str> {
    let percent = typed.trim_end_matches('%').parse().ok();
    percent.filter(|percent| (0.1..=25.0).contains(percent)).ok_or("give a number from 0.1 to 25")
}

pub fn run(args: ArenaArgs) -> anyhow::Result<()> {
    let kind = GameKind::named(&args.game.to_lowercase())?;
    let entrants = args.players.iter().map(|name| Entrant::named(name, kind)).collect::<Result<Vec<_>, _>>()?;
    let [per_move, start] = [args.move_time, args.start_time].map(|ms| Duration::from_millis(ms.into()));
    let limits = TimeLimits { per_move, start };
    if args.check {
        return check(kind, &entrants, limits, args.format);
    }
    let seats = args.seats.unwrap_or(entrants.len());
    let tournament = Tournament {
        kind,
        options: args.house_rules.options(kind, seats)?,
        seats,
        entrants,
        games: args.games.unwrap_or(if args.sprt { 100_000 } else { 1000 }),
        seed: args.seed.unwrap_or_else(|| Rng::new().u32(..).into()),
        limits,
        sprt: args.sprt.then_some(args.margin / 100.0),
        jobs: args.jobs.or_else(|| std::thread::available_parallelism().ok()).unwrap_or(NonZeroUsize::MIN),
        records: args.records,
    };
    play(&tournament, args.format)
}

fn play(tournament: &Tournament, format: ReportFormat) -> anyhow::Result<()> {
    let bar = progress_bar("{bar:30} {pos} of {len} games, {eta} left");
    let report = tournament.run(&stop_on_signal()?, |progress| match progress {
        TournamentProgress::Games { played: 0, planned } => bar.set_length(planned),
        TournamentProgress::Games { played, .. } => bar.set_position(played),
        TournamentProgress::Fault { entrant, fault } => {
            bar.suspend(|| eprintln!("{}", safe(&format!("{entrant} forfeits a game. It {}", fault.kind))));
        }
    });
    bar.finish_and_clear();
    let report = report?;
    print(&report, format)?;
    ensure!(!report.interrupted, "stopped early, after {} games", report.games);
    Ok(())
}

fn check(
    kind: &'static GameKind,
    entrants: &[Entrant],
    limits: TimeLimits,
    format: ReportFormat,
) -> anyhow::Result<()> {
    let [Entrant { command: Some(command), .. }] = entrants else {
        bail!("--check tries one outside bot: name just that one, as \"cmd:COMMAND\"");
    };
    let bar = progress_bar("{spinner} checking that it {msg}");
    let report = arena::check(kind, command.clone(), limits, &stop_on_signal()?, |next| bar.set_message(next));
    bar.finish_and_clear();
    let report = report?.context("stopped early")?;
    print(&report, format)?;
    ensure!(report.passed, "the bot did not pass");
    Ok(())
}

fn progress_bar(template: &str) -> ProgressBar {
    let style = ProgressStyle::with_template(template).expect("the template is valid");
    let bar = ProgressBar::no_length().with_style(style.progress_chars("=> ").tick_chars(r"-\|/ "));
    bar.enable_steady_tick(Duration::from_millis(200));
    bar
}

fn print(result: &(impl Serialize + ToString), format: ReportFormat) -> anyhow::Result<()> {
    let text = match format {
        ReportFormat::Table => safe_lines(&result.to_string()),
        ReportFormat::Json => serde_json::to_string(result)?,
    };
    Ok(writeln!(io::stdout(), "{text}")?)
}

/// Bots run in process groups of their own, which a terminal's signals do not reach. So each signal that would end
/// this process is caught, for the bots to be killed first.
pub fn stop_on_signal() -> io::Result<CancellationToken> {
    // Catching a hang-up would undo `nohup`, which leaves no terminal here.
    let hang_up = io::stderr().is_terminal().then_some(SIGHUP);
    let mut signals = Signals::new([SIGINT, SIGTERM, SIGQUIT].into_iter().chain(hang_up))?;
    let stop = CancellationToken::new();
    let trigger = stop.clone();
    std::thread::Builder::new().spawn(move || signals.forever().for_each(|_| trigger.cancel()))?;
    Ok(stop)
}
