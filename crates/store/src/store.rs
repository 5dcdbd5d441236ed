//! The handle to a database: its group commit, and its journals.

use std::sync::Arc;
use std::time::Duration;

use futures_util::{FutureExt, TryFutureExt};
use prometheus_client::metrics::histogram::{Histogram, exponential_buckets};
use protocol::{Code, SmolStr, limits};
use tokio::sync::Mutex;

use crate::committer::Committer;
use crate::journal::LOST_EVENT;
use crate::sql::sql;
use crate::{
    Backend, Cluster, Commit, Error, Journal, JournalKind, ListedJournal, Membership, PlayerId, Provisional, Result,
    Row, Statement, Time, Transaction, Write, Written,
};

#[derive(Clone)]
pub struct Store {
    backend: Arc<dyn Backend>,
    appends: Committer,
    /// The same as `appends`, except in a cluster, where a transaction may have to wait for another server's.
    transactions: Committer,
    /// How long the group commits take.
    pub commit_seconds: Histogram,
    /// Held for a query that may walk thousands of rows, so that such queries cannot take every connection.
    pub(crate) slow_query: Arc<Mutex<()>>,
}

impl Store {
    /// Starts the group commit, so this needs a runtime.
    pub fn new(backend: impl Backend) -> Store {
        let backend: Arc<dyn Backend> = Arc::new(backend);
        let commit_seconds = Histogram::new(exponential_buckets(0.000_125, 2.0, 16));
        let start = || Committer::start(backend.clone(), commit_seconds.clone());
        let appends = start();
        let transactions = if backend.cluster().is_some() { start() } else { appends.clone() };
        Store { backend, appends, transactions, commit_seconds, slow_query: Arc::default() }
    }

    /// How long the moves that are being committed have waited for the database.
    pub fn commit_age(&self) -> Duration {
        self.appends.commit_age()
    }

    /// Writes something of no importance, to find out whether a move could be stored.
    pub async fn probe(&self) -> Result<()> {
        // A cluster's servers would queue for the one row, and there even an empty transaction writes its receipt.
        self.transact(Vec::from_iter(self.cluster().is_none().then(|| sql!("UPDATE probe SET at = $1", Time::now()))))
            .await
    }

    /// Waits until queries see every change to players that has been queued here so far.
    pub async fn flush(&self) -> Result<()> {
        self.transact(Vec::new()).await
    }

    /// The other servers on this store, if there can be any.
    pub fn cluster(&self) -> Option<Cluster> {
        self.backend.cluster()
    }

    /// Tidies up before the process ends, after the writes that nobody waits for, such as the undoing of a greeting.
    pub async fn close(&self) {
        _ = tokio::time::timeout(Duration::from_secs(2), self.flush().then(|_| self.backend.close())).await;
    }

    pub(crate) async fn query<T>(&self, statement: Statement, read: impl Fn(&mut Row) -> Result<T>) -> Result<Vec<T>> {
        self.backend.query(statement).await?.iter_mut().map(read).collect()
    }

    pub(crate) fn transact(&self, statements: Vec<Statement>) -> impl Future<Output = Result<()>> + use<> {
        self.try_transact(Transaction { condition: None, statements }).map_ok(drop)
    }

    /// Returns whether the transaction's condition held. Like every write, it is queued by the call itself.
    pub(crate) fn try_transact(&self, transaction: Transaction) -> impl Future<Output = Result<bool>> + use<> {
        self.transactions.write(Write::Transaction(transaction)).map_ok(|written| written == Written::Stored)
    }

    /// None if the condition did not hold. `undo` is also run if this fails or is cancelled, so it must be harmless
    /// where the transaction was never stored.
    pub(crate) async fn transact_provisionally(
        &self,
        transaction: Transaction,
        undo: Transaction,
    ) -> Result<Option<Provisional>> {
        let provisional = Provisional(Some((self.transactions.clone(), undo)));
        if self.try_transact(transaction).await? {
            return Ok(Some(provisional));
        }
        provisional.confirm();
        Ok(None)
    }

    /// Returns once the commit would survive a power cut.
    pub fn append(&self, commit: Commit) -> impl Future<Output = Result<Written>> + use<> {
        self.appends.write(Write::Appends(commit))
    }

    /// A journal's events from the position `from` on, or None if there is no such journal.
    pub async fn read(&self, code: Code, from: usize) -> Result<Option<Journal>> {
        let journal = self.backend.read(code, from).await.map_err(|error| match error {
            Error::Damaged(why) => Error::Damaged(format!("{code}: {why}")),
            other => other,
        });
        let Some(journal) = journal? else { return Ok(None) };
        let (found, expected) = (journal.events.matches('\n').count(), journal.length.saturating_sub(from));
        if journal.events.split_inclusive('\n').any(|event| event == LOST_EVENT) {
            Err(Error::Damaged(format!("{code} has events that are lost, or are not those that were stored")))
        } else if found != expected {
            Err(Error::Damaged(format!("{code} has {found} events where {expected} were stored")))
        } else {
            Ok(Some(journal))
        }
    }

    /// Ends a journal that is damaged or has vanished. Its events stay as they are. False if there is no trace of it.
    pub async fn mark_over(&self, code: Code) -> Result<bool> {
        let traces = "SELECT code FROM journals WHERE code = $1 UNION ALL SELECT code FROM members WHERE code = $1";
        let end = "UPDATE journals SET status = 'over', due = NULL, public = 0 WHERE code = $1";
        let statements = vec![sql!(end, code), sql!("DELETE FROM members WHERE code = $1", code)];
        self.try_transact(Transaction { condition: Some(sql!(traces, code)), statements }).await
    }

    /// The player's unfinished tables and seasons, the oldest first, and those whose journals have vanished. One that
    /// is still due counts whatever its status says, so that damage to that cannot hide it.
    pub async fn memberships(&self, player: PlayerId) -> Result<Vec<Membership>> {
        let text = "SELECT code, kind FROM members LEFT JOIN journals USING (code)
                    WHERE player = $1 AND (coalesce(status, '') <> 'over' OR due IS NOT NULL) ORDER BY opened";
        Ok(self.query(sql!(text, player), |row| Ok(membership(row))).await?.into_iter().flatten().collect())
    }

    /// A page of the journals that are due by `now`, and that no server of a cluster has open. The last of one page
    /// is the `after` of the next.
    pub async fn due(&self, now: Time, after: Option<(Time, Code)>) -> Result<Vec<(Membership, Time)>> {
        let alone = "SELECT code, kind, due FROM journals WHERE due <= $1 AND (due, code) > ($2, $3)
                     ORDER BY due, code LIMIT 256";
        let shared = "SELECT code, kind, due FROM journals WHERE due <= $1 AND (due, code) > ($2, $3)
                      AND NOT EXISTS (SELECT FROM interests WHERE topic = code) ORDER BY due, code LIMIT 256";
        let text = if self.cluster().is_some() { shared } else { alone };
        let (due, code) = after.map_or((Time(i64::MIN), SmolStr::default()), |(due, code)| (due, code.into()));
        let page = self.query(sql!(text, now, due, code), |row| Ok(membership(row).zip(row.take().ok()))).await?;
        Ok(page.into_iter().flatten().collect())
    }

    /// A page of the player's own listed journals, then one of the public ones, each with the newest first.
    pub async fn listed(&self, player: PlayerId) -> Result<Vec<ListedJournal>> {
        let own = "SELECT code, listing FROM members JOIN journals USING (code)
                   WHERE player = $1 AND listing IS NOT NULL ORDER BY opened DESC LIMIT $2";
        let public = "SELECT code, listing FROM journals WHERE public = 1 ORDER BY opened DESC LIMIT $1";
        let read = |mine| move |row: &mut Row| Ok(ListedJournal { code: row.take()?, listing: row.take()?, mine });
        let mut listed = self.query(sql!(own, player, limits::PAGE), read(true)).await?;
        for other in self.query(sql!(public, limits::PAGE), read(false)).await? {
            if listed.iter().all(|known| known.code != other.code) {
                listed.push(other);
            }
        }
        Ok(listed)
    }
}

/// A damaged row must not cost the others their place. One of no kind counts as a table, and is reported when it is read.
fn membership(row: &mut Row) -> Option<Membership> {
    let code = row.take().inspect_err(|error| tracing::error!(%error, "a journal's code is damaged")).ok()?;
    Some(Membership { code, kind: row.take().unwrap_or(JournalKind::Table) })
}
