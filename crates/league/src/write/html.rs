//! One page that needs no other file, no script and no network.

use std::collections::HashSet;
use std::io::{self, Write};

use super::escape::escape_html;
use super::{chart, columns};
use crate::standings::PositionHistory;
use crate::teams::sanitize;
use crate::{Error, Quality, Rules, Season, Table};

const STYLE: &str = include_str!("page.css");

/// A printable page with a season's table, a chart of positions by round, and its fixtures.
pub struct Page<'a> {
    title: String,
    season: &'a Season,
    table: Table,
    history: PositionHistory,
}

impl<'a> Page<'a> {
    /// Fails as [`Season::standings`] does.
    pub fn new(title: &str, season: &'a Season, rules: &Rules) -> Result<Self, Error> {
        Ok(Self { title: sanitize(title), season, table: season.standings(rules)?, history: season.history(rules)? })
    }

    /// Writes the page, with the schedule's quality at the foot if that is given.
    pub fn write(&self, mut out: impl Write, quality: Option<&Quality>) -> io::Result<()> {
        let Self { title, season, table, history } = self;
        writeln!(
            out,
            "<!DOCTYPE html>\n<html lang=\"en\">\n<head>\n<meta charset=\"utf-8\">\n\
         <meta name=\"viewport\" content=\"width=device-width, initial-scale=1\">\n\
         <meta http-equiv=\"Content-Security-Policy\" content=\"default-src 'none'; style-src 'unsafe-inline'\">\n\
         <title>{0}</title>\n<style>\n{STYLE}</style>\n</head>\n<body>\n<h1>{0}</h1>",
            escape_html(title)
        )?;
        standings(&mut out, table)?;
        writeln!(out, "<section class=\"chart\">\n<h2>Positions by round</h2>")?;
        chart::write(&mut out, history, season.teams.names())?;
        writeln!(out, "</section>")?;
        fixtures(&mut out, season, table)?;
        if let Some(quality) = quality {
            fairness(&mut out, quality)?;
        }
        writeln!(out, "</body>\n</html>")
    }
}

fn standings(out: &mut impl Write, table: &Table) -> io::Result<()> {
    let columns = columns::standings(table);
    let class = |column: &columns::TableColumn| match column.heading.as_str() {
        "Team" => " class=\"team\"",
        "Pts" => " class=\"points\"",
        _ if column.is_text => " class=\"aside\"",
        _ => "",
    };
    write!(out, "<section>\n<h2>Table</h2>\n<div class=\"wide\"><table class=\"standings\">\n<thead><tr>")?;
    for column in &columns {
        write!(out, "<th scope=\"col\" title=\"{}\"{}>{}</th>", column.meaning, class(column), column.heading)?;
    }
    writeln!(out, "</tr></thead>\n<tbody>")?;
    for row in 0..table.rows.len() {
        write!(out, "<tr>")?;
        columns
            .iter()
            .try_for_each(|column| write!(out, "<td{}>{}</td>", class(column), escape_html(&column.cells[row])))?;
        writeln!(out, "</tr>")?;
    }
    writeln!(out, "</tbody>\n</table></div>")?;
    table.notes.iter().try_for_each(|note| writeln!(out, "<p class=\"aside\">{}</p>", escape_html(note)))?;
    writeln!(out, "</section>")
}

fn fixtures(out: &mut impl Write, season: &Season, table: &Table) -> io::Result<()> {
    let ranked: HashSet<_> = table.rows.iter().map(|row| row.team.as_str()).collect();
    writeln!(out, "<section>\n<h2>Fixtures and results</h2>\n<div class=\"rounds\">")?;
    for round in season.rounds() {
        let (name, date) = columns::heading(&round);
        writeln!(out, "<table>\n<caption>{name} <span class=\"aside\">{}</span></caption>", date.unwrap_or_default())?;
        let dated = round.kickoff().is_some();
        let mut date_shown = None;
        for each in &round.matches {
            if !dated && each.kickoff != date_shown {
                date_shown = each.kickoff;
                let date = each.kickoff.map_or_else(|| "No date".to_owned(), columns::when);
                writeln!(out, "<tr class=\"aside date\"><td colspan=\"3\">{date}</td></tr>")?;
            }
            let (home, score, away) = (escape_html(each.home), columns::score(each), escape_html(each.away));
            let is_struck = each.called_off.is_none() && !(ranked.contains(each.home) && ranked.contains(each.away));
            let class = if each.called_off.is_some() || is_struck { " class=\"called-off\"" } else { "" };
            writeln!(out, "<tr{class}><td>{home}</td><td>{score}</td><td>{away}</td></tr>")?;
            let annotation = if is_struck { "struck".into() } else { columns::annotation(each, true) };
            if !annotation.is_empty() {
                writeln!(out, "<tr class=\"aside\"><td colspan=\"3\">{}</td></tr>", escape_html(&annotation))?;
            }
        }
        for team in &round.byes {
            writeln!(out, "<tr class=\"aside\"><td colspan=\"3\">Bye: {}</td></tr>", escape_html(team))?;
        }
        writeln!(out, "</table>")?;
    }
    writeln!(out, "</div>\n</section>")
}

fn fairness(out: &mut impl Write, quality: &Quality) -> io::Result<()> {
    let Quality { breaks, longest_run, carry_over, best, .. } = quality;
    write!(out, "<p class=\"aside\">This schedule, with the best possible in brackets: ")?;
    write!(out, "breaks {breaks} ({}), longest run {longest_run} ({}), ", best.breaks, best.longest_run)?;
    if let Some((gap, widest)) = quality.rematch_gap.zip(best.rematch_gap) {
        write!(out, "rematch gap {gap} ({widest}), ")?;
    }
    writeln!(out, "carry-over {carry_over} ({}).</p>", best.carry_over)
}
