//! A batch of commits as the function `store_batch` takes it, with the results of the games that end in it.

use std::collections::HashMap;

use protocol::{Code, SmolStr};
use serde::Serialize;
use serde_json::{Value, json};

use super::statements::cells;
use crate::finished_game::{ResultRow, read_stats};
use crate::pg_client::Pool;
use crate::ratings::PlayerStats;
use crate::{Append, Commit, FinishedGame, JournalMeta, PlayerId, Result, Row, Time};

/// The locks among which all players' tallies are shared out.
const STRIPES: i64 = 256;

type StatsByPlayer = HashMap<(PlayerId, SmolStr), PlayerStats>;

pub(super) struct Batch<'a> {
    /// The journals to lock.
    pub codes: Vec<&'a str>,
    /// In rising order.
    pub stripes: Vec<i32>,
    pub json: String,
}

#[derive(Default, Serialize)]
struct CommitEntry<'a> {
    appends: Vec<AppendEntry<'a>>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    based_on: Vec<StatsRow>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    tallies: Vec<StatsRow>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    results: Vec<ResultRow>,
}

/// A row of the table `tallies`.
#[derive(Serialize)]
struct StatsRow {
    player: PlayerId,
    game: SmolStr,
    #[serde(flatten)]
    stats: PlayerStats,
}

#[derive(Serialize)]
struct AppendEntry<'a> {
    code: Code,
    position: usize,
    length: usize,
    at: Time,
    events: &'a str,
    #[serde(flatten)]
    meta: Option<Value>,
}

impl<'a> Batch<'a> {
    /// Takes no lock: a commit carries the tallies that it started from, and is turned back if they have changed.
    pub async fn prepare(pool: &Pool, commits: &[&'a Commit]) -> Result<Batch<'a>> {
        let appends = || commits.iter().copied().flatten();
        let participants = appends().filter_map(finish).flat_map(|finish| finish.players().map(|(player, _)| player.0));
        let participants: Vec<_> = participants.collect();
        let mut tallies = look_up(pool, &participants).await?;
        let units: Vec<_> = commits.iter().map(|commit| unit(commit, &mut tallies)).collect();

        let mut stripes: Vec<_> = participants.iter().map(|player| player.rem_euclid(STRIPES) as i32).collect();
        stripes.sort_unstable();
        stripes.dedup();
        let json = serde_json::to_string(&units).expect("a batch is plain data");
        Ok(Batch { codes: appends().map(|append| append.code.as_str()).collect(), stripes, json })
    }
}

fn finish(append: &Append) -> Option<&FinishedGame> {
    append.meta.as_ref()?.finished.as_ref()
}

async fn look_up(pool: &Pool, players: &[i64]) -> Result<StatsByPlayer> {
    if players.is_empty() {
        return Ok(StatsByPlayer::new());
    }
    let text = "SELECT player, game, mu, sigma, rated, won, drawn, lost, beaten FROM tallies WHERE player = ANY ($1)";
    let read = |row| {
        let mut row = Row(cells(row)?.into_iter());
        Ok(((row.take()?, row.take()?), read_stats(&mut row)?))
    };
    pool.run(text, &[&players]).await?.iter().map(read).collect()
}

/// Leaves the new tallies in `tallies`, for a player's next finish in the batch to start from.
fn unit<'a>(commit: &'a Commit, tallies: &mut StatsByPlayer) -> CommitEntry<'a> {
    let mut unit = CommitEntry { appends: commit.iter().map(entry).collect(), ..CommitEntry::default() };
    for (code, finish) in commit.iter().filter_map(|append| Some((append.code, finish(append)?))) {
        let key = |player| (player, finish.game.clone());
        let before = finish.players().map(|(player, _)| tallies.get(&key(player)).cloned());
        let before: Vec<_> = before.map(|stats| stats.unwrap_or_else(PlayerStats::newcomer)).collect();
        for (before, (after, result)) in before.iter().zip(finish.settle(code, before.clone())) {
            tallies.insert(key(result.player), after.clone());
            let row = |stats| StatsRow { player: result.player, game: finish.game.clone(), stats };
            match unit.tallies.iter_mut().find(|it| (it.player, &it.game) == (result.player, &finish.game)) {
                Some(earlier) => earlier.stats = after,
                None => {
                    unit.based_on.push(row(before.clone()));
                    unit.tallies.push(row(after));
                }
            }
            unit.results.push(result);
        }
    }
    unit
}

fn entry(append: &Append) -> AppendEntry<'_> {
    let meta =
        append.meta.as_deref().map(|JournalMeta { kind, status, due, listing, public, joined, left, .. }| {
            json!({"kind": kind, "status": status, "due": due, "listing": listing, "public": i64::from(*public),
               "joined": joined, "gone": left})
        });
    let Append { code, position, at, ref events, .. } = *append;
    AppendEntry { code, position, length: append.end(), at, events, meta }
}
