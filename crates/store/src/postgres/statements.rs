//! Runs the shared statements on PostgreSQL.

use bytes::BytesMut;
use deadpool::managed::Object;
use tokio_postgres::types::{FromSql, IsNull, ToSql, Type, to_sql_checked};

use crate::account::random_id;
use crate::pg_client::{Connection, Pool, PostgresError, Retry};
use crate::{Result, Row, SqlValue, Statement, Transaction, Written};

type ConversionError = Box<dyn std::error::Error + Send + Sync>;

pub(super) async fn query(pool: &Pool, statement: &Statement) -> Result<Vec<Row>> {
    pool.run(statement.text, &values(statement)).await?.iter().map(|row| Ok(Row(cells(row)?.into_iter()))).collect()
}

/// Runs all of them as one transaction of the database.
pub(super) async fn transact(pool: &Pool, transactions: &[&Transaction]) -> Result<Vec<Written>> {
    let mut retry = Retry::default();
    loop {
        match attempt(pool, transactions).await {
            Ok(written) => return Ok(written),
            Err(error) => retry.after(pool, error).await?,
        }
    }
}

async fn attempt(pool: &Pool, transactions: &[&Transaction]) -> std::result::Result<Vec<Written>, PostgresError> {
    let (mut connection, receipt) = (pool.get().await?, random_id());
    let prepared = async {
        connection.run_script("BEGIN").await?;
        let mut written = Vec::new();
        for transaction in transactions {
            written.push(run(&mut connection, transaction).await?);
        }
        connection.run("INSERT INTO receipts (writer, serial) VALUES ($1, 1)", &[&receipt]).await.map(|_| written)
    };
    let written = match prepared.await {
        Ok(written) => written,
        // Closing the connection rolls back, and frees the locks.
        Err(error) => {
            drop(Object::take(connection));
            return Err(error);
        }
    };
    let committed = connection.run_script("COMMIT").await;
    drop(connection);
    match committed {
        Err(broken @ PostgresError::Broken(_)) => match was_committed(pool, receipt).await {
            Ok(true) => Ok(written),
            Ok(false) => Err(broken),
            // Still unknown, so it must not be run again.
            Err(error) => Err(PostgresError::Refused(error.to_string())),
        },
        committed => committed.map(|()| written),
    }
}

async fn run(connection: &mut Connection, transaction: &Transaction) -> std::result::Result<Written, PostgresError> {
    if let Some(condition) = &transaction.condition
        && connection.run(condition.text, &values(condition)).await?.is_empty()
    {
        return Ok(Written::Conflict);
    }
    for statement in &transaction.statements {
        connection.run(statement.text, &values(statement)).await?;
    }
    Ok(Written::Stored)
}

/// Writing the receipt, and not merely reading it, waits for the transaction to end, and for a synchronous standby.
async fn was_committed(pool: &Pool, receipt: i64) -> std::result::Result<bool, PostgresError> {
    let text = "INSERT INTO receipts (writer, serial) VALUES ($1, 0)
                ON CONFLICT (writer) DO UPDATE SET at = now() RETURNING serial = 1";
    pool.forget_idle();
    Ok(pool.run(text, &[&receipt]).await?[0].try_get(0)?)
}

fn values(statement: &Statement) -> Vec<&(dyn ToSql + Sync)> {
    statement.values.iter().map(|cell| cell as _).collect()
}

pub(super) fn cells(row: &tokio_postgres::Row) -> std::result::Result<Vec<SqlValue>, PostgresError> {
    let cell = |column| row.try_get(column).map_err(|error| PostgresError::Refused(error.to_string()));
    (0..row.len()).map(cell).collect()
}

impl ToSql for SqlValue {
    fn to_sql(&self, wanted: &Type, out: &mut BytesMut) -> std::result::Result<IsNull, ConversionError> {
        match self {
            SqlValue::Null => Ok(IsNull::Yes),
            SqlValue::Integer(integer) if *wanted == Type::INT4 => i32::try_from(*integer)?.to_sql(wanted, out),
            SqlValue::Integer(integer) => integer.to_sql_checked(wanted, out),
            SqlValue::Real(real) => real.to_sql_checked(wanted, out),
            // PostgreSQL has no NUL in text. Nothing stored holds one, but a name that is looked up may.
            SqlValue::Text(text) => text.replace('\0', "\u{fffd}").to_sql_checked(wanted, out),
        }
    }

    fn accepts(_: &Type) -> bool {
        true
    }

    to_sql_checked!();
}

impl FromSql<'_> for SqlValue {
    fn from_sql(stored: &Type, raw: &[u8]) -> std::result::Result<SqlValue, ConversionError> {
        Ok(match *stored {
            Type::INT8 => SqlValue::Integer(i64::from_sql(stored, raw)?),
            Type::INT4 => SqlValue::Integer(i32::from_sql(stored, raw)?.into()),
            Type::FLOAT8 => SqlValue::Real(f64::from_sql(stored, raw)?),
            _ => SqlValue::Text(<&str>::from_sql(stored, raw)?.into()),
        })
    }

    fn from_sql_null(_: &Type) -> std::result::Result<SqlValue, ConversionError> {
        Ok(SqlValue::Null)
    }

    fn accepts(stored: &Type) -> bool {
        [Type::INT8, Type::INT4, Type::FLOAT8, Type::TEXT].contains(stored)
    }
}
