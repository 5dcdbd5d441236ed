//! A file as grids of text, whatever it was saved as.

use std::borrow::Cow;

use super::cell::quoted;
use super::{MAX_BYTES, Options, Remark, decode, delimited};
use crate::teams::{key, tidy};

/// The bar is for tables copied from Markdown.
const SEPARATORS: [u8; 4] = *b",;\t|";
/// How far down a header may be.
pub(super) const HEADER_ROWS: usize = 200;

#[derive(Clone)]
pub(super) struct Row<'a> {
    pub line: u32,
    pub cells: Vec<Cow<'a, str>>,
}

impl Row<'_> {
    /// As many as a spreadsheet has columns.
    pub const MAX_CELLS: usize = 16_384;

    /// Trimmed, and empty beyond the end of the row.
    pub fn cell(&self, column: usize) -> &str {
        self.cells.get(column).map_or("", |cell| cell.trim())
    }

    /// The cells that have something in them, with their columns.
    pub fn filled(&self) -> impl Iterator<Item = (usize, &str)> {
        (0..self.cells.len()).map(|column| (column, self.cell(column))).filter(|(_, cell)| !cell.is_empty())
    }

    pub fn quoted(&self) -> String {
        quoted(&self.filled().map(|(_, cell)| cell).collect::<Vec<_>>().join(", "))
    }
}

/// A sheet of a workbook, without its empty rows.
pub(super) struct Tab {
    pub name: String,
    pub hidden: bool,
    pub rows: Vec<Row<'static>>,
}

pub(super) enum Source<'a> {
    Text(Cow<'a, str>),
    Workbook(Vec<Tab>),
}

/// One way to see a file as rows.
#[derive(Clone, Copy)]
pub(super) enum Grid<'a> {
    Text { text: &'a str, separator: Option<u8> },
    Tab(&'a Tab),
}

impl<'a> Source<'a> {
    /// Of a workbook only the sheet that was asked for is kept, or else those that are not hidden.
    pub fn open(bytes: &'a [u8], options: &Options, warnings: &mut Vec<Remark>) -> Result<Self, Remark> {
        if bytes.len() > MAX_BYTES {
            return Err(Remark::overall(format!("the file is larger than {} MiB", MAX_BYTES >> 20)));
        }
        if !bytes.starts_with(b"PK\x03\x04") && !bytes.starts_with(b"\xd0\xcf\x11\xe0") {
            return decode::decode(bytes, warnings).map(Self::Text);
        }
        let mut tabs = tabs(bytes)?;
        let names = tab_names(&tabs);
        tabs.retain(|tab| options.sheet.as_ref().map_or(!tab.hidden, |name| key(&tidy(name)) == key(&tab.name)));
        match &options.sheet {
            Some(name) if tabs.is_empty() => {
                Err(Remark::overall(format!("there is no sheet {}, only {names}", quoted(name))))
            }
            _ => Ok(Self::Workbook(tabs)),
        }
    }

    /// Text under each separator, or each sheet of a workbook.
    pub fn grids(&self) -> Vec<Grid<'_>> {
        match self {
            Self::Text(text) => SEPARATORS.map(|separator| Grid::Text { text, separator: Some(separator) }).to_vec(),
            Self::Workbook(tabs) => tabs.iter().map(Grid::Tab).collect(),
        }
    }
}

#[cfg(feature = "workbooks")]
use super::workbook::tabs;

#[cfg(not(feature = "workbooks"))]
fn tabs(_: &[u8]) -> Result<Vec<Tab>, Remark> {
    Err(Remark::overall("this program was built without a reader for workbooks: save the sheet as CSV"))
}

impl<'a> Grid<'a> {
    /// The rows that have something in them.
    pub fn rows(self) -> Box<dyn Iterator<Item = Result<Row<'a>, Remark>> + 'a> {
        match self {
            Self::Text { text, separator } => {
                let filled = |row: &Result<Row, _>| !row.as_ref().is_ok_and(|row| row.filled().next().is_none());
                Box::new(delimited::Rows::new(text, separator).filter(filled))
            }
            Self::Tab(tab) => Box::new(tab.rows.iter().cloned().map(Ok)),
        }
    }

    /// The rows among which a header may be.
    pub fn top(self) -> Vec<Row<'a>> {
        self.rows().take(HEADER_ROWS).map_while(Result::ok).collect()
    }
}

/// Refuses to choose among several sheets that would all do.
pub(super) fn at_most_one_tab<'a>(grids: impl Iterator<Item = Grid<'a>>, holding: &str) -> Result<(), Remark> {
    let tabs: Vec<_> = grids.filter_map(|grid| if let Grid::Tab(tab) = grid { Some(tab) } else { None }).collect();
    if tabs.len() > 1 {
        let names = tab_names(tabs);
        return Err(Remark::overall(format!(
            "the sheets {names} could each hold the {holding}: choose one with --sheet"
        )));
    }
    Ok(())
}

fn tab_names<'a>(tabs: impl IntoIterator<Item = &'a Tab>) -> String {
    tabs.into_iter().map(|tab| quoted(&tab.name)).collect::<Vec<_>>().join(", ")
}
