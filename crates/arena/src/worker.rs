//! Plays deals, with processes from the pool for the outside bots.

use std::sync::Arc;
use std::time::{Duration, Instant};

use games::{Options, Rng, Seat, Secret};
use protocol::Record;

use crate::game::LocalGame;
use crate::pool::{ProcessPool, ProcessSet};
use crate::schedule::Batch;
use crate::{Error, ExternalBot, Fault, Tournament};

/// One deal, played in every rotation.
#[derive(Default)]
pub struct DealResult {
    pub deal: u64,
    /// In the order of the line-up.
    pub results: Vec<EntrantResult>,
    pub moves: u64,
    /// Empty unless the tournament keeps them.
    pub records: Vec<Record>,
}

/// How one entrant did in a deal.
#[derive(Default)]
pub struct EntrantResult {
    pub entrant: usize,
    /// The mean of the rotations.
    pub share: f64,
    pub timed_moves: u64,
    pub thinking: Duration,
    /// Each with the rotation that it cost.
    pub faults: Vec<(usize, Fault)>,
}

/// An entrant in one game.
struct Seated<'a> {
    result: &'a mut EntrantResult,
    /// None for a built-in bot.
    program: Option<&'a mut ExternalBot>,
}

pub struct DealWorker<'a> {
    tournament: &'a Tournament,
    pool: &'a ProcessPool<'a>,
    options: Arc<Options>,
}

impl<'a> DealWorker<'a> {
    pub fn new(tournament: &'a Tournament, pool: &'a ProcessPool<'a>) -> DealWorker<'a> {
        DealWorker { tournament, pool, options: Arc::new(tournament.options.clone()) }
    }

    /// It stops short once one of its entrants has been dropped.
    pub async fn play(&self, batch: Batch<'_>) -> Result<Vec<DealResult>, Error> {
        let (lineup, mut played) = (batch.entrants, Vec::new());
        let mut sets: Vec<_> = lineup.iter().map(|&entrant| self.pool.take(entrant, lineup[0])).collect();
        for deal in batch.deals.take_while(|_| self.pool.can_play(lineup)) {
            played.push(self.play_deal(deal, lineup, &mut sets).await?);
        }
        for set in sets.into_iter().flatten() {
            self.pool.put_back(set).await;
        }
        Ok(played)
    }

    async fn play_deal(
        &self,
        deal: u64,
        lineup: &[usize],
        sets: &mut [Option<ProcessSet>],
    ) -> Result<DealResult, Error> {
        let tournament = self.tournament;
        let rng = &mut Rng::with_seed(Rng::with_seed(tournament.seed).u64(..) ^ deal).fork();
        // The order round the table varies, since it matters whom a player follows.
        let mut order: Vec<_> = (0..lineup.len()).collect();
        rng.shuffle(&mut order[1..]);

        let results = lineup.iter().map(|&entrant| EntrantResult { entrant, ..EntrantResult::default() });
        let mut played = DealResult { deal, results: results.collect(), ..DealResult::default() };
        for rotation in 0..tournament.seats {
            let programs = sets.iter_mut().map(|set| set.as_mut().map(|set| &mut set.programs[rotation]));
            let entrants = played.results.iter_mut().zip(programs);
            let mut unseated: Vec<_> = entrants.map(|(result, program)| Some(Seated { result, program })).collect();
            let mut seated: Vec<_> = order.iter().filter_map(|&place| unseated[place].take()).collect();

            let names = seated.iter().map(|it| tournament.entrants[it.result.entrant].name.clone()).collect();
            let secret = Secret::derive(tournament.seed, deal);
            let mut table = LocalGame::deal(tournament.kind, Arc::clone(&self.options), names, secret)?;
            self.play_out(&mut table, &mut seated, rotation, rng).await?;
            for (seat, Seated { result, .. }) in Seat::all(tournament.seats).zip(seated) {
                result.share += table.share(seat) / tournament.seats as f64;
            }
            played.moves += table.moves_made() as u64;
            played.records.extend(tournament.records.as_ref().and_then(|_| table.into_record()));
            order.rotate_left(1);
        }
        Ok(played)
    }

    async fn play_out(
        &self,
        table: &mut LocalGame,
        seated: &mut [Seated<'_>],
        rotation: usize,
        rng: &mut Rng,
    ) -> Result<(), Error> {
        let tournament = self.tournament;
        loop {
            for seat in table.play().playing().iter() {
                if let Some(program) = &mut seated[seat.index()].program {
                    program.queue_state(&table.message(seat, tournament.limits.per_move));
                }
            }
            let Some(seat) = table.play().turn() else { return Ok(()) };
            let Seated { result, program } = &mut seated[seat.index()];
            let entrant = &tournament.entrants[result.entrant];
            let took = match program {
                Some(program) => match program.take_turn(table, seat).await {
                    Ok(took) => took,
                    Err(error) => {
                        result.faults.push((rotation, entrant.fault_of(error, program).await?));
                        table.resign(seat);
                        None
                    }
                },
                None => {
                    let asked = Instant::now();
                    table.make_bot_move(seat, &entrant.name, rng);
                    Some(asked.elapsed())
                }
            };
            result.timed_moves += u64::from(took.is_some());
            result.thinking += took.unwrap_or_default();
        }
    }
}
