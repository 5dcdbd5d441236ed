//! `parlor play`: one game against bots, on a server that has no doors and keeps nothing.

use std::io::{self, IsTerminal};
use std::sync::Arc;
use std::time::Duration;

use anyhow::ensure;
use client::Link;
use games::Kind;
use protocol::{Create, ErrorCode, GameInfo, Hello, Options, Request, SmolStr};
use ui::text::{Goal, Start, read_option};
use ui::words::{list, usual_bot};

use crate::{host, runtime, visit};

#[derive(clap::Args)]
pub struct Args {
    /// eights or ttt
    game: String,
    /// An opponent: random, greedy or expert. Repeat it for more [default: one greedy]
    #[arg(long = "bot", value_name = "NAME")]
    bots: Vec<SmolStr>,
    /// A named set of house rules, such as family, quick or match
    #[arg(long, value_name = "SET")]
    rules: Option<String>,
    /// A house rule, such as twos=stack. Repeat it for more
    #[arg(long = "option", value_name = "NAME=VALUE")]
    options: Vec<String>,
    /// Let the bots begin
    #[arg(long)]
    second: bool,
    /// The pause before a bot's move [default: 600 in a terminal, and otherwise 0]
    #[arg(long, value_name = "MS")]
    bot_delay: Option<u32>,
    /// Use line mode, as for a screen reader, even in a terminal
    #[arg(long)]
    plain: bool,
}

pub fn run(args: Args) -> anyhow::Result<()> {
    let create = table(&args)?;
    let usual_delay = if io::stdin().is_terminal() { server::Config::default().bot_delay } else { Duration::ZERO };
    let delay = args.bot_delay.map_or(usual_delay, |ms| Duration::from_millis(ms.into()));
    runtime::block_on(async {
        let server = host::private(delay)?;
        let link = Arc::new(server.connect_locally());
        let hello = |name: SmolStr| link.ask(Request::Hello(Hello::new(name, None)));
        let answer = match hello(visit::login_name()).await {
            Err(refusal) if refusal.code == ErrorCode::BadName => hello(visit::ANY_NAME.into()).await,
            answer => answer,
        };
        let start = Start { welcome: Some(visit::welcomed(answer)?), goal: Goal::OneGame(create), ..Start::default() };
        visit::present(link, start, args.plain, None).await
    })
}

/// Checked here, so that a mistake is an error of the command and no line of a conversation.
fn table(args: &Args) -> anyhow::Result<Create> {
    let kind = Kind::named(&args.game.to_lowercase())?;
    let game = GameInfo::from(kind);
    let bots = if args.bots.is_empty() { Vec::from_iter(usual_bot(&game)) } else { args.bots.clone() };
    bots.iter().try_for_each(|bot| kind.check_bot(bot))?;
    kind.check_seats(bots.len() + 1)?;

    let mut options = Options::default();
    if let Some(name) = &args.rules {
        ensure!(!game.presets.is_empty(), "{} has no house rules", game.title);
        let known = || list(game.presets.iter().map(|preset| &preset.name), "and");
        let preset = game.presets.iter().find(|preset| preset.name.eq_ignore_ascii_case(name));
        options = preset
            .ok_or_else(|| anyhow::anyhow!("there are no rules {name:?}: there are {}", known()))?
            .options
            .clone();
    }
    for typed in &args.options {
        options.0.extend([read_option(&game, typed).map_err(anyhow::Error::msg)?]);
    }
    Ok(Create { game: game.game, seats: Some(bots.len() + 1), bots, bots_first: args.second, options, private: true })
}
