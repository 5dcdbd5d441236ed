//! Telling a row that was entered twice from a double-header or a replay.

use super::date::DateCells;
use super::diagnostic::{Diagnostic, Warnings};
use super::position::RowPosition;
use crate::season::MatchRecord;
use crate::{CallOff, Outcome, Rules, Season};

/// How many of a pair's earlier rows on one occasion a row is compared with.
const MAX_COMPARED: usize = 100;

/// What makes two rows the same match, besides their teams.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum RepeatScope {
    Round(u32),
    Date(u32),
    /// Neighbouring rows, by the first one's index.
    Run(u32),
}

pub(super) fn check(
    season: &Season,
    rules: &Rules,
    positions: &[RowPosition],
    dates: &[DateCells],
    warnings: &mut Warnings,
) -> Result<(), Diagnostic> {
    let (entries, mut run) = (&season.entries, 0);
    let mut keyed = Vec::with_capacity(entries.len());
    for (index, (entry, position)) in (0_u32..).zip(entries.iter().zip(positions)) {
        if entry.playoff.is_some() {
            continue;
        }
        if entries[run as usize].pair() != entry.pair() {
            run = index;
        }
        let occasion = position.round.map(RepeatScope::Round).or(position.date.map(RepeatScope::Date));
        keyed.push((occasion.unwrap_or(RepeatScope::Run(run)), entry.pair(), index));
    }
    // Most sheets are in this order already, and have no team twice on one occasion.
    keyed.sort_by_key(|&(occasion, ..)| occasion);
    let mut last_seen = vec![None; season.teams.len()];
    let crowded = keyed.chunk_by_mut(|a, b| a.0 == b.0).filter(|rows| {
        rows.iter().any(|&(occasion, [team, _], _)| last_seen[team as usize].replace(occasion) == Some(occasion))
    });
    let by_pair = crowded.flat_map(|rows| {
        rows.sort_unstable();
        rows.chunk_by(|a, b| a.1 == b.1)
    });
    for rows in by_pair {
        for (place, &(occasion, _, later)) in rows.iter().enumerate() {
            let row =
                |index: u32| (&entries[index as usize], positions[index as usize].date.map(|id| &dates[id as usize]));
            let (entry, cells) = row(later);
            let earlier = rows[..place].iter().rev().take(MAX_COMPARED).map(|&(.., index)| row(index));
            let is_void =
                |(first, _): &(&MatchRecord, _)| first.outcome == Outcome::NoResult && first.teams == entry.teams;
            if let Some((first, _)) = earlier.clone().find(is_void).filter(|_| rules.no_result.is_some()) {
                let message = format!(
                    "this may replay the match without a result on line {}, and both count: if it does, mark that one \
                     \"postponed\" and clear its score",
                    first.line.unwrap_or_default()
                );
                warnings.add(entry.line, message);
            }
            let same_time = earlier.filter(|&(first, first_cells)| {
                first.called_off != Some(CallOff::Postponed) && !are_apart([first, entry], [first_cells, cells])
            });
            for (first, first_cells) in same_time {
                let (line, [home, away]) = (first.line.unwrap_or_default(), entry.teams.map(|team| season.name(team)));
                let is_same_round = matches!(occasion, RepeatScope::Round(_))
                    && (positions[later as usize].states_round
                        || first_cells.map(|cells| cells.line) == cells.map(|cells| cells.line));
                if is_same_round && first.teams == entry.teams {
                    return Err(Diagnostic::at(
                        entry.line.unwrap_or_default(),
                        format!(
                            "{home} against {away}: this match is already on line {line}, in the same round: remove \
                             one row, correct its round, or give a double-header its two times"
                        ),
                    ));
                }
                if is_suspect(first, entry, occasion) {
                    warnings.add(
                        entry.line,
                        format!("this row repeats line {line}, and both count: remove one unless the teams met twice"),
                    );
                    break;
                }
            }
        }
    }
    Ok(())
}

/// Warns where a score that is marked as a replay's makes two teams meet more often than any others.
pub(super) fn check_replays(season: &Season, replays: &[u32], warnings: &mut Warnings) {
    if replays.is_empty() {
        return;
    }
    let is_replay = |entry: &MatchRecord| entry.line.is_some_and(|line| replays.binary_search(&line).is_ok());
    let at_one_ground: fn(&MatchRecord) -> [u32; 2] = |entry| entry.teams;
    for teams in [at_one_ground, |entry| entry.pair()] {
        let is_counted = |entry: &&MatchRecord| entry.playoff.is_none() && matches!(entry.outcome, Outcome::Played(_));
        let mut played: Vec<_> = season.entries.iter().filter(is_counted).collect();
        played.sort_by_key(|entry| teams(entry));
        let meetings = || played.chunk_by(|a, b| teams(a) == teams(b));
        let usual = meetings().filter(|rows| !rows.iter().copied().any(is_replay)).map(<[_]>::len).max().unwrap_or(1);
        let marked = meetings().filter(|rows| rows.len() > usual).flatten().filter(|entry| is_replay(entry));
        let lines: Vec<_> = marked.map(|entry| entry.line).collect();
        for &line in &lines {
            let message = "this row speaks of a replay, and every score between these teams counts: mark a match that \
                           was played again \"postponed\", and clear its score";
            warnings.add(line, message.to_owned());
        }
        if !lines.is_empty() {
            return;
        }
    }
}

/// Whether two rows differ in date or time. Dates that could not be read are compared as they are written.
fn are_apart([one, other]: [&MatchRecord; 2], cells: [Option<&DateCells>; 2]) -> bool {
    if let (Some(one), Some(other)) = (one.kickoff, other.kickoff) {
        return one.date != other.date || one.time.zip(other.time).is_some_and(|(one, other)| one != other);
    }
    let [Some(one), Some(other)] = cells else { return false };
    let differ =
        |one: &str, other: &str| one != other && one.contains(char::is_numeric) && other.contains(char::is_numeric);
    differ(&one.date, &other.date) || differ(&one.time, &other.time)
}

fn is_suspect(first: &MatchRecord, later: &MatchRecord, occasion: RepeatScope) -> bool {
    match (first.outcome, later.outcome) {
        // Some sheets list each match once from either side.
        (Outcome::Played([home, away]), Outcome::Played(score)) if first.teams != later.teams => {
            score == [away, home] && !matches!(occasion, RepeatScope::Run(_))
        }
        _ if first.teams != later.teams => false,
        (Outcome::Played(_), Outcome::Played(_)) if matches!(occasion, RepeatScope::Date(_)) => true,
        (one, other) => one == other,
    }
}
