//! Finds out what a pattern is, by running it. Nothing is told that has not been shown.
//!
//! [`search`] runs the pattern until it repeats, as a whole or near where it began. In the second case [`escape`] shows
//! that all else is spaceships that will never meet anything. That leaves a few [`Part`]s that each repeat by
//! themselves. [`lifespan`] finds since when the pattern has been just those, and [`census`] takes them apart into
//! objects.

mod budget;
mod census;
mod disjoint_sets;
mod escape;
mod lifespan;
mod names;
mod objects;
mod part;
mod search;
mod ships;

use crate::geometry::{MAX_COORDINATE, Rect};
use crate::{Limits, Pattern};
use budget::Budget;
pub use budget::Limit;
pub use census::Tally;
use part::{Fate, Part};

/// What a pattern is. A field is `None` where it does not apply, or where finding it would pass a limit.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Identity {
    /// What kind of pattern it is.
    pub kind: Kind,
    /// The generations after which it repeats. For a pattern that settles, that of what stays in place.
    pub period: Option<u64>,
    /// How far a spaceship goes in a period, to the right and down.
    pub displacement: Option<[i64; 2]>,
    /// The name in Catagolue of a still life, an oscillator or a spaceship on the unbounded plane.
    pub apgcode: Option<String>,
    /// The first generation in which nothing lives, or nothing but objects that will never meet.
    pub lifespan: Option<u64>,
    /// The objects that it is made of or settles into, on the unbounded plane. The most common come first.
    pub census: Option<Vec<Tally>>,
    /// The spaceships that a gun fires in a period.
    pub output: Option<Vec<Tally>>,
    /// What ended the work early, and the furthest generation that had been reached.
    pub limit: Option<(Limit, u64)>,
}

/// The kinds of pattern that can be told apart.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Kind {
    /// It never changes.
    StillLife,
    /// It comes back in the same place.
    Oscillator,
    /// It comes back somewhere else.
    Spaceship,
    /// Sooner or later it stands in one place, repeats, and fires spaceships for ever.
    Gun,
    /// It becomes still lifes, oscillators and spaceships that never meet.
    Settles,
    /// It dies out.
    Dies,
    /// None of the others could be shown within the limits. Puffers, rakes and breeders are never any of them.
    #[default]
    Unknown,
}

impl Pattern {
    /// Finds out what the pattern is, by a search through at most so many `generations`, and never more than 2^48.
    /// `keep_going` is asked every few milliseconds, with the furthest generation reached.
    ///
    /// ```
    /// use life::{Kind, Limits, Pattern};
    ///
    /// let r_pentomino: Pattern = "b2o$2o$bo!".parse()?;
    /// let identity = r_pentomino.identify(1 << 32, Limits::default(), |_| true);
    /// assert_eq!((identity.kind, identity.lifespan), (Kind::Settles, Some(1103)));
    /// assert_eq!(identity.census.unwrap()[0].name, Some("block"));
    /// # Ok::<(), life::Error>(())
    /// ```
    pub fn identify(&self, generations: u64, limits: Limits, mut keep_going: impl FnMut(u64) -> bool) -> Identity {
        let (mut identity, mut budget) = (Identity::default(), Budget::new(generations, limits, &mut keep_going));
        let outcome = identity.fill_in(self, &mut budget);
        Identity { limit: outcome.err().map(|limit| (limit, budget.reached())), ..identity }
    }
}

impl Identity {
    /// The cheapest facts come first, so that a limit takes away only the later ones.
    fn fill_in(&mut self, pattern: &Pattern, budget: &mut Budget<'_>) -> Result<(), Limit> {
        let start = near_origin(pattern, budget)?;
        match search::find_fate(&start, budget)? {
            Fate::Fires { period, periods, output } => {
                (self.kind, self.period) = (Kind::Gun, Some(period));
                let in_a_period = |tally: Tally| Tally { count: tally.count / periods, ..tally };
                self.output = Some(census::of(&output, budget)?.into_iter().map(in_a_period).collect());
            }
            Fate::Settles { generation, parts } => {
                let lifespan = lifespan::find(&start, generation, &parts, budget)?;
                let repeating = match &parts[..] {
                    [whole] if lifespan == 0 => Some(whole),
                    _ => None,
                };
                match repeating {
                    Some(whole) => self.set_repeating(whole),
                    None => self.set_settling(lifespan, &parts),
                }
                if start.rule().world.is_none() && !parts.is_empty() {
                    // The objects may have apgcodes even if the whole is too large for one.
                    let apgcode = repeating.map(|whole| census::apgcode(whole, budget)).transpose();
                    self.apgcode = apgcode.clone().unwrap_or_default();
                    self.census = Some(census::of(&parts, budget)?);
                    apgcode?;
                }
            }
        }
        Ok(())
    }

    fn set_repeating(&mut self, whole: &Part) {
        self.kind = match whole.period {
            _ if whole.moves() => Kind::Spaceship,
            1 => Kind::StillLife,
            _ => Kind::Oscillator,
        };
        (self.period, self.displacement) = (Some(whole.period), whole.moves().then_some(whole.displacement));
    }

    fn set_settling(&mut self, lifespan: u64, parts: &[Part]) {
        self.kind = if parts.is_empty() { Kind::Dies } else { Kind::Settles };
        self.lifespan = Some(lifespan);
        self.period = parts.iter().find(|part| !part.moves()).map(|part| part.period);
    }
}

/// The pattern where its coordinates fit machine words, also after the longest search.
fn near_origin(pattern: &Pattern, budget: &Budget<'_>) -> Result<Pattern, Limit> {
    let near = Rect::ALL.inset(MAX_COORDINATE / 2 * 3);
    let is_near = |pattern: &Pattern| pattern.tree.is_within(&near);
    let Some(bounds) = pattern.bounds().filter(|_| !is_near(pattern)) else { return Ok(pattern.clone()) };
    Some(budget.translated(pattern, [-bounds.x, -bounds.y])?).filter(is_near).ok_or(Limit::Size)
}
