//! Reading a whole database, row by row, without changing it.

use protocol::Code;
use tokio::sync::mpsc;

use super::move_log;
use super::statements::cell;
use crate::{Error, Result, SqlValue, Sqlite};

/// The columns of `journals` that both backends have.
const JOURNAL_COLUMNS: &str = "code, kind, status, opened, touched, due, listing, public, length";

/// A table as PostgreSQL has it.
#[derive(Clone)]
pub(crate) struct ExportedTable {
    pub table: String,
    /// Parted by commas.
    pub columns: String,
    pub rows: u64,
}

impl Sqlite {
    /// Asks the schema, so that a table which a later migration adds cannot be forgotten.
    pub(crate) async fn exported_tables(&self) -> Result<Vec<ExportedTable>> {
        self.with(&self.readers, |connection, _| {
            let text = "SELECT name, (SELECT group_concat(name, ', ') FROM pragma_table_info(sqlite_schema.name))
                        FROM sqlite_schema WHERE type = 'table' AND name NOT IN ('intake', 'intake_range', 'probe')
                        AND name NOT LIKE 'sqlite%' ORDER BY name";
            let mut tables = Vec::new();
            for table in connection.prepare(text)?.query_map([], |row| Ok((row.get(0)?, row.get(1)?)))? {
                let (table, columns): (String, String) = table?;
                let rows = connection.query_row(&format!("SELECT count(*) FROM {table}"), [], |row| row.get(0));
                let rows = rows.map(i64::unsigned_abs)?;
                if table == "journals" {
                    tables.push(ExportedTable { table, columns: JOURNAL_COLUMNS.into(), rows });
                    tables.push(ExportedTable { table: "events".into(), columns: "code, length, events".into(), rows });
                } else {
                    tables.push(ExportedTable { table, columns, rows });
                }
            }
            Ok(tables)
        })
        .await
    }

    /// Sends each row, until nobody wants more.
    pub(crate) async fn export(&self, exported: ExportedTable, to: mpsc::Sender<Vec<SqlValue>>) -> Result<()> {
        self.with(&self.readers, move |connection, log| {
            let mut select = connection.prepare(&match &*exported.table {
                "events" => "SELECT code FROM journals".into(),
                table => format!("SELECT {} FROM {table}", exported.columns),
            })?;
            let (width, mut rows) = (select.column_count(), select.raw_query());
            while let Some(row) = rows.next()? {
                let mut cells =
                    (0..width).map(|column| row.get_ref(column).map(cell)).collect::<rusqlite::Result<Vec<_>>>()?;
                // A journal's newest moves may still be in the move log.
                let code =
                    || row.get_ref(0)?.as_str().ok().and_then(|code| code.parse::<Code>().ok()).ok_or_else(no_code);
                if exported.table == "events" {
                    let events = move_log::read(connection, log, code()?, 0)?.ok_or_else(no_code)?.events;
                    cells.extend([events.matches('\n').count().into(), events.as_str().into()]);
                } else if exported.table == "journals"
                    && let Some(tail) = log.lock().tails.get(&code()?)
                {
                    (cells[4], cells[8]) = (tail.touched.into(), tail.length.into());
                }
                if to.blocking_send(cells).is_err() {
                    break;
                }
            }
            Ok(())
        })
        .await
    }
}

fn no_code() -> Error {
    Error::Damaged("a journal's code is not one".into())
}
