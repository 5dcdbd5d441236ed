//! Tries one outside bot on the states that bots get wrong.
//!
//! The states come from real games, in which the opponents steer toward them, so a bot that remembers what it has seen
//! is tried fairly too.

use std::fmt;
use std::sync::Arc;

use games::{Kind, Rng, Seat, Secret};
use protocol::State;
use serde::Serialize;
use serde_json::json;

use crate::contest::runtime;
use crate::situations::{Situation, Stage, Twist, stages};
use crate::table::Table;
use crate::worker::take_turn;
use crate::{CancellationToken, CommandLine, Error, Fault, Program, TimeLimits, Trouble};

/// Good answers that settle a situation.
const ENOUGH: u32 = 3;
/// The games, and the faults, after which a stage gives up on the situations that it has not met.
const GAMES_A_STAGE: u64 = 120;
const FAULTS_A_STAGE: u32 = 12;
const SILENCE: &str = "stays silent when `legal` is empty, and exits when its input ends";

#[derive(Debug, Serialize)]
pub struct Checkup {
    pub passed: bool,
    findings: Vec<Finding>,
}

#[derive(Debug, Serialize)]
struct Finding {
    situation: &'static str,
    /// How often the bot got it right.
    answered: u32,
    /// The first time that it did not.
    fault: Option<Fault>,
}

/// None if `stop` was cancelled. `progress` is told each situation as work on it begins.
pub fn check(
    kind: &'static Kind,
    command: CommandLine,
    limits: TimeLimits,
    stop: &CancellationToken,
    progress: impl FnMut(&'static str),
) -> Result<Option<Checkup>, Error> {
    runtime()?.block_on(async {
        let program = Program::new(command, limits);
        let mut examiner = Examiner { kind, program, limits, deals: 0, tried: Vec::new() };
        let checkup = stop.run_until_cancelled(examiner.examine(progress)).await;
        examiner.program.retire().await;
        checkup.transpose()
    })
}

struct Examiner {
    kind: &'static Kind,
    program: Program,
    limits: TimeLimits,
    deals: u64,
    /// The situations of the stages so far.
    tried: Vec<(Situation, Finding)>,
}

impl Examiner {
    async fn examine(&mut self, mut progress: impl FnMut(&'static str)) -> Result<Checkup, Error> {
        let unmet = |situation| Finding { situation, answered: 0, fault: None };
        let stages = stages(self.kind);
        progress(SILENCE);
        let fault = self.try_silence(&stages[0]).await?;
        let silence = Finding { answered: fault.is_none().into(), fault, situation: SILENCE };

        let mut hopeless = false;
        for stage in &stages {
            let first = self.tried.len();
            self.tried.extend(stage.situations.iter().map(|&situation| (situation, unmet(situation.0))));
            let mut faults = 0;
            for game in 0..GAMES_A_STAGE {
                // A bot that has never made a move would only use up the time to start, again and again.
                hopeless |= faults >= 2 && self.tried.iter().all(|(_, finding)| finding.answered == 0);
                let open = self.tried[first..].iter().find(|(_, it)| it.fault.is_none() && it.answered < ENOUGH);
                let Some((_, open)) = open.filter(|_| !hopeless && faults < FAULTS_A_STAGE) else { break };
                progress(open.situation);
                faults += u32::from(!self.play(stage, first, game).await?);
            }
        }
        let findings: Vec<_> = [silence].into_iter().chain(self.tried.drain(..).map(|(_, finding)| finding)).collect();
        Ok(Checkup { passed: findings.iter().all(|finding| finding.fault.is_none()), findings })
    }

    fn deal(&mut self, stage: &Stage) -> Result<Table, Error> {
        let names = if stage.twist == Twist::Novelty {
            ["Zoë", "李", "Ω", "ß"]
        } else {
            ["north", "east", "south", "west"]
        };
        let names = names[..stage.seats].iter().map(|&name| name.into()).collect();
        self.deals += 1;
        Ok(Table::deal(self.kind, Arc::new(stage.options.clone()), names, Secret::derive(0, self.deals))?)
    }

    /// Shows the bot a game that its opponent resigns at once.
    async fn try_silence(&mut self, stage: &Stage) -> Result<Option<Fault>, Error> {
        let (mut table, second) = (self.deal(stage)?, Seat::new(1).unwrap_or_default());
        self.program.tell(&table.message(second, self.limits.per_move));
        table.resign(Seat::FIRST);
        self.program.tell(&table.message(second, self.limits.per_move));
        fault_of(self.program.retire_in_silence().await)
    }

    /// Whether the bot got through the stage's `game`-th game. The stage's own situations begin at `first`.
    async fn play(&mut self, stage: &Stage, first: usize, game: u64) -> Result<bool, Error> {
        let seat = Seat::new(game as usize / 2 % stage.seats).unwrap_or_default();
        let mut table = self.deal(stage)?;
        while game % 2 == 1 && !(stage.is_promising)(&table.state(seat, self.limits.per_move)) {
            table = self.deal(stage)?;
        }
        let rng = &mut Rng::with_seed(game);
        loop {
            let message = table.message(seat, self.limits.per_move);
            if stage.twist == Twist::Novelty {
                let mut message = json!(message);
                message["weather"] = json!({"sky": "☀", "legal": []});
                message["view"]["new"] = json!([1.5, null]);
                self.program.tell(&message);
            } else {
                self.program.tell(&message);
            }
            match (table.play().turn(), stage.twist) {
                (None, _) => return Ok(true),
                (Some(turn), _) if turn == seat => {
                    let state = table.state(seat, self.limits.per_move);
                    let fault = fault_of(take_turn(&mut self.program, &mut table, seat).await)?;
                    if !self.note(first, &state, fault) {
                        return Ok(false);
                    }
                }
                (Some(turn), Twist::Resigning) if table.moves_made() > 12 && table.play().playing().len() > 2 => {
                    table.resign(turn);
                }
                (Some(turn), twist) => {
                    let legal = table.play().legal();
                    let stall = legal.last().filter(|_| twist == Twist::Stalling && game.is_multiple_of(3));
                    if stall.is_none_or(|stall| table.make(turn, stall).is_err()) {
                        table.let_move(turn, "random", rng);
                    }
                }
            }
        }
    }

    /// Files an answer under its situation, and says whether it was good.
    fn note(&mut self, first: usize, state: &State, fault: Option<Fault>) -> bool {
        let fits = |index: &usize| (self.tried[*index].0.1)(state);
        let own = (first..self.tried.len()).find(fits);
        let Some(fault) = fault else {
            own.into_iter().for_each(|own| self.tried[own].1.answered += 1);
            return true;
        };
        // A mistake that an earlier stage found is not held against this one too.
        let earlier = (0..first).find(fits);
        if let Some(blamed) = earlier.filter(|&earlier| self.tried[earlier].1.fault.is_some()).or(own).or(earlier) {
            self.tried[blamed].1.fault.get_or_insert(fault);
        }
        false
    }
}

fn fault_of<T>(outcome: Result<T, Trouble>) -> Result<Option<Fault>, Error> {
    match outcome {
        Ok(_) => Ok(None),
        Err(Trouble::Fault(fault)) => Ok(Some(fault)),
        Err(Trouble::CannotStart(error)) => Err(error),
    }
}

/// It holds the bot's own text, control characters included.
impl fmt::Display for Checkup {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        self.findings.iter().try_for_each(|Finding { situation, answered, fault }| match fault {
            Some(fault) => writeln!(f, "WRONG    {situation}\n    It {fault}"),
            None if *answered == 0 => writeln!(f, "not met  {situation}"),
            None => writeln!(f, "ok       {situation}"),
        })
    }
}
