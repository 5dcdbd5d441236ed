//! What a finished game leaves behind, and the pages made from it. No query here grows with the number of games.

use protocol::{Code, PastGame, Rating, SmolStr, Verdict, limits};
use skillratings::weng_lin::WengLinRating;

use crate::ratings::{Tally, rate};
use crate::sql::{sql, words};
use crate::{PlayerId, Result, Row, Statement, Store, Time};

words!(Verdict { Won => "won", Drawn => "drawn", Lost => "lost", Void => "void" });

#[derive(Clone, Debug)]
pub struct Finish {
    pub game: SmolStr,
    pub reason: SmolStr,
    pub ended: Time,
    pub private: bool,
    /// Only when every finisher is a player.
    pub rated: bool,
    pub finishers: Vec<Finisher>,
}

#[derive(Clone, Debug)]
pub struct Finisher {
    /// None for a built-in bot.
    pub player: Option<PlayerId>,
    pub name: SmolStr,
    pub verdict: Verdict,
    /// Whether the player has yet to be told.
    pub absent: bool,
}

/// A backend runs [`Finish::lookups`], and then [`Finish::updates`] with their rows, inside the game's last commit.
impl Finish {
    fn players(&self) -> impl Iterator<Item = (PlayerId, &Finisher)> {
        self.finishers.iter().filter_map(|finisher| Some((finisher.player?, finisher)))
    }

    pub(crate) fn lookups(&self) -> impl Iterator<Item = Statement> {
        let text = "SELECT mu, sigma, rated, won, drawn, lost FROM tallies WHERE player = $1 AND game = $2";
        self.players().map(move |(player, _)| sql!(text, player, self.game.clone()))
    }

    pub(crate) fn updates(&self, code: Code, mut looked_up: Vec<Vec<Row>>) -> Result<Vec<Statement>> {
        let found = looked_up.iter_mut().map(|rows| rows.first_mut().map_or(Ok(Tally::default()), tally));
        let mut tallies = found.collect::<Result<Vec<_>>>()?;
        if self.rated {
            rate(&mut tallies, self.players().map(|(_, finisher)| finisher.verdict));
        }
        let both = self.players().zip(tallies).flat_map(|((player, finisher), mut tally)| {
            tally.count(finisher.verdict);
            [self.save_tally(player, &tally), self.save_result(code, player, finisher, &tally)]
        });
        Ok(both.collect())
    }

    fn save_tally(&self, player: PlayerId, tally: &Tally) -> Statement {
        let text = "INSERT INTO tallies (player, game, mu, sigma, rated, won, drawn, lost)
                    VALUES ($1, $2, $3, $4, $5, $6, $7, $8) ON CONFLICT (player, game)
                    DO UPDATE SET mu = $3, sigma = $4, rated = $5, won = $6, drawn = $7, lost = $8";
        let Tally { skill, rated, won, drawn, lost } = *tally;
        sql!(text, player, self.game.clone(), skill.rating, skill.uncertainty, rated, won, drawn, lost)
    }

    fn save_result(&self, code: Code, player: PlayerId, finisher: &Finisher, tally: &Tally) -> Statement {
        let text =
            "INSERT INTO results (player, ended, code, game, verdict, reason, opponents, private, rating, unseen)
                    VALUES ($1, $2, $3, $4, $5, $6, $7, $8, $9, $10)";
        let others = self.finishers.iter().filter(|other| other.player != Some(player));
        let opponents = others.map(|other| other.name.as_str()).collect::<Vec<_>>().join(" ");
        let rating = self.rated.then(|| i64::from(tally.rating()));
        let Finish { game, reason, ended, private, .. } = self;
        let Finisher { verdict, absent, .. } = *finisher;
        sql!(text, player, *ended, code, game.clone(), verdict, reason.clone(), &*opponents, *private, rating, absent)
    }
}

macro_rules! ratings {
    ($rest:literal) => {
        concat!(
            "SELECT name, bot, game, mu, sigma, rated, won, drawn, lost FROM tallies JOIN players ON id = player ",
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

    /// The latest games that ended while the player was away. Each is returned once.
    pub async fn take_unseen(&self, player: PlayerId) -> Result<Vec<PastGame>> {
        let text = past_games!("WHERE player = $1 AND unseen = 1 ORDER BY ended DESC LIMIT $2");
        let found = self.query(sql!(text, player, limits::TABLES), |row| past_game(row, true)).await?;
        if let Some(&(latest, _)) = found.first() {
            let seen = "UPDATE results SET unseen = 0 WHERE player = $1 AND unseen = 1 AND ended <= $2";
            // On a full disk the player still gets in, and hears of these games again next time.
            _ = self.transact([sql!(seen, player, latest)]).await;
        }
        Ok(found.into_iter().map(|(_, game)| game).collect())
    }
}

fn tally(row: &mut Row) -> Result<Tally> {
    let skill = WengLinRating { rating: row.take()?, uncertainty: row.take()? };
    Ok(Tally { skill, rated: row.take()?, won: row.take()?, drawn: row.take()?, lost: row.take()? })
}

fn rating(row: &mut Row) -> Result<Rating> {
    let (name, bot, game, tally) = (row.take()?, row.take()?, row.take()?, tally(row)?);
    let Tally { rated: rated_games, won, drawn, lost, .. } = tally;
    Ok(Rating {
        name,
        bot,
        game,
        rating: tally.rating(),
        provisional: tally.is_provisional(),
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
