//! Connect Four.

mod board;
mod grid;

use games::connect4::{self, COLUMNS, Column, LINE, ROWS};
use protocol::{Move, SmolStr, View};

use super::game_ui::{GameUi, GameUiSpec};
use super::snapshot::GameSnapshot;
use crate::words::{CardSpelling, SeatNames, safe};

pub struct Connect4Ui;

impl GameUi for Connect4Ui {
    fn spec(&self) -> GameUiSpec {
        GameUiSpec {
            name: "connect4",
            menu_key: 'f',
            new_board: Some(|| Box::<board::Connect4Board>::default()),
            board_help: &[
                ("1-7", "drop a disc into the column with that number"),
                ("click", "drop a disc into a column"),
            ],
            typing_help: &[("1 to 7", "drop a disc into that column in Connect Four")],
            win_reasons: &[(LINE, "with four in a row")],
        }
    }

    fn position(&self, snapshot: &GameSnapshot, spelling: CardSpelling) -> Vec<String> {
        let View::Connect4(view) = snapshot.view else { return Vec::new() };
        if spelling == CardSpelling::Words { in_words(view.board) } else { as_rows(view.board) }
    }

    fn prompt(&self, snapshot: &GameSnapshot) -> String {
        let mark = connect4::Board::mark_of(snapshot.turn.unwrap_or_default());
        format!("type the number of a column to drop your {mark} into")
    }

    fn describe(&self, _earlier: &[Move], made: &Move, names: &SeatNames) -> String {
        format!("{} column {}.", names.does(made.seat, "play", "plays"), safe(&made.name))
    }

    fn advice(&self, name: &str) -> String {
        format!("play column {name}")
    }

    fn read_move(&self, typed: &str, _legal: &[SmolStr]) -> Option<SmolStr> {
        typed.parse::<Column>().is_ok().then(|| typed.into())
    }
}

/// Over the numbers to type.
fn as_rows(board: connect4::Board) -> Vec<String> {
    let row = |row| (0..COLUMNS).map(|column| format!(" {}", board.mark(row * COLUMNS + column))).collect();
    let numbers = Column::all().map(|column| format!(" {column}")).collect();
    (0..ROWS).map(row).chain([numbers]).map(|line: String| format!(" {line}")).collect()
}

/// For a screen reader: only the columns that hold discs.
fn in_words(board: connect4::Board) -> Vec<String> {
    let describe = |column: Column| {
        let marks: Vec<_> = column.cells().rev().map(|place| board.mark(place)).filter(|&mark| mark != '.').collect();
        let full = if board.landing_place(column).is_none() { " It is full." } else { "" };
        let listed = marks.iter().map(char::to_string).collect::<Vec<_>>().join(", ");
        (!marks.is_empty()).then(|| format!("Column {column}, from the bottom: {listed}.{full}"))
    };
    let lines: Vec<_> = Column::all().filter_map(describe).collect();
    if lines.is_empty() { vec!["The board is empty.".into()] } else { lines }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_position_is_rows_for_the_eye_and_columns_for_the_ear() {
        let board = format!("{}...O...X..X...", ".".repeat(28)).try_into().unwrap();
        assert_eq!(as_rows(board)[4..], ["  . . . O . . .", "  X . . X . . .", "  1 2 3 4 5 6 7"]);
        assert_eq!(in_words(board), ["Column 1, from the bottom: X.", "Column 4, from the bottom: X, O."]);
        assert_eq!(in_words(connect4::Board::default()), ["The board is empty."]);
    }
}
