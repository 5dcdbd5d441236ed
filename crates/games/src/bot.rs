//! What a built-in bot is, and what it is allowed to know.

use smol_str::SmolStr;

use crate::{Game, Rng, Seat};

pub struct Bot<G: Game> {
    pub name: &'static str,
    pub brain: Brain<G>,
}

type Reflex<View, Move> = fn(&View, &[Move], &mut Rng) -> Move;

/// Neither kind is ever handed the game itself, so a bot cannot peek.
pub enum Brain<G: Game> {
    /// Answers at once, from the view and the legal moves.
    Reflex(Reflex<G::View, G::Move>),
    /// Thinks for a bounded number of steps, from all that its seat has seen.
    Search(fn(&Memory<G>, &mut Rng) -> G::Move),
}

/// All that a person in one seat could have seen of a game, up to their turn.
pub struct Memory<G: Game> {
    pub seat: Seat,
    pub opening: G::View,
    pub steps: Vec<Step<G>>,
    pub legal: Vec<G::Move>,
}

pub struct Step<G: Game> {
    pub seat: Seat,
    /// None for a resignation.
    pub made: Option<G::Move>,
    pub after: G::View,
}

impl<G: Game> Memory<G> {
    pub fn now(&self) -> &G::View {
        self.steps.last().map_or(&self.opening, |step| &step.after)
    }
}

type Thought = Box<dyn FnOnce() -> SmolStr + Send>;

/// A bot's move, or the work that leads to it, which can be carried to another thread.
pub enum Decision {
    Made(SmolStr),
    Pending(Thought),
}

impl Decision {
    /// Does the thinking, if there is any, on this thread.
    pub fn make(self) -> SmolStr {
        match self {
            Decision::Made(chosen) => chosen,
            Decision::Pending(think) => think(),
        }
    }
}
