//! Lowering the carry-over effect while every slot keeps its home-and-away pattern.
//!
//! The patterns alone fix the breaks, and the round order alone fixes the gap, so neither can get worse. But the
//! patterns leave so little room that swapping matches, teams or rounds hardly ever gives another valid timetable. So a
//! move here is an ejection chain: one match is forced into another round, which turns out two others, and each step
//! then fills a gap with a match that fits, turning out at most one more. A chain that closes is judged as in simulated
//! annealing, and one that does not is undone.
//!
//! Nothing depends on the clock or on the number of steps allowed, so stopping at a step repeats the search up to it.

use std::ops::ControlFlow;

use super::round_robin::RoundRobin;
use crate::rng::Rng;

/// The most teams for which [`SearchEffort::Short`] searches.
const SHORT_SEARCH_TEAMS: usize = 40;
/// A chain that is still open after this many steps has strayed too far to be worth closing.
const CHAIN_STEPS: usize = 30;
/// See [`Rng::tolerance`]. Each cooling goes from hot to cold; the steps inside a chain are judged more leniently.
const HOT: u64 = 1050;
const COLD: u64 = 350;
const CHAIN_TEMPERATURE: u64 = 1800;
/// Each cooling takes twice as many steps as the one before, up to this.
const LONGEST_COOLING: u64 = 1 << 28;
const STEPS_BETWEEN_REPORTS: u64 = 1 << 16;
const NO_OPPONENT: u16 = u16::MAX;

/// How hard to look for a lower carry-over effect. No search adds a break or narrows the gap between rematches.
///
/// There is nothing to find for six teams or fewer, or for an odd number: their home-and-away patterns allow no better.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum SearchEffort {
    /// Keep the textbook construction.
    Off,
    /// About a tenth of a second for up to 40 teams, and none for more.
    #[default]
    Short,
    /// This many steps. [`Schedule::steps`](crate::Schedule::steps) repeats an earlier result.
    Steps(u64),
}

/// How far a search has come.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct SearchProgress {
    /// The steps taken.
    pub steps: u64,
    /// The lowest carry-over effect so far.
    pub carry_over: u64,
}

pub(super) fn can_improve(teams: usize) -> bool {
    teams > 6 && teams.is_multiple_of(2)
}

/// Leaves the best timetable in `base`, and returns the step at which it was found.
pub(super) fn lower_carry_over(
    base: &mut RoundRobin,
    search: SearchEffort,
    rng: Rng,
    mut watch: impl FnMut(SearchProgress) -> ControlFlow<()>,
) -> u64 {
    let short = (20 * (base.teams as u64).pow(4)).min(2_000_000);
    let limit = match search {
        _ if !can_improve(base.teams) => return 0,
        SearchEffort::Short if base.teams <= SHORT_SEARCH_TEAMS => short,
        SearchEffort::Short | SearchEffort::Off => return 0,
        SearchEffort::Steps(steps) => steps,
    };
    let mut chain = EjectionChain::new(base.clone(), rng);
    let (mut lowest, mut found_at, mut next_report) = (chain.timetable.carry_over, 0, short);
    let mut cooling = 0..short;
    while chain.steps < limit {
        let length = cooling.end - cooling.start;
        if chain.steps >= cooling.end {
            cooling = chain.steps..chain.steps + (2 * length).min(LONGEST_COOLING);
            continue;
        }
        chain.attempt(HOT - (HOT - COLD) * (chain.steps - cooling.start) / length);
        if chain.timetable.carry_over < lowest {
            (lowest, found_at) = (chain.timetable.carry_over, chain.steps);
            base.opponents.copy_from_slice(&chain.timetable.base.opponents);
        }
        if chain.steps >= next_report {
            next_report = chain.steps + STEPS_BETWEEN_REPORTS;
            if watch(SearchProgress { steps: chain.steps, carry_over: lowest as u64 }).is_break() {
                break;
            }
        }
    }
    found_at
}

/// Two slots, the lower first, and the round in which they meet.
#[derive(Clone, Copy, PartialEq, Eq)]
struct Meeting {
    pair: [usize; 2],
    round: usize,
}

impl Meeting {
    fn new(a: usize, b: usize, round: usize) -> Self {
        Self { pair: [a.min(b), a.max(b)], round }
    }
}

/// A round robin from which a few meetings may be missing, with its carry-over effect kept up to date.
struct Timetable {
    base: RoundRobin,
    /// By `lower * teams + higher`. Stale while the pair is unplaced.
    round_of: Vec<u16>,
    successions: Vec<u16>,
    carry_over: i64,
    /// The pairs without a round: three at most.
    unplaced: Vec<[usize; 2]>,
    /// The slots and rounds without an opponent: two for each unplaced pair.
    gaps: Vec<(usize, usize)>,
}

impl Timetable {
    fn new(base: RoundRobin) -> Self {
        let mut round_of = vec![0; base.teams * base.teams];
        for slot in 0..base.teams {
            for round in 0..base.rounds {
                round_of[slot * base.teams + base.opponent(slot, round)] = round as u16;
            }
        }
        let (successions, carry_over) = (base.successions(), base.carry_over() as i64);
        Self { base, round_of, successions, carry_over, unplaced: Vec::new(), gaps: Vec::new() }
    }

    fn meeting_of(&self, slot: usize, round: usize) -> Option<Meeting> {
        let opponent = self.base.opponent(slot, round);
        (opponent != usize::from(NO_OPPONENT)).then(|| Meeting::new(slot, opponent, round))
    }

    fn suits(&self, Meeting { pair: [a, b], round }: Meeting) -> bool {
        self.base.hosts(a, round) != self.base.hosts(b, round)
    }

    /// The meeting that stands in the way of one that fills a gap.
    fn obstacle(&self, Meeting { pair: pair @ [a, b], round }: Meeting) -> Option<Meeting> {
        if self.unplaced.contains(&pair) {
            self.meeting_of(a, round).or_else(|| self.meeting_of(b, round))
        } else {
            Some(Meeting { pair, round: self.round_of[a * self.base.teams + b].into() })
        }
    }

    fn place(&mut self, Meeting { pair: pair @ [a, b], round }: Meeting) {
        self.round_of[a * self.base.teams + b] = round as u16;
        take(&mut self.unplaced, pair);
        for (slot, opponent) in [(a, b), (b, a)] {
            take(&mut self.gaps, (slot, round));
            self.set_opponent(slot, round, opponent as u16);
            self.count(slot, round, opponent, 1);
        }
    }

    fn remove(&mut self, Meeting { pair: pair @ [a, b], round }: Meeting) {
        self.unplaced.push(pair);
        for (slot, opponent) in [(a, b), (b, a)] {
            self.gaps.push((slot, round));
            self.set_opponent(slot, round, NO_OPPONENT);
            self.count(slot, round, opponent, -1);
        }
    }

    fn set_opponent(&mut self, slot: usize, round: usize, opponent: u16) {
        let cell = self.base.cell(slot, round);
        self.base.opponents[cell] = opponent;
    }

    /// Adds or takes away the two successions that `slot` has through meeting `opponent` in `round`.
    fn count(&mut self, slot: usize, round: usize, opponent: usize, change: i16) {
        let last = self.base.rounds - 1;
        let before = self.base.opponent(slot, if round == 0 { last } else { round - 1 });
        let after = self.base.opponent(slot, if round == last { 0 } else { round + 1 });
        for (first, second) in [(before, opponent), (opponent, after)] {
            if first.max(second) != usize::from(NO_OPPONENT) {
                let count = &mut self.successions[first * self.base.teams + second];
                self.carry_over += 2 * i64::from(change) * i64::from(*count) + 1;
                *count = count.wrapping_add_signed(change);
            }
        }
    }
}

fn take<T: PartialEq>(items: &mut Vec<T>, item: T) {
    if let Some(place) = items.iter().position(|each| *each == item) {
        items.swap_remove(place);
    }
}

enum UndoEntry {
    Placed(Meeting),
    Removed(Meeting),
}

struct EjectionChain {
    timetable: Timetable,
    rng: Rng,
    steps: u64,
    /// What was done since the timetable was last whole.
    changes: Vec<UndoEntry>,
}

impl EjectionChain {
    fn new(base: RoundRobin, rng: Rng) -> Self {
        Self { timetable: Timetable::new(base), rng, steps: 0, changes: Vec::new() }
    }

    /// Takes one whole timetable to another, or back to itself.
    fn attempt(&mut self, temperature: u64) {
        self.steps += 1;
        let RoundRobin { teams, rounds, .. } = self.timetable.base;
        let (slot, from, to) = (self.rng.below(teams), self.rng.below(rounds), self.rng.below(rounds));
        let mut latest = Meeting::new(slot, self.timetable.base.opponent(slot, from), to);
        if from == to || !self.timetable.suits(latest) {
            return;
        }
        let acceptable = self.timetable.carry_over + self.rng.tolerance(temperature);
        self.changes.clear();
        self.remove(Meeting { round: from, ..latest });
        for slot in latest.pair {
            self.remove(Meeting::new(slot, self.timetable.base.opponent(slot, to), to));
        }
        self.place(latest);

        for _ in 0..CHAIN_STEPS {
            latest = self.step(latest).unwrap_or(latest);
            if self.timetable.gaps.is_empty() {
                break;
            }
        }
        if !self.timetable.gaps.is_empty() || self.timetable.carry_over > acceptable {
            self.undo_to(0);
        }
    }

    /// Tries to fill a gap without turning out `latest` again, and returns the meeting that it placed.
    fn step(&mut self, latest: Meeting) -> Option<Meeting> {
        self.steps += 1;
        let meeting = self.choose()?;
        match self.timetable.obstacle(meeting) {
            None => self.place(meeting),
            Some(obstacle) if obstacle == latest => return None,
            Some(obstacle) => {
                let acceptable = self.timetable.carry_over + self.rng.tolerance(CHAIN_TEMPERATURE);
                self.remove(obstacle);
                self.place(meeting);
                if self.timetable.carry_over > acceptable {
                    self.undo_to(self.changes.len() - 2);
                    return None;
                }
            }
        }
        Some(meeting)
    }

    /// For a random gap, an opponent that is free in that round or that the slot has yet to meet; best of all, both.
    fn choose(&mut self) -> Option<Meeting> {
        let timetable = &self.timetable;
        let (slot, round) = timetable.gaps[self.rng.below(timetable.gaps.len())];
        let (mut candidates, mut found) = ([0; 6], 0);
        let mut offer = |other: usize| {
            candidates[found] = other;
            found += usize::from(timetable.suits(Meeting { pair: [slot, other], round }));
        };
        for &pair in timetable.unplaced.iter().filter(|pair| pair.contains(&slot)) {
            let (meeting, other) = (Meeting { pair, round }, pair[0] + pair[1] - slot);
            if timetable.meeting_of(other, round).is_none() && timetable.suits(meeting) {
                return Some(meeting);
            }
            offer(other);
        }
        for &(other, _) in timetable.gaps.iter().filter(|gap| gap.1 == round) {
            offer(other);
        }
        (found > 0).then(|| Meeting::new(slot, candidates[self.rng.below(found)], round))
    }

    fn place(&mut self, meeting: Meeting) {
        self.timetable.place(meeting);
        self.changes.push(UndoEntry::Placed(meeting));
    }

    fn remove(&mut self, meeting: Meeting) {
        self.timetable.remove(meeting);
        self.changes.push(UndoEntry::Removed(meeting));
    }

    fn undo_to(&mut self, kept: usize) {
        for change in self.changes.drain(kept..).rev() {
            match change {
                UndoEntry::Placed(meeting) => self.timetable.remove(meeting),
                UndoEntry::Removed(meeting) => self.timetable.place(meeting),
            }
        }
    }
}
