//! The one trait that a game implements.

use std::fmt::{Debug, Display};
use std::str::FromStr;

use crate::{About, Bot, Options, Seat, Seats, Secret, View};

/// The whole state of a game, hidden parts included. It is deliberately not serializable.
pub trait Game: Clone + Send + Sync + 'static {
    const ABOUT: About;
    /// From the weakest to the strongest.
    const BOTS: &'static [Bot<Self>];

    /// Prints and parses as its name on the wire.
    type Move: Copy + Eq + Debug + Display + FromStr + Send + Sync;
    type View: Clone + Into<View> + Send;
    /// Why a move is not allowed, in words for the player.
    type Refusal: Display;

    /// The opening position. `seats` and `options` have been checked against [`Game::ABOUT`].
    fn new(seats: usize, options: &Options, secret: &Secret) -> Self;

    /// None once the game is over.
    fn turn(&self) -> Option<Seat>;

    /// Every move of the player in turn.
    fn legal(&self) -> impl Iterator<Item = Self::Move>;

    /// Makes a move for the player in turn and returns it as it is recorded. A refusal changes nothing.
    fn apply(&mut self, chosen: Self::Move) -> Result<Self::Move, Self::Refusal>;

    /// Whether the same turn, and so the same clock, goes on after `made`, which was just applied.
    fn turn_goes_on(&self, _made: Self::Move) -> bool {
        false
    }

    /// Takes a seat that is still playing out of a game that is not over.
    fn resign(&mut self, seat: Seat);

    /// What `seat` can see, or a watcher for None.
    fn view(&self, seat: Option<Seat>) -> Self::View;

    fn outcome(&self) -> Option<Outcome>;

    /// What each winner of the finished game adds to the score of a match.
    fn points(&self) -> u32 {
        1
    }

    /// Reads a move in any form that people type.
    fn read_typed(typed: &str) -> Option<Self::Move> {
        typed.trim().parse().ok()
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Outcome {
    pub winners: Seats,
    pub reason: Reason,
}

impl Outcome {
    /// A seat's part of the win, from 0 to 1.
    pub fn share(self, seat: Seat) -> f32 {
        if self.winners.contains(seat) { 1.0 / self.winners.len() as f32 } else { 0.0 }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Reason {
    /// The winner has no cards left.
    Out,
    /// Everyone passed.
    Blocked,
    Line,
    Draw,
    /// All the others resigned.
    Forfeit,
}

impl Reason {
    pub fn name(self) -> &'static str {
        match self {
            Reason::Out => "out",
            Reason::Blocked => "blocked",
            Reason::Line => "line",
            Reason::Draw => "draw",
            Reason::Forfeit => "forfeit",
        }
    }
}
