//! Copying a world from SQLite. It is one transaction, which is committed only when all of it has been read back.

use std::pin::pin;

use futures_util::TryStreamExt;
use sha2::{Digest, Sha256};
use tokio::sync::mpsc;
use tokio_postgres::Client;
use tokio_postgres::binary_copy::BinaryCopyInWriter;

use super::schema::connect;
use super::statements::cells;
use crate::pg_client::{Address, Connector, PostgresError};
use crate::sqlite::ExportedTable;
use crate::{Error, OpenError, SqlValue, Sqlite};

/// The rows on their way from one database to the other.
const IN_FLIGHT: usize = 256;

#[derive(Debug, thiserror::Error)]
pub enum CopyError {
    #[error(transparent)]
    Open(#[from] OpenError),
    #[error("{0} has a world already, or a server runs on it; nothing was copied: give an empty database")]
    Occupied(String),
    #[error("the table {0} came back different from what was written; nothing was copied")]
    Differs(String),
    #[error("nothing was copied: {0}")]
    Failed(#[from] Error),
    #[error(
        "the copy was verified, but its commit was not confirmed ({0}): run this again, which refuses if it is there"
    )]
    Unconfirmed(Error),
}

impl From<tokio_postgres::Error> for CopyError {
    fn from(error: tokio_postgres::Error) -> CopyError {
        CopyError::Failed(PostgresError::from(error).into())
    }
}

/// What a copy holds.
#[derive(Debug, PartialEq)]
pub struct CopyTotals {
    pub players: i64,
    pub tables: i64,
    pub unfinished_tables: i64,
    pub seasons: i64,
}

/// Of a set of rows, whatever their order.
#[derive(Default, PartialEq)]
struct Fingerprint {
    rows: u64,
    sum: u128,
}

impl Fingerprint {
    fn add(&mut self, row: &[SqlValue]) {
        let hash = Sha256::digest(serde_json::to_vec(row).expect("cells are plain data"));
        self.sum = self.sum.wrapping_add(u128::from_le_bytes(hash[..16].try_into().expect("a hash has 32 bytes")));
        self.rows += 1;
    }
}

/// `progress` is given the steps done and the steps in all. Dropping the future leaves the database empty.
pub async fn copy_to_postgres(
    source: &Sqlite,
    to: Address,
    progress: impl Fn(u64, u64),
) -> Result<CopyTotals, CopyError> {
    let (parts, place) = (source.exported_tables().await?, to.to_string());
    let connection = connect(&Connector::new(to)).await?;
    let client = &connection.client;
    // The locks keep a server that starts meanwhile from writing.
    let begin = "BEGIN; SET LOCAL statement_timeout = 0; SET LOCAL idle_in_transaction_session_timeout = 0;
                     SET LOCAL enable_seqscan = on; LOCK servers, players, journals IN EXCLUSIVE MODE";
    client.batch_execute(begin).await?;
    let occupied = "SELECT EXISTS (SELECT FROM players) OR EXISTS (SELECT FROM journals)
                        OR EXISTS (SELECT FROM servers WHERE expires > now())";
    if client.query_one(occupied, &[]).await?.get(0) {
        return Err(CopyError::Occupied(place));
    }

    let (mut done, steps) = (0, 2 * parts.iter().map(|part| part.rows).sum::<u64>());
    let mut step = || {
        done += 1;
        progress(done, steps);
    };
    for part in &parts {
        let written = write(client, source, part, &mut step).await?;
        if written.rows != part.rows || read_back(client, part, &mut step).await? != written {
            return Err(CopyError::Differs(part.table.clone()));
        }
    }
    let census = "SELECT (SELECT count(*) FROM players), count(*) FILTER (WHERE kind = 'table'),
                      count(*) FILTER (WHERE kind = 'table' AND status <> 'over'),
                      count(*) FILTER (WHERE kind = 'season') FROM journals";
    let row = client.query_one(census, &[]).await?;
    client.batch_execute("COMMIT").await.map_err(|error| CopyError::Unconfirmed(PostgresError::from(error).into()))?;
    Ok(CopyTotals { players: row.get(0), tables: row.get(1), unfinished_tables: row.get(2), seasons: row.get(3) })
}

/// The names in these statements come from parlor's own schema.
async fn write(
    client: &Client,
    source: &Sqlite,
    part: &ExportedTable,
    mut step: impl FnMut(),
) -> Result<Fingerprint, CopyError> {
    let ExportedTable { table, columns, .. } = part;
    let shape = client.prepare(&format!("SELECT {columns} FROM {table}")).await?;
    let types: Vec<_> = shape.columns().iter().map(|column| column.type_().clone()).collect();
    let sink = client.copy_in(&format!("COPY {table} ({columns}) FROM STDIN BINARY")).await?;

    let (sender, mut rows) = mpsc::channel(IN_FLIGHT);
    let reading = async { Ok(source.export(part.clone(), sender).await?) };
    let writing = async move {
        let (mut writer, mut written) = (pin!(BinaryCopyInWriter::new(sink, &types)), Fingerprint::default());
        while let Some(row) = rows.recv().await {
            written.add(&row);
            writer.as_mut().write_raw(&row).await?;
            step();
        }
        writer.finish().await?;
        Ok(written)
    };
    tokio::try_join!(reading, writing).map(|((), written)| written)
}

async fn read_back(client: &Client, part: &ExportedTable, mut step: impl FnMut()) -> Result<Fingerprint, CopyError> {
    let text = format!("SELECT {} FROM {}", part.columns, part.table);
    let (mut rows, mut found) = (pin!(client.query_raw(&text, [0_i64; 0]).await?), Fingerprint::default());
    while let Some(row) = rows.try_next().await? {
        found.add(&cells(&row).map_err(Error::from)?);
        step();
    }
    Ok(found)
}
