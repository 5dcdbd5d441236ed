//! `parlor bench`: simulated players, to measure a server.

mod player;
mod report;
mod subject;
mod table;

use std::sync::Arc;
use std::time::Duration;

use anyhow::Context;
use clap::{Args, ValueEnum, value_parser};
use futures_util::{StreamExt, TryStreamExt, stream};
use games::Kind;
use indicatif::{ProgressBar, ProgressStyle};
use protocol::{Code, Create, SmolStr};
use tokio::time::{Instant, sleep};

use crate::{host, runtime};
use report::Tally;
use subject::Subject;
use table::Table;

/// Tables that connect at once, so that no listen queue overflows.
const CONNECTING: usize = 100;

#[derive(Args)]
#[command(after_help = "With no address it starts a server of its own, in a temporary folder inside the data folder. \
                        Measure only servers that are yours, run with --rate-limit 0 --max-per-address 0; the \
                        simulated players and their games stay in that server's database.")]
pub struct Bench {
    /// The TCP doors of the servers. With several, the players of a table are spread over them
    #[arg(value_name = "HOST:PORT")]
    addresses: Vec<String>,

    /// How many players are connected
    #[arg(long, value_name = "N", default_value_t = 1000, value_parser = value_parser!(u32).range(2..=200_000))]
    players: u32,

    /// The time between the moves that players make at one table; 0 for as fast as they are answered
    #[arg(long, value_name = "MS", default_value_t = 1000)]
    pace: u32,

    /// How long to measure
    #[arg(long, value_name = "S", default_value_t = 10, value_parser = value_parser!(u32).range(1..=86_400))]
    seconds: u32,

    /// Stop earlier, once this many games have ended
    #[arg(long, value_name = "N")]
    games: Option<u64>,

    /// The game; given more than once, the tables take turns
    #[arg(long, default_value = "eights")]
    game: Vec<SmolStr>,

    /// Seat each player against this built-in bot instead of another player
    #[arg(long, value_name = "NAME")]
    bot: Option<SmolStr>,

    /// How to write the result
    #[arg(long, default_value = "table")]
    format: Format,
}

#[derive(Clone, Copy, ValueEnum)]
enum Format {
    Table,
    Json,
}

impl Bench {
    pub fn run(self, data: &crate::data::DataFolder) -> anyhow::Result<()> {
        for game in &self.game {
            let kind = Kind::named(game)?;
            self.bot.iter().try_for_each(|bot| kind.check_bot(bot))?;
        }
        host::raise_file_limit();
        let subject = self.addresses.is_empty().then(|| Subject::start(&data.open()?)).transpose()?;
        let addresses = subject.as_ref().map_or_else(|| self.addresses.clone(), |own| vec![own.address.clone()]);
        let report = runtime::block_on_one_thread(async {
            let mut stop = std::pin::pin!(runtime::stop_signal()?);
            let tables = tokio::select! {
                () = &mut stop => anyhow::bail!("stopped before anything was measured"),
                tables = self.connect(&addresses) => tables?,
            };
            Ok(self.measure(tables, subject.as_ref(), stop).await)
        })?;
        match self.format {
            Format::Table => print!("{report}"),
            Format::Json => println!("{}", serde_json::to_string(&report)?),
        }
        Ok(())
    }

    async fn connect(&self, addresses: &[String]) -> anyhow::Result<Vec<Table>> {
        let (people, run) = (if self.bot.is_some() { 1 } else { 2 }, Code::random());
        let count = self.players as usize / people;
        let progress = &bar("Connecting", count as u64);
        let tables = (0..count).map(|number| async move {
            let game = self.game[number % self.game.len()].clone();
            let create = Create { game, bots: self.bot.iter().cloned().collect(), ..Create::default() };
            let seat = |seat: usize| {
                (format!("sim-{run}-{}", number * people + seat), &*addresses[(number + seat) % addresses.len()])
            };
            Table::connect(create, (0..people).map(seat)).await.inspect(|_| progress.inc(1))
        });
        let tables = stream::iter(tables).buffer_unordered(CONNECTING).try_collect().await;
        progress.finish_and_clear();
        tables.context("cannot seat the simulated players")
    }

    async fn measure(
        &self,
        tables: Vec<Table>,
        subject: Option<&Subject>,
        stop: impl Future<Output = ()>,
    ) -> report::Report {
        let (tally, pace) = (Arc::new(Tally::default()), Duration::from_millis(self.pace.into()));
        let (before, began, count) = (subject.and_then(Subject::usage), Instant::now(), tables.len());
        for (number, table) in tables.into_iter().enumerate() {
            tokio::spawn(table.play(began + pace.mul_f64(number as f64 / count as f64), pace, tally.clone()));
        }
        let progress = bar("Playing", self.seconds.into());
        let finished = async {
            while began.elapsed().as_secs() < self.seconds.into() && self.games.is_none_or(|most| tally.games() < most)
            {
                sleep(Duration::from_millis(50)).await;
                progress.set_position(began.elapsed().as_secs());
            }
        };
        tokio::select! {
            () = stop => {}
            () = finished => {}
        }
        progress.finish_and_clear();
        let players = count * if self.bot.is_some() { 1 } else { 2 };
        tally.report(players, began.elapsed(), before.zip(subject.and_then(Subject::usage)))
    }
}

fn bar(doing: &'static str, length: u64) -> ProgressBar {
    let style = ProgressStyle::with_template("{msg} {wide_bar} {pos}/{len}").expect("the template is valid");
    ProgressBar::new(length).with_style(style).with_message(doing)
}
