//! A game on the full screen.

use protocol::SmolStr;
use ratatui::layout::Rect;

use super::snapshot::GameSnapshot;
use crate::shell::{Canvas, Input, KeyHint};

/// What a board made of a key or a click.
pub enum BoardResponse {
    Ignored,
    Used,
    /// To be sent as it is. If it is not legal, the server says why.
    Move(SmolStr),
    /// The same, and again for as long as it is the only legal move.
    RepeatedMove(SmolStr),
}

pub trait BoardWidget: Send + Sync {
    /// Returns the room in which the result may be announced.
    fn draw(&mut self, snapshot: &GameSnapshot, canvas: &mut Canvas, area: Rect) -> Rect;

    /// Only for a player of a running game.
    fn input(&mut self, snapshot: &GameSnapshot, input: Input) -> BoardResponse;

    /// Puts the cursor on a move.
    fn select(&mut self, name: &str);

    fn hints(&self, snapshot: &GameSnapshot) -> Vec<KeyHint>;
}
