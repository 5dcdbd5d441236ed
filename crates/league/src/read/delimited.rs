//! Splitting text into rows and cells.
//!
//! The `csv` crate is not used here because hand-edited files need three things that it lacks: a quoted cell after a
//! space, a refusal for a quote that is never closed (which would swallow the rows below it), and true line numbers
//! whatever the line ends.

use std::borrow::Cow;

use super::Remark;
use super::source::Row;

pub(super) struct Rows<'a> {
    rest: &'a str,
    separator: Option<u8>,
    line: u32,
}

impl<'a> Rows<'a> {
    /// Without a separator, each line is one cell.
    pub fn new(text: &'a str, separator: Option<u8>) -> Self {
        Self { rest: text, separator, line: 1 }
    }

    fn ends_cell(&self, byte: u8) -> bool {
        (byte == self.separator.unwrap_or(b'\n')) | (byte == b'\n') | (byte == b'\r')
    }

    /// Reads up to the next separator or line end.
    fn cell(&mut self) -> Result<Cow<'a, str>, Remark> {
        if let Some(quoted) = self.rest.trim_start_matches(' ').strip_prefix('"') {
            let closing = closing_quote(quoted);
            let (inside, after) =
                closing.map_or((quoted, ""), |at| (&quoted[..at], quoted[at + 1..].trim_start_matches(' ')));
            let line_ends = inside.matches('\n').count().max(inside.matches('\r').count());
            if closing.is_some() && after.bytes().next().is_none_or(|byte| self.ends_cell(byte)) {
                (self.rest, self.line) = (after, self.line + line_ends as u32);
                return Ok(if inside.contains('"') { inside.replace("\"\"", "\"").into() } else { inside.into() });
            }
            if closing.is_none() || line_ends > 0 {
                return Err(Remark::at(self.line, "a quotation mark is opened and not closed: close it or remove it"));
            }
            // Otherwise the quotes are part of the text, as in: "Lucky" Strikers
        }
        let (cell, rest) =
            self.rest.split_at(self.rest.bytes().position(|byte| self.ends_cell(byte)).unwrap_or(self.rest.len()));
        self.rest = rest;
        Ok(cell.into())
    }

    fn row(&mut self) -> Result<Row<'a>, Remark> {
        let mut row = Row { line: self.line, cells: Vec::with_capacity(8) };
        loop {
            row.cells.push(self.cell()?);
            if row.cells.len() > Row::MAX_CELLS {
                return Err(Remark::at(row.line, format!("a row has at most {} cells", Row::MAX_CELLS)));
            }
            let end = self.rest.bytes().next();
            self.rest = self.rest.strip_prefix("\r\n").or(self.rest.get(1..)).unwrap_or_default();
            if end.is_none() || end != self.separator {
                self.line += 1;
                return Ok(row);
            }
        }
    }
}

impl<'a> Iterator for Rows<'a> {
    type Item = Result<Row<'a>, Remark>;

    fn next(&mut self) -> Option<Self::Item> {
        (!self.rest.is_empty()).then(|| self.row().inspect_err(|_| self.rest = ""))
    }
}

/// The first quote that is not doubled.
fn closing_quote(text: &str) -> Option<usize> {
    let mut from = 0;
    loop {
        let at = from + text[from..].find('"')?;
        if !text[at + 1..].starts_with('"') {
            return Some(at);
        }
        from = at + 2;
    }
}
