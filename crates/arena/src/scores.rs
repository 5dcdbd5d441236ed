//! Each player's shares of the deals, and each pair's on the deals that both had.

use std::collections::BTreeMap;

use itertools::iproduct;

use crate::statistics::ScoreSample;

#[derive(Default)]
pub struct Scores {
    own: BTreeMap<usize, ScoreSample>,
    /// A half, and half of the first one's lead over the second. At two seats that is the first one's own share.
    pairs: BTreeMap<(usize, usize), ScoreSample>,
}

impl Scores {
    /// `shares` has everyone who played the deal, at one table or each at their own.
    pub fn add(&mut self, shares: &[(usize, f64)]) {
        for &(entrant, share) in shares {
            self.own.entry(entrant).or_default().add(share);
        }
        for (&(one, mine), &(other, theirs)) in iproduct!(shares, shares).filter(|(one, other)| one.0 != other.0) {
            self.pairs.entry((one, other)).or_default().add((1.0 + mine - theirs) / 2.0);
        }
    }

    pub fn merge(&mut self, other: &Scores) {
        other.own.iter().for_each(|(&entrant, &sample)| self.own.entry(entrant).or_default().merge(sample));
        other.pairs.iter().for_each(|(&pair, &sample)| self.pairs.entry(pair).or_default().merge(sample));
    }

    pub fn of(&self, entrant: usize) -> ScoreSample {
        self.own.get(&entrant).copied().unwrap_or_default()
    }

    /// None if the two had no deal in common.
    pub fn head_to_head(&self, one: usize, other: usize) -> Option<f64> {
        self.pairs.get(&(one, other)).map(|pair| pair.mean())
    }

    /// Whether `one` is ahead by more than luck explains. Two who had the same deals are compared deal by deal, which
    /// takes the luck of the cards out and so tells closer players apart.
    pub fn is_clearly_ahead(&self, one: usize, other: usize) -> bool {
        let (mine, theirs) = (self.of(one), self.of(other));
        match self.pairs.get(&(one, other)) {
            Some(pair) if pair.count() == mine.count().max(theirs.count()) => pair.is_clearly_above(0.5),
            _ => mine.interval()[0] > theirs.interval()[1],
        }
    }
}

#[cfg(test)]
mod tests {
    use games::Rng;

    use super::*;

    #[test]
    fn a_small_steady_lead_on_the_same_deals_is_clear_although_the_intervals_overlap() {
        let (mut scores, rng) = (Scores::default(), &mut Rng::with_seed(1));
        for deal in 0..500 {
            let luck = f64::from(rng.bool());
            scores.add(&[(0, if deal % 10 == 0 { 1.0 } else { luck }), (1, luck), (2, luck)]);
        }
        assert!(scores.of(0).interval()[0] < scores.of(1).interval()[1]);
        let pairs = [(0, 1), (1, 0), (1, 2)];
        assert_eq!(pairs.map(|(one, other)| scores.is_clearly_ahead(one, other)), [true, false, false]);
    }

    #[test]
    fn equal_players_are_seldom_told_apart() {
        let (mut scores, rng) = (Scores::default(), &mut Rng::with_seed(1));
        for _ in 0..200 {
            scores.add(&(0..40).map(|entrant| (entrant, f64::from(rng.u8(..3)) / 2.0)).collect::<Vec<_>>());
        }
        let apart = iproduct!(0..40, 0..40).filter(|&(one, other)| scores.is_clearly_ahead(one, other)).count();
        assert!(apart < 24, "{apart} of 780 pairs");
    }
}
