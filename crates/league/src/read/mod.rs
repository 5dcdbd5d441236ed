//! Reading team lists and results from files as people save them.
//!
//! A file is given as bytes and recognised by its content: text in UTF-8, UTF-16 or Windows-1252 with any usual
//! separator, or a workbook. What can be read in only one way is read; what is doubtful draws a [`Remark`] as a
//! warning; and what could be read in two ways is refused with one.
//!
//! ```
//! use league::{Rules, read};
//!
//! let file = "Thursday League\nHome;Away;Score\nOtters;Herons;2:1\n";
//! let rules = Rules::default();
//! let sheet = read::results(file.as_bytes(), &rules, &read::Options::default())?;
//! assert_eq!(sheet.season.standings(&rules)?.rows[0].team, "Otters");
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

pub(crate) mod cell;
mod date;
pub(crate) mod decode;
mod delimited;
mod header;
mod lookalike;
mod outcome;
mod results;
mod said;
mod score;
mod source;
mod team_list;
#[cfg(feature = "workbooks")]
mod workbook;

use std::fmt;

pub use date::DateOrder;
pub use results::{Sheet, fixtures, results};
pub use team_list::{TeamList, teams};

/// The largest file that is read, in bytes.
pub const MAX_BYTES: usize = 512 << 20;

/// Answers to the questions that a file can leave open.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Options {
    /// Which sheet of a workbook to read, by name.
    pub sheet: Option<String>,
    /// Which column holds a team list, by its heading or its number from 1.
    pub column: Option<String>,
    /// How to read `03/04/2027`, if no other date in the file settles it.
    pub date_order: Option<DateOrder>,
    /// The kick-off of a match that has a date and no time.
    pub time: Option<jiff::civil::Time>,
}

/// Something to tell the author of a file: why it is refused, or a warning.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Remark {
    /// The line or row, from 1.
    pub line: Option<u32>,
    /// The cause and the remedy.
    pub message: String,
}

impl Remark {
    pub(crate) fn at(line: u32, message: impl ToString) -> Self {
        Self { line: Some(line), message: message.to_string() }
    }

    pub(crate) fn overall(message: impl ToString) -> Self {
        Self { line: None, message: message.to_string() }
    }
}

impl fmt::Display for Remark {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.line {
            Some(line) => write!(f, "line {line}: {}", self.message),
            None => f.write_str(&self.message),
        }
    }
}

impl std::error::Error for Remark {}
