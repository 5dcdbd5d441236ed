//! Tic-tac-toe.

mod board;

use games::ttt::{LINE, MARKS, Square};
use protocol::{Move, SmolStr, View};

use super::game_ui::{GameUi, GameUiSpec};
use super::snapshot::GameSnapshot;
use crate::words::{CardSpelling, SeatNames, safe};

pub struct TttUi;

impl GameUi for TttUi {
    fn spec(&self) -> GameUiSpec {
        GameUiSpec {
            name: "ttt",
            menu_key: 't',
            new_board: Some(|| Box::<board::TttBoard>::default()),
            board_help: &[("1-9", "mark the square with that number"), ("click", "mark a square")],
            typing_help: &[("1 to 9", "mark a square in tic-tac-toe")],
            win_reasons: &[(LINE, "with three in a row")],
        }
    }

    /// Free squares show the number to type.
    fn position(&self, snapshot: &GameSnapshot, spelling: CardSpelling) -> Vec<String> {
        let View::Ttt(view) = snapshot.view else { return Vec::new() };
        let shown = |square: Square| view.board.mark(square).map_or_else(|| square.to_string(), String::from);
        let squares: Vec<_> = Square::all().map(shown).collect();
        let row = |(row, name): (&[String], &str)| match spelling {
            CardSpelling::Words => format!("{name} row: {}.", row.join(", ")),
            _ => format!("  {}", row.join(" | ")),
        };
        squares.chunks(3).zip(["Top", "Middle", "Bottom"]).map(row).collect()
    }

    fn prompt(&self, snapshot: &GameSnapshot) -> String {
        let mark = MARKS[snapshot.turn.unwrap_or_default().index() % 2];
        format!("type the number of a free square for your {mark}")
    }

    fn describe(&self, _earlier: &[Move], made: &Move, names: &SeatNames) -> String {
        format!("{} square {}.", names.does(made.seat, "mark", "marks"), safe(&made.name))
    }

    fn advice(&self, name: &str) -> String {
        format!("mark square {name}")
    }

    fn read_move(&self, typed: &str, _legal: &[SmolStr]) -> Option<SmolStr> {
        typed.parse::<Square>().is_ok().then(|| typed.into())
    }
}
