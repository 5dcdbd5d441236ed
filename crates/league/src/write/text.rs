//! Aligned text for a terminal.

use std::io::{self, Write};

use unicode_width::UnicodeWidthStr;

use super::bracket::bracket_text;
use super::columns;
use crate::{FixtureClash, Kickoff, Quality, Season, Table};

/// Writes the matches round by round, with the results so far, and then the bracket of any play-offs.
pub fn fixtures_text(mut out: impl Write, season: &Season) -> io::Result<()> {
    let names =
        season.matches().flat_map(|each| [each.home, each.away]).chain(season.teams.names().iter().map(String::as_str));
    let name_width = names.map(str::width).max().unwrap_or(0);
    let score_width = season.matches().map(|each| columns::score(&each).width()).max().unwrap_or(0);
    for (place, round) in season.rounds().enumerate() {
        let shared = round.kickoff().or(round.day().map(|day| Kickoff::new(day, None)));
        let heading: Vec<_> = columns::round_name(&round).into_iter().chain(shared.map(columns::when)).collect();
        let heading = if heading.is_empty() { "Matches".to_owned() } else { heading.join(", ") };
        writeln!(out, "{}{heading}", if place == 0 { "" } else { "\n" })?;
        for each in &round.matches {
            let own = each.kickoff.filter(|_| each.kickoff != shared);
            let when = if shared.is_some() { own.and_then(columns::clock) } else { own.map(columns::when) };
            let places = [each.venue, columns::competition(each, season)].map(|text| text.map(str::to_owned));
            let details: Vec<_> = [when].into_iter().chain(places).chain([columns::remark(each)]).flatten().collect();
            let (home, away) = (pad(each.home, name_width, false), pad(each.away, name_width, true));
            let line = format!("  {home}  {:^score_width$}  {away}  {}", columns::score(each), details.join(", "));
            writeln!(out, "{}", line.trim_end())?;
        }
        for team in &round.byes {
            writeln!(out, "  {}  has a bye", pad(team, name_width, false))?;
        }
    }
    bracket_text(out, season)
}

/// Writes each division's table, with the tie-break that decided each place, and the notes.
pub fn standings_text(mut out: impl Write, table: &Table) -> io::Result<()> {
    for (place, rows) in table.divisions().enumerate() {
        if let Some(division) = &rows[0].division {
            writeln!(out, "{}{division}", if place == 0 { "" } else { "\n" })?;
        }
        let mut lines = vec![String::new(); rows.len() + 1];
        for column in columns::standings(rows) {
            let cells = std::iter::once(column.heading.as_str()).chain(column.cells.iter().map(String::as_str));
            let width = cells.clone().map(str::width).max().unwrap_or(0);
            for (line, cell) in lines.iter_mut().zip(cells) {
                *line += &pad(cell, width, column.is_text);
                *line += "  ";
            }
        }
        lines.iter().try_for_each(|line| writeln!(out, "{}", line.trim_end()))?;
    }
    if !table.notes.is_empty() {
        writeln!(out, "\n{}", table.notes.join("\n"))?;
    }
    Ok(())
}

/// Writes each measure of a schedule beside its bound.
pub fn quality_text(mut out: impl Write, quality: &Quality) -> io::Result<()> {
    let best = quality.best;
    let gap = quality.rematch_gap.zip(best.rematch_gap);
    let measures = [
        Some(("Breaks", quality.breaks, best.breaks, "twice running at home, or away")),
        Some(("Longest run", quality.longest_run.into(), best.longest_run.into(), "matches at home, or away")),
        gap.map(|(gap, best)| ("Rematch gap", gap.into(), best.into(), "rounds until a pair meets again")),
        Some(("Carry-over", quality.carry_over, best.carry_over, "high if teams keep following the same team")),
    ];
    writeln!(out, "{:11}  {:>13}  {:>13}", "", "This schedule", "Best possible")?;
    for (name, value, best, meaning) in measures.into_iter().flatten() {
        writeln!(out, "{name:11}  {value:>13}  {best:>13}  {meaning}")?;
    }
    writeln!(out, "Each best is a bound for that measure alone: a schedule can seldom reach them all.")
}

/// Writes a line for each clash, or one that says that there is none.
pub fn clashes_text(mut out: impl Write, clashes: &[FixtureClash]) -> io::Result<()> {
    if clashes.is_empty() {
        writeln!(out, "Nothing clashes.")?;
    }
    clashes.iter().try_for_each(|clash| writeln!(out, "{clash}"))
}

fn pad(text: &str, width: usize, flush_left: bool) -> String {
    let spaces = " ".repeat(width.saturating_sub(text.width()));
    if flush_left { text.to_owned() + &spaces } else { spaces + text }
}
