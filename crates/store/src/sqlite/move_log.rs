//! Where moves land first: the table `intake`.
//!
//! Writing each move to its own journal's row would dirty a page for every journal in a commit. Instead all the moves of
//! a commit go into one row of the log, and each journal's newest events, its tail, are also held in memory. A tail
//! joins its row when the metadata changes, as it does at the end of a game, or when the log is compacted.

use std::fmt::Write;

use foldhash::HashMap;
use parking_lot::Mutex;
use protocol::{Code, SmolStr};
use rusqlite::Connection;

use super::statements::run;
use crate::journal::LOST_EVENT;
use crate::sql::sql;
use crate::{Append, Journal, Result, Row, Time};

/// Bytes after which a generation of rows is closed. Two are kept, so this bounds both the memory and the start-up.
const GENERATION: usize = 1 << 20;
/// Moves wait while the log is compacted, so that goes in steps: this many tails, each time so many bytes are logged.
const STEP: (usize, usize) = (400, 16 << 10);

/// Holds only what has been committed.
#[derive(Default)]
pub struct MoveLog {
    pub tails: HashMap<Code, JournalTail>,
    pub next_row: i64,
    /// The first row of the newer generation.
    pub generation_row: i64,
    pub generation_bytes: usize,
    /// The steps that have been taken to delete the older generation.
    steps: usize,
}

#[derive(Clone, Default)]
pub struct JournalTail {
    /// Of the whole journal.
    pub length: usize,
    pub events: String,
    pub touched: Time,
    /// No row before this one holds any of the events.
    pub first_row: i64,
}

impl MoveLog {
    pub fn length(&self, connection: &Connection, code: Code) -> Result<usize> {
        if let Some(tail) = self.tails.get(&code) {
            return Ok(tail.length);
        }
        let mut rows = run(connection, &sql!("SELECT length FROM journals WHERE code = $1", code))?;
        rows.first_mut().map_or(Ok(0), Row::take)
    }

    /// Logs the appends that have no metadata, and returns the bytes written.
    pub fn insert_row(&self, connection: &Connection, appends: &[&Append]) -> Result<usize> {
        let (mut entries, mut checksums, mut at) = (String::new(), String::new(), Time::default());
        for append in appends.iter().filter(|append| append.meta.is_none()) {
            for (position, event) in (append.position..).zip(append.events.split_inclusive('\n')) {
                let start = entries.len();
                _ = write!(entries, "{} {position} ", append.code.as_str());
                checksums.push_str(&entries[start..]);
                entries.push_str(event);
                _ = writeln!(checksums, "{}", crc32fast::hash(&entries.as_bytes()[start..]));
            }
            at = at.max(append.at);
        }
        if !entries.is_empty() {
            let text = "INSERT INTO intake (id, at, entries, checksums) VALUES (?, ?, ?, ?)";
            connection.prepare_cached(text)?.execute((self.next_row, at.0, &entries, &checksums))?;
            run(connection, &sql!("UPDATE intake_range SET next = $1, at = $2", self.next_row + 1, at))?;
        }
        Ok(entries.len())
    }

    pub fn note_commit(&mut self, appends: &[&Append], logged_bytes: usize) {
        for append in appends {
            if append.meta.is_some() {
                self.tails.remove(&append.code);
            } else if !append.events.is_empty() {
                let first_row = self.next_row;
                let tail = self
                    .tails
                    .entry(append.code)
                    .or_insert_with(|| JournalTail { first_row, ..JournalTail::default() });
                (tail.length, tail.touched) = (append.end(), append.at);
                tail.events.push_str(&append.events);
            }
        }
        self.next_row += i64::from(logged_bytes > 0);
        self.generation_bytes += logged_bytes;
    }
}

/// Of the last events of a journal of this length. It is a sum, so that a row's can be extended without reading it.
pub fn checksum(events: &str, length: usize) -> i64 {
    let crc = |(event, position): (&str, usize)| {
        let mut hasher = crc32fast::Hasher::new_with_initial(position as u32);
        hasher.update(event.as_bytes());
        i64::from(hasher.finalize())
    };
    events.split_inclusive('\n').rev().zip((0..length).rev()).map(crc).sum()
}

/// Once the newer generation is full, moves the tails that still need the older one to their rows, and then deletes it.
/// Each step is a transaction of its own, so that its failure fails no move.
pub fn compact_if_full(connection: &mut Connection, shared: &Mutex<MoveLog>) -> Result<()> {
    let mut log = shared.lock();
    if log.generation_bytes <= GENERATION + log.steps * STEP.1 {
        return Ok(());
    }
    log.steps += 1;
    let kept_from = log.generation_row;
    let mut old: Vec<_> = log.tails.iter().filter(|(_, tail)| tail.first_row < kept_from).collect();
    // Games that began together have their rows on the same pages.
    old.sort_unstable_by_key(|(_, tail)| tail.first_row);
    let is_last_step = old.len() <= STEP.0;
    let (transaction, mut moved) = (connection.transaction()?, Vec::new());
    for (&code, tail) in old.into_iter().take(STEP.0) {
        let text = "UPDATE journals SET events = events || $2, length = $3, touched = $4, checksum = checksum + $5
                    WHERE code = $1";
        let checksum = checksum(&tail.events, tail.length);
        run(&transaction, &sql!(text, code, &*tail.events, tail.length, tail.touched, checksum))?;
        moved.push(code);
    }
    drop(log);
    if is_last_step {
        run(&transaction, &sql!("DELETE FROM intake WHERE id < $1", kept_from))?;
        run(&transaction, &sql!("UPDATE intake_range SET first = $1", kept_from))?;
    }
    transaction.commit()?;

    let mut log = shared.lock();
    moved.iter().for_each(|code| _ = log.tails.remove(code));
    if is_last_step {
        (log.generation_row, log.generation_bytes, log.steps) = (log.next_row, 0, 0);
    }
    Ok(())
}

/// A tail joins its row whole. So, taken before the row is read, it either follows the row's events or is among them.
pub fn read(connection: &Connection, log: &Mutex<MoveLog>, code: Code, from: usize) -> Result<Option<Journal>> {
    let tail = log.lock().tails.get(&code).cloned();
    let select = "SELECT kind, status, touched, due, length, events, checksum FROM journals WHERE code = $1";
    let Some(mut row) = run(connection, &sql!(select, code))?.pop() else { return Ok(None) };
    let (kind, status, touched, due, length) = (row.take()?, row.take()?, row.take()?, row.take()?, row.take()?);
    let tail =
        tail.filter(|tail| tail.length > length).unwrap_or(JournalTail { length, touched, ..JournalTail::default() });
    let (stored, expected): (SmolStr, Option<i64>) = (row.take()?, row.take()?);
    let events = [&*stored, &*tail.events].into_iter().flat_map(|part| part.split_inclusive('\n')).skip(from);
    let is_altered = expected.is_some_and(|expected| expected != checksum(&stored, length));
    // The mark has a line of its own, and comes last so that a copy of the journal keeps it.
    let events = events.chain(["\n", LOST_EVENT].into_iter().filter(|_| is_altered)).collect();
    Ok(Some(Journal { kind, status, events, length: tail.length, touched: tail.touched, due }))
}
