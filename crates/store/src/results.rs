//! What a finished game leaves behind, and the pages made from it. No query here grows with the number of games.

use protocol::{Code, PastGame, Rating, SmolStr, Verdict, limits};
use serde::Serialize;
use skillratings::weng_lin::WengLinRating;

use crate::ratings::{Tally, rate};
use crate::sql::{sql, words};
use crate::{Cell, PlayerId, Result, Row, Statement, Store, Time};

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

/// A row of the table `tallies`.
#[derive(Serialize)]
pub(crate) struct TallyRow {
    pub player: PlayerId,
    pub game: SmolStr,
    mu: f64,
    sigma: f64,
    rated: u32,
    won: u32,
    drawn: u32,
    lost: u32,
}

/// A row of the table `results`.
#[derive(Serialize)]
pub(crate) struct ResultRow {
    pub player: PlayerId,
    ended: Time,
    code: Code,
    game: SmolStr,
    verdict: Cell,
    reason: SmolStr,
    opponents: SmolStr,
    private: Cell,
    rating: Option<i64>,
    unseen: Cell,
}

/// A backend stores what [`Finish::settle`] makes of the players' tallies inside the game's last commit.
impl Finish {
    pub(crate) fn players(&self) -> impl Iterator<Item = (PlayerId, &Finisher)> {
        self.finishers.iter().filter_map(|finisher| Some((finisher.player?, finisher)))
    }

    /// Takes each player's tally before the game, and gives the one after it, with their result.
    pub(crate) fn settle(&self, code: Code, mut tallies: Vec<Tally>) -> impl Iterator<Item = (Tally, ResultRow)> {
        if self.rated {
            rate(&mut tallies, self.players().map(|(_, finisher)| finisher.verdict));
        }
        self.players().zip(tallies).map(move |((player, finisher), mut tally)| {
            tally.count(finisher.verdict);
            let others = self.finishers.iter().filter(|other| other.player != Some(player));
            let result = ResultRow {
                player,
                ended: self.ended,
                code,
                game: self.game.clone(),
                verdict: finisher.verdict.into(),
                reason: self.reason.clone(),
                opponents: others.map(|other| other.name.as_str()).collect::<Vec<_>>().join(" ").into(),
                private: self.private.into(),
                rating: self.rated.then(|| i64::from(tally.rating())),
                unseen: finisher.absent.into(),
            };
            (tally, result)
        })
    }

    /// Settles with the statements that `run` is given, for a backend that has the tallies to itself.
    pub(crate) fn store(&self, code: Code, run: impl Fn(&Statement) -> Result<Vec<Row>>) -> Result<()> {
        let text = "SELECT mu, sigma, rated, won, drawn, lost FROM tallies WHERE player = $1 AND game = $2";
        let look_up =
            |(player, _)| run(&sql!(text, player, self.game.clone()))?.first_mut().map_or(Ok(Tally::default()), tally);
        for (tally, result) in self.settle(code, self.players().map(look_up).collect::<Result<_>>()?) {
            run(&TallyRow::new(result.player, &self.game, &tally).save())?;
            run(&result.save())?;
        }
        Ok(())
    }
}

impl TallyRow {
    pub fn new(player: PlayerId, game: &SmolStr, tally: &Tally) -> TallyRow {
        let Tally { skill, rated, won, drawn, lost } = *tally;
        TallyRow { player, game: game.clone(), mu: skill.rating, sigma: skill.uncertainty, rated, won, drawn, lost }
    }

    fn save(self) -> Statement {
        let text = "INSERT INTO tallies (player, game, mu, sigma, rated, won, drawn, lost)
                    VALUES ($1, $2, $3, $4, $5, $6, $7, $8) ON CONFLICT (player, game)
                    DO UPDATE SET mu = $3, sigma = $4, rated = $5, won = $6, drawn = $7, lost = $8";
        let TallyRow { player, game, mu, sigma, rated, won, drawn, lost } = self;
        sql!(text, player, game, mu, sigma, rated, won, drawn, lost)
    }
}

impl ResultRow {
    fn save(self) -> Statement {
        let text =
            "INSERT INTO results (player, ended, code, game, verdict, reason, opponents, private, rating, unseen)
                    VALUES ($1, $2, $3, $4, $5, $6, $7, $8, $9, $10)";
        let ResultRow { player, ended, code, game, verdict, reason, opponents, private, rating, unseen } = self;
        sql!(text, player, ended, code, game, verdict, reason, opponents, private, rating, unseen)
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

pub(crate) fn tally(row: &mut Row) -> Result<Tally> {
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
