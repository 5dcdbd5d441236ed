//! The games as pictures, one module each. A board is told the legal moves and knows no rule.

pub mod eights;
mod felt;
mod ttt;

use std::time::Duration;

use protocol::{MatchScore, Player, Seat, SmolStr, View};
use ratatui::layout::Rect;

pub use felt::Felt;

use crate::shell::{Canvas, Hint, Input};
use crate::words::Names;

/// None for a game that only a newer parlor can show.
pub fn for_game(game: &str) -> Option<Box<dyn Board>> {
    match game {
        "eights" => Some(Box::<eights::Eights>::default()),
        "ttt" => Some(Box::<ttt::TicTacToe>::default()),
        _ => None,
    }
}

/// A moment of a game, live or replayed.
pub struct Scene<'a> {
    pub names: Names,
    /// Empty in a replay.
    pub players: &'a [Player],
    pub you: Option<Seat>,
    /// None once the game is over.
    pub turn: Option<Seat>,
    pub view: &'a View,
    /// Every seat's view in a replay, and otherwise empty.
    pub open: &'a [View],
    pub legal: &'a [SmolStr],
    /// What is left of the turn.
    pub clock: Option<Duration>,
    pub score: Option<&'a MatchScore>,
    pub winners: &'a [Seat],
}

impl Scene<'_> {
    fn allows(&self, name: &str) -> bool {
        self.legal.iter().any(|legal| legal == name)
    }

    /// Why a seat is not playing as usual, if it is not.
    fn absence(&self, seat: Seat) -> Option<&'static str> {
        let player = self.players.get(seat.index())?;
        player.resigned.then_some("resigned").or((!player.connected).then_some("away"))
    }
}

pub enum Act {
    Ignored,
    Used,
    /// To be sent as it is. If it is not legal, the server says why.
    Move(SmolStr),
}

pub trait Board: Send + Sync {
    /// Returns the room in which the result may be announced.
    fn draw(&mut self, scene: &Scene, canvas: &mut Canvas, area: Rect) -> Rect;

    /// Only for a player of a running game.
    fn input(&mut self, scene: &Scene, input: Input) -> Act;

    /// Puts the cursor on a move, and returns it as advice: `play 7♥`.
    fn point_at(&mut self, name: &str) -> String;

    fn hints(&self, scene: &Scene) -> Vec<Hint>;

    /// For the help.
    fn keys(&self) -> Vec<Hint>;
}
