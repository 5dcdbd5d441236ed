//! The shared backend: any number of servers on one PostgreSQL database.

mod address;
mod batch;
mod connection;
mod copy;
mod failure;
mod journals;
mod pool;
mod schema;
mod statements;

use std::sync::Arc;

use async_trait::async_trait;
use protocol::Code;

pub use address::Address;
pub(crate) use connection::Connection;
pub use copy::{Copied, CopyError};
pub(crate) use failure::Failure;
pub(crate) use pool::Pool;

use crate::{Backend, Cluster, Commit, Journal, OpenError, Result, Row, Statement, Written};
use connection::Dialer;
use journals::Writer;

/// For queries and small transactions. The writer and the cluster have one more each.
const POOLED: usize = 6;

pub struct Postgres {
    pool: Arc<Pool>,
    writer: Writer,
    cluster: Cluster,
}

impl Postgres {
    /// Makes or migrates the schema `parlor` if need be, and joins the servers that use it.
    pub async fn open(address: Address) -> std::result::Result<Postgres, OpenError> {
        let dialer = Arc::new(Dialer::new(address));
        drop(connect(&dialer).await?);
        let pool = Arc::new(Pool::new(dialer.clone(), POOLED));
        let cluster = Cluster::join(pool.clone()).await.map_err(|failure| cannot_open(&dialer, failure))?;
        Ok(Postgres { pool, writer: Writer::new(dialer), cluster })
    }
}

/// A connection to a database whose schema is up to date.
async fn connect(dialer: &Dialer) -> std::result::Result<Connection, OpenError> {
    let connection = dialer.dial().await.map_err(|failure| cannot_open(dialer, failure))?;
    schema::migrate(&connection.client, &dialer.address.to_string()).await?;
    Ok(connection)
}

fn cannot_open(dialer: &Dialer, failure: Failure) -> OpenError {
    OpenError::Failed { place: dialer.address.to_string(), why: failure.to_string() }
}

pub(crate) fn random_id() -> i64 {
    (getrandom::u64().expect("the operating system has a random source") >> 1) as i64
}

#[async_trait]
impl Backend for Postgres {
    async fn commit(&self, batch: Vec<Commit>) -> Result<Vec<Written>> {
        self.writer.commit(&batch, &self.cluster).await
    }

    async fn read(&self, code: Code, from: usize) -> Result<Option<Journal>> {
        journals::read(&self.pool, code, from).await
    }

    async fn query(&self, statement: Statement) -> Result<Vec<Row>> {
        statements::query(&self.pool, &statement).await
    }

    async fn transact(&self, statements: Vec<Statement>) -> Result<Vec<Vec<Row>>> {
        statements::transact(&self.pool, &statements).await
    }

    /// Servers would queue for the one row of the usual probe, and even an empty transaction writes its receipt.
    async fn probe(&self) -> Result<()> {
        self.transact(Vec::new()).await.map(drop)
    }

    fn cluster(&self) -> Option<Cluster> {
        Some(self.cluster.clone())
    }

    async fn close(&self) {
        self.cluster.leave().await;
    }
}
