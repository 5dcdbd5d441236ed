//! A game that has ended, and the rows that it leaves behind.

use protocol::{Code, SmolStr, Verdict};
use serde::Serialize;

use crate::ratings::{PlayerStats, rate};
use crate::sql::{sql, words};
use crate::{PlayerId, Result, Row, SqlValue, Statement, Time};

words!(Verdict { Won => "won", Drawn => "drawn", Lost => "lost", Void => "void" });

#[derive(Clone, Debug)]
pub struct FinishedGame {
    pub game: SmolStr,
    pub reason: SmolStr,
    pub ended: Time,
    pub private: bool,
    /// Only when every participant is a player.
    pub rated: bool,
    pub participants: Vec<Participant>,
}

#[derive(Clone, Debug)]
pub struct Participant {
    /// None for a built-in bot.
    pub player: Option<PlayerId>,
    pub name: SmolStr,
    pub verdict: Verdict,
    /// Whether the player has yet to be told.
    pub absent: bool,
}

/// A row of the table `results`.
#[derive(Serialize)]
pub(crate) struct ResultRow {
    pub player: PlayerId,
    ended: Time,
    code: Code,
    game: SmolStr,
    verdict: SqlValue,
    reason: SmolStr,
    opponents: SmolStr,
    private: SqlValue,
    rating: Option<i64>,
    unseen: SqlValue,
}

/// A backend stores what [`FinishedGame::settle`] makes of the players' stats inside the game's last commit.
impl FinishedGame {
    pub(crate) fn players(&self) -> impl Iterator<Item = (PlayerId, &Participant)> {
        self.participants.iter().filter_map(|participant| Some((participant.player?, participant)))
    }

    /// Takes each player's stats before the game, and gives the one after it, with their result.
    pub(crate) fn settle(
        &self,
        code: Code,
        mut before: Vec<PlayerStats>,
    ) -> impl Iterator<Item = (PlayerStats, ResultRow)> {
        if self.rated {
            rate(&mut before, &self.players().map(|(player, it)| (player, it.verdict)).collect::<Vec<_>>());
        }
        self.players().zip(before).map(move |((player, participant), mut stats)| {
            stats.count(participant.verdict);
            let others = self.participants.iter().filter(|other| other.player != Some(player));
            let result = ResultRow {
                player,
                ended: self.ended,
                code,
                game: self.game.clone(),
                verdict: participant.verdict.into(),
                reason: self.reason.clone(),
                opponents: others.map(|other| other.name.as_str()).collect::<Vec<_>>().join(" ").into(),
                private: self.private.into(),
                rating: self.rated.then(|| i64::from(stats.rating())),
                unseen: participant.absent.into(),
            };
            (stats, result)
        })
    }

    /// Settles with the statements that `run` is given, for a backend that has the stats to itself.
    pub(crate) fn store(&self, code: Code, run: impl Fn(&Statement) -> Result<Vec<Row>>) -> Result<()> {
        let text = "SELECT mu, sigma, rated, won, drawn, lost, beaten FROM tallies WHERE player = $1 AND game = $2";
        let look_up = |(player, _)| {
            run(&sql!(text, player, self.game.clone()))?.first_mut().map_or(Ok(PlayerStats::newcomer()), read_stats)
        };
        let save_stats = "INSERT INTO tallies (player, game, mu, sigma, rated, won, drawn, lost, beaten)
                          VALUES ($1, $2, $3, $4, $5, $6, $7, $8, $9) ON CONFLICT (player, game)
                          DO UPDATE SET mu = $3, sigma = $4, rated = $5, won = $6, drawn = $7, lost = $8, beaten = $9";
        let save_result = "INSERT INTO results
                           (player, ended, code, game, verdict, reason, opponents, private, rating, unseen)
                           VALUES ($1, $2, $3, $4, $5, $6, $7, $8, $9, $10)";
        for (stats, result) in self.settle(code, self.players().map(look_up).collect::<Result<_>>()?) {
            let PlayerStats { mu, sigma, rated, won, drawn, lost, beaten } = stats;
            let ResultRow { player, ended, code, game, verdict, reason, opponents, private, rating, unseen } = result;
            run(&sql!(save_stats, player, &*game, mu, sigma, rated, won, drawn, lost, &*beaten.to_string()))?;
            run(&sql!(save_result, player, ended, code, game, verdict, reason, opponents, private, rating, unseen))?;
        }
        Ok(())
    }
}

pub(crate) fn read_stats(row: &mut Row) -> Result<PlayerStats> {
    let (mu, sigma, rated) = (row.take()?, row.take()?, row.take()?);
    Ok(PlayerStats { mu, sigma, rated, won: row.take()?, drawn: row.take()?, lost: row.take()?, beaten: row.take()? })
}
