//! Ratings and past games. No query here grows with the number of games, but that for one player's whole history.

use std::time::Duration;

use protocol::{PastGame, Rating, RatingPoint, SmolStr, limits};
use tokio::time::timeout;

use crate::finished_game::read_stats;
use crate::ratings::PlayerStats;
use crate::sql::sql;
use crate::{PlayerId, Result, Row, Store, Time, Transaction};

/// A rating's history is thinned to about this many points.
const HISTORY_POINTS: usize = 200;

macro_rules! ratings {
    ($rest:literal) => {
        concat!(
            "SELECT name, bot, game, mu, sigma, rated, won, drawn, lost, beaten
             FROM tallies JOIN players ON id = player ",
            $rest
        )
    };
}

macro_rules! past_games {
    ($rest:literal) => {
        concat!("SELECT ended, private, code, game, opponents, verdict, reason, rating FROM results ", $rest)
    };
}

impl Store {
    pub async fn ratings_of(&self, player: PlayerId) -> Result<Vec<Rating>> {
        self.query(sql!(ratings!("WHERE player = $1 ORDER BY game"), player), rating).await
    }

    /// A page of the leaderboard, and whether another follows.
    pub async fn leaders(&self, game: &str, offset: usize) -> Result<(Vec<Rating>, bool)> {
        let text = ratings!("WHERE game = $1 AND rated > 0 AND banned = 0 ORDER BY mu DESC, player LIMIT $2 OFFSET $3");
        let _one_at_a_time = self.slow_query.lock().await;
        let mut leaders = self.query(sql!(text, game, limits::PAGE + 1, offset), rating).await?;
        let more = leaders.len() > limits::PAGE;
        leaders.truncate(limits::PAGE);
        Ok((leaders, more))
    }

    /// A page of past games, the newest first, and the `before` of the next. Only `own` pages name private tables.
    pub async fn past_games(&self, player: PlayerId, before: Time, own: bool) -> Result<(Vec<PastGame>, Option<Time>)> {
        let text = past_games!("WHERE player = $1 AND ended < $2 ORDER BY ended DESC LIMIT $3");
        let mut found = self.query(sql!(text, player, before, limits::PAGE + 1), |row| past_game(row, own)).await?;
        let older = (found.len() > limits::PAGE).then(|| found[limits::PAGE - 1].0);
        found.truncate(limits::PAGE);
        Ok((found.into_iter().map(|(_, game)| game).collect(), older))
    }

    /// The rating after the first rated game, the last, and evenly spaced ones between them.
    pub async fn rating_history(&self, player: PlayerId, game: &str) -> Result<Vec<RatingPoint>> {
        let text = "SELECT ended, rating FROM (
                        SELECT ended, rating, row_number() OVER (ORDER BY ended) AS number, count(*) OVER () AS total
                        FROM results WHERE player = $1 AND game = $2 AND rating IS NOT NULL
                    ) AS rated WHERE (number - 1) % ((total - 1) / $3 + 1) = 0 OR number = total ORDER BY ended";
        let point = |row: &mut Row| {
            Ok(RatingPoint { ended: row.take::<Time>()?.to_string(), rating: row.take::<i64>()? as i32 })
        };
        let _one_at_a_time = self.slow_query.lock().await;
        self.query(sql!(text, player, game, HISTORY_POINTS), point).await
    }

    /// The latest games that ended while the player was away. They are marked as seen, unless that write fails, takes
    /// too long or is cancelled.
    pub async fn take_unseen(&self, player: PlayerId) -> Result<Vec<PastGame>> {
        let text = past_games!("WHERE player = $1 AND unseen = 1 ORDER BY ended DESC LIMIT $2");
        let found = self.query(sql!(text, player, limits::TABLES), |row| past_game(row, true)).await?;
        if let Some(&(latest, _)) = found.first() {
            let seen =
                sql!("UPDATE results SET unseen = 0 WHERE player = $1 AND unseen = 1 AND ended <= $2", player, latest);
            let unseen = |(ended, game): &(Time, PastGame)| {
                let text = "UPDATE results SET unseen = 1 WHERE player = $1 AND ended = $2 AND code = $3";
                sql!(text, player, *ended, game.table)
            };
            let [seen, undo] = [vec![seen], found.iter().map(unseen).collect()]
                .map(|statements| Transaction { condition: None, statements });
            // On a full or stuck disk the player still gets in.
            if let Ok(Ok(Some(stored))) =
                timeout(Duration::from_millis(500), self.transact_provisionally(seen, undo)).await
            {
                stored.confirm();
            }
        }
        Ok(found.into_iter().map(|(_, game)| game).collect())
    }
}

fn rating(row: &mut Row) -> Result<Rating> {
    let (name, bot, game, stats) = (row.take()?, row.take()?, row.take()?, read_stats(row)?);
    let PlayerStats { rated: rated_games, won, drawn, lost, .. } = stats;
    Ok(Rating {
        name,
        bot,
        game,
        rating: stats.rating(),
        provisional: stats.is_provisional(),
        rated_games,
        won,
        drawn,
        lost,
    })
}

fn past_game(row: &mut Row, own: bool) -> Result<(Time, PastGame)> {
    let (ended, private): (Time, bool) = (row.take()?, row.take()?);
    let game = PastGame {
        table: Some(row.take()?).filter(|_| own || !private),
        game: row.take()?,
        ended: ended.to_string(),
        opponents: row.take::<SmolStr>()?.split(' ').map(SmolStr::new).collect(),
        verdict: row.take()?,
        reason: row.take()?,
        rating: row.take::<Option<i64>>()?.map(|rating| rating as i32),
    };
    Ok((ended, game))
}
