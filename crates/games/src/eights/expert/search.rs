//! Looking ahead: the likeliest choices are each played on in the same imagined deals, for a few turns, and the
//! network judges where that leads.

use super::super::Move;
use super::endgame::{self, Against};
use super::network::{Network, Rated, most_appealing, obvious};
use super::scene::Scene;
use super::tells::Style;
use crate::{Rng, Seat};

/// The work for one move, counted in moves made, with two players and with more. A crowd leaves fewer decisions, and
/// the network judges them less well.
const STEPS: [u32; 2] = [30_000, 80_000];
/// Rating one choice costs about as much as this many moves, and so does the preparation for it.
const RATING: u32 = 3;
const REDEAL: u32 = 12;
/// The searcher's own decisions in one line of play, each with the weight of the network's estimate at that point.
const HORIZONS: [f32; 5] = [0.25, 0.25, 0.15, 0.15, 0.2];
const MAX_CANDIDATES: usize = 4;
/// A choice that appeals this much less than the best is not looked at.
const HOPELESS: f32 = 8.0;
/// With this chance of winning, the network's choice is taken as it is.
const CERTAIN: f32 = 0.99;
/// The share of a game that a unit of appeal is worth, which keeps the search's noise from overruling the network.
const TRUST: f32 = 0.002;
/// Deals between two looks at which choices are out of the race.
const HEAT: u32 = 24;

pub fn best_move(scene: &Scene, rng: &mut Rng) -> Move {
    let position = &scene.position;
    let (network, limit) = (Network::for_table(position), STEPS[usize::from(position.playing.len() > 2)]);
    let mut rated = Vec::new();
    network.rate(scene, &mut rated);
    rated.sort_by(|a, b| b.appeal.total_cmp(&a.appeal));
    if let Some(winning) = proved_win(scene, &rated, rng) {
        return winning;
    }
    if rated[0].chance > CERTAIN {
        return rated[0].choice;
    }
    let promising = rated.iter().take(MAX_CANDIDATES).filter(|it| it.appeal >= rated[0].appeal - HOPELESS);
    let mut race: Vec<_> =
        promising.map(|it| Candidate { choice: it.choice, prior: TRUST * it.appeal, results: Vec::new() }).collect();

    let mut search = Search { seat: position.turn, network, rated, steps: 0, limit };
    while race.len() > 1 && search.steps < limit {
        for _ in 0..HEAT {
            if search.steps < limit {
                search.try_in_a_new_deal(scene, &mut race, rng);
            }
        }
        race.sort_by(|a, b| b.merit().total_cmp(&a.merit()));
        let leader = race.remove(0);
        race.retain(|candidate| candidate.may_overtake(&leader));
        race.insert(0, leader);
    }
    race[0].choice
}

struct Candidate {
    choice: Move,
    prior: f32,
    /// One for each deal.
    results: Vec<f32>,
}

impl Candidate {
    fn merit(&self) -> f32 {
        self.prior + self.results.iter().sum::<f32>() / self.results.len() as f32
    }

    /// Whether it is within two and a half standard errors of being better by a share that matters. One lopsided deal
    /// is added to the variance, since the deals that decide can be rare.
    fn may_overtake(&self, leader: &Candidate) -> bool {
        let gaps = || self.results.iter().zip(&leader.results).map(|(own, leading)| leading - own);
        let mean = gaps().sum::<f32>() / self.results.len() as f32;
        let error =
            (0.25 + gaps().map(|gap| (gap - mean) * (gap - mean)).sum::<f32>()).sqrt() / self.results.len() as f32;
        leader.merit() - self.merit() + 0.004 < 2.5 * error
    }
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
    limit: u32,
}

impl Search {
    fn try_in_a_new_deal(&mut self, scene: &Scene, race: &mut [Candidate], rng: &mut Rng) {
        let mut deal = *scene;
        deal.redeal(rng);
        self.steps += REDEAL;
        let luck = rng.fork();
        for candidate in race {
            candidate.results.push(self.play_on(deal, candidate.choice, &mut luck.clone()));
        }
    }

    /// The searcher's share of the game after `first`, with each rival playing in the style seen so far.
    fn play_on(&mut self, mut scene: Scene, first: Move, rng: &mut Rng) -> f32 {
        let (mut next, mut horizons) = (first, HORIZONS.iter());
        let (mut worth, mut weight_left) = (0.0, 1.0);
        // With a reshuffle, decisions can be far apart. One line must not use up the time for all.
        let limit = self.steps + self.limit / 16;
        loop {
            scene.make(next, rng);
            self.steps += 1;
            let position = &scene.position;
            match position.outcome {
                Some(outcome) => return worth + weight_left * outcome.share(self.seat),
                None if self.steps > limit => return worth + weight_left / position.playing.len() as f32,
                None => {}
            }
            let own = position.turn == self.seat;
            next = match scene.tells.of(position.turn).style {
                Style::Tidy if !own => position.greedy_move(),
                Style::Frugal if !own => position.random_move(rng),
                _ if let Some(obvious) = obvious(position) => obvious,
                _ => {
                    self.rated.clear();
                    self.network.rate(&scene, &mut self.rated);
                    self.steps += RATING * (self.rated.len() as u32 + 1);
                    let best = most_appealing(&self.rated);
                    if own && let Some(weight) = horizons.next() {
                        (worth, weight_left) = (worth + weight * best.chance, weight_left - weight);
                    }
                    if horizons.len() == 0 {
                        return worth;
                    }
                    best.choice
                }
            };
        }
    }
}
