//! The embedded backend: one file and one process, with a connection that writes and a few that read.

mod commit;
mod export;
mod move_log;
mod open;
mod recovery;
mod statements;

use std::fs::File;
use std::sync::Arc;

use async_trait::async_trait;
use deadpool::unmanaged::Pool;
use parking_lot::Mutex;
use protocol::Code;
use rusqlite::Connection;

use crate::{Backend, Error, Journal, Result, Row, Statement, Write, Written};
pub(crate) use export::ExportedTable;
use move_log::MoveLog;

pub struct Sqlite {
    /// Dropped first, so that the writer is the last to close, and checkpoints.
    readers: Pool<Connection>,
    writer: Pool<Connection>,
    log: Arc<Mutex<MoveLog>>,
    /// Keeps other servers out for as long as it is open.
    _lock: Option<File>,
}

impl Sqlite {
    /// The database's name inside a data folder.
    pub const FILE: &str = "parlor.db";

    /// Runs `work` off the I/O threads. Waiting for the connection first keeps a stuck disk from tying up more of those.
    async fn with<T: Send + 'static>(
        &self,
        pool: &Pool<Connection>,
        work: impl FnOnce(&mut Connection, &Mutex<MoveLog>) -> Result<T> + Send + 'static,
    ) -> Result<T> {
        let (mut connection, log) = (pool.get().await.expect("the pool is never closed"), self.log.clone());
        let done = tokio::task::spawn_blocking(move || work(&mut connection, &log)).await;
        done.unwrap_or_else(|error| Err(Error::Unavailable(error.to_string())))
    }
}

#[async_trait]
impl Backend for Sqlite {
    async fn commit(&self, batch: Arc<[Write]>) -> Result<Vec<Written>> {
        self.with(&self.writer, move |connection, log| commit::commit(connection, log, &batch)).await
    }

    async fn read(&self, code: Code, from: usize) -> Result<Option<Journal>> {
        self.with(&self.readers, move |connection, log| move_log::read(connection, log, code, from)).await
    }

    async fn query(&self, statement: Statement) -> Result<Vec<Row>> {
        self.with(&self.readers, move |connection, _| statements::run(connection, &statement)).await
    }

    /// Leaves everything in the one file, for someone who copies it without its side files.
    async fn close(&self) {
        _ = self.with(&self.writer, |file, _| Ok(file.execute_batch("PRAGMA wal_checkpoint(TRUNCATE)")?)).await;
    }
}
