//! Watching the columns that are not read, for anything in them that could change the table.

use foldhash::HashMap;

use super::cell::{self, in_list, is_placeholder, normalized, quoted, words};
use super::claim::Claim;
use super::columns::{Columns, StatusColumn};
use super::diagnostic::Warnings;
use super::evidence::MatchResult;
use super::mixture;
use super::row::Row;
use super::score;
use super::status::{self, Status};
use super::winner_column::WinnerColumn;
use crate::{Number, Outcome, Side};

/// A heading with one of these in it is about something that changes a table or a date.
const DECISIVE_STEMS: &str = "bonus deduct docked penaltyp adjust corrected awarded handicap friendly exhibition \
                              superover shootout overtime extratime forfeit walkover target revised rearranged \
                              rescheduled newdate replay abandon cancel postpone exclude ignore multiplier abzug \
                              return secondleg 2ndleg ruckspiel result2 score2";
const DECISIVE_WORDS: &str = "bp bps dls adj ot void behinds";
/// A number under a heading with one of these in it may be points that are taken away.
const PENALTY_STEMS: &str = "penal sanction sancion strafp malus minus correction";
/// Beside one of these, a penalty is a part of the play.
const IN_PLAY: &str = "min mins minute minutes corner corners goal goals kick kicks shot shots try tries yards scored \
                       missed saved won conceded";
/// Numbers below zero are usual under one of these. Those with "ah" are Football-Data's Asian handicaps.
const SIGNED: &str = "odds spread line moneyline ml ah ahh ahch bbahh gbah lbah b365ah diff difference gd margin elo \
                      rating nrr temp temperature lat latitude lon lng longitude utc offset";
/// A "no" under one of these says that a score does not count.
const COUNTS: &str = "played counts count counted valid official confirmed complete completed finished include league";
/// Whatever stands under one of these is no remark on the result.
const DESCRIPTIVE: &str = "referee referees ref umpire umpires official officials scorer scorers goalscorers motm mvp \
                           player players cards attendance crowd weather tv broadcast link url report day weekday \
                           month city country neutral toss ht htr half";
/// Whatever stands under one of these may be.
const NOTES: &str = "note notes comment comments remark remarks bemerkung bemerkungen anmerkung remarque remarques \
                     observaciones observacoes notas opmerking opmerkingen uwagi periods innings";
/// A number up to this, beside a few of the scores, may count periods or stand for a remark.
const MAX_MARK: i32 = 9;
/// How many of a column's remarks a warning quotes.
const MAX_QUOTED: usize = 5;
/// How many of a column's different cells are remembered, with what they mean.
const MAX_CACHED: usize = 4096;

#[derive(Clone, Copy, PartialEq, Eq)]
enum CellMeaning {
    Unknown,
    Nothing,
    /// `None` for a draw.
    Winner(Option<Side>),
    Unplayed,
    ChangesResult,
}

impl CellMeaning {
    fn of(cell: &str) -> Self {
        match Status::read(cell, [""; 2]) {
            Some(Status::Won(winner)) => Self::Winner(winner),
            Some(Status::Played | Status::Scheduled | Status::Rescheduled) => Self::Nothing,
            // "So" is Sunday in German.
            _ if cell.len() == 1 || cell.len() == 2 && cell.contains(char::is_lowercase) => Self::Unknown,
            Some(status) if status.is_unplayed() => Self::Unplayed,
            Some(_) => Self::ChangesResult,
            None if status::has_keyword(cell) => Self::ChangesResult,
            None if cell.contains(char::is_alphabetic) || !cell.contains(char::is_numeric) => Self::Unknown,
            None => Self::Nothing,
        }
    }
}

/// How a column's cells go with the results. Each `Option` is a first line, with its cell.
#[derive(Default)]
struct UnusedColumn {
    column: usize,
    is_decisive: bool,
    says_what_counts: bool,
    is_for_penalties: bool,
    is_signed: bool,
    /// A number that may be points given or taken.
    adjustment: Option<(u32, String)>,
    winners: Option<WinnerColumn>,
    meanings: HashMap<String, CellMeaning>,
    has_numbers: bool,
    /// A column with zeros or large numbers counts something in every match, such as red cards or shots.
    is_tally: bool,
    filled_when_level: Option<(u32, String)>,
    is_filled_otherwise: bool,
    is_descriptive: bool,
    is_for_notes: bool,
    /// The cells beside a score that are not understood, each with its first line and its count.
    remarks: HashMap<String, (u32, usize)>,
    /// A note on the match above, if that has no score although the one before it has.
    note_in_gap: Option<(u32, String)>,
}

pub(super) struct UnusedColumns<'a> {
    columns: &'a Columns,
    unused: Vec<UnusedColumn>,
    /// The columns of words, of which the codes are not read.
    statuses: Vec<WinnerColumn>,
    has_wins: bool,
    is_after_score: bool,
    /// The lines whose words speak of a replay beside a score.
    pub replays: Vec<u32>,
    scores: usize,
    /// How many scores there are, while all are what a league would give as points: 3-0, 2-0 or 1-1.
    like_league_points: Option<usize>,
}

impl<'a> UnusedColumns<'a> {
    pub fn new(columns: &'a Columns) -> Self {
        let words =
            columns.statuses.iter().filter(|(_, kind)| !matches!(kind, StatusColumn::Flag(_) | StatusColumn::Loser));
        let statuses = words.filter_map(|&(column, _)| WinnerColumn::new(columns, column)).collect();
        Self {
            columns,
            unused: Vec::new(),
            statuses,
            has_wins: false,
            is_after_score: false,
            replays: Vec::new(),
            scores: 0,
            like_league_points: Some(0),
        }
    }

    pub fn watch(&mut self, column: usize) {
        let heading = self.columns.headings.get(column).map_or("", String::as_str);
        let (name, words) = (normalized(heading), words(heading));
        let has_word = |list: &str| words.iter().any(|word| in_list(list, word));
        self.unused.push(UnusedColumn {
            column,
            // "Shots on target" is not a cricket target.
            is_decisive: !name.contains("shot") && DECISIVE_STEMS.split(' ').any(|stem| name.contains(stem))
                || has_word(DECISIVE_WORDS),
            says_what_counts: words.first().is_some_and(|word| in_list(COUNTS, word)),
            is_for_penalties: PENALTY_STEMS.split(' ').any(|stem| name.contains(stem)) && !has_word(IN_PLAY),
            is_signed: has_word(SIGNED) || name.ends_with("diff") || name.ends_with("odds"),
            is_descriptive: has_word(DESCRIPTIVE) || mixture::heads_competitions(heading),
            is_for_notes: has_word(NOTES),
            winners: WinnerColumn::new(self.columns, column),
            ..UnusedColumn::default()
        });
    }

    pub fn read(&mut self, row: &Row, teams: [u32; 2], result: MatchResult, warnings: &mut Warnings) {
        let columns = self.columns;
        let score = if let Outcome::Played(score) = result.outcome { Some(score) } else { None };
        let is_open = result.outcome == Outcome::Unplayed && result.called_off.is_none();
        self.has_wins |= score.is_some() && result.winner.is_some();
        self.statuses.iter_mut().for_each(|winners| winners.read(columns, row, None, teams, result));
        if let Some([home, away]) = score {
            self.scores += 1;
            let high_and_low = [home.max(away), home.min(away)].map(Number::whole);
            let is_like_points = matches!(high_and_low, [Some(2 | 3), Some(0)] | [Some(1), Some(1)]);
            self.like_league_points = self.like_league_points.filter(|_| is_like_points).map(|count| count + 1);
        }
        let is_after_score = std::mem::replace(&mut self.is_after_score, score.is_some());
        let unused = self.unused.iter().filter(|unused| !unused.is_descriptive).map(|unused| unused.column);
        let mut worded = columns.statuses.iter().map(|&(column, _)| column).chain(unused);
        if score.is_some() && worded.any(|column| speaks_of_replay(row.cell(column))) {
            self.replays.push(row.line);
        }
        for unused in &mut self.unused {
            let (column, cell) = (unused.column, row.cell(unused.column));
            // In any language, a note on the one match among its neighbours that has no score says why.
            if let Some((line, note)) = unused.note_in_gap.take().filter(|_| score.is_some()) {
                warnings.add_as(&format!("gap {column}"), line, || {
                    format!(
                        "{note} under {} changes nothing, and the match is still to be played: if it is settled, say \
                         how under \"outcome\"; if not, write \"postponed\" there",
                        columns.title(column)
                    )
                });
            }
            if cell.is_empty() || is_placeholder(cell) && !status::says_yes(cell) {
                continue;
            }
            let number = cell::number(cell);
            let is_number = number.is_some();
            let names = |side: &Side| names_winner(cell, row.cell(columns.teams[*side as usize]));
            let meaning = match Side::BOTH.into_iter().find(names) {
                Some(side) => CellMeaning::Winner(Some(side)),
                None if is_number => CellMeaning::Nothing,
                None => unused.meaning(cell),
            };
            let named = if let CellMeaning::Winner(named) = meaning { Some(Claim::Winner(named)) } else { None };
            unused.winners.iter_mut().for_each(|winners| winners.read(columns, row, named, teams, result));
            unused.has_numbers |= is_number;
            unused.is_tally |= number.is_some_and(|number| number == Number::ZERO || number > MAX_MARK.into());
            if !unused.is_decisive && number.is_some_and(|number| unused.may_be_adjustment(number)) {
                unused.adjustment.get_or_insert_with(|| (row.line, quoted(cell)));
            }
            let is_overlooked = match meaning {
                // "Postponed from 3 May" beside a score is history.
                CellMeaning::Unplayed if score.is_some() => !cell.contains(' '),
                CellMeaning::Unplayed => is_open,
                CellMeaning::Unknown if is_open && unused.is_for_notes => {
                    let may_settle = status::may_settle(cell, columns.teams.map(|column| row.cell(column)));
                    unused.note_in_gap = (is_after_score && !may_settle).then(|| (row.line, quoted(cell)));
                    may_settle
                }
                CellMeaning::ChangesResult => {
                    matches!(result.outcome, Outcome::Played(_) | Outcome::Unplayed) && result.overtime_winner.is_none()
                }
                _ => false,
            };
            if let Some(score @ [home, away]) = score.filter(|_| !is_number && !unused.is_descriptive)
                && score::sets(cell).is_some_and(|sets| sets_contradict(&sets, columns.first_in_score, score))
            {
                warnings.add_as(&format!("sets {column}"), row.line, || {
                    let (cell, title, name) = (quoted(cell), columns.title(column), columns.reference(column));
                    format!(
                        "the score is {home}-{away}, which counts, but the sets {cell} under {title} give another: \
                         correct one of them, or pass --columns \"ignore={name}\""
                    )
                });
            }
            let says_no = status::says_no(cell) || number == Some(Number::ZERO);
            if is_overlooked {
                warnings.add_as(&format!("word {column} {}", normalized(cell)), row.line, || {
                    let (cell, title, name) = (quoted(cell), columns.title(column), columns.reference(column));
                    format!(
                        "{cell} under {title} changes nothing: to make it count, put it in a column \"outcome\", or \
                         pass --columns \"status={name}\""
                    )
                });
            } else if unused.is_decisive && !says_no || unused.says_what_counts && says_no && score.is_some() {
                warnings.add_as(&format!("heading {column}"), row.line, || unread(columns, column, &quoted(cell)));
            } else if score.is_some() && !says_no {
                unused.is_filled_otherwise |= result.winner.is_some();
                if result.winner.is_none() && cell.starts_with(char::is_numeric) {
                    unused.filled_when_level.get_or_insert_with(|| (row.line, quoted(cell)));
                }
                let is_mark = || cell.parse().is_ok_and(|number| (1..=MAX_MARK).contains(&number));
                let is_odd = match meaning {
                    CellMeaning::Winner(named) => !result.allows(named) && unused.winners.is_some(),
                    _ => (meaning == CellMeaning::Unknown || is_mark()) && result.overtime_winner.is_none(),
                };
                if is_odd && !unused.is_descriptive && unused.remarks.len() < MAX_CACHED {
                    unused.remarks.entry(cell.to_owned()).or_insert((row.line, 0)).1 += 1;
                }
            }
        }
    }

    /// Warns of columns that behave like a winner's, a shoot-out's or the score's.
    pub fn finish(&self, warnings: &mut Warnings) {
        let columns = self.columns;
        let winners = self.statuses.iter().chain(self.unused.iter().flat_map(|unused| &unused.winners));
        winners.for_each(|winners| winners.finish(columns, warnings));
        for unused in self.unused.iter().filter(|unused| !unused.winners.iter().any(WinnerColumn::is_explained)) {
            let (title, name) = (columns.title(unused.column), columns.reference(unused.column));
            if let Some((line, cell)) = &unused.filled_when_level
                && self.has_wins
                && !unused.is_filled_otherwise
            {
                warnings.add(*line, format!(
                    "{cell} under {title} changes nothing, but only level scores have anything there: for a shoot-out, \
                     pass --overtime and --columns \"overtime={name}\" (or home_shootout and away_shootout)"
                ));
            } else if let Some((line, cell)) = &unused.adjustment {
                warnings.add(*line, unread(columns, unused.column, cell));
            } else if let remarks @ [(line, _), ..] = &unused.exceptions(self.scores)[..] {
                let quote = |(line, cell): &(u32, &str)| format!("{} on line {line}", quoted(cell));
                let listed: Vec<_> = remarks.iter().take(MAX_QUOTED).map(quote).collect();
                let more = if remarks.len() > MAX_QUOTED { ", and more" } else { "" };
                let message = format!(
                    "the scores count whatever stands under {title} ({}{more}): if one should not, say so under \
                     \"outcome\"; if all should, pass --columns \"ignore={name}\"",
                    listed.join(", ")
                );
                warnings.add(*line, message);
            }
        }
        let Some(pair) = columns.maybe_scores.filter(|_| columns.whole_score.is_none()) else { return };
        let doubt = if self.unused.iter().filter(|unused| unused.has_numbers).count() >= 2 {
            "other columns hold numbers too"
        } else if columns.rival_scores.contains(&pair) && self.like_league_points > Some(1) {
            "they look like the league's points"
        } else {
            return;
        };
        let [home, away] = pair.map(|column| columns.title(column));
        let message = format!(
            "{home} and {away} are taken for the score, though {doubt}: settle it with {}",
            columns.as_score(pair)
        );
        warnings.add(columns.line, message);
    }
}

impl UnusedColumn {
    fn may_be_adjustment(&self, number: Number) -> bool {
        self.is_for_penalties && number != Number::ZERO || number < Number::ZERO && !self.is_signed
    }

    fn meaning(&mut self, cell: &str) -> CellMeaning {
        self.meanings.get(cell).copied().unwrap_or_else(|| {
            let meaning = CellMeaning::of(cell);
            if self.meanings.len() < MAX_CACHED {
                self.meanings.insert(cell.to_owned(), meaning);
            }
            meaning
        })
    }

    /// The remarks that set a few matches apart, by line. In any language, that is how a sheet marks one as void.
    fn exceptions(&self, scores: usize) -> Vec<(u32, &str)> {
        let is_usual = |count: usize| count > 1 && 4 * count >= 3 * scores;
        let others = || self.remarks.iter().filter(|&(_, &(_, count))| !is_usual(count));
        let are_few = 2 * others().map(|(_, (_, count))| count).sum::<usize>() <= scores;
        let mut found: Vec<_> = others().map(|(cell, &(line, _))| (line, cell.as_str())).collect();
        found.retain(|(_, cell)| !self.is_tally || cell::number(cell).is_none());
        found.retain(|_| self.is_for_notes || are_few && self.remarks.len() < MAX_CACHED);
        found.sort_unstable();
        found
    }
}

/// The warning about a quoted cell that seems meant to change the table.
fn unread(columns: &Columns, column: usize, cell: &str) -> String {
    format!(
        "{cell} under {} changes nothing: if it should, see --columns, --where, --award and --deduct; if not, pass \
         --columns \"ignore={}\"",
        columns.title(column),
        columns.reference(column)
    )
}

/// "Otters", or "Otters won by 5 runs".
fn names_winner(cell: &str, team: &str) -> bool {
    status::after_name(cell, team)
        .is_some_and(|rest| rest.is_empty() || rest.starts_with(" won") || rest.starts_with(" win"))
}

fn speaks_of_replay(cell: &str) -> bool {
    cell.as_bytes().windows("replay".len()).any(|letters| letters.eq_ignore_ascii_case(b"replay"))
}

/// Whether the scores of sets tell of another result. Those of periods, which are parts of the score, never do.
fn sets_contradict(sets: &[[Number; 2]], first: Side, score: [Number; 2]) -> bool {
    let sets = || sets.iter().map(|&set| first.ordered(set));
    let won =
        Side::BOTH.map(|side| Number::from(sets().filter(|&set| Side::leading(set) == Some(side)).count() as i32));
    let are_periods = sets().all(|[home, away]| home <= score[0] && away <= score[1]);
    let counts_sets = won.iter().max() == score.iter().max();
    !are_periods && (Side::leading(won) != Side::leading(score) || counts_sets && won != score)
}
