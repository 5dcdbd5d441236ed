//! `parlor bot`: puts an outside bot on a server.

use std::num::NonZeroU32;
use std::sync::Arc;
use std::time::Duration;

use anyhow::Context;
use arena::{CommandLine, TimeLimits};
use bot::{BotGoal, BotPlayer, ProcessPool};
use client::{Address, Keyring, KeyringLink, call};
use games::GameKind;
use protocol::{Code, Create, Hello, SmolStr};

use crate::data::DataFolder;
use crate::house_rules::HouseRuleFlags;
use crate::record_source::CaFlag;
use crate::{join, player_session, runtime};

/// The flags that describe the bot's own table.
const OFFER: [&str; 7] = ["game", "seats", "bots", "rules", "options", "private", "games"];

#[derive(clap::Args)]
#[command(after_help = "Example:\n  parlor bot --join localhost --name robin -- python3 examples/bot.py\n\n\
                        Without --table or --season the bot offers a table of its own, and another after each game.")]
pub struct BotArgs {
    /// HOST[:PORT], or a ws:// or wss:// URL. Several, with commas between, are servers of one cluster
    #[arg(long = "join", required = true, value_name = "ADDRESS", value_delimiter = ',')]
    addresses: Vec<Address>,
    /// The bot's name on the server. Its token is kept in the data folder
    #[arg(long)]
    name: SmolStr,
    /// Come back with a token that the bot was given elsewhere
    #[arg(long, env = "PARLOR_BOT_TOKEN", hide_env_values = true)]
    token: Option<SmolStr>,
    /// For a server that takes new players only by invitation
    #[arg(long, env = "PARLOR_INVITATION", hide_env_values = true)]
    invitation: Option<SmolStr>,
    #[command(flatten)]
    authority: CaFlag,
    /// Sit at this table, and stop when its game or match is over
    #[arg(long, value_name = "CODE", conflicts_with_all = OFFER)]
    table: Option<Code>,
    /// Try the bot, enter this season, and stop when it is over or the bot is withdrawn
    #[arg(long, value_name = "CODE", conflicts_with_all = OFFER, conflicts_with = "table")]
    season: Option<Code>,
    /// The game at its own table
    #[arg(long, default_value = games::GAMES[0].name())]
    game: String,
    /// The seats at its own table [default: 2, or one more than there are built-in bots]
    #[arg(long, value_name = "N")]
    seats: Option<usize>,
    /// A built-in bot for its own table. Repeat it for more
    #[arg(long = "bot", value_name = "NAME")]
    bots: Vec<SmolStr>,
    #[command(flatten)]
    house_rules: HouseRuleFlags,
    /// Keep its own table out of the lobby
    #[arg(long)]
    private: bool,
    /// Stop after this many games [default: never]
    #[arg(long, value_name = "N")]
    games: Option<NonZeroU32>,
    /// The bot resigns a game in which it takes longer for a move. The table's clock runs as well
    #[arg(long, value_name = "MS", default_value_t = 30_000)]
    move_time: u32,
    /// Added to the time for a process's first move
    #[arg(long, value_name = "MS", default_value_t = 10_000)]
    start_time: u32,
    /// The program that reads states and writes moves, as in the arena
    #[arg(last = true, required = true)]
    command: Vec<String>,
}

impl BotArgs {
    fn goal(&self) -> anyhow::Result<BotGoal> {
        if let Some(season) = self.season {
            return Ok(BotGoal::Season(season));
        }
        if let Some(table) = self.table.or_else(|| self.addresses.iter().find_map(|address| address.table)) {
            return Ok(BotGoal::Table(table));
        }
        let kind = GameKind::named(&self.game.to_lowercase())?;
        let seats = self.seats.unwrap_or(self.bots.len().max(1) + 1);
        let table = Create {
            game: kind.name().into(),
            seats: Some(seats),
            bots: self.bots.clone(),
            options: self.house_rules.options(kind, seats)?,
            private: self.private,
            ..Create::default()
        };
        Ok(BotGoal::Offer { table, games: self.games })
    }
}

pub fn run(args: BotArgs, data: &DataFolder) -> anyhow::Result<()> {
    let (goal, folder, trust) = (args.goal()?, data.open()?, args.authority.trust()?);
    let (program, arguments) = args.command.split_first().context("name the bot's command after --")?;
    let command = CommandLine::new(program, arguments);
    let [per_move, start] = [args.move_time, args.start_time].map(|ms| Duration::from_millis(ms.into()));
    // Filed apart from people's tokens, so that `parlor join` never comes in as the bot.
    let keys = join::keys(&args.addresses, &folder).iter().map(|key| format!("bots at {key}")).collect();
    let (keyring, stop) = (Keyring::open(&folder)?, crate::arena::stop_on_signal()?);

    runtime::block_on(async {
        // Started first, so that a command that does not exist leaves no trace on the server.
        let pool = ProcessPool::start(command, TimeLimits { per_move, start })?;
        let Some(remote) = stop.run_until_cancelled(join::connect(args.addresses, trust)).await else { return Ok(()) };
        let link = KeyringLink::new(Arc::new(remote?), keyring, keys);
        let hello = Hello { bot: true, invitation: args.invitation, ..Hello::new(args.name, args.token) };
        let welcome = call::hello(hello).send(&link).await.map_err(player_session::explain_refusal)?;

        let mut player = BotPlayer::new(Arc::new(link), &welcome, goal, pool);
        let outcome = stop.run_until_cancelled(player.run()).await;
        player.shut_down().await;
        outcome.unwrap_or(Ok(()))
    })
}
