//! What a built-in bot is, and what it is allowed to know.

use smol_str::SmolStr;

use crate::{Rng, Seat};

pub struct Bot<View, Move> {
    pub name: &'static str,
    /// A sentence on how it plays.
    pub style: &'static str,
    pub strategy: BotStrategy<View, Move>,
}

/// Neither kind is ever handed the game itself, so a bot cannot peek.
pub enum BotStrategy<View, Move> {
    /// Answers within microseconds, from the view and the legal moves. A server runs it on an I/O thread.
    Immediate(fn(&View, &[Move], &mut Rng) -> Move),
    /// Searches for a bounded number of steps, from all that its seat has seen. A server runs it on a thread for bots.
    Search(fn(&SeatHistory<View, Move>, &mut Rng) -> Move),
}

/// All that a person in one seat could have seen of a game, up to their turn.
pub struct SeatHistory<View, Move> {
    pub seat: Seat,
    pub opening: View,
    pub steps: Vec<Observation<View, Move>>,
    pub legal: Vec<Move>,
}

/// One move, and the view that followed it.
pub struct Observation<View, Move> {
    pub seat: Seat,
    /// None for a resignation.
    pub made: Option<Move>,
    pub after: View,
}

impl<View, Move> SeatHistory<View, Move> {
    pub fn now(&self) -> &View {
        self.steps.last().map_or(&self.opening, |step| &step.after)
    }
}

/// A bot's move, or the work that leads to it, which can be carried to another thread.
pub enum BotDecision {
    Made(SmolStr),
    Pending(Box<dyn FnOnce() -> SmolStr + Send>),
}

impl BotDecision {
    /// Does the thinking, if there is any, on this thread.
    pub fn make(self) -> SmolStr {
        match self {
            BotDecision::Made(chosen) => chosen,
            BotDecision::Pending(think) => think(),
        }
    }
}
