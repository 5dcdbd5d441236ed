//! How much a file may hold.

use super::row::Row;
use crate::season::MAX_MATCHES;

/// The most that a file may hold. A program that reads strangers' files can lower these to bound its time and memory.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Limits {
    /// Teams in a sheet, and rows in a list of teams.
    pub teams: usize,
    /// Rows that are not empty, whether or not they are read.
    pub rows: usize,
    /// Matches.
    pub matches: usize,
    /// Columns in the rows among which the header is looked for.
    pub columns: usize,
    /// A workbook's bytes when it is unpacked. With `None` that is 96 MiB, or 100 times its size if that is more.
    pub unpacked_bytes: Option<usize>,
}

impl Default for Limits {
    fn default() -> Self {
        Self { teams: 5000, rows: usize::MAX, matches: MAX_MATCHES, columns: Row::MAX_CELLS, unpacked_bytes: None }
    }
}
