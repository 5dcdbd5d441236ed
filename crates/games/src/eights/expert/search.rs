//! Looking ahead: the likeliest choices are each played on in the same imagined deals, for a few turns, and the
//! network judges where that leads.

use super::super::Move;
use super::endgame::{self, Against};
use super::network::{Network, Rated, most_appealing, obvious};
use super::scene::Scene;
use super::share;
use super::tells::Style;
use crate::{Rng, Seat};

/// The work for one move, counted in moves made. A rating costs about as much as [`RATING`] of them.
const STEPS: u32 = 40_000;
const RATING: u32 = 12;
/// The searcher's own decisions in one line of play, after which the network's estimate stands for the result.
const DEPTH: u32 = 2;
const MAX_CANDIDATES: usize = 4;
/// A choice that appeals this much less than the best is not looked at.
const HOPELESS: f32 = 6.0;
/// The share of a game that a unit of appeal is worth, which keeps the search's noise from overruling the network.
const TRUST: f32 = 0.003;

pub fn best_move(scene: &Scene, rng: &mut Rng) -> Move {
    let position = &scene.position;
    let mut search = Search { seat: position.turn, network: Network::for_table(position), rated: Vec::new(), steps: 0 };
    let mut candidates = Vec::new();
    search.network.rate(scene, &mut candidates);
    candidates.sort_by(|a, b| b.appeal.total_cmp(&a.appeal));
    if let Some(winning) = proved_win(scene, &candidates, rng) {
        return winning;
    }
    let floor = candidates[0].appeal - HOPELESS;
    candidates.truncate(candidates.partition_point(|rated| rated.appeal >= floor).min(MAX_CANDIDATES));
    if let [only] = &candidates[..] {
        return only.choice;
    }

    let (mut totals, mut deals) = ([0.0; MAX_CANDIDATES], 0.0);
    while search.steps < STEPS {
        let mut deal = *scene;
        deal.redeal(rng);
        let luck = rng.fork();
        for (total, candidate) in totals.iter_mut().zip(&candidates) {
            *total += search.play_on(deal, candidate.choice, &mut luck.clone());
        }
        (deals, search.steps) = (deals + 1.0, search.steps + RATING);
    }
    let merits = totals.iter().zip(&candidates).map(|(total, rated)| (total / deals + TRUST * rated.appeal, rated));
    merits.max_by(|a, b| a.0.total_cmp(&b.0)).map_or(candidates[0].choice, |(_, rated)| rated.choice)
}

/// A move that wins by force, or failing that, one that wins if a tidy rival stays so.
fn proved_win(scene: &Scene, candidates: &[Rated], rng: &mut Rng) -> Option<Move> {
    let position = &scene.position;
    if !endgame::is_open(position) {
        return None;
    }
    let mut first_to_win = |against| {
        let mut choices = candidates.iter().map(|rated| rated.choice).take(2 * MAX_CANDIDATES);
        choices.find(|&choice| endgame::wins(position, choice, against, rng))
    };
    let (style, _) = scene.tells.of(position.playing.after(position.turn, false)).read(position.unseen());
    first_to_win(Against::Anything).or_else(|| (style == Style::Tidy).then(|| first_to_win(Against::Greedy))?)
}

struct Search {
    seat: Seat,
    network: &'static Network,
    rated: Vec<Rated>,
    steps: u32,
}

impl Search {
    /// The searcher's share of the game after `first`, with each rival playing in the style seen so far.
    fn play_on(&mut self, mut scene: Scene, first: Move, rng: &mut Rng) -> f32 {
        let (mut next, mut decisions) = (first, 0);
        // With a reshuffle, decisions can be far apart. One line must not use up the time for all.
        let limit = self.steps + STEPS / 8;
        loop {
            scene.make(next, rng);
            self.steps += 1;
            let position = &scene.position;
            if let Some(outcome) = position.outcome {
                return share(outcome, self.seat);
            }
            if self.steps > limit {
                return 1.0 / position.playing.len() as f32;
            }
            let own = position.turn == self.seat;
            next = match (obvious(position), scene.tells.of(position.turn).style) {
                (Some(obvious), _) => obvious,
                (None, Style::Tidy) if !own => position.greedy_move(),
                (None, Style::Frugal) if !own => position.random_move(rng),
                (None, _) => {
                    self.rated.clear();
                    self.network.rate(&scene, &mut self.rated);
                    self.steps += RATING;
                    decisions += u32::from(own);
                    match most_appealing(&self.rated) {
                        best if decisions == DEPTH => return best.chance,
                        best => best.choice,
                    }
                }
            };
        }
    }
}
