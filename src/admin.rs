//! `parlor admin`

use std::io::Write;
use std::path::PathBuf;

use anyhow::Context;
use clap::{Args, Subcommand, ValueEnum};
use server::Server;
use server::admin::{Order, Outcome, PlayerRow};
use store::Store;

use crate::data::DataFolder;
use crate::host::DatabaseFlags;
use crate::{host, runtime};

#[derive(Args)]
#[command(mut_args(|flag| flag.global(true)))]
pub struct Admin {
    #[command(subcommand)]
    task: Task,

    #[command(flatten)]
    database: DatabaseFlags,
}

#[derive(Subcommand)]
enum Task {
    /// List the players
    #[command(alias = "players")]
    List {
        /// How to write the list; json is one object a line
        #[arg(long, default_value = "table")]
        format: Format,
    },
    /// Give a player another name
    Rename { name: String, new_name: String },
    /// Make a name available; its holder keeps everything else, as guest123456 or the like
    Free { name: String },
    /// Keep a player out, resign their games and withdraw them from their seasons
    Ban { name: String },
    /// Let a banned player in again
    Unban { name: String },
    /// Remove a player with their tokens, keys, ratings and list of games; records keep the name
    Delete { name: String },
    /// Print a new token for a player who lost theirs; their other tokens stop working
    Token { name: String },
    /// End a table with no winners
    Close { table: String },
}

#[derive(Clone, Copy, ValueEnum)]
enum Format {
    Table,
    Json,
}

impl Admin {
    pub fn run(self, data: &DataFolder) -> anyhow::Result<()> {
        let mut operator = Operator { folder: data.path()?, database: self.database, own: None };
        runtime::block_on(async {
            let outcome = self.task.carry_out(&mut operator).await;
            // This is also what sees to it that the other servers of a cluster have been told.
            if let Some((_, store)) = operator.own {
                store.close().await;
            }
            outcome
        })
    }
}

impl Task {
    async fn carry_out(self, operator: &mut Operator) -> anyhow::Result<()> {
        let (order, done) = match self {
            Task::List { format } => return list(operator, format).await,
            Task::Rename { name, new_name } => (Order::Rename { name, to: new_name }, "The player is now called"),
            Task::Free { name } => (Order::Free { name }, "The name is free. Its holder is now called"),
            Task::Ban { name } => (Order::Ban { name, banned: true }, "The player is banned."),
            Task::Unban { name } => (Order::Ban { name, banned: false }, "The player may come in again."),
            Task::Delete { name } => (Order::Delete { name }, "The player is deleted."),
            Task::Token { name } => (Order::NewToken { name }, "The player comes back with this line:"),
            Task::Close { table } => (Order::Close { table }, "The table is closed."),
        };
        let outcome = operator.give(order).await?;
        eprintln!("{done}");
        match outcome {
            Outcome::Renamed(name) => writeln!(std::io::stdout(), "{name}")?,
            Outcome::Token { name, token } => writeln!(std::io::stdout(), "{name} {token}")?,
            Outcome::Players(_) | Outcome::Done => {}
        }
        Ok(())
    }
}

/// Gives orders to the server that runs on the folder, or to one without doors that it starts for the purpose.
struct Operator {
    folder: PathBuf,
    database: DatabaseFlags,
    own: Option<(Server, Store)>,
}

impl Operator {
    async fn give(&mut self, order: Order) -> anyhow::Result<Outcome> {
        if self.own.is_none()
            && !self.database.is_postgres()
            && let Some(outcome) =
                host::control::send(&self.folder, &order).await.context("the server did not answer")?
        {
            return Ok(outcome?);
        }
        let (server, _) = match &self.own {
            Some(own) => own,
            None => self.own.insert(host::doorless(&self.database, &self.folder).await?),
        };
        Ok(server.administer(order).await?)
    }
}

async fn list(operator: &mut Operator, format: Format) -> anyhow::Result<()> {
    let mut after = String::new();
    while let Outcome::Players(page) = operator.give(Order::List { after }).await?
        && let Some(last) = page.last()
    {
        after = last.name.to_string();
        let mut out = std::io::stdout().lock();
        for row in &page {
            match format {
                Format::Table => writeln!(out, "{}", describe(row))?,
                Format::Json => writeln!(out, "{}", serde_json::to_string(row)?)?,
            }
        }
    }
    Ok(())
}

fn describe(row: &PlayerRow) -> String {
    let marks = [(row.bot, "  (bot)"), (row.connected, "  (connected)"), (row.banned, "  (banned)")];
    let marks: String = marks.into_iter().filter_map(|(holds, mark)| holds.then_some(mark)).collect();
    format!("{}  {}{marks}", row.joined, row.name)
}
