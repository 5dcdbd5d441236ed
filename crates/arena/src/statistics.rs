//! Intervals and the sequential test.
//!
//! One observation is a player's mean share of one deal in all its rotations. The games of a deal are not independent,
//! and the luck of the cards largely cancels within it.

use serde::Serialize;

const Z_95: f64 = 1.96;
/// As strict as asking that two 95% intervals do not overlap: equal players pass for unequal one time in 180.
const Z_APART: f64 = Z_95 * std::f64::consts::SQRT_2;
/// The chance that the sequential test finds a given direction of a difference that is not there.
const ALPHA: f64 = 0.025;
/// The chance that it overlooks a difference as large as its margin.
const BETA: f64 = 0.05;

#[derive(Clone, Copy, Debug, Default)]
pub struct ScoreSample {
    count: f64,
    sum: f64,
    squares: f64,
}

/// How a player compares with an equal share of the games.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum SprtVerdict {
    Stronger,
    Weaker,
    /// Any difference is smaller than the margin.
    Level,
    Undecided,
}

impl ScoreSample {
    pub fn add(&mut self, share: f64) {
        self.count += 1.0;
        self.sum += share;
        self.squares += share * share;
    }

    pub fn merge(&mut self, other: ScoreSample) {
        self.count += other.count;
        self.sum += other.sum;
        self.squares += other.squares;
    }

    pub fn count(self) -> u64 {
        self.count as u64
    }

    pub fn mean(self) -> f64 {
        self.sum / self.count.max(1.0)
    }

    /// With two won and two lost deals added, as Agresti and Coull do, so that a few alike results claim no certainty.
    fn padded(self) -> ScoreSample {
        ScoreSample { count: self.count + 4.0, sum: self.sum + 2.0, squares: self.squares + 2.0 }
    }

    fn variance(self) -> f64 {
        self.squares / self.count - self.mean().powi(2)
    }

    /// 95%.
    pub fn interval(self) -> [f64; 2] {
        self.bounds(Z_95)
    }

    pub fn is_clearly_above(self, score: f64) -> bool {
        self.bounds(Z_APART)[0] > score
    }

    fn bounds(self, z: f64) -> [f64; 2] {
        let padded = self.padded();
        let half = z * (padded.variance() / padded.count).sqrt();
        [(padded.mean() - half).clamp(0.0, self.mean()), (padded.mean() + half).clamp(self.mean(), 1.0)]
    }

    /// Two of Wald's tests in their normal approximation: `fair` against `margin` more, and against `margin` less.
    pub fn verdict(self, fair: f64, margin: f64) -> SprtVerdict {
        let lead = self.mean() - fair;
        let log_likelihood_ratio = self.count * margin * (lead.abs() - margin / 2.0) / self.padded().variance();
        if log_likelihood_ratio >= ((1.0 - BETA) / ALPHA).ln() {
            if lead > 0.0 { SprtVerdict::Stronger } else { SprtVerdict::Weaker }
        } else if log_likelihood_ratio <= (BETA / (1.0 - ALPHA)).ln() {
            SprtVerdict::Level
        } else {
            SprtVerdict::Undecided
        }
    }
}

#[cfg(test)]
mod tests {
    use games::Rng;

    use super::*;

    /// In a third of the deals the cards decide, and each side wins one game.
    fn paired_share(score: f64, rng: &mut Rng) -> f64 {
        let skill = 0.5 + (score - 0.5) * 1.5;
        if rng.u8(..3) == 0 { 0.5 } else { (f64::from(rng.f64() < skill) + f64::from(rng.f64() < skill)) / 2.0 }
    }

    fn sample(shares: impl Iterator<Item = f64>) -> ScoreSample {
        let mut sample = ScoreSample::default();
        shares.for_each(|share| sample.add(share));
        sample
    }

    /// How many of 400 sequential tests end in `wanted`.
    fn verdicts(score: f64, wanted: SprtVerdict) -> usize {
        let rng = &mut Rng::with_seed(1);
        let mut run = || {
            let mut sample = ScoreSample::default();
            while sample.verdict(0.5, 0.03) == SprtVerdict::Undecided {
                sample.add(paired_share(score, rng));
            }
            sample.verdict(0.5, 0.03)
        };
        (0..400).filter(|_| run() == wanted).count()
    }

    #[test]
    fn the_interval_holds_the_true_score_nineteen_times_in_twenty() {
        let rng = &mut Rng::with_seed(1);
        let intervals = (0..2000).map(|_| sample((0..300).map(|_| paired_share(0.6, rng))).interval());
        let held = intervals.filter(|&[low, high]| (low..=high).contains(&0.6)).count();
        assert!((1870..1940).contains(&held), "{held}");
    }

    #[test]
    fn luck_that_cancels_within_a_deal_does_not_widen_the_interval() {
        let [low, high] = sample([0.5; 500].into_iter()).interval();
        assert!(low < 0.5 && high - low < 0.01);
    }

    #[test]
    fn three_lost_deals_prove_little() {
        let [low, high] = sample([0.0; 3].into_iter()).interval();
        assert!(low == 0.0 && high > 0.5);
        assert_eq!(ScoreSample::default().interval()[0], 0.0);
    }

    #[test]
    fn the_sequential_test_keeps_its_error_rates() {
        assert!(verdicts(0.5, SprtVerdict::Level) >= 372);
        assert!(verdicts(0.53, SprtVerdict::Stronger) >= 372);
        assert_eq!(verdicts(0.4, SprtVerdict::Weaker), 400);
    }
}
