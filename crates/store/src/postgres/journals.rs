//! Journals in PostgreSQL: a row for each, which decides every race, and a row for each append.

use protocol::{Code, SmolStr};
use tokio::time::Instant;

use super::batch::Batch;
use super::statements;
use crate::pg_client::{Pool, PostgresError, STATEMENT_TIMEOUT};
use crate::sql::sql;
use crate::{Commit, Error, Journal, Postgres, Result, Written};

impl Postgres {
    pub(super) async fn append(&self, commits: &[&Commit]) -> Result<Vec<Written>> {
        let mut serial = self.serial.lock().await;
        let mut written = vec![Written::Conflict; commits.len()];
        let mut pending: Vec<_> = (0..commits.len()).collect();
        let began = Instant::now();
        while began.elapsed() < STATEMENT_TIMEOUT {
            *serial += 1;
            let round: Vec<_> = pending.iter().map(|&index| commits[index]).collect();
            let stored = async { self.store(*serial, &Batch::prepare(&self.appends, &round).await?).await };
            let outcomes = match stored.await {
                // Any other error would say that nothing is stored.
                Err(error) if written.contains(&Written::Stored) => return Err(Error::Unavailable(error.to_string())),
                outcomes => outcomes?,
            };
            for (index, outcome) in std::mem::take(&mut pending).into_iter().zip(outcomes.bytes()) {
                match outcome {
                    b's' => {
                        written[index] = Written::Stored;
                        self.cluster.announce(commits[index]);
                    }
                    b'o' => pending.push(index),
                    _ => {}
                }
            }
            if pending.is_empty() {
                return Ok(written);
            }
        }
        Err(Error::Unavailable("other servers keep changing a player's rating".into()))
    }

    /// If the connection breaks, the pool sends the batch again, and the database looks its outcome up.
    async fn store(&self, serial: i64, batch: &Batch<'_>) -> Result<String> {
        let text = "SELECT store_batch($1, $2, $3, $4, $5::TEXT::JSON)";
        let rows = self.appends.run(text, &[&self.writer, &serial, &batch.codes, &batch.stripes, &batch.json]).await?;
        Ok(rows[0].try_get(0).map_err(PostgresError::from)?)
    }
}

pub(super) async fn read(pool: &Pool, code: Code, from: usize) -> Result<Option<Journal>> {
    let text = "SELECT kind, status, touched, due, length, (SELECT string_agg(events, '' ORDER BY events.length)
                    FROM events WHERE events.code = $1 AND events.length > $2)
                FROM journals WHERE code = $1";
    let Some(mut row) = statements::query(pool, &sql!(text, code, from)).await?.pop() else { return Ok(None) };
    let (kind, status, touched, due, length) =
        (row.take()?, row.take()?, row.take()?, row.take()?, row.take::<usize>()?);
    let stored = row.take::<Option<SmolStr>>()?.unwrap_or_default();
    // The first row may begin before `from`.
    let early = stored.matches('\n').count().saturating_sub(length.saturating_sub(from));
    let events = stored.split_inclusive('\n').skip(early).collect();
    Ok(Some(Journal { kind, status, events, length, touched, due }))
}
