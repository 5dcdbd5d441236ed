//! Tic-tac-toe: the board, and the two players beside it.

use games::ttt::{self, Square};
use protocol::View;
use ratatui::layout::{Margin, Rect};
use ratatui::style::{Color, Style};
use ratatui::text::{Line, Span};

use super::{Act, Board, Felt, Scene};
use crate::shell::{Canvas, Colors, Cut, Hint, Input, Key, Mouse};
use crate::widgets::picture;

const CROSS: [&str; 6] = ["##...##", ".##.##.", "..###..", "..###..", ".##.##.", "##...##"];
const NOUGHT: [&str; 6] = [".#####.", "##...##", "##...##", "##...##", "##...##", ".#####."];
const PLAIN_CROSS: [&str; 3] = ["\\ /", "X", "/ \\"];
const PLAIN_NOUGHT: [&str; 3] = [".-.", "| |", "'-'"];

pub struct TicTacToe {
    /// From 0.
    cursor: usize,
    squares: [Rect; 9],
}

impl Default for TicTacToe {
    fn default() -> TicTacToe {
        TicTacToe { cursor: 4, squares: [Rect::ZERO; 9] }
    }
}

impl Board for TicTacToe {
    fn draw(&mut self, scene: &Scene, canvas: &mut Canvas, area: Rect) -> Rect {
        let View::Ttt(view) = scene.view else { return area };
        let felt = Felt::lay(canvas, area);
        let (wide, high) = match (area.width, area.height) {
            (90.., 25..) => (15, 7),
            (70.., 17..) => (11, 5),
            _ => (7, 3),
        };
        let mut side = area.middle(3 * wide + 2 + 42, 3 * high + 2).inner(Margin::new(1, 0));
        let grid = side.cut_left(3 * wide + 2);
        side.cut_left(3);

        let (bar, gap) = ("─".repeat(wide.into()), " ".repeat(wide.into()));
        let rule =
            |y| if y % (high + 1) == high { format!("{bar}┼{bar}┼{bar}") } else { format!("{gap}│{gap}│") };
        canvas.lines(grid, (0..grid.height).map(|y| Line::styled(rule(y), felt.faint)));
        for (index, square) in Square::all().enumerate() {
            let (x, y) = (index as u16 % 3 * (wide + 1), index as u16 / 3 * (high + 1));
            self.squares[index] = Rect::new(grid.x + x, grid.y + y, wide, high);
            let pointed = !scene.legal.is_empty() && index == self.cursor;
            draw_square(canvas, felt, self.squares[index], view, square, pointed);
        }

        side.cut_top(side.height.saturating_sub(13) / 2);
        for (seat, mark) in scene.names.seats().zip(['X', 'O']) {
            let mut line = felt.plate(scene, seat, side.width.saturating_sub(11));
            line.spans.insert(0, Span::styled(format!("{mark} "), ink(canvas, felt, mark).bold()));
            line.spans.extend(scene.absence(seat).map(|why| Span::styled(format!(" {why}"), felt.loud)));
            canvas.line(side.cut_top(2), line);
        }
        match scene.turn {
            Some(_) if !scene.legal.is_empty() => {
                canvas.line(side, Span::styled("Your turn: mark a square.", felt.loud))
            }
            Some(seat) => canvas.line(side, Span::styled(format!("{} to move", scene.names.name(seat)), felt.faint)),
            None => side,
        };
        side
    }

    fn input(&mut self, _scene: &Scene, input: Input) -> Act {
        let (column, row) = (self.cursor % 3, self.cursor / 3);
        let (cursor, marks) = match input {
            Input::Key(Key::Left) => (3 * row + (column + 2) % 3, false),
            Input::Key(Key::Right) => (3 * row + (column + 1) % 3, false),
            Input::Key(Key::Up) => ((self.cursor + 6) % 9, false),
            Input::Key(Key::Down) => ((self.cursor + 3) % 9, false),
            Input::Key(Key::Enter | Key::Char(' ')) => (self.cursor, true),
            Input::Key(Key::Char(digit @ '1'..='9')) => (digit as usize - '1' as usize, true),
            Input::Mouse(Mouse::Press, at) => match self.squares.iter().position(|square| square.contains(at)) {
                Some(index) => (index, true),
                None => return Act::Ignored,
            },
            _ => return Act::Ignored,
        };
        self.cursor = cursor;
        if marks { Act::Move((cursor + 1).to_string().into()) } else { Act::Used }
    }

    fn point_at(&mut self, name: &str) -> String {
        if let Ok(number @ 1..=9) = name.parse::<usize>() {
            self.cursor = number - 1;
        }
        format!("mark square {name}")
    }

    fn hints(&self, _scene: &Scene) -> Vec<Hint> {
        vec![Hint::new("1-9", "mark"), Hint::new("←↑↓→", "choose"), Hint::new("enter", "mark")]
    }

    fn keys(&self) -> Vec<Hint> {
        vec![Hint::new("1-9", "mark the square with that number"), Hint::new("click", "mark a square")]
    }
}

fn ink(canvas: &Canvas, felt: Felt, mark: char) -> Style {
    match (mark, canvas.theme.colors) {
        ('X', Colors::Many) => felt.text.fg(Color::Indexed(210)),
        ('X', _) => canvas.theme.bad(),
        _ => felt.text,
    }
}

fn draw_square(canvas: &mut Canvas, felt: Felt, area: Rect, view: &ttt::View, square: Square, pointed: bool) {
    let won = view.line.is_some_and(|line| line.contains(&square.number()));
    if won {
        canvas.fill(area, felt.lit);
        canvas.line(area, "★");
    } else if pointed {
        canvas.border(area, felt.loud);
    }
    let middle = area.middle(area.width - 2, 1);
    let Some(mark) = view.board.mark(square) else {
        canvas.line(middle, Line::styled(square.number().to_string(), felt.faint).centered());
        return;
    };
    let style = if won { felt.lit } else { ink(canvas, felt, mark) };
    let (large, plain) = if mark == 'X' { (CROSS, PLAIN_CROSS) } else { (NOUGHT, PLAIN_NOUGHT) };
    if area.height < 5 {
        canvas.line(middle, Line::styled(mark.to_string(), style.bold()).centered());
    } else if canvas.theme.unicode {
        picture(canvas, area, &large, style);
    } else {
        canvas.lines(area.middle(3, 3), plain.map(|row| Line::styled(row, style.bold()).centered()));
    }
}
