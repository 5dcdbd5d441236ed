//! What a database has to do.

use async_trait::async_trait;
use protocol::Code;

use crate::sql::sql;
use crate::{Cluster, Commit, Journal, Result, Row, Statement, Time, Written};

#[async_trait]
pub trait Backend: Send + Sync + 'static {
    /// Stores a batch durably, at the cost of one sync. Each commit is stored whole, or not at all if one of its
    /// journals is not at the expected position.
    async fn commit(&self, batch: Vec<Commit>) -> Result<Vec<Written>>;

    /// A journal's events from the position `from` on, or None if there is no such journal.
    async fn read(&self, code: Code, from: usize) -> Result<Option<Journal>>;

    /// Runs a statement that only reads.
    async fn query(&self, statement: Statement) -> Result<Vec<Row>>;

    /// Runs statements in one durable transaction, and returns the rows of each.
    async fn transact(&self, statements: Vec<Statement>) -> Result<Vec<Vec<Row>>>;

    /// Writes something of no importance, as durably as a move.
    async fn probe(&self) -> Result<()> {
        self.transact(vec![sql!("UPDATE probe SET at = $1", Time::now())]).await.map(drop)
    }

    /// None for a database that one server has to itself.
    fn cluster(&self) -> Option<Cluster> {
        None
    }

    /// Tidies up before the process ends. Nothing is lost without it.
    async fn close(&self) {}
}
