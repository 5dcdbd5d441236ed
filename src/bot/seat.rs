//! One game of the bot's: its states go to a process, and that process's moves to the server.

use std::sync::Arc;
use std::time::Duration;

use arena::{CommandLine, Offence, Program, TimeLimits, Trouble};
use client::Link;
use protocol::{Answer, ErrorCode, Push, Request, State, Status};
use tokio::sync::mpsc::Receiver;

/// Between two tries of a request that the server could not take.
const PAUSE: Duration = Duration::from_millis(100);

/// A process plays one game at a time, as in the arena, so there is one for each game that runs.
pub struct Programs {
    command: CommandLine,
    limits: TimeLimits,
    idle: Vec<Program>,
}

impl Programs {
    pub fn start(command: CommandLine, limits: TimeLimits) -> Result<Programs, arena::Error> {
        let mut programs = Programs { command, limits, idle: Vec::new() };
        let mut first = programs.take();
        first.start()?;
        programs.put_back(first);
        Ok(programs)
    }

    pub fn take(&mut self) -> Program {
        self.idle.pop().unwrap_or_else(|| Program::new(self.command.clone(), self.limits).showing_stderr())
    }

    pub fn put_back(&mut self, program: Program) {
        self.idle.push(program);
    }

    pub async fn retire(&mut self) {
        for program in &mut self.idle {
            program.retire().await;
        }
    }
}

/// Plays until `states` ends. A fault resigns the game, as in the arena.
pub async fn play(link: &dyn Link, program: &mut Program, mut states: Receiver<Arc<State>>) -> Result<(), Trouble> {
    let mut shown = None;
    while let Some(state) = states.recv().await {
        // The server repeats a state when someone connects, and the bot must not answer twice.
        if shown.replace((state.seq, state.status)) == Some((state.seq, state.status)) {
            continue;
        }
        program.tell(&Push::State(Arc::clone(&state)));
        if state.status == Status::Playing
            && !state.legal.is_empty()
            && let Err(trouble) = take_turn(link, program, &state).await
        {
            if matches!(trouble, Trouble::Fault(_)) {
                _ = insist(link, Request::Leave { table: state.table.into(), resign: true }).await;
            }
            return Err(trouble);
        }
    }
    program.catch_up().await;
    Ok(())
}

async fn take_turn(link: &dyn Link, program: &mut Program, state: &State) -> Result<(), Trouble> {
    let answer = program.ask().await?.name;
    match insist(link, Request::Move { table: state.table.into(), seq: state.seq, name: answer.as_str().into() }).await
    {
        Err(refusal) if refusal.code == ErrorCode::IllegalMove => {
            Err(Trouble::Fault(program.dismiss(Offence::Illegal { answer, why: refusal.message }).await))
        }
        // Any other refusal means that the game has moved on, and its next state is on the way.
        _ => Ok(()),
    }
}

/// Asks until the server has judged the request, through outages and its limit on rates. Only for requests that are
/// safe to repeat.
pub async fn insist(link: &dyn Link, request: Request) -> Answer {
    loop {
        match link.ask(request.clone()).await {
            Err(refusal) if is_passing(refusal.code) => tokio::time::sleep(PAUSE).await,
            answer => return answer,
        }
    }
}

pub fn is_passing(code: ErrorCode) -> bool {
    matches!(code, ErrorCode::Unavailable | ErrorCode::Limit)
}
