//! Reading a sheet of fixtures and results.

use super::choice;
use super::columns::Columns;
use super::diagnostic::Diagnostic;
use super::header::HeaderSearch;
use super::options::Options;
use super::row::Row;
use super::sheet_reader::{ParsedSheet, SheetReader};
use super::source::{self, DecodedFile, Grid, at_most_one_sheet};
use crate::Rules;

/// Reads a sheet for a table: it must have scores, and the [figures](Rules::figures) that the rules need.
pub fn results(bytes: &[u8], rules: &Rules, options: &Options) -> Result<ParsedSheet, Diagnostic> {
    read(bytes, rules, options, true)
}

/// Reads a sheet for a fixture list or a calendar: its dates must be clear, but it needs no scores.
pub fn fixtures(bytes: &[u8], rules: &Rules, options: &Options) -> Result<ParsedSheet, Diagnostic> {
    let sheet = read(bytes, rules, options, false)?;
    sheet.unread_dates.clone().map_or(Ok(sheet), Err)
}

/// Whether a file may hold results, so that it should not be replaced unasked: it is a workbook, or has the header of
/// a sheet of matches. Its rows need not be readable.
pub fn may_hold_results(bytes: &[u8]) -> bool {
    let has_header = |source: DecodedFile| locate(&source, &Rules::default(), &Options::default()).is_ok();
    source::is_workbook(bytes) || DecodedFile::open(bytes, &Options::default()).is_ok_and(has_header)
}

fn read(bytes: &[u8], rules: &Rules, options: &Options, for_table: bool) -> Result<ParsedSheet, Diagnostic> {
    let source = DecodedFile::open(bytes, options)?;
    let (grid, mut columns) = locate(&source, rules, options)?;
    if let Some(name) = &options.by {
        columns.divide_by(name).map_err(|problem| Diagnostic::at(columns.line.max(1), problem))?;
    }
    let in_header = |problem: String| Diagnostic::at(columns.line.max(1), problem);
    if let Some(problem) = columns.problem {
        return Err(in_header(problem.to_owned()));
    }
    let mut reader = SheetReader::new(&columns, rules, options).map_err(in_header)?;
    if for_table {
        reader.outcomes.require_columns().map_err(in_header)?;
    }
    let (mut next, mut row, mut rows) = (grid.reader(), Row::default(), 0);
    while next(&mut row).transpose()?.is_some() {
        let line = row.line;
        rows += 1;
        if rows > options.limits.rows {
            return Err(Diagnostic::at(line, format!("a sheet has at most {} rows", options.limits.rows)));
        }
        if line < columns.line {
            reader.read_title(&row);
        }
        if line <= columns.line || columns.is_repeated_in(&row).map_err(|problem| Diagnostic::at(line, problem))? {
            continue;
        }
        // Without a team or a score of its own, the row is the lower half of a match that is two rows high.
        if row.is_merged()
            && columns.teams.into_iter().chain(columns.score_columns()).any(|column| !row.cell(column).is_empty())
        {
            row.fill_merged();
        }
        reader.read(&row).map_err(|problem| Diagnostic::at(line, problem))?;
    }
    reader.finish()
}

fn locate<'a>(source: &'a DecodedFile, rules: &Rules, options: &Options) -> Result<(Grid<'a>, Columns), Diagnostic> {
    let (figures, choices) = (rules.figures(), choice::in_force(&options.columns));
    let tops: Vec<_> = source.grids().into_iter().map(|grid| (grid, grid.top())).collect();
    if let Some(row) = tops.iter().flat_map(|(_, top)| top).find(|row| row.cells.len() > options.limits.columns) {
        return Err(Diagnostic::at(row.line, format!("a sheet has at most {} columns", options.limits.columns)));
    }
    let search = |by_letter| {
        let search = HeaderSearch { figures: &figures, choices: &choices, by_letter };
        tops.iter().filter_map(|(grid, top)| Some((*grid, search.find(top)?))).collect::<Vec<_>>()
    };
    let mut found = search(false);
    if found.is_empty() && !choices.is_empty() && choices.iter().all(|(_, name)| choice::position(name, true).is_some())
    {
        found = search(true);
    }
    if found.iter().any(|(_, columns)| columns.has_scores()) {
        found.retain(|(_, columns)| columns.has_scores());
    }
    at_most_one_sheet(found.iter().map(|&(grid, _)| grid), "matches")?;
    found.into_iter().min_by_key(|(_, columns)| columns.line).ok_or_else(|| {
        let rows = tops.iter().flat_map(|(_, top)| top).rev();
        let Some(widest) = rows.max_by_key(|row| row.filled().count()) else {
            let refusal = tops.iter().find_map(|(grid, _)| grid.rows().next()?.err());
            return refusal.unwrap_or_else(|| Diagnostic::overall("the file is empty"));
        };
        let headings: Vec<_> = (0..widest.cells.len()).map(|column| widest.cell(column).to_owned()).collect();
        match choices.iter().find_map(|(_, name)| choice::find(&headings, name).err()) {
            Some(problem) => Diagnostic::at(widest.line, format!("for --columns, {problem}")),
            None => Diagnostic::overall(format!(
                "no row names the columns of the home team and the away team (line {} is {}): put a header such as \
                 round,date,home,away,home_score,away_score above the matches, or name the columns, as in --columns \
                 \"home=1,away=2,home_score=3,away_score=4\"",
                widest.line,
                widest.quoted()
            )),
        }
    })
}
