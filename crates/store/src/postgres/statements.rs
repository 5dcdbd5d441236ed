//! Runs the shared statements on PostgreSQL.

use bytes::BytesMut;
use tokio_postgres::types::{FromSql, IsNull, ToSql, Type, to_sql_checked};

use super::failure::Failure;
use super::pool::{Attempts, Pool};
use super::random_id;
use crate::{Cell, Result, Row, Statement};

type Fault = Box<dyn std::error::Error + Send + Sync>;

pub(super) async fn query(pool: &Pool, statement: &Statement) -> Result<Vec<Row>> {
    Ok(rows(pool.run(statement.text, &values(statement)).await?)?)
}

pub(super) async fn transact(pool: &Pool, statements: &[Statement]) -> Result<Vec<Vec<Row>>> {
    let mut attempts = Attempts::default();
    loop {
        match attempt(pool, statements).await {
            Ok(rows) => return Ok(rows),
            Err(failure) => attempts.after(pool, failure).await?,
        }
    }
}

async fn attempt(pool: &Pool, statements: &[Statement]) -> std::result::Result<Vec<Vec<Row>>, Failure> {
    let (mut connection, receipt) = (pool.lend().await?, random_id());
    connection.begin().await?;
    let mut all = Vec::new();
    for statement in statements {
        all.push(rows(connection.run(statement.text, &values(statement)).await?)?);
    }
    connection.run("INSERT INTO receipts (writer, serial) VALUES ($1, 1)", &[&receipt]).await?;
    match connection.commit().await {
        Err(broken @ Failure::Broken(_)) => match was_committed(pool, receipt).await {
            Ok(true) => Ok(all),
            Ok(false) => Err(broken),
            // Still unknown, so it must not be run again.
            Err(failure) => Err(Failure::Refused(failure.to_string())),
        },
        committed => committed.map(|()| all),
    }
}

/// Writing the receipt, and not merely reading it, waits for the transaction to end, and for a synchronous standby.
async fn was_committed(pool: &Pool, receipt: i64) -> std::result::Result<bool, Failure> {
    let text = "INSERT INTO receipts (writer, serial) VALUES ($1, 0)
                ON CONFLICT (writer) DO UPDATE SET at = now() RETURNING serial = 1";
    pool.forget_idle();
    Ok(pool.run(text, &[&receipt]).await?[0].try_get(0)?)
}

fn values(statement: &Statement) -> Vec<&(dyn ToSql + Sync)> {
    statement.values.iter().map(|cell| cell as _).collect()
}

fn rows(rows: Vec<tokio_postgres::Row>) -> std::result::Result<Vec<Row>, Failure> {
    rows.iter().map(|row| cells(row).map(Row::from)).collect()
}

pub(super) fn cells(row: &tokio_postgres::Row) -> std::result::Result<Vec<Cell>, Failure> {
    let cell = |column| row.try_get(column).map_err(|error| Failure::Refused(error.to_string()));
    (0..row.len()).map(cell).collect()
}

impl ToSql for Cell {
    fn to_sql(&self, wanted: &Type, out: &mut BytesMut) -> std::result::Result<IsNull, Fault> {
        match self {
            Cell::Null => Ok(IsNull::Yes),
            Cell::Integer(integer) if *wanted == Type::INT4 => i32::try_from(*integer)?.to_sql(wanted, out),
            Cell::Integer(integer) => integer.to_sql_checked(wanted, out),
            Cell::Real(real) => real.to_sql_checked(wanted, out),
            // PostgreSQL has no NUL in text. Nothing stored holds one, but a name that is looked up may.
            Cell::Text(text) => text.replace('\0', "\u{fffd}").to_sql_checked(wanted, out),
        }
    }

    fn accepts(_: &Type) -> bool {
        true
    }

    to_sql_checked!();
}

impl FromSql<'_> for Cell {
    fn from_sql(stored: &Type, raw: &[u8]) -> std::result::Result<Cell, Fault> {
        Ok(match *stored {
            Type::INT8 => Cell::Integer(i64::from_sql(stored, raw)?),
            Type::INT4 => Cell::Integer(i32::from_sql(stored, raw)?.into()),
            Type::FLOAT8 => Cell::Real(f64::from_sql(stored, raw)?),
            _ => Cell::Text(<&str>::from_sql(stored, raw)?.into()),
        })
    }

    fn from_sql_null(_: &Type) -> std::result::Result<Cell, Fault> {
        Ok(Cell::Null)
    }

    fn accepts(stored: &Type) -> bool {
        [Type::INT8, Type::INT4, Type::FLOAT8, Type::TEXT].contains(stored)
    }
}
