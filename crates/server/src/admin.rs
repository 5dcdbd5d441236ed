//! What an operator can do to players and tables.

use protocol::{Code, ErrorCode, Refusal, SmolStr};
use serde::{Deserialize, Serialize};
use store::{Account, Credential};

use crate::app::App;
use crate::names::{self, Name};
use crate::players::{self, new_token};
use crate::refusals::{Failure, unavailable};
use crate::runtime::Aggregate;
use crate::table::{Command, TableState};

#[derive(Clone, Debug, Serialize, Deserialize)]
pub enum AdminRequest {
    /// A page of players, from the one after this name on.
    List {
        after: String,
    },
    Rename {
        name: String,
        to: String,
    },
    /// Makes the name available by giving its holder another.
    Free {
        name: String,
    },
    Ban {
        name: String,
        banned: bool,
    },
    Delete {
        name: String,
    },
    /// Makes a new token the player's only one.
    NewToken {
        name: String,
    },
    Close {
        table: String,
    },
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum AdminReply {
    Players(Vec<PlayerRow>),
    Renamed(SmolStr),
    Token { name: SmolStr, token: SmolStr },
    Done,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct PlayerRow {
    pub name: SmolStr,
    pub joined: String,
    pub bot: bool,
    pub banned: bool,
    pub connected: bool,
}

pub(crate) async fn execute(app: &App, request: AdminRequest) -> Result<AdminReply, Refusal> {
    if !matches!(request, AdminRequest::List { .. }) {
        tracing::info!(?request, "an operator's request");
    }
    let (services, store) = (&app.services, &app.services.store);
    match request {
        AdminRequest::List { after } => {
            let accounts = store.accounts(&names::key(&after)).await.map_err(unavailable)?;
            let people = services.people.look_up(accounts.iter().map(|account| account.id)).await;
            let rows = accounts.into_iter().zip(people).map(|(account, presence)| row(account, presence.is_online()));
            Ok(AdminReply::Players(rows.collect()))
        }
        AdminRequest::Rename { name, to } => rename(app, &name, [Name::new(&to)?]).await,
        AdminRequest::Free { name } => {
            let guest = Name::new("guest")?;
            let numbers = std::iter::repeat_with(|| games::Rng::new().u32(100_000..1_000_000)).take(10);
            rename(app, &name, numbers.filter_map(|number| guest.numbered(number)).collect::<Vec<_>>()).await
        }
        AdminRequest::Ban { name, banned } => {
            let player = players::find(services, &name).await?.id;
            store.set_banned(player, banned).await.map_err(unavailable)?;
            if banned {
                players::expel(app, player, "This server's operator has banned you.").await?;
            }
            Ok(AdminReply::Done)
        }
        AdminRequest::Delete { name } => {
            let player = players::find(services, &name).await?.id;
            // Banned first, so that they cannot come back in between.
            store.set_banned(player, true).await.map_err(unavailable)?;
            players::expel(app, player, "This server's operator has deleted your player.").await?;
            store.delete_players(&[player]).await.map_err(unavailable).map(|()| AdminReply::Done)
        }
        AdminRequest::NewToken { name } => {
            let (account, token) = (players::find(services, &name).await?, new_token());
            store.replace_tokens(account.id, &Credential::token(&token)).await.map_err(unavailable)?;
            players::dismiss(services, account.id, "This server's operator has replaced your token.");
            Ok(AdminReply::Token { name: account.name, token })
        }
        AdminRequest::Close { table } => {
            close(app, table.parse().map_err(|_| Failure::Missing(TableState::NOUN))?).await.map(|()| AdminReply::Done)
        }
    }
}

/// Any table, or whatever is damaged or has vanished, which may be a season.
async fn close(app: &App, code: Code) -> Result<(), Refusal> {
    let Err(failure) = app.tables.execute(code, Command::Close { running_too: true }).await else { return Ok(()) };
    let is_lost = failure.is_permanent() && app.seasons.with(code, |_, _| ()).await.is_err_and(|it| it.is_permanent());
    let is_ended = is_lost && app.services.store.mark_over(code).await.map_err(unavailable)?;
    if is_ended { Ok(()) } else { Err(failure.into()) }
}

fn row(Account { name, bot, joined, banned, .. }: Account, connected: bool) -> PlayerRow {
    PlayerRow { name, joined: joined.to_string(), bot, banned, connected }
}

/// To the first of `choices` that is free.
async fn rename(app: &App, name: &str, choices: impl IntoIterator<Item = Name>) -> Result<AdminReply, Refusal> {
    let player = players::find(&app.services, name).await?.id;
    for choice in choices {
        if players::rename(app, player, &choice).await? {
            return Ok(AdminReply::Renamed(choice.shown));
        }
    }
    Err(ErrorCode::NameTaken.because("that name is another player's"))
}
