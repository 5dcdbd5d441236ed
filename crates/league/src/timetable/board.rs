//! The matches' times while they are being chosen, and which matches are in each other's way.

use std::collections::BTreeMap;
use std::ops::Range;

use super::demands::{Demands, MINUTES_A_DAY, Need};
use crate::Season;
use crate::season::MatchRecord;

/// Its lists are indexed like the season's matches, which are in the order of their rounds.
pub(super) struct Board<'a> {
    pub season: &'a Season,
    pub demands: &'a Demands,
    pub time_of: Vec<Option<usize>>,
    /// The start of each match's day, in minutes from the first.
    midnights: Vec<i64>,
    /// The matches that could come too close to each one, with the gap that they must keep.
    neighbours: Vec<Vec<(usize, i64)>>,
}

impl<'a> Board<'a> {
    pub fn new(season: &'a Season, demands: &'a Demands, needs: &[Vec<Need>]) -> Self {
        let first_day = season.entries.first().and_then(MatchRecord::date);
        let midnight = |entry: &MatchRecord| {
            first_day.zip(entry.date()).map_or(0, |(first, own)| first.duration_until(own).as_mins())
        };
        let midnights: Vec<_> = season.entries.iter().map(midnight).collect();
        let (mut neighbours, mut users) = (vec![Vec::new(); needs.len()], BTreeMap::<Need, Vec<usize>>::new());
        for (index, need) in
            needs.iter().enumerate().flat_map(|(index, own)| own.iter().map(move |&need| (index, need)))
        {
            let (earlier, gap) = (users.entry(need).or_default(), demands.gap(need));
            let is_near = |other: &&usize| midnights[index] - midnights[**other] - MINUTES_A_DAY < gap;
            for &other in earlier.iter().rev().take_while(is_near) {
                neighbours[index].push((other, gap));
                neighbours[other].push((index, gap));
            }
            earlier.push(index);
        }
        for own in &mut neighbours {
            // Of two reasons to keep apart, the one with the wider gap is enough.
            own.sort_unstable_by_key(|&(other, gap)| (other, -gap));
            own.dedup_by_key(|&mut (other, _)| other);
        }
        Self { season, demands, time_of: vec![None; needs.len()], midnights, neighbours }
    }

    fn start(&self, index: usize, time: usize) -> i64 {
        self.midnights[index] + self.demands.times[time]
    }

    /// The matches that keep this one from kicking off at `time`, whatever the pitches.
    pub fn in_the_way(&self, index: usize, time: usize) -> impl Iterator<Item = usize> {
        let start = self.start(index, time);
        let is_close = move |&&(other, gap): &&(usize, i64)| {
            self.time_of[other].is_some_and(|theirs| (self.start(other, theirs) - start).abs() < gap)
        };
        self.neighbours[index].iter().filter(is_close).map(|&(other, _)| other)
    }

    /// Swaps the times of two matches, unless that would put one in another's way.
    pub fn try_swap(&mut self, one: usize, other: usize) -> bool {
        self.time_of.swap(one, other);
        let is_clear =
            |index: usize| self.time_of[index].is_none_or(|time| self.in_the_way(index, time).next().is_none());
        let is_allowed = is_clear(one) && is_clear(other);
        if !is_allowed {
            self.time_of.swap(one, other);
        }
        is_allowed
    }

    /// The first time at which a match can kick off with a rest after all the matches before it.
    pub fn first_time_after_earlier(&self, index: usize) -> usize {
        let last_start = (0..index).filter_map(|other| Some(self.start(other, self.time_of[other]?))).max();
        let ready = last_start.map_or(i64::MIN, |start| start + self.demands.length + self.demands.rest);
        self.demands.times.partition_point(|&time| self.midnights[index] + time < ready)
    }
}

/// The runs of matches for which `key` is the same.
pub(super) fn runs<K: PartialEq>(season: &Season, key: impl Fn(&MatchRecord) -> K) -> Vec<Range<usize>> {
    let mut end = 0;
    let range = |run: &[MatchRecord]| {
        end += run.len();
        end - run.len()..end
    };
    season.entries.chunk_by(|one, other| key(one) == key(other)).map(range).collect()
}
