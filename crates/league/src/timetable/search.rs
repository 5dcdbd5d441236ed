//! Finding times for the matches, a day at a time, so that each day ends as early as it can.
//!
//! Each match takes the earliest time that is free. One that finds none takes the time at which it turns out the fewest
//! others, and those wait their turn and may not come straight back: a tabu search over partial timetables. Once all
//! have a time, the day's last time is given up and the search goes on, until it fails.

use std::collections::VecDeque;
use std::ops::Range;

use super::board::{Board, runs};
use super::demands::{Demands, Need, Obstacle};
use crate::Season;
use crate::progress::{ScheduleProgress, Watch};
use crate::rng::Rng;
use crate::season::MatchRecord;

/// A search gives up after this many steps, and some more for each match.
const STEPS: usize = 20_000;
const STEPS_A_MATCH: usize = 50;
const STEPS_BETWEEN_REPORTS: usize = 256;
/// The most steps for which a match stays away from the time that it lost.
const TABU_STEPS: usize = 10;
/// One choice in this many is left to chance, so that the search cannot go round in a circle.
const RANDOM_CHOICE: usize = 50;

/// An obstacle, and one of the matches that it stands in the way of.
pub(super) type Failure = (Obstacle, usize);

pub(super) fn solve<'a>(
    season: &'a Season,
    demands: &'a Demands,
    seed: u64,
    watch: &mut Watch,
) -> Result<Board<'a>, Failure> {
    let needs: Vec<_> = season.entries.iter().map(|entry| demands.needs(season, entry)).collect();
    let all_times = 0..demands.times.len();
    for day in runs(season, MatchRecord::date) {
        demands.count(&needs[day.clone()], all_times.clone()).map_err(|obstacle| (obstacle, day.start))?;
    }
    let (mut board, mut rng) = (Board::new(season, demands, &needs), Rng::new(seed));
    // Each round of the play-offs follows all that is before it, also on the same day.
    for matches in runs(season, |entry| (entry.date(), entry.playoff.as_ref().and(entry.round))) {
        let (first, is_playoff) = (matches.start, season.entries[matches.start].playoff.is_some());
        let earliest = if is_playoff { board.first_time_after_earlier(first) } else { 0 };
        let mut search = Search::new(&mut board, matches.clone(), &mut rng);
        search.run(&needs[matches], earliest..all_times.end, watch).map_err(|obstacle| match obstacle {
            Obstacle::Stopped => (obstacle, first),
            _ if earliest > 0 => (Obstacle::NoTimeLeft, first),
            _ => (obstacle, first),
        })?;
    }
    Ok(board)
}

struct Search<'s, 'a> {
    board: &'s mut Board<'a>,
    matches: Range<usize>,
    /// The matches that are under way at each time.
    playing: Vec<Vec<usize>>,
    rng: &'s mut Rng,
}

impl<'s, 'a> Search<'s, 'a> {
    fn new(board: &'s mut Board<'a>, matches: Range<usize>, rng: &'s mut Rng) -> Self {
        Self { playing: vec![Vec::new(); board.demands.times.len()], board, matches, rng }
    }

    /// Leaves the shortest timetable that it finds on the board.
    fn run(&mut self, needs: &[Vec<Need>], mut window: Range<usize>, watch: &mut Watch) -> Result<(), Obstacle> {
        let mut shortest = None;
        let obstacle = loop {
            if let Err(obstacle) =
                self.board.demands.count(needs, window.clone()).and_then(|()| self.fill(&window, watch))
            {
                break obstacle;
            }
            let times = self.board.time_of[self.matches.clone()].to_vec();
            window.end = times.iter().flatten().copied().max().unwrap_or(window.start);
            shortest = Some(times);
        };
        let times = shortest.filter(|_| !matches!(obstacle, Obstacle::Stopped)).ok_or(obstacle)?;
        self.board.time_of[self.matches.clone()].copy_from_slice(&times);
        Ok(())
    }

    /// Gives every match a time within `window`.
    fn fill(&mut self, window: &Range<usize>, watch: &mut Watch) -> Result<(), Obstacle> {
        let is_waiting = |&index: &usize| self.board.time_of[index].is_none_or(|time| time >= window.end);
        let mut waiting: VecDeque<_> = self.matches.clone().filter(is_waiting).collect();
        waiting.iter().for_each(|&index| _ = self.remove(index));
        let mut tabu_until = vec![vec![0; window.end]; self.matches.len()];
        for step in 0..STEPS + STEPS_A_MATCH * self.matches.len() {
            let progress = ScheduleProgress::Placing(self.matches.start, self.board.time_of.len());
            if step % STEPS_BETWEEN_REPORTS == 0 && watch(progress).is_break() {
                return Err(Obstacle::Stopped);
            }
            let Some(index) = waiting.pop_front() else { return Ok(()) };
            let own_tabu = &tabu_until[index - self.matches.start];
            let time = self.choose(index, window, |time| own_tabu[time] > step);
            // A match of an earlier day stays where it is.
            if self.board.in_the_way(index, time).any(|other| other < self.matches.start) {
                waiting.push_back(index);
                continue;
            }
            while let Some(other) = self.next_to_turn_out(index, time) {
                let lost = self.remove(other).unwrap_or(time);
                tabu_until[other - self.matches.start][lost] = step + 2 + self.rng.below(TABU_STEPS);
                waiting.push_back(other);
            }
            self.board.time_of[index] = Some(time);
            self.covered_by(time).for_each(|during| self.playing[during].push(index));
        }
        Err(Obstacle::NotFound)
    }

    /// The earliest free time, or else one that turns out the fewest matches.
    fn choose(&mut self, index: usize, window: &Range<usize>, is_tabu: impl Fn(usize) -> bool) -> usize {
        let mut costs = Vec::new();
        for time in window.clone() {
            match self.cost(index, time) {
                0 => return time,
                cost if !is_tabu(time) => costs.push((cost, time)),
                _ => {}
            }
        }
        let fewest = costs.iter().map(|&(cost, _)| cost).min();
        costs.retain(|&(cost, _)| Some(cost) == fewest);
        match costs.get(self.rng.below(costs.len())) {
            Some(&(_, time)) if self.rng.below(RANDOM_CHOICE) > 0 => time,
            _ => window.start + self.rng.below(window.len()),
        }
    }

    /// About how many matches would have to go for this one to kick off at `time`.
    fn cost(&self, index: usize, time: usize) -> usize {
        let in_the_way: Vec<_> = self.board.in_the_way(index, time).collect();
        let stays_full = |during: usize| !self.playing[during].iter().any(|other| in_the_way.contains(other));
        in_the_way.len() + usize::from(self.full_times(time).any(stays_full))
    }

    fn next_to_turn_out(&mut self, index: usize, time: usize) -> Option<usize> {
        let in_the_way = self.board.in_the_way(index, time).next();
        in_the_way.or_else(|| {
            let full = self.full_times(time).next()?;
            Some(self.playing[full][self.rng.below(self.playing[full].len())])
        })
    }

    /// The times during a match at `time` at which every pitch is taken.
    fn full_times(&self, time: usize) -> impl Iterator<Item = usize> {
        self.covered_by(time).filter(|&during| self.playing[during].len() >= self.board.demands.pitches)
    }

    /// The times at which a match that kicks off at `time` is under way.
    fn covered_by(&self, time: usize) -> Range<usize> {
        let Demands { times, length, .. } = self.board.demands;
        time..times.partition_point(|&start| start < times[time] + length)
    }

    /// Returns the time that the match had.
    fn remove(&mut self, index: usize) -> Option<usize> {
        let time = self.board.time_of[index].take()?;
        self.covered_by(time).for_each(|during| self.playing[during].retain(|&other| other != index));
        Some(time)
    }
}
