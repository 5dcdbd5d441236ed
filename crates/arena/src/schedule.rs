//! Who plays whom, and in what order. A deal is one shuffle, played once in every rotation of the seats.
//!
//! The line-ups take turns. They come in rounds, in each of which every player has the same number of deals, so the
//! table is fair wherever a tournament stops.

use std::collections::HashMap;
use std::ops::Range;

use games::Rng;
use itertools::Itertools;

use crate::Error;

const MAX_LINEUPS: usize = 100_000;

pub struct Schedule {
    lineups: Vec<Lineup>,
    deals_each: u64,
    /// How many of them a line-up plays before the next has its turn.
    pub deals_at_once: u64,
}

struct Lineup {
    entrants: Vec<usize>,
    first_deal: u64,
    ends_round: bool,
}

/// One turn of a line-up.
pub struct Batch<'a> {
    pub entrants: &'a [usize],
    /// A deal's number decides its cards.
    pub deals: Range<u64>,
    pub ends_round: bool,
}

impl Schedule {
    /// At least `games` in all, and the same number for every way to fill a table. No deal comes twice.
    pub fn round_robin(players: usize, seats: usize, games: u64) -> Result<Schedule, Error> {
        let mut all: Vec<(_, u64)> = (0..players).combinations(seats).take(MAX_LINEUPS + 1).zip(0..).collect();
        let deals_each = match all.len() {
            0 => return Err(Error::TooFewPlayers { seats, players }),
            count if count > MAX_LINEUPS => return Err(Error::TooManyLineups(MAX_LINEUPS)),
            count => games.div_ceil((count * seats) as u64),
        };
        all.iter_mut().for_each(|(_, first_deal)| *first_deal *= deals_each);
        let lineups = in_rounds(&(0..players).collect_vec(), all);
        Ok(Schedule { lineups, deals_each, deals_at_once: 1 })
    }

    /// At least `games` for each of the entrants before `opponent`, all on the same deals.
    pub fn against(opponent: usize, seats: usize, games: u64) -> Result<Schedule, Error> {
        if opponent == 0 {
            return Err(Error::NobodyAgainst);
        }
        let lineups = (0..opponent).map(|entrant| Lineup {
            entrants: [entrant].into_iter().pad_using(seats, |_| opponent).collect(),
            first_deal: 0,
            ends_round: entrant + 1 == opponent,
        });
        Ok(Schedule { lineups: lineups.collect(), deals_each: games.div_ceil(seats as u64), deals_at_once: 1 })
    }

    /// Makes the rounds of a round robin anew for those who are left, if they fill a table. Each table keeps its deals.
    pub fn keep_only(&mut self, players: &[usize]) {
        let kept = self.lineups.iter().filter(|it| it.entrants.iter().all(|entrant| players.contains(entrant)));
        let kept = kept.map(|it| (it.entrants.clone(), it.first_deal)).collect_vec();
        if !kept.is_empty() {
            self.lineups = in_rounds(players, kept);
        }
    }

    pub fn lineups(&self) -> u64 {
        self.lineups.len() as u64
    }

    pub fn deals(&self) -> u64 {
        self.lineups() * self.deals_each
    }

    /// None after the last.
    pub fn batch(&self, number: u64) -> Option<Batch<'_>> {
        let Lineup { entrants, first_deal, ends_round } = &self.lineups[(number % self.lineups()) as usize];
        let start = number / self.lineups() * self.deals_at_once;
        let end = self.deals_each.min(start + self.deals_at_once);
        (start < end).then(|| Batch { entrants, deals: first_deal + start..first_deal + end, ends_round: *ends_round })
    }
}

/// `tables` has every way to fill one with these players, each with its first deal.
fn in_rounds(players: &[usize], mut tables: Vec<(Vec<usize>, u64)>) -> Vec<Lineup> {
    let successor: HashMap<usize, usize> = players.iter().copied().circular_tuple_windows().collect();
    let (mut unplaced, mut lineups): (HashMap<_, _>, _) = (tables.iter().cloned().collect(), Vec::new());
    Rng::with_seed(0).shuffle(&mut tables);
    // A round is a line-up with all that come of moving everyone on by one place, which favours nobody.
    for (mut entrants, _) in tables {
        while let Some(first_deal) = unplaced.remove(&entrants) {
            let next = entrants.iter().map(|entrant| successor[entrant]).sorted().collect_vec();
            lineups.push(Lineup { entrants, first_deal, ends_round: !unplaced.contains_key(&next) });
            entrants = next;
        }
    }
    lineups
}

#[cfg(test)]
mod tests {
    use super::*;

    fn batches(schedule: &Schedule) -> impl Iterator<Item = Batch<'_>> {
        (0..).map_while(|number| schedule.batch(number))
    }

    #[test]
    fn games_are_rounded_up_so_that_every_pair_meets_equally_often_and_no_deal_comes_twice() {
        let schedule = Schedule::round_robin(3, 2, 7).unwrap();
        let lineups = batches(&schedule).map(|batch| batch.entrants).sorted().collect_vec();
        assert_eq!(lineups, [[0, 1], [0, 1], [0, 2], [0, 2], [1, 2], [1, 2]]);
        assert!(batches(&schedule).flat_map(|batch| batch.deals).sorted().eq(0..6));
    }

    #[test]
    fn after_every_round_all_have_played_equally_often() {
        for (players, seats) in [(2, 2), (30, 2), (7, 3), (10, 4), (12, 6)] {
            let (schedule, mut deals) = (Schedule::round_robin(players, seats, 2000).unwrap(), vec![0; players]);
            let mut since_round = 0;
            for batch in batches(&schedule) {
                batch.entrants.iter().for_each(|&entrant| deals[entrant] += 1);
                since_round = if batch.ends_round { 0 } else { since_round + 1 };
                assert!(since_round < players && (!batch.ends_round || deals.iter().all_equal()));
            }
            assert_eq!(since_round, 0);
        }
    }

    #[test]
    fn those_who_meet_one_opponent_get_the_same_deals() {
        let schedule = Schedule { deals_at_once: 2, ..Schedule::against(2, 3, 8).unwrap() };
        let played = batches(&schedule).map(|batch| (batch.entrants.to_vec(), batch.deals)).collect_vec();
        let [first, second] = [vec![0, 2, 2], vec![1, 2, 2]];
        assert_eq!(played, [(first.clone(), 0..2), (second.clone(), 0..2), (first, 2..3), (second, 2..3)]);
    }

    #[test]
    fn an_endless_tournament_is_refused_at_once() {
        assert!(matches!(Schedule::round_robin(1000, 4, 1), Err(Error::TooManyLineups(_))));
    }
}
