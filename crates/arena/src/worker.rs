//! Plays deals on one thread, with processes of its own for the outside bots.

use std::collections::HashMap;
use std::sync::Arc;
use std::time::{Duration, Instant};

use games::{Options, Rng, Seat, Secret};
use protocol::Record;

use crate::schedule::Schedule;
use crate::table::Table;
use crate::{Contest, Error, Fault, Offence, Program, Trouble};

/// One deal, played in every rotation.
#[derive(Default)]
pub struct Played {
    pub efforts: Vec<Effort>,
    pub moves: u64,
    /// Empty unless the contest keeps them.
    pub records: Vec<Record>,
}

/// How one entrant did in a deal.
#[derive(Default)]
pub struct Effort {
    pub entrant: usize,
    /// The mean of the rotations.
    pub share: f64,
    pub timed_moves: u64,
    pub thinking: Duration,
    /// Each with the rotation that it cost.
    pub faults: Vec<(usize, Fault)>,
}

pub struct Worker<'a> {
    contest: &'a Contest,
    options: Arc<Options>,
    /// By entrant and seat. An entrant has each seat once in a deal, so no process meets a deal twice.
    programs: HashMap<(usize, Seat), Program>,
}

impl Worker<'_> {
    pub fn new(contest: &Contest) -> Worker<'_> {
        Worker { contest, options: Arc::new(contest.options.clone()), programs: HashMap::new() }
    }

    pub async fn play(&mut self, schedule: &Schedule, deal: u64) -> Result<Played, Error> {
        let contest = self.contest;
        let rng = &mut Rng::with_seed(Rng::with_seed(contest.seed).u64(..) ^ deal).fork();
        let seating = schedule.seating(deal, rng);
        self.retire(|entrant| !seating.contains(&entrant)).await;

        let efforts = seating.into_iter().map(|entrant| Effort { entrant, ..Effort::default() });
        let mut played = Played { efforts: efforts.collect(), ..Played::default() };
        for rotation in 0..contest.seats {
            let names = played.efforts.iter().map(|effort| contest.entrants[effort.entrant].name.clone()).collect();
            let secret = Secret::derive(contest.seed, deal);
            let mut table = Table::deal(contest.kind, Arc::clone(&self.options), names, secret)?;
            self.play_out(&mut table, &mut played.efforts, rotation, rng).await?;
            for (seat, effort) in Seat::all(contest.seats).zip(&mut played.efforts) {
                effort.share += table.share(seat) / contest.seats as f64;
            }
            played.moves += table.moves_made() as u64;
            played.records.extend(contest.records.as_ref().and_then(|_| table.into_record()));
            played.efforts.rotate_left(1);
        }
        Ok(played)
    }

    async fn play_out(
        &mut self,
        table: &mut Table,
        seated: &mut [Effort],
        rotation: usize,
        rng: &mut Rng,
    ) -> Result<(), Error> {
        let contest = self.contest;
        loop {
            for seat in table.play().playing().iter() {
                if let Some(program) = self.program(seated[seat.index()].entrant, seat) {
                    program.tell(&table.message(seat, contest.limits.per_move));
                }
            }
            let Some(seat) = table.play().turn() else { return Ok(()) };
            let effort = &mut seated[seat.index()];
            let took = match self.program(effort.entrant, seat) {
                Some(program) => match take_turn(program, table, seat).await {
                    Ok(took) => took,
                    Err(Trouble::CannotStart(error)) => return Err(error),
                    Err(Trouble::Fault(fault)) => {
                        effort.faults.push((rotation, fault));
                        table.resign(seat);
                        None
                    }
                },
                None => {
                    let asked = Instant::now();
                    table.let_move(seat, &contest.entrants[effort.entrant].name, rng);
                    Some(asked.elapsed())
                }
            };
            effort.timed_moves += u64::from(took.is_some());
            effort.thinking += took.unwrap_or_default();
        }
    }

    /// None for a built-in bot.
    fn program(&mut self, entrant: usize, seat: Seat) -> Option<&mut Program> {
        let (command, limits) = (self.contest.entrants[entrant].command.as_ref()?, self.contest.limits);
        Some(self.programs.entry((entrant, seat)).or_insert_with(|| Program::new(command.clone(), limits)))
    }

    pub async fn retire(&mut self, is_done: impl Fn(usize) -> bool) {
        let done = self.programs.extract_if(|&(entrant, _), _| is_done(entrant));
        let farewells = done.map(|(_, mut program)| async move { program.retire().await });
        farewells.collect::<tokio::task::JoinSet<_>>().join_all().await;
    }
}

/// Asks for a move and makes it. Returns the time that it took, where that says something.
pub async fn take_turn(program: &mut Program, table: &mut Table, seat: Seat) -> Result<Option<Duration>, Trouble> {
    let answer = program.ask().await?;
    match table.make(seat, &answer.name) {
        Ok(()) => Ok(answer.took),
        Err(why) => {
            Err(Trouble::Fault(program.dismiss(Offence::Illegal { answer: answer.name, why: why.to_string() }).await))
        }
    }
}
