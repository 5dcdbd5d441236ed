//! The shared backend: any number of servers on one PostgreSQL database.

mod batch;
mod copy;
mod journals;
mod schema;
mod statements;

use std::sync::Arc;

use async_trait::async_trait;
use futures_util::future::BoxFuture;
use protocol::Code;

pub use copy::{CopyError, CopyTotals, copy_to_postgres};

use crate::account::random_id;
use crate::pg_client::{Address, Connector, Pool};
use crate::{Backend, Cluster, Journal, OpenError, Result, Row, Statement, Write, Written};
use schema::{cannot_open, connect};

/// Connections for queries. Appends, transactions and the cluster have one more each.
const READERS: usize = 5;

pub struct Postgres {
    pool: Arc<Pool>,
    /// A connection of its own, so that moves never queue behind queries.
    appends: Pool,
    /// With the serial number of its last batch, it lets the database recognise a batch that is sent again.
    writer: i64,
    serial: tokio::sync::Mutex<i64>,
    transactions: Pool,
    cluster: Cluster,
}

impl Postgres {
    /// Makes or migrates the schema `parlor` if need be, and joins the servers that use it.
    pub fn open(address: Address) -> BoxFuture<'static, std::result::Result<Postgres, OpenError>> {
        Box::pin(async move {
            let connector = Arc::new(Connector::new(address));
            drop(connect(&connector).await?);
            let pool = Arc::new(Pool::new(connector.clone(), READERS));
            let cluster = Cluster::join(pool.clone()).await.map_err(|error| cannot_open(&connector, error))?;
            let [appends, transactions] = [(); 2].map(|()| Pool::new(connector.clone(), 1));
            Ok(Postgres { pool, appends, writer: random_id(), serial: 0.into(), transactions, cluster })
        })
    }
}

#[async_trait]
impl Backend for Postgres {
    async fn commit(&self, batch: Arc<[Write]>) -> Result<Vec<Written>> {
        let (mut commits, mut transactions) = (Vec::new(), Vec::new());
        for write in &*batch {
            match write {
                Write::Appends(commit) => commits.push(commit),
                Write::Transaction(transaction) => transactions.push(transaction),
            }
        }
        assert!(commits.is_empty() || transactions.is_empty(), "a cluster has a group commit for each kind of write");
        if transactions.is_empty() {
            self.append(&commits).await
        } else {
            statements::transact(&self.transactions, &transactions).await
        }
    }

    async fn read(&self, code: Code, from: usize) -> Result<Option<Journal>> {
        journals::read(&self.pool, code, from).await
    }

    async fn query(&self, statement: Statement) -> Result<Vec<Row>> {
        statements::query(&self.pool, &statement).await
    }

    fn cluster(&self) -> Option<Cluster> {
        Some(self.cluster.clone())
    }

    async fn close(&self) {
        self.cluster.leave().await;
    }
}
