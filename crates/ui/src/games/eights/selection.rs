//! How far the player has come in choosing a move, and the line that says what to do next.

use games::cards::{Card, Rank, Suit};
use games::eights::View;

use super::view::{may_call, may_keep_drawing, playable};
use crate::games::snapshot::GameSnapshot;
use crate::words::count;

/// What can be clicked, and some of it pointed at with the cursor.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Target {
    Card(Card),
    /// Draws, or passes once that is the move.
    Stock,
    Suit(Suit),
    /// Whether another card of the rank is to follow.
    More(bool),
    Call,
    KeepDrawing,
}

/// What is still to be said about a card that has been chosen.
#[derive(Clone, Copy, Debug)]
pub enum Question {
    /// With the suit under the cursor.
    Suit(Card, Suit),
    More(Card),
}

pub struct MoveSelection {
    pub cursor: Option<Target>,
    /// The first half of a typed card.
    pub rank: Option<Rank>,
    pub question: Option<Question>,
    /// Whether the next card is played with the call.
    pub calling: bool,
}

impl MoveSelection {
    /// For the player in turn.
    pub fn instruction(&self, snapshot: &GameSnapshot, view: &View) -> String {
        match (self.rank, self.question) {
            (Some(rank), _) => return format!("{}_  Now type its suit.", rank.name()),
            (_, Some(Question::Suit(card, _))) => return format!("Name a suit for {card}."),
            (_, Some(Question::More(card))) => return format!("Another {} after {card}?", card.rank().word()),
            (None, None) => {}
        }
        let (rank, debt) = (view.top.rank(), count(view.debt, "card"));
        let task = match (!playable(snapshot).is_empty(), snapshot.is_legal("draw")) {
            _ if view.played > 0 => format!("go on with another {}", rank.word()),
            (true, _) if view.debt > 0 => format!("play {}, or take {debt}", rank.with_article()),
            (false, _) if view.debt > 0 => format!("take {debt}"),
            (true, true) => "play a card, or draw".into(),
            (true, false) => "play a card".into(),
            (false, true) => "nothing fits, so draw".into(),
            (false, false) => "nothing fits, so pass".into(),
        };
        format!("Your turn: {task}.")
    }

    /// What stands beside the instruction.
    pub fn buttons(&self, snapshot: &GameSnapshot) -> Vec<(&'static str, Target)> {
        match self.question {
            Some(Question::More(_)) => vec![("Yes", Target::More(true)), ("No", Target::More(false))],
            _ if self.calling => vec![("Last card called", Target::Call)],
            _ if may_call(snapshot) => vec![("Call last card", Target::Call)],
            _ if may_keep_drawing(snapshot) => vec![("Draw until one fits", Target::KeepDrawing)],
            _ => Vec::new(),
        }
    }
}
