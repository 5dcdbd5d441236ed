//! Opening the file: the lock, the checks that come before any write, the migrations, and backups.

use std::fs::{File, TryLockError};
use std::path::Path;
use std::sync::Arc;

use deadpool::unmanaged::Pool;
use rusqlite::config::DbConfig;
use rusqlite::{Connection, OpenFlags, TransactionBehavior};

use super::recovery;
use crate::{Error, OpenError, Sqlite};

/// The n-th takes a database from format n - 1 to format n. One that has been released never changes.
const MIGRATIONS: &[&str] =
    &[include_str!("../../migrations/sqlite/001-first.sql"), include_str!("../../migrations/sqlite/002-second.sql")];
const FORMAT: i64 = MIGRATIONS.len() as i64;
/// "prlr"
const APPLICATION_ID: i64 = 0x7072_6c72;
/// Up to this size every page is checked at each start. A larger file would make the start slow; a backup checks it.
const CHECKED_BYTES: u64 = 16 << 20;
const READERS: usize = 3;
const CACHED_STATEMENTS: usize = 64;

fn lock(folder: &Path) -> Result<File, OpenError> {
    let path = folder.join("parlor.lock");
    let file = private_file(&path)?;
    match file.try_lock() {
        Ok(()) => Ok(file),
        Err(TryLockError::WouldBlock) => Err(OpenError::InUse(folder.into())),
        Err(TryLockError::Error(error)) => Err(failed(&path, error)),
    }
}

fn file(path: &Path) -> Result<Connection, OpenError> {
    // SQLite gives its side files the permissions of this one.
    let size = private_file(path)?.metadata().map_err(|error| failed(path, error))?.len();
    let sqlite = |error| explain(path, error);
    let mut connection = Connection::open(path).map_err(sqlite)?;

    // Closing a database that is refused must not write to it.
    connection.set_db_config(DbConfig::SQLITE_DBCONFIG_NO_CKPT_ON_CLOSE, true).map_err(sqlite)?;
    let format = format_of(&connection, path)?;
    if size <= CHECKED_BYTES {
        check_pages(&connection, path)?;
    }
    connection.set_db_config(DbConfig::SQLITE_DBCONFIG_NO_CKPT_ON_CLOSE, false).map_err(sqlite)?;

    // In WAL mode only FULL syncs at each commit, and on macOS only `fullfsync` reaches the platter.
    let durable = "PRAGMA fullfsync = ON; PRAGMA synchronous = FULL; PRAGMA journal_mode = WAL;
                   PRAGMA wal_autocheckpoint = 2000; PRAGMA journal_size_limit = 16777216; PRAGMA cache_size = -4096";
    connection.execute_batch(durable).map_err(sqlite)?;
    prepare(&mut connection, format).map_err(sqlite)?;
    Ok(connection)
}

/// A connection for queries, to a file that [`file`] has opened.
fn reader(path: &Path) -> Result<Connection, OpenError> {
    let connection = Connection::open(path).map_err(|error| explain(path, error))?;
    connection.set_prepared_statement_cache_capacity(CACHED_STATEMENTS);
    let settings = "PRAGMA query_only = ON; PRAGMA cache_size = -512; PRAGMA temp_store = MEMORY";
    connection.execute_batch(settings).map_err(|error| explain(path, error))?;
    Ok(connection)
}

impl Sqlite {
    /// Opens the database in `folder`, making or migrating it if need be.
    pub fn open(folder: &Path) -> Result<Sqlite, OpenError> {
        let (lock, path) = (lock(folder)?, folder.join(Sqlite::FILE));
        let writer = file(&path)?;
        let log = Arc::new(recovery::recover(&writer).map_err(|error| explain(&path, error))?.into());
        let readers = (0..READERS).map(|_| reader(&path)).collect::<Result<Vec<_>, _>>()?;
        Ok(Sqlite { readers: readers.into(), writer: [writer].into(), log, _lock: Some(lock) })
    }

    /// A database that lasts as long as the process. It has no disk to wait for, so one connection does everything.
    pub fn in_memory() -> Result<Sqlite, OpenError> {
        let failed = |error| failed(Path::new("a database in memory"), error);
        let mut connection = Connection::open_in_memory().map_err(failed)?;
        prepare(&mut connection, 0).map_err(failed)?;
        let writer = Pool::from([connection]);
        Ok(Sqlite { readers: writer.clone(), writer, log: Arc::default(), _lock: None })
    }

    /// Writes a consistent, checked copy of the database in `folder` to a new file, also while a server runs on it.
    pub fn back_up(folder: &Path, copy: &Path) -> Result<(), OpenError> {
        let path = &folder.join(Sqlite::FILE);
        let flags = OpenFlags::SQLITE_OPEN_READ_WRITE | OpenFlags::SQLITE_OPEN_NO_MUTEX;
        let source = Connection::open_with_flags(path, flags).map_err(|error| explain(path, error))?;
        source.set_db_config(DbConfig::SQLITE_DBCONFIG_NO_CKPT_ON_CLOSE, true).map_err(|error| explain(path, error))?;
        format_of(&source, path)?;
        let target = private_file(copy)?;
        let name = copy.to_str().ok_or_else(|| failed(copy, "its name is not UTF-8"))?;
        source.execute("VACUUM INTO ?", [name]).map_err(|error| explain(path, error))?;
        check_pages(&Connection::open(copy).map_err(|error| explain(copy, error))?, copy)?;
        platform::files::sync(&target).map_err(|error| failed(copy, error))
    }
}

fn format_of(connection: &Connection, path: &Path) -> Result<i64, OpenError> {
    let text = "SELECT application_id, user_version, (SELECT count(*) FROM sqlite_schema)
                FROM pragma_application_id, pragma_user_version";
    let read = connection.query_row(text, [], |row| Ok((row.get(0)?, row.get(1)?, row.get::<_, i64>(2)?)));
    match read.map_err(|error| explain(path, error))? {
        (0, 0, 0) => Ok(0),
        (APPLICATION_ID, format @ 1..=FORMAT, _) => Ok(format),
        (APPLICATION_ID, found, _) => Err(OpenError::Newer { place: path.display().to_string(), found, known: FORMAT }),
        _ => Err(OpenError::Foreign(path.into())),
    }
}

fn check_pages(connection: &Connection, path: &Path) -> Result<(), OpenError> {
    let verdict = connection.query_row("PRAGMA quick_check(1)", [], |row| row.get::<_, String>(0));
    match verdict.map_err(|error| explain(path, error))? {
        verdict if verdict == "ok" => Ok(()),
        why => Err(OpenError::Damaged { path: path.into(), why: why.replace('\n', " ") }),
    }
}

fn prepare(connection: &mut Connection, format: i64) -> rusqlite::Result<()> {
    connection.set_prepared_statement_cache_capacity(CACHED_STATEMENTS);
    connection.set_transaction_behavior(TransactionBehavior::Immediate);
    connection.pragma_update(None, "temp_store", "MEMORY")?;
    for (number, migration) in (1_i64..).zip(MIGRATIONS).skip(format as usize) {
        let transaction = connection.transaction()?;
        transaction.execute_batch(migration)?;
        transaction.pragma_update(None, "application_id", APPLICATION_ID)?;
        transaction.pragma_update(None, "user_version", number)?;
        transaction.commit()?;
    }
    Ok(())
}

fn private_file(path: &Path) -> Result<File, OpenError> {
    platform::files::open_private(path).map_err(|error| failed(path, error))
}

fn explain(path: &Path, error: impl Into<Error>) -> OpenError {
    match error.into() {
        Error::Damaged(why) => OpenError::Damaged { path: path.into(), why },
        Error::Unavailable(why) | Error::Rejected(why) => failed(path, why),
    }
}

fn failed(path: &Path, why: impl ToString) -> OpenError {
    OpenError::Failed { place: path.display().to_string(), why: why.to_string() }
}
