//! A few connections that are shared, and how long a failed statement is tried again.

use std::ops::{Deref, DerefMut};
use std::sync::Arc;
use std::time::Duration;

use parking_lot::Mutex;
use tokio::sync::{Semaphore, SemaphorePermit};
use tokio::time::Instant;
use tokio_postgres::Row;

use super::connection::{Connection, Dialer, PATIENCE, Values};
use super::failure::Failure;

/// The time between two attempts to reach a database that is away.
const PAUSE: Duration = Duration::from_millis(50);

pub(crate) struct Pool {
    pub dialer: Arc<Dialer>,
    idle: Mutex<Vec<Connection>>,
    room: Semaphore,
}

impl Pool {
    pub fn new(dialer: Arc<Dialer>, size: usize) -> Pool {
        Pool { dialer, idle: Mutex::default(), room: Semaphore::new(size) }
    }

    pub async fn lend(&self) -> Result<Loan<'_>, Failure> {
        let permit = self.room.acquire().await.expect("the semaphore is never closed");
        let idle = std::iter::from_fn(|| self.idle.lock().pop()).find(Connection::is_sound);
        let connection = match idle {
            Some(connection) => connection,
            None => self.dialer.dial().await?,
        };
        Ok(Loan { pool: self, connection: Some(connection), in_transaction: false, _permit: permit })
    }

    /// Runs a statement that is harmless to repeat, and repeats it if its connection breaks.
    pub async fn run(&self, text: &'static str, values: &Values<'_>) -> Result<Vec<Row>, Failure> {
        let mut attempts = Attempts::default();
        loop {
            match async { self.lend().await?.run(text, values).await }.await {
                Err(failure) => attempts.after(self, failure).await?,
                rows => return rows,
            }
        }
    }

    /// What broke one connection has most likely broken the others, and each would take its time to show it.
    pub fn forget_idle(&self) {
        self.idle.lock().clear();
    }
}

/// Goes back to the pool only if it is fit for the next borrower, so a future that holds it can be dropped at any time.
pub(crate) struct Loan<'a> {
    pool: &'a Pool,
    connection: Option<Connection>,
    in_transaction: bool,
    _permit: SemaphorePermit<'a>,
}

impl Loan<'_> {
    pub async fn begin(&mut self) -> Result<(), Failure> {
        self.in_transaction = true;
        self.run_script("BEGIN").await
    }

    pub async fn commit(mut self) -> Result<(), Failure> {
        self.in_transaction = false;
        self.run_script("COMMIT").await
    }
}

impl Deref for Loan<'_> {
    type Target = Connection;

    fn deref(&self) -> &Connection {
        self.connection.as_ref().expect("it is taken only on drop")
    }
}

impl DerefMut for Loan<'_> {
    fn deref_mut(&mut self) -> &mut Connection {
        self.connection.as_mut().expect("it is taken only on drop")
    }
}

impl Drop for Loan<'_> {
    fn drop(&mut self) {
        let fit = self.connection.take().filter(|connection| connection.is_sound() && !self.in_transaction);
        self.pool.idle.lock().extend(fit);
    }
}

/// Decides whether to go on after a failure. A database that was away from the start is not waited for.
#[derive(Default)]
pub(crate) struct Attempts {
    first_failure: Option<Instant>,
}

impl Attempts {
    /// Ok if there is to be another attempt.
    pub async fn after(&mut self, pool: &Pool, failure: Failure) -> Result<(), Failure> {
        let earlier = self.first_failure;
        match failure {
            Failure::Refused(_) => return Err(failure),
            Failure::Unreachable(_) if earlier.is_none() => return Err(failure),
            Failure::Broken(_) => pool.forget_idle(),
            Failure::Unreachable(_) | Failure::Raced(_) => {}
        }
        if self.first_failure.get_or_insert_with(Instant::now).elapsed() > PATIENCE {
            return Err(failure);
        }
        if earlier.is_some() && !matches!(failure, Failure::Raced(_)) {
            tokio::time::sleep(PAUSE).await;
        }
        Ok(())
    }
}
