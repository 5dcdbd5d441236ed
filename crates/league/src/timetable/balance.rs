//! Sharing out the early and the late times.
//!
//! Two matches of one day swap times, as in simulated annealing, to lower the sum of the squares of how often each team
//! has each time. That sum is least when every team has every time equally often. A swap takes no further pitch.

use super::board::{Board, runs};
use crate::Error;
use crate::progress::{ScheduleProgress, Watch};
use crate::rng::Rng;

const STEPS: usize = 30_000;
const STEPS_A_MATCH: usize = 300;
const STEPS_BETWEEN_REPORTS: usize = 1 << 12;
/// See [`Rng::tolerance`]. It falls evenly to nothing.
const HOT: u64 = 600;
/// How much more the first and the last time matter than the others.
const EDGE_WEIGHT: i64 = 3;

/// How often each team has each time.
struct Tally {
    counts: Vec<Vec<i64>>,
    weights: Vec<i64>,
}

impl Tally {
    /// Returns by how much the sum has risen.
    fn change(&mut self, teams: [u32; 2], time: usize, by: i64) -> i64 {
        let mut rise = 0;
        for team in teams {
            let count = &mut self.counts[team as usize][time];
            rise += (*count + by).pow(2) - count.pow(2);
            *count += by;
        }
        rise * self.weights[time]
    }

    /// Swaps the times of two matches, and returns by how much the sum has risen.
    fn swap(&mut self, [one, other]: [[u32; 2]; 2], [first, second]: [usize; 2]) -> i64 {
        self.change(one, first, -1)
            + self.change(one, second, 1)
            + self.change(other, second, -1)
            + self.change(other, first, 1)
    }
}

pub(super) fn share_times(board: &mut Board, seed: u64, watch: &mut Watch) -> Result<(), Error> {
    let (season, mut rng) = (board.season, Rng::new(seed));
    let mut days = runs(season, |entry| (entry.date(), entry.playoff.is_some()));
    days.retain(|day| season.entries[day.start].playoff.is_none());
    let league = 0..days.last().map_or(0, |day| day.end);
    let mut times: Vec<_> = board.time_of[league.clone()].iter().flatten().copied().collect();
    let (Some(&first), Some(&last)) = (times.iter().min(), times.iter().max()) else { return Ok(()) };
    // On a single day there is nothing to even out, and the rounds had better stay in their order.
    if days.len() == 1 || first == last {
        return Ok(());
    }
    let weights = (0..=last).map(|time| if time == first || time == last { EDGE_WEIGHT } else { 1 }).collect();
    let mut tally = Tally { counts: vec![vec![0; last + 1]; season.teams.len()], weights };
    league.clone().for_each(|index| _ = tally.change(season.entries[index].teams, times[index], 1));

    let steps = STEPS + STEPS_A_MATCH * league.len();
    for step in 0..steps {
        if step % STEPS_BETWEEN_REPORTS == 0 && watch(ScheduleProgress::Balancing(step, steps)).is_break() {
            return Err(Error::Stopped);
        }
        let day = &days[rng.below(days.len())];
        let [one, other] = [day.start + rng.below(day.len()), day.start + rng.below(day.len())];
        let (teams, old) = ([season.entries[one].teams, season.entries[other].teams], [times[one], times[other]]);
        let tolerance = rng.tolerance(HOT * (steps - step) as u64 / steps as u64);
        if tally.swap(teams, old) <= tolerance && board.try_swap(one, other) {
            times.swap(one, other);
        } else {
            tally.swap(teams, [old[1], old[0]]);
        }
    }
    Ok(())
}
