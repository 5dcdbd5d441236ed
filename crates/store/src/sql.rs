//! The little that SQLite and PostgreSQL must agree on for a query to be written once.
//!
//! Statements are constants, with `$1`, `$2`, … for their values: nothing that a user wrote becomes SQL.

use protocol::{Code, SmolStr};
use serde::Serialize;

use crate::{Error, PlayerId, Result, Time};

#[derive(Clone, Debug, PartialEq, Serialize)]
#[serde(untagged)]
pub enum Cell {
    Null,
    Integer(i64),
    Real(f64),
    Text(SmolStr),
}

#[derive(Clone, Debug)]
pub struct Statement {
    pub text: &'static str,
    pub values: Vec<Cell>,
}

macro_rules! sql {
    ($text:expr $(, $value:expr)* $(,)?) => {
        $crate::Statement { text: $text, values: vec![$($crate::Cell::from($value)),*] }
    };
}
pub(crate) use sql;

/// Cells that are taken from left to right.
#[derive(Debug)]
pub struct Row(std::vec::IntoIter<Cell>);

impl From<Vec<Cell>> for Row {
    fn from(cells: Vec<Cell>) -> Row {
        Row(cells.into_iter())
    }
}

impl Row {
    pub(crate) fn take<T: FromCell>(&mut self) -> Result<T> {
        let wrong = || Error::Damaged(format!("a column holds no {}", std::any::type_name::<T>()));
        self.0.next().and_then(T::from_cell).ok_or_else(wrong)
    }
}

pub(crate) trait FromCell: Sized {
    fn from_cell(cell: Cell) -> Option<Self>;
}

macro_rules! cells {
    ($($type:ty: $variant:ident, $into:expr, $from:expr;)*) => {$(
        impl From<$type> for Cell {
            fn from(value: $type) -> Cell {
                Cell::$variant($into(value))
            }
        }

        impl FromCell for $type {
            fn from_cell(cell: Cell) -> Option<Self> {
                if let Cell::$variant(stored) = cell { $from(stored) } else { None }
            }
        }
    )*};
}

cells! {
    i64: Integer, i64::from, Some;
    u32: Integer, i64::from, |stored| u32::try_from(stored).ok();
    usize: Integer, |count| i64::try_from(count).unwrap_or(i64::MAX), |stored| usize::try_from(stored).ok();
    bool: Integer, i64::from, |stored| Some(stored != 0);
    Time: Integer, |time: Time| time.0, |stored| Some(Time(stored));
    PlayerId: Integer, |player: PlayerId| player.0, |stored| Some(PlayerId(stored));
    f64: Real, f64::from, Some;
    SmolStr: Text, SmolStr::from, Some;
    Code: Text, SmolStr::from, |stored: SmolStr| stored.parse().ok();
}

impl From<&str> for Cell {
    fn from(text: &str) -> Cell {
        Cell::Text(text.into())
    }
}

impl<T: Into<Cell>> From<Option<T>> for Cell {
    fn from(value: Option<T>) -> Cell {
        value.map_or(Cell::Null, Into::into)
    }
}

impl<T: FromCell> FromCell for Option<T> {
    fn from_cell(cell: Cell) -> Option<Self> {
        if cell == Cell::Null { Some(None) } else { T::from_cell(cell).map(Some) }
    }
}

/// Stores the variants of an enum as words.
macro_rules! words {
    ($type:ident { $($variant:ident => $word:literal),* $(,)? }) => {
        impl From<$type> for $crate::Cell {
            fn from(value: $type) -> Self {
                match value { $($type::$variant => $word.into()),* }
            }
        }

        impl $crate::sql::FromCell for $type {
            fn from_cell(cell: $crate::Cell) -> Option<Self> {
                match protocol::SmolStr::from_cell(cell)?.as_str() { $($word => Some($type::$variant),)* _ => None }
            }
        }
    };
}
pub(crate) use words;
