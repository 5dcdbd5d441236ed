//! Runs the shared statements on SQLite.

use rusqlite::types::ValueRef;
use rusqlite::{Connection, ErrorCode};

use crate::{Error, Result, Row, SqlValue, Statement};

pub fn run(connection: &Connection, statement: &Statement) -> Result<Vec<Row>> {
    let mut prepared = connection.prepare_cached(statement.text)?;
    // To SQLite `$2` is a name, and parameters are numbered in the order in which they first appear.
    for index in 1..=prepared.parameter_count() {
        let number = prepared.parameter_name(index).and_then(|name| name[1..].parse::<usize>().ok());
        let value = match &statement.values[number.expect("parameters are written $1, $2, …") - 1] {
            SqlValue::Null => ValueRef::Null,
            SqlValue::Integer(integer) => ValueRef::Integer(*integer),
            SqlValue::Real(real) => ValueRef::Real(*real),
            SqlValue::Text(text) => ValueRef::Text(text.as_bytes()),
        };
        prepared.raw_bind_parameter(index, value)?;
    }
    let columns = prepared.column_count();
    let rows = prepared.raw_query().mapped(|row| (0..columns).map(|column| row.get_ref(column).map(cell)).collect());
    Ok(rows.map(|cells| cells.map(|cells: Vec<SqlValue>| Row(cells.into_iter()))).collect::<rusqlite::Result<_>>()?)
}

pub fn cell(value: ValueRef) -> SqlValue {
    match value {
        ValueRef::Null => SqlValue::Null,
        ValueRef::Integer(integer) => SqlValue::Integer(integer),
        ValueRef::Real(real) => SqlValue::Real(real),
        ValueRef::Text(bytes) | ValueRef::Blob(bytes) => SqlValue::Text(String::from_utf8_lossy(bytes).into()),
    }
}

impl From<rusqlite::Error> for Error {
    fn from(error: rusqlite::Error) -> Error {
        use ErrorCode::{ConstraintViolation, DatabaseCorrupt, NotADatabase, TooBig, TypeMismatch};
        match error.sqlite_error_code() {
            Some(DatabaseCorrupt | NotADatabase) | None => Error::Damaged(error.to_string()),
            Some(ConstraintViolation | TooBig | TypeMismatch) => Error::Rejected(error.to_string()),
            Some(_) => Error::Unavailable(error.to_string()),
        }
    }
}
