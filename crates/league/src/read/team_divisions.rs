//! The column of a team list that names each team's division.

use std::collections::BTreeMap;

use super::cell::{self, normalized, quoted};
use super::diagnostic::Diagnostic;
use super::row::Row;
use super::{choice, mixture};

/// The division for each line of `body`. Empty if the list has no divisions.
pub(super) fn by_line(
    header: Option<&Row>,
    body: &[Row],
    by: Option<&str>,
    warnings: &mut Vec<Diagnostic>,
) -> Result<BTreeMap<u32, String>, Diagnostic> {
    let Some(column) = column(header, body, by, warnings)? else { return Ok(BTreeMap::new()) };
    let named = || body.iter().map(|row| row.cell(column)).filter(|cell| !cell.is_empty());
    // A list that names each division once means it for the rows below.
    let is_on_every_row = named().zip(named().skip(1)).any(|(above, cell)| above == cell);
    let (mut divisions, mut current) = (BTreeMap::new(), None);
    for row in body {
        let name = cell::name(row.cell(column)).map_err(|problem| Diagnostic::at(row.line, problem))?;
        match &current {
            _ if !name.is_empty() => current = Some(name),
            Some(above) if is_on_every_row => {
                let message =
                    format!("{} has no division, and goes into {} with the team above", row.quoted(), quoted(above));
                warnings.push(Diagnostic::at(row.line, message));
            }
            None if named().next().is_some() => {
                return Err(Diagnostic::at(row.line, format!("{} has no division: fill it in", row.quoted())));
            }
            _ => {}
        }
        divisions.extend(current.clone().map(|division| (row.line, division)));
    }
    Ok(divisions)
}

fn column(
    header: Option<&Row>,
    body: &[Row],
    by: Option<&str>,
    warnings: &mut Vec<Diagnostic>,
) -> Result<Option<usize>, Diagnostic> {
    let headings: Vec<_> = header.iter().flat_map(|row| &row.cells).map(|heading| heading.trim().to_owned()).collect();
    if let Some(name) = by {
        return choice::find(&headings, name)
            .map(Some)
            .map_err(|problem| Diagnostic::overall(format!("for --by, {problem}")));
    }
    let ends_in_division =
        |row: &Row| row.cell(0).rsplit_once(',').is_some_and(|(_, last)| mixture::names_competition(last));
    if let Some(first) = body.first().filter(|_| header.is_none() && body.iter().all(ends_in_division)) {
        let advice = "for divisions, put a line \"Team, Division\" above it";
        warnings.push(Diagnostic::at(first.line, format!("{} counts as one name: {advice}", first.quoted())));
    }
    let found = headings.iter().position(|heading| normalized(heading) == "division");
    let varies = |column: usize| body.windows(2).any(|two| two[0].cell(column) != two[1].cell(column));
    let unread =
        headings.iter().enumerate().find(|&(column, heading)| mixture::heads_competitions(heading) && varies(column));
    if let Some((_, heading)) = unread.filter(|_| found.is_none()) {
        let heading = quoted(heading);
        let message = format!(
            "all teams are drawn together, whatever stands under {heading}: for divisions, pass --by {heading}"
        );
        warnings.push(Diagnostic::overall(message));
    }
    Ok(found)
}
