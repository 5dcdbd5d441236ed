//! Which request goes where.

use games::GAMES;
use protocol::{GameInfo, Refusal, Reply, Request, ServerInfo, Welcome};

use super::connection::{Connection, Response};
use crate::encoded::Encoded;
use crate::season::Action as SeasonAction;
use crate::table::Action;

impl Connection {
    pub(super) async fn dispatch(&self, request: Request) -> Result<Response, Refusal> {
        if !matches!(request, Request::Ping | Request::Server | Request::Hello(_) | Request::Redeem { .. }) {
            self.me()?;
        }
        let done = |()| Reply::Done {};
        let object = |field, document| Ok(Response::Encoded(Encoded::object("{", [(field, document)])));
        let reply = match request {
            Request::Ping => Ok(Reply::Done {}),
            Request::Server => Ok(self.describe_server()),
            Request::Hello(hello) => self.hello(hello).await.map(welcomed),
            Request::Redeem { code } => self.redeem(&code).await.map(welcomed),
            Request::Rename { name } => self.rename(&name).await.map(welcomed),
            Request::Link => self.offer_link().await,
            Request::Mute { name, on } => self.mute(&name, on).await,

            Request::Games => Ok(games()),
            Request::Tables { offset } => self.services.lobby.page(offset).await.map(Reply::Tables),
            Request::FollowLobby { on } => self.follow_lobby(on).await.map(done),
            Request::Online { offset } => {
                self.services.online.page(&self.services.people, offset).await.map(Reply::Online)
            }
            Request::Create(create) => self.create(create).await,
            Request::Challenge(challenge) => self.challenge(challenge).await,
            Request::Quick { game } => self.quick(&game).await,
            Request::Join { table } => self.join(&table).await.map(done),
            Request::AddBot { table, bot } => self.act(&table, Action::AddBot(bot)).await.map(done),
            Request::Remove { table, seat } => self.act(&table, Action::Remove(seat)).await.map(done),
            Request::Start { table } => self.act(&table, Action::Start).await.map(done),
            Request::Move { table, seq, name } => self.act(&table, Action::Move { seq, name }).await.map(done),
            Request::Rematch { table } => self.rematch(&table).await,
            Request::Watch { table } => self.watch(&table).await.map(done),
            Request::Hint { table } => self.hint(&table).await,
            Request::Leave { table, resign } => self.leave(&table, resign).await.map(done),
            Request::StandIn { table, seat } => self.act(&table, Action::StandIn(seat)).await.map(done),
            Request::Claim { table, seat } => self.act(&table, Action::Claim(seat)).await.map(done),
            Request::Chat { table, text } => self.say(&table, &text).await.map(done),

            Request::Leaderboard { game, offset } => self.leaderboard(&game, offset).await,
            Request::Profile { name, before } => self.profile(name.as_deref(), before).await,
            Request::RatingHistory { name, game } => self.rating_history(name.as_deref(), &game).await,

            Request::Seasons => self.seasons().await,
            Request::CreateSeason(create) => self.create_season(create).await,
            Request::JoinSeason { season } => self.join_season(&season).await,
            Request::StartSeason { season } => self.act_in_season(&season, SeasonAction::Start).await,
            Request::CloseSeason { season } => self.act_in_season(&season, SeasonAction::Close).await,
            Request::Withdraw { season, name } => self.act_in_season(&season, SeasonAction::Withdraw(name)).await,
            Request::SetDeadline { season, deadline } => {
                self.act_in_season(&season, SeasonAction::SetDeadline(deadline)).await
            }

            Request::History { table } => return self.history(&table).await.map(Response::Encoded),
            Request::Record { table } => return object("record", self.record(&table).await?),
            Request::Replay { table } => return self.replay(&table).await.map(Response::Encoded),
            Request::Season { season, follow, round } => {
                return self.season(&season, follow, round).await.map(Response::Encoded);
            }
            Request::ExportSeason { season, format } => {
                return object("sheet", self.sheet(&season, format, true).await?);
            }
        };
        reply.map(Response::Reply)
    }

    /// For someone who has not greeted. A record or a sheet comes as the file that it is.
    pub(super) async fn dispatch_for_visitor(&self, request: Request) -> Result<Response, Refusal> {
        Ok(Response::Encoded(match request {
            Request::Games => return Ok(Response::Reply(games())),
            Request::Record { table } => self.record(&table).await?.into(),
            Request::Replay { table } => self.replay(&table).await?,
            Request::Season { season, round, .. } => self.season(&season, false, round).await?,
            Request::ExportSeason { season, format } => self.sheet(&season, format, false).await?.into(),
            other => return Box::pin(self.dispatch(other)).await,
        }))
    }

    fn describe_server(&self) -> Reply {
        Reply::Server(Box::new(ServerInfo {
            version: env!("CARGO_PKG_VERSION").into(),
            doors: self.app.doors.lock().clone(),
            invitation: self.services.config.invitation.is_some(),
        }))
    }
}

fn games() -> Reply {
    Reply::Games { games: GAMES.iter().map(GameInfo::from).collect() }
}

fn welcomed(welcome: Welcome) -> Reply {
    Reply::Welcome(Box::new(welcome))
}
