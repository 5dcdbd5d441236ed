//! The leaderboard and profiles.

use games::GameKind;
use protocol::{Answer, ErrorCode, Leaderboard, Profile, Reply};
use store::Time;

use super::connection::Connection;
use crate::players;
use crate::refusals::unavailable;

/// A page costs as much as all those before it, so the board has an end.
const MAX_OFFSET: usize = 10_000;

impl Connection {
    pub(super) async fn leaderboard(&self, game: &str, offset: usize) -> Answer {
        let game = GameKind::named(game)?.name();
        if offset > MAX_OFFSET {
            return Err(ErrorCode::BadRequest.because(format!("`offset` can be {MAX_OFFSET} at most")));
        }
        let (leaders, more) = self.services.store.leaders(game, offset).await.map_err(unavailable)?;
        let more = more && offset + leaders.len() <= MAX_OFFSET;
        Ok(Reply::Leaderboard(Box::new(Leaderboard { game: game.into(), leaders, offset, more })))
    }

    pub(super) async fn rating_history(&self, name: Option<&str>, game: &str) -> Answer {
        let game = GameKind::named(game)?.name();
        self.may_read_history()?;
        let account = players::find(&self.services, name.unwrap_or(&self.me()?.name())).await?;
        Ok(Reply::RatingHistory {
            points: self.services.store.rating_history(account.id, game).await.map_err(unavailable)?,
        })
    }

    pub(super) async fn profile(&self, name: Option<&str>, before: Option<i64>) -> Answer {
        let (me, store) = (self.me()?, &self.services.store);
        let account = players::find(&self.services, name.unwrap_or(&me.name())).await?;
        let (before, own) = (Time(before.unwrap_or(i64::MAX)), account.id == me.player());
        let (past, older) = store.past_games(account.id, before, own).await.map_err(unavailable)?;
        Ok(Reply::Profile(Box::new(Profile {
            ratings: store.ratings_of(account.id).await.map_err(unavailable)?,
            name: account.name,
            bot: account.bot,
            joined: account.joined.to_string(),
            past,
            older: older.map(|time| time.0),
        })))
    }
}
