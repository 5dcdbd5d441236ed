//! Meeting constraints that no draw can, by moving matches to the other ground at the price of breaks.
//!
//! The penalty for a violation rises while there are some and falls while there are none, so the
//! search keeps crossing the border of what is allowed, which is where the fewest breaks are.

use std::ops::ControlFlow;

use super::draft::Draft;
use super::round_order::RoundOrder;
use super::search::{self, SearchEffort};
use super::team_constraint::TeamConstraint;
use crate::rng::Rng;

/// How many matches one search may look at.
const EFFORT: usize = 120_000_000;
/// A small league needs less: this many steps for each match of the round robin.
const STEPS_A_MATCH: usize = 5000;
/// The effort is spread over this many fresh starts.
pub(super) const STARTS: usize = 8;
const STEPS_AT_ONE_PENALTY: usize = 200;
const MAX_PENALTY: i64 = 40;
/// See [`Rng::tolerance`]. It is multiplied by the legs, as every break is.
const TEMPERATURE: u64 = 160;

#[derive(Clone, Copy)]
pub(super) struct SearchOptions {
    pub allow_runs: bool,
    /// Whether to go on for fewer breaks once the constraints are met.
    pub minimize: bool,
}

pub(super) fn solve(
    drawn: &Draft,
    orders: &[&RoundOrder],
    constraints: &[TeamConstraint],
    options: SearchOptions,
    seed: u64,
    is_stopped: &dyn Fn() -> bool,
) -> Option<Draft> {
    let mut rng = Rng::new(seed);
    let matches = drawn.base.rounds * drawn.base.teams / 2;
    let steps = (EFFORT / (8 * drawn.order.rounds().len())).min(STEPS_A_MATCH * matches) / STARTS;
    let mut found = orders.iter().cycle().take(STARTS).take_while(|_| !is_stopped()).filter_map(|&order| {
        // In the textbook timetable a zigzag between two rounds passes through every team. A shuffled one has short
        // ones.
        let mut draft = Draft { order: order.clone(), ..drawn.clone() };
        let shuffle = Rng::new(rng.below(u32::MAX as usize) as u64);
        search::lower_carry_over(&mut draft.base, SearchEffort::Steps(4 * steps as u64), shuffle, |_| {
            ControlFlow::Continue(())
        });
        LocalSearch::new(draft, constraints, options).run(steps, &mut rng)
    });
    if options.minimize { found.min_by_key(|&(breaks, _)| breaks) } else { found.next() }.map(|(_, draft)| draft)
}

#[derive(Clone, Copy, Default)]
struct SearchCost {
    violations: i64,
    /// With the matches that are third in a row, where those are allowed.
    breaks: i64,
}

/// Making a move twice undoes it.
enum SearchMove {
    /// The teams in two slots change places.
    Exchange([usize; 2]),
    /// These slots' matches in these rounds of the round robin change grounds.
    Swap(Vec<(usize, usize)>),
}

struct LocalSearch<'a> {
    draft: Draft,
    team_in: Vec<usize>,
    constraints: &'a [TeamConstraint],
    constraints_of: Vec<Vec<TeamConstraint>>,
    options: SearchOptions,
}

impl<'a> LocalSearch<'a> {
    fn new(draft: Draft, constraints: &'a [TeamConstraint], options: SearchOptions) -> Self {
        let mut constraints_of = vec![Vec::new(); draft.base.teams];
        for constraint in constraints {
            constraint.teams().iter().for_each(|&team| constraints_of[team].push(*constraint));
        }
        Self { team_in: draft.team_in_each_slot(), draft, constraints, constraints_of, options }
    }

    fn run(mut self, steps: usize, rng: &mut Rng) -> Option<(i64, Draft)> {
        let temperature = TEMPERATURE * (self.draft.order.rounds().len() / self.draft.base.rounds) as u64;
        let mut cost = self.cost_of(&(0..self.draft.base.teams).collect::<Vec<_>>());
        let (mut best, mut penalty): (Option<(i64, Draft)>, i64) = (None, 1);
        for step in 1..=steps {
            if cost.violations == 0 && best.as_ref().is_none_or(|(breaks, _)| cost.breaks < *breaks) {
                best = Some((cost.breaks, self.draft.clone()));
                if !self.options.minimize {
                    break;
                }
            }
            if step % STEPS_AT_ONE_PENALTY == 0 {
                penalty = if cost.violations == 0 { (penalty + 1) / 2 } else { penalty % MAX_PENALTY + 1 };
            }
            let (next, slots) = self.propose(rng);
            let before = self.cost_of(&slots);
            self.make(&next);
            let after = self.cost_of(&slots);
            let (violations, breaks) = (after.violations - before.violations, after.breaks - before.breaks);
            if violations * penalty + breaks <= rng.tolerance(temperature) {
                cost = SearchCost { violations: cost.violations + violations, breaks: cost.breaks + breaks };
            } else {
                self.make(&next);
            }
        }
        best
    }

    /// A move, and the slots that it touches.
    fn propose(&self, rng: &mut Rng) -> (SearchMove, Vec<usize>) {
        let Draft { base, order, slot_of } = &self.draft;
        let (mut slot, mut round) = (rng.below(base.teams), rng.below(base.rounds));
        if rng.below(2) == 0 {
            let constraint = self.constraints[rng.below(self.constraints.len())];
            slot = slot_of[constraint.teams()[rng.below(constraint.teams().len())]];
            if let TeamConstraint::Away { round: restricted, .. } = constraint {
                round = (order.rounds()[restricted].round + base.rounds + rng.below(3) - 1) % base.rounds;
            }
        }
        let mut slots = vec![slot];
        if rng.below(4) == 0 {
            slots.push((slot + 1 + rng.below(base.teams - 1)) % base.teams);
            return (SearchMove::Exchange([slots[0], slots[1]]), slots);
        }
        // One swap puts three in a row into an alternating pattern, and a second in the next round takes them out
        // again but passes the trouble to that opponent. So swaps come in paths that zigzag between two rounds.
        let rounds = [round, (round + if rng.below(2) == 0 { 1 } else { base.rounds - 1 }) % base.rounds];
        let longest = 1 + rng.below(base.teams.min(24));
        let mut swaps = Vec::new();
        for round in rounds.into_iter().cycle().take(1 + rng.below(longest)) {
            if base.has_bye(slot, round) {
                break;
            }
            swaps.push((slot, round));
            slot = base.opponent(slot, round);
            if slot == slots[0] {
                break;
            }
            slots.push(slot);
        }
        (SearchMove::Swap(swaps), slots)
    }

    fn make(&mut self, next: &SearchMove) {
        match *next {
            SearchMove::Exchange([a, b]) => {
                self.draft.slot_of.swap(self.team_in[a], self.team_in[b]);
                self.team_in.swap(a, b);
            }
            SearchMove::Swap(ref swaps) => {
                swaps.iter().for_each(|&(slot, round)| self.draft.base.swap_grounds(slot, round))
            }
        }
    }

    /// The part of the cost that depends on these slots, which are all different.
    fn cost_of(&self, slots: &[usize]) -> SearchCost {
        let Draft { base, order, slot_of } = &self.draft;
        let mut cost = SearchCost::default();
        for &slot in slots {
            let (team, runs) = (self.team_in[slot], order.runs_of(base, slot));
            let counted_by_partner = |constraint: &TeamConstraint| {
                constraint.teams()[0] != team && slots.contains(&slot_of[constraint.teams()[0]])
            };
            let constraints = self.constraints_of[team].iter().filter(|constraint| !counted_by_partner(constraint));
            cost.violations +=
                3 * constraints.map(|constraint| constraint.violations(&self.draft)).sum::<usize>() as i64;
            cost.breaks += runs.breaks as i64;
            *(if self.options.allow_runs { &mut cost.breaks } else { &mut cost.violations }) += runs.excess as i64;
        }
        cost
    }
}
