//! A batch of writes as one SQLite transaction.

use foldhash::HashSet;
use parking_lot::Mutex;
use protocol::Code;
use rusqlite::Connection;

use super::move_log::{self, MoveLog, checksum};
use super::statements::run;
use crate::sql::sql;
use crate::{Append, Commit, JournalMeta, Result, Transaction, Write, Written};

/// The log is not locked during the sync, and learns of the batch only after it: no reader waits, or sees too much.
pub fn commit(connection: &mut Connection, log: &Mutex<MoveLog>, batch: &[Write]) -> Result<Vec<Written>> {
    let transaction = connection.transaction()?;
    let (written, appends, logged_bytes) = {
        let log = &log.lock();
        let mut writer = BatchWriter { connection: &transaction, log, appends: Vec::new(), codes: HashSet::default() };
        let written = batch.iter().map(|write| match write {
            Write::Appends(commit) => writer.append(commit),
            Write::Transaction(statements) => transact(&transaction, statements),
        });
        let written = written.collect::<Result<_>>()?;
        let logged_bytes = log.insert_row(&transaction, &writer.appends)?;
        (written, writer.appends, logged_bytes)
    };
    transaction.commit()?;
    log.lock().note_commit(&appends, logged_bytes);
    if let Err(error) = move_log::compact_if_full(connection, log) {
        tracing::warn!(%error, "cannot compact the move log");
    }
    Ok(written)
}

fn transact(connection: &Connection, transaction: &Transaction) -> Result<Written> {
    if let Some(condition) = &transaction.condition
        && run(connection, condition)?.is_empty()
    {
        return Ok(Written::Conflict);
    }
    transaction.statements.iter().try_for_each(|statement| run(connection, statement).map(drop))?;
    Ok(Written::Stored)
}

struct BatchWriter<'a, 'batch> {
    connection: &'a Connection,
    log: &'a MoveLog,
    /// Those that have been accepted, and their journals.
    appends: Vec<&'batch Append>,
    codes: HashSet<Code>,
}

impl<'batch> BatchWriter<'_, 'batch> {
    fn append(&mut self, commit: &'batch Commit) -> Result<Written> {
        for append in commit {
            if self.codes.contains(&append.code) || self.log.length(self.connection, append.code)? != append.position {
                return Ok(Written::Conflict);
            }
        }
        for append in commit {
            self.codes.insert(append.code);
            self.appends.push(append);
            append.meta.as_ref().map_or(Ok(()), |meta| self.write_journal_row(append, meta))?;
        }
        Ok(Written::Stored)
    }

    fn write_journal_row(&self, append: &Append, meta: &JournalMeta) -> Result<()> {
        let Append { code, at, .. } = *append;
        let JournalMeta { kind, status, due, public, .. } = *meta;
        let (listing, length) = (meta.listing.clone(), append.end());
        let row = if append.position == 0 {
            let text = "INSERT INTO journals
                        (code, kind, status, opened, touched, due, listing, public, length, events, checksum)
                        VALUES ($1, $2, $3, $4, $4, $5, $6, $7, $8, $9, $10)";
            let events = &*append.events;
            sql!(text, code, kind, status, at, due, listing, public, length, events, checksum(events, length))
        } else {
            let tail = self.log.tails.get(&code);
            let touched = if append.events.is_empty() { tail.map(|tail| tail.touched) } else { Some(at) };
            let events = [tail.map_or("", |tail| &tail.events), &append.events].concat();
            let text = "UPDATE journals SET status = $2, touched = coalesce($3, touched), due = $4, listing = $5,
                        length = $6, events = events || $7, checksum = checksum + $8 WHERE code = $1";
            sql!(text, code, status, touched, due, listing, length, &*events, checksum(&events, length))
        };
        let join = |&it| sql!("INSERT INTO members (player, code) VALUES ($1, $2) ON CONFLICT DO NOTHING", it, code);
        let leave = |&it| sql!("DELETE FROM members WHERE player = $1 AND code = $2", it, code);
        for statement in [row].into_iter().chain(meta.joined.iter().map(join)).chain(meta.left.iter().map(leave)) {
            run(self.connection, &statement)?;
        }
        meta.finished.as_ref().map_or(Ok(()), |game| game.store(code, |statement| run(self.connection, statement)))
    }
}
