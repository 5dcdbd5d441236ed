//! Checking a column that may say who won, by names, W/D/L or 1/X/2, against the scores.

use super::cell::{self, in_list, is_placeholder, normalized, quoted, words};
use super::claim::Claim;
use super::columns::Columns;
use super::diagnostic::Warnings;
use super::evidence::MatchResult;
use super::row::Row;
use crate::{Outcome, Side};

/// Under one of these, the cells are results however badly they agree with the scores.
const HEADINGS: &str = "wl wdl wld wlt winloss winlose wonlost windrawloss 1x2 res homeresult awayresult";
/// What stands under a heading with one of these words need not agree with the score.
const NOT_THE_WINNER: &str = "toss bat batted batting batfirst referee ref umpire duty venue ground host ht htr half \
                              halftime tip tips pick picks predicted prediction";

/// Whose results a column of W and L gives.
#[derive(Clone, Copy)]
enum Subject {
    Side(Side),
    /// A club's own sheet gives that club's, at home and away.
    Team(u32),
}

/// How well a column fits one subject.
struct Fit {
    subject: Subject,
    agreements: usize,
    /// The disagreements that neither a shoot-out nor a missing score would explain.
    contradictions: usize,
    /// The lines to warn of, and what is wrong on the first of them.
    lines: Vec<u32>,
    first_problem: String,
}

#[derive(Default)]
pub(super) struct WinnerColumn {
    column: usize,
    /// Whether the column's words are read row by row, and have drawn their warnings there.
    is_read: bool,
    is_headed_as_result: bool,
    claims: usize,
    has_letters: bool,
    has_words: bool,
    other_cells: usize,
    other_numbers: usize,
    likely_side: Option<Side>,
    /// The likeliest first. Empty before the first claim.
    fits: Vec<Fit>,
}

impl WinnerColumn {
    /// `None` if the heading rules the column out.
    pub fn new(columns: &Columns, column: usize) -> Option<Self> {
        let heading = columns.headings.get(column).map_or("", String::as_str);
        let (name, is_read) = (normalized(heading), columns.is_read(column));
        let named_side = [("home", Side::Home), ("away", Side::Away)].into_iter().find(|(word, _)| name.contains(word));
        let is_ruled_out = words(heading).iter().any(|word| in_list(NOT_THE_WINNER, word));
        (!is_ruled_out).then(|| Self {
            column,
            is_read,
            is_headed_as_result: is_read || in_list(HEADINGS, &name),
            likely_side: named_side.map(|(_, side)| side),
            ..Self::default()
        })
    }

    /// `named` is what the cell says in more than a code, such as a team's name.
    pub fn read(&mut self, columns: &Columns, row: &Row, named: Option<Claim>, teams: [u32; 2], result: MatchResult) {
        let cell = row.cell(self.column);
        let is_number = cell::number(cell).is_some();
        let Some(claim) = named.or_else(|| Claim::of_code(&cell.to_ascii_lowercase())) else {
            self.other_cells += usize::from(!is_placeholder(cell));
            self.other_numbers += usize::from(is_number);
            return;
        };
        let is_open = result.outcome == Outcome::Unplayed;
        // An X also marks a match that is yet to be played.
        if is_placeholder(cell) && result.outcome.score().is_none() {
            return;
        }
        self.claims += 1;
        self.has_letters |= !is_number;
        self.has_words |= cell.len() > 1;
        if self.fits.is_empty() {
            let likely = self.likely_side.unwrap_or(columns.first_in_score);
            let subjects = [likely, likely.other()].map(Subject::Side).into_iter().chain(teams.map(Subject::Team));
            self.fits = subjects.map(Fit::new).collect();
        }
        let has_warning = self.is_read && matches!(claim, Claim::Winner(_)) && !is_number && !is_placeholder(cell);
        let is_explicable = is_open || result.winner.is_none() && cell.len() > 1;
        self.fits.retain_mut(|fit| {
            let Some(side) = fit.subject.side_in(teams) else { return false };
            if result.allows(claim.winner(side)) {
                fit.agreements += 1;
            } else if !has_warning {
                fit.contradictions += usize::from(!is_explicable);
                if fit.lines.is_empty() {
                    let problem = if is_open { "has no score beside it" } else { "disagrees with the score" };
                    fit.first_problem = format!("{} under {} {problem}", quoted(cell), columns.title(self.column));
                }
                fit.lines.push(row.line);
            }
            true
        });
    }

    /// The subject that fits best, if the column holds results at all.
    fn best_fit(&self) -> Option<&Fit> {
        let holds_numbers = !self.has_letters && 4 * self.other_numbers > self.claims;
        let (likeliest, others) = self.fits.split_first().filter(|_| !holds_numbers)?;
        // One row would fit some subject whatever it said.
        let others = others.iter().filter(|fit| fit.agreements > 1);
        let best = [likeliest].into_iter().chain(others).min_by_key(|fit| fit.lines.len())?;
        // A letter alone may as well be a group's, so it takes more to believe it.
        let doubts = if self.has_words { best.contradictions } else { (best.contradictions + self.other_cells).max(1) };
        (self.is_headed_as_result || self.has_letters && best.agreements >= 2 * doubts).then_some(best)
    }

    /// Whether [`finish`](Self::finish) says all that there is to say of the column.
    pub fn is_explained(&self) -> bool {
        self.best_fit().is_some_and(|fit| self.other_cells == 0 || !fit.lines.is_empty())
    }

    pub fn finish(&self, columns: &Columns, warnings: &mut Warnings) {
        let Some(fit) = self.best_fit() else { return };
        let name = columns.reference(self.column);
        let use_it = if self.is_read { String::new() } else { format!("\"winner={name}\" or ") };
        for &line in &fit.lines {
            warnings.add_as(&format!("winner {}", self.column), line, || {
                format!(
                    "{}, and changes nothing: correct the row, write a forfeit under \"outcome\", or pass --columns \
                     {use_it}\"ignore={name}\"",
                    fit.first_problem
                )
            });
        }
    }
}

impl Subject {
    fn side_in(self, teams: [u32; 2]) -> Option<Side> {
        match self {
            Self::Side(side) => Some(side),
            Self::Team(team) => Side::BOTH.into_iter().find(|&side| teams[side as usize] == team),
        }
    }
}

impl Fit {
    fn new(subject: Subject) -> Self {
        Self { subject, agreements: 0, contradictions: 0, lines: Vec::new(), first_problem: String::new() }
    }
}
