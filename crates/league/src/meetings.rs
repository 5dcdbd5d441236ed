//! How often each pair of teams meets.

use std::collections::BTreeMap;

use foldhash::{HashMap, HashSet};

use crate::season::MatchRecord;
use crate::{CallOff, Season};

/// How many of a pair's later rows are searched for a replay.
const REPLAY_WINDOW: usize = 200;

/// Play-offs are not counted.
pub(crate) struct MeetingCounts {
    teams: usize,
    /// By `home * teams + away`.
    hosted: Vec<u16>,
}

impl MeetingCounts {
    pub fn new<'a>(teams: usize, matches: impl IntoIterator<Item = &'a MatchRecord>) -> Self {
        let mut hosted = vec![0_u16; teams * teams];
        for MatchRecord { teams: [home, away], .. } in matches.into_iter().filter(|entry| entry.playoff.is_none()) {
            let count = &mut hosted[*home as usize * teams + *away as usize];
            *count = count.saturating_add(1);
        }
        Self { teams, hosted }
    }

    pub fn hosted(&self, home: usize, away: usize) -> usize {
        self.hosted[home * self.teams + away].into()
    }

    pub fn between(&self, one: usize, other: usize) -> usize {
        self.hosted(one, other) + self.hosted(other, one)
    }

    /// Every pair of teams once, whether or not they meet.
    pub fn pairs(&self) -> impl Iterator<Item = (usize, usize)> + Clone + use<> {
        let teams = self.teams;
        (0..teams).flat_map(move |one| (one + 1..teams).map(move |other| (one, other)))
    }

    /// How often most pairs meet, of those that do.
    pub fn usual(&self) -> Option<usize> {
        most_common(self.pairs().map(|(one, other)| self.between(one, other)).filter(|&count| count > 0))
    }
}

/// Of equally common values, the greatest.
pub(crate) fn most_common<T: Ord>(values: impl IntoIterator<Item = T>) -> Option<T> {
    let mut counts = BTreeMap::<T, usize>::new();
    values.into_iter().for_each(|value| *counts.entry(value).or_default() += 1);
    counts.into_iter().max_by_key(|&(_, count)| count).map(|(value, _)| value)
}

impl Season {
    /// The indices of the postponed matches that a later row makes up for: one in the same round, or one more than the
    /// pair would otherwise have.
    pub(crate) fn replayed(&self) -> HashSet<usize> {
        let is_postponed = |entry: &MatchRecord| entry.called_off == Some(CallOff::Postponed);
        let fixture = |entry: &MatchRecord| (entry.pair(), entry.playoff.as_ref().map(|playoff| playoff.name.clone()));
        let postponed = self.entries.iter().filter(|entry| is_postponed(entry));
        let mut rows_by_pair: HashMap<_, Vec<usize>> = postponed.map(|entry| (fixture(entry), Vec::new())).collect();
        let (mut replayed, mut replays) = (HashSet::default(), HashSet::default());
        if rows_by_pair.is_empty() {
            return replayed;
        }
        for (index, entry) in self.entries.iter().enumerate() {
            rows_by_pair.entry(fixture(entry)).and_modify(|rows| rows.push(index));
        }
        let unaffected = self.entries.iter().filter(|entry| !rows_by_pair.contains_key(&fixture(entry)));
        let usual = MeetingCounts::new(self.teams.len(), unaffected).usual();
        for rows in rows_by_pair.values() {
            let expected = match &self.entries[rows[0]] {
                first if first.playoff.is_some() => 1,
                first => usual.unwrap_or(if first.round.is_some() { rows.len() } else { 1 }),
            };
            let mut surplus = rows.len().saturating_sub(expected);
            for in_same_round in [true, false] {
                for (place, &index) in rows.iter().enumerate() {
                    let first = &self.entries[index];
                    if !is_postponed(first) || replayed.contains(&index) {
                        continue;
                    }
                    let is_replay = |later: &MatchRecord| match in_same_round {
                        _ if first.kickoff != later.kickoff && first.date() == later.date() => false,
                        true => first.round.is_some() && first.round == later.round,
                        false => surplus > 0 && first.teams == later.teams,
                    };
                    let mut later = rows[place + 1..].iter().take(REPLAY_WINDOW).filter(|&row| !replays.contains(row));
                    if let Some(&replay) = later.find(|&&row| is_replay(&self.entries[row])) {
                        replayed.insert(index);
                        replays.insert(replay);
                        surplus = surplus.saturating_sub(1);
                    }
                }
            }
        }
        replayed
    }

    /// Each match once: without the rows that a replay makes up for.
    pub(crate) fn meeting_counts(&self) -> MeetingCounts {
        let replayed = self.replayed();
        let matches = self.entries.iter().enumerate().filter(|(index, _)| !replayed.contains(index));
        MeetingCounts::new(self.teams.len(), matches.map(|(_, entry)| entry))
    }
}
