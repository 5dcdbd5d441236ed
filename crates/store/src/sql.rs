//! The little that SQLite and PostgreSQL must agree on for a query to be written once.
//!
//! Statements are constants, with `$1`, `$2`, … for their values: nothing that a user wrote becomes SQL.

use protocol::{Code, SmolStr};
use serde::Serialize;

use crate::{Error, PlayerId, Result, Time};

#[derive(Clone, Debug, PartialEq, Serialize)]
#[serde(untagged)]
pub enum SqlValue {
    Null,
    Integer(i64),
    Real(f64),
    Text(SmolStr),
}

#[derive(Clone, Debug)]
pub struct Statement {
    pub text: &'static str,
    pub values: Vec<SqlValue>,
}

macro_rules! sql {
    ($text:expr $(, $value:expr)* $(,)?) => {
        $crate::Statement { text: $text, values: vec![$($crate::SqlValue::from($value)),*] }
    };
}
pub(crate) use sql;

/// Cells that are taken from left to right.
#[derive(Debug)]
pub struct Row(pub(crate) std::vec::IntoIter<SqlValue>);

impl Row {
    pub(crate) fn take<T: FromSqlValue>(&mut self) -> Result<T> {
        let wrong = || Error::Damaged(format!("a column holds no {}", std::any::type_name::<T>()));
        self.0.next().and_then(T::from_value).ok_or_else(wrong)
    }
}

pub(crate) trait FromSqlValue: Sized {
    fn from_value(cell: SqlValue) -> Option<Self>;
}

macro_rules! cells {
    ($($type:ty: $variant:ident, $into:expr, $from:expr;)*) => {$(
        impl From<$type> for SqlValue {
            fn from(value: $type) -> SqlValue {
                SqlValue::$variant($into(value))
            }
        }

        impl FromSqlValue for $type {
            fn from_value(cell: SqlValue) -> Option<Self> {
                if let SqlValue::$variant(stored) = cell { $from(stored) } else { None }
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

impl From<&str> for SqlValue {
    fn from(text: &str) -> SqlValue {
        SqlValue::Text(text.into())
    }
}

impl<T: Into<SqlValue>> From<Option<T>> for SqlValue {
    fn from(value: Option<T>) -> SqlValue {
        value.map_or(SqlValue::Null, Into::into)
    }
}

impl<T: FromSqlValue> FromSqlValue for Option<T> {
    fn from_value(cell: SqlValue) -> Option<Self> {
        if cell == SqlValue::Null { Some(None) } else { T::from_value(cell).map(Some) }
    }
}

/// Stores the variants of an enum as words.
macro_rules! words {
    ($type:ident { $($variant:ident => $word:literal),* $(,)? }) => {
        impl From<$type> for $crate::SqlValue {
            fn from(value: $type) -> Self {
                match value { $($type::$variant => $word.into()),* }
            }
        }

        impl $crate::sql::FromSqlValue for $type {
            fn from_value(cell: $crate::SqlValue) -> Option<Self> {
                match protocol::SmolStr::from_value(cell)?.as_str() { $($word => Some($type::$variant),)* _ => None }
            }
        }
    };
}
pub(crate) use words;
