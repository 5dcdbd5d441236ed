//! A pattern's past and present: going forwards and back, drawing on it, and noticing that it repeats.
//!
//! Life cannot be run backwards, so going back means starting again from a generation that was kept.

use std::collections::VecDeque;

use life::{BigInt, BigUint, Bounds, Cycle, CycleFinder, Error, Limits, Pattern, Universe};
use num_traits::ToPrimitive;

const MOST_KEPT: usize = 1024;
/// The populations that the sparkline has room for.
pub const TREND: usize = 40;

/// One generation, with the figures that are too slow to work out while drawing.
#[derive(Clone)]
pub struct Moment {
    pub generation: BigUint,
    pub pattern: Pattern,
    pub population: BigUint,
    pub bounds: Option<Bounds>,
    pub cycle: Option<Cycle>,
    /// The populations up to this one.
    pub trend: VecDeque<f64>,
    /// False for the start and for a drawing, which no earlier moment leads to.
    is_computed: bool,
}

pub struct Timeline {
    /// In order of generation, and never empty. The last is the present.
    kept: VecDeque<Moment>,
    history_bytes: usize,
    limits: Limits,
    /// It started at generation `base`.
    universe: Universe,
    base: BigUint,
    finder: CycleFinder,
    /// Whether the finder has missed generations.
    has_skipped: bool,
}

impl Moment {
    pub fn first(pattern: Pattern) -> Moment {
        Moment::new(BigUint::ZERO, pattern, VecDeque::new())
    }

    fn new(generation: BigUint, pattern: Pattern, mut trend: VecDeque<f64>) -> Moment {
        let (population, bounds) = (pattern.population(), pattern.bounds());
        trend.push_back(population.to_f64().unwrap_or(f64::MAX).min(f64::MAX));
        trend.drain(..trend.len().saturating_sub(TREND));
        // The first look at a pattern's cells is the slow one, and the screen should not be the one to take it.
        pattern.is_alive(&BigInt::ZERO, &BigInt::ZERO);
        Moment { generation, pattern, population, bounds, cycle: None, trend, is_computed: false }
    }

    /// Whether nothing will ever change again.
    pub fn is_final(&self) -> bool {
        let is_still =
            |cycle: &Cycle| cycle.period == 1u8.into() && cycle.dx == BigInt::ZERO && cycle.dy == BigInt::ZERO;
        self.cycle.as_ref().is_some_and(is_still)
    }
}

impl Timeline {
    pub fn new(start: &Pattern, limits: Limits, history_bytes: usize) -> Timeline {
        let mut timeline = Timeline {
            kept: VecDeque::from([Moment::first(start.clone())]),
            history_bytes,
            limits,
            universe: Universe::with_limits(start, limits),
            base: BigUint::ZERO,
            finder: CycleFinder::default(),
            has_skipped: false,
        };
        timeline.start_from_present();
        timeline
    }

    pub fn present(&self) -> &Moment {
        &self.kept[self.kept.len() - 1]
    }

    pub fn engine(&self) -> Option<&'static str> {
        self.universe.engine()
    }

    fn start_from_present(&mut self) {
        let last = self.kept.len() - 1;
        let present = &mut self.kept[last];
        self.universe = Universe::with_limits(&present.pattern, self.limits);
        (self.base, self.finder, self.has_skipped) = (present.generation.clone(), CycleFinder::default(), false);
        present.cycle = present.cycle.take().or(self.finder.observe(&present.generation, &present.pattern));
    }

    /// Goes to `goal`, or as far as `keep_going`, which is told the generation reached, allows. Going back to before a
    /// drawing undoes it.
    pub fn go_to(&mut self, goal: &BigUint, mut keep_going: impl FnMut(&BigUint) -> bool) -> Result<(), Error> {
        if *goal < self.present().generation {
            self.kept.retain(|moment| moment.generation <= *goal);
            self.start_from_present();
        }
        let Moment { generation: from, trend, cycle, .. } = self.present().clone();
        let outcome = self.universe.advance_while(&(goal - &from), |reached| keep_going(&(&self.base + reached)));
        let reached = &self.base + self.universe.generation();
        if reached > from {
            self.has_skipped |= &reached - from > 1u8.into();
            let mut moment = Moment { is_computed: true, ..Moment::new(reached, self.universe.pattern(), trend) };
            moment.cycle = cycle.or_else(|| self.find_cycle(&moment, || keep_going(&moment.generation)));
            self.keep(moment);
        }
        outcome
    }

    fn find_cycle(&mut self, moment: &Moment, keep_going: impl FnMut() -> bool) -> Option<Cycle> {
        let cycle = self.finder.observe(&moment.generation, &moment.pattern)?;
        let shortest = self.has_skipped.then(|| cycle.clone().shortest(&moment.pattern, self.limits, keep_going).ok());
        shortest.flatten().or(Some(cycle))
    }

    /// Makes a cell alive or dead, or with `None` the other of the two.
    pub fn paint(&mut self, [x, y]: &[BigInt; 2], alive: Option<bool>) -> Result<(), Error> {
        let Moment { generation, pattern, mut trend, .. } = self.present().clone();
        if alive != Some(pattern.is_alive(x, y)) {
            let painted = pattern.toggled(x, y)?;
            trend.pop_back();
            self.kept.pop_back();
            self.keep(Moment::new(generation, painted, trend));
            self.start_from_present();
        }
        Ok(())
    }

    /// Makes room by forgetting the oldest moments, drawings last, but never the start or the present.
    fn keep(&mut self, moment: Moment) {
        self.kept.push_back(moment);
        let bytes = |moment: &Moment| moment.pattern.bytes() + 1024;
        let mut total: usize = self.kept.iter().map(bytes).sum();
        while self.kept.len() > 2 && (total > self.history_bytes || self.kept.len() > MOST_KEPT) {
            let past = 1..self.kept.len() - 1;
            let oldest = past.clone().find(|&at| self.kept[at].is_computed);
            // The latest drawing is what the present comes from.
            let Some(oldest) = oldest.or((past.len() > 1).then_some(1)) else { break };
            total -= self.kept.remove(oldest).as_ref().map_or(0, bytes);
        }
    }
}
