//! Reading a sheet of matches, row by row.

use std::sync::Arc;

use foldhash::HashMap;

use super::cell::{self, in_list, normalized, quoted};
use super::columns::Columns;
use super::date::{self, DateCells, DateOrder, ReadDates};
use super::diagnostic::{Diagnostic, Warnings};
use super::divisions::DivisionReader;
use super::evidence::MatchResult;
use super::extra::{ExtraColumns, SCORE_NOTE};
use super::filter::RowSelector;
use super::mixture::{self, MixtureFinder};
use super::names::{TeamCell, TeamNames};
use super::odd_teams;
use super::options::Options;
use super::outcome::OutcomeReader;
use super::playoffs::{self, PlayoffReader};
use super::position::{PositionTracker, RowPosition, round_heading};
use super::repeats;
use super::row::Row;
use super::score;
use super::status::{self, Status};
use super::unused::UnusedColumns;
use crate::meetings::MeetingCounts;
use crate::playoffs::Playoff;
use crate::season::{BYE, MatchRecord};
use crate::teams::sanitize;
use crate::{Error, Kickoff, Number, Outcome, Rules, Season, Side};

/// How many columns to the right of the header are looked at.
const MAX_UNHEADED: usize = 4;

/// A sheet that has been read.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct ParsedSheet {
    /// Its matches, in the order of its rows.
    pub season: Season,
    /// What was doubtful.
    pub warnings: Vec<Diagnostic>,
    /// Why no match has a date, if the dates could not be read. A table does not need them.
    pub unread_dates: Option<Diagnostic>,
}

pub(super) struct SheetReader<'a> {
    columns: &'a Columns,
    rules: &'a Rules,
    options: &'a Options,
    pub outcomes: OutcomeReader<'a>,
    selector: RowSelector<'a>,
    names: TeamNames<'a>,
    divisions: DivisionReader,
    playoffs: PlayoffReader<'a>,
    position: PositionTracker<'a>,
    unused: UnusedColumns<'a>,
    mixture: MixtureFinder<'a>,
    extra: Option<ExtraColumns<'a>>,
    /// Its teams are in `names` until the end.
    season: Season,
    /// For each match.
    positions: Vec<RowPosition>,
    scored_bye_dates: Vec<Option<u32>>,
    /// Each with its bye's round and place in that round, if the sheet is to be written again.
    bye_dates: Vec<((u32, usize), DateCells)>,
    venues: HashMap<String, Arc<str>>,
    /// Rows with one name and nothing else: byes if the name turns out to be a team's.
    lone_names: Vec<(u32, String, Option<u32>)>,
    warnings: Warnings,
}

impl<'a> SheetReader<'a> {
    pub fn new(columns: &'a Columns, rules: &'a Rules, options: &'a Options) -> Result<Self, String> {
        let outcomes = OutcomeReader::new(columns, rules);
        let selector = RowSelector::new(&options.filters, &columns.headings, columns.date, options.date_order)?;
        let (mut unused, mut mixture) = (UnusedColumns::new(columns), MixtureFinder::new(columns));
        let figures: Vec<_> = outcomes.figure_columns().collect();
        let others = (0..columns.headings.len() + MAX_UNHEADED).filter(|column| !figures.contains(column));
        let is_own = |column: usize| columns.headings.get(column).is_some_and(|heading| heading == SCORE_NOTE);
        for column in
            others.clone().filter(|&column| !columns.is_read(column) && !selector.tests(column) && !is_own(column))
        {
            unused.watch(column);
            mixture.watch(column);
        }
        Ok(Self {
            extra: options.keep_columns.then(|| ExtraColumns::new(columns, others, figures.clone())),
            season: Season { score_figure: outcomes.score_figure().map(str::to_owned), ..Season::default() },
            names: TeamNames::new(options),
            divisions: DivisionReader::new(columns.division, options.limits.teams),
            playoffs: PlayoffReader::new(columns),
            position: PositionTracker::new(columns),
            positions: Vec::new(),
            scored_bye_dates: Vec::new(),
            bye_dates: Vec::new(),
            venues: HashMap::default(),
            lone_names: Vec::new(),
            warnings: Warnings::default(),
            columns,
            rules,
            options,
            outcomes,
            selector,
            unused,
            mixture,
        })
    }

    /// Says of a row that a sheet written from the season would lack it.
    fn pass_over(&mut self, row: &Row) {
        if self.extra.is_some() {
            self.warnings.add(row.line, format!("{} is not carried over in full", row.quoted()));
        }
    }

    pub fn read(&mut self, row: &Row) -> Result<(), String> {
        let cells = self.columns.teams.map(|column| row.cell(column));
        let known = self.names.known(cells[0]).zip(self.names.known(cells[1])).map(<[u32; 2]>::from);
        let kinds = if known.is_some() { [TeamCell::Name; 2] } else { cells.map(|cell| self.names.kind(cell)) };
        let (is_match, has_teams) = (kinds == [TeamCell::Name; 2], kinds != [TeamCell::Empty; 2]);
        let has_score = !is_match && self.outcomes.has_numbers(row);
        if !is_match && self.is_no_fixture(row, kinds, has_score)? {
            return Ok(());
        }
        self.position.read(row);
        let playoff = self.playoff_name(row, known.is_some());
        if playoff.is_some()
            && self.columns.division.is_some_and(|column| self.selector.tests(column) && row.cell(column).is_empty())
        {
            return Ok(());
        }
        let position = &self.position;
        if has_teams && !self.selector.accepts(row, |column| position.cell(row, column), &mut self.warnings)? {
            return Ok(());
        }
        match playoff {
            Some(name) if kinds.iter().all(|kind| matches!(kind, TeamCell::Name | TeamCell::Undecided)) => {
                return self.read_playoff(row, &name);
            }
            Some(_) if has_teams => {
                self.warnings
                    .add(row.line, format!("the play-off {} is passed over until it has two sides", row.quoted()));
                return Ok(());
            }
            _ if has_teams => self.divisions.read(row)?,
            _ => {}
        }
        let is_bye = kinds.contains(&TeamCell::Name) && !kinds.contains(&TeamCell::Undecided);
        let is_plain_bye =
            || is_bye && position.round_number().is_some() && !self.extra.iter().any(|extra| extra.has_cells(row));
        if !is_match && !is_plain_bye() {
            self.pass_over(row);
        }
        match kinds {
            [TeamCell::Name, TeamCell::Name] => self.read_match(row, known),
            [TeamCell::Name, TeamCell::Bye] => self.read_bye(row, Side::Home),
            [TeamCell::Bye, TeamCell::Name] => self.read_bye(row, Side::Away),
            [TeamCell::Bye, TeamCell::Bye] => Ok(()),
            _ if has_score && (has_teams || self.position.states_round || row.filled().count() > 2) => {
                let missing = if kinds[0] == TeamCell::Name { "away" } else { "home" };
                Err(format!(
                    "there is a score but no {missing} team in {}: add the team, or clear the score",
                    row.quoted()
                ))
            }
            _ if has_score => {
                self.warnings.add(row.line, "a row with scores and no teams is passed over".into());
                Ok(())
            }
            _ if kinds.contains(&TeamCell::Undecided) => {
                let message = || format!("{} is passed over until it names both teams", row.quoted());
                self.warnings.add_as("undecided", row.line, message);
                Ok(())
            }
            _ => match kinds.iter().position(|&kind| kind == TeamCell::Name) {
                Some(side)
                    if self.position.states_round || self.position.states_date || !cells[1 - side].is_empty() =>
                {
                    self.add_bye(cells[side], row).map(drop)
                }
                Some(side) => {
                    self.lone_names.push((row.line, cell::name(cells[side])?, self.position.round_number()));
                    Ok(())
                }
                None => {
                    if row
                        .filled()
                        .any(|(_, cell)| speaks_of_points(cell) || cell.contains(' ') && status::has_keyword(cell))
                    {
                        self.warn_of_note(row);
                    }
                    Ok(())
                }
            },
        }
    }

    /// What a row's play-off is called, if it is one: it has a name under "playoff", or has no division where the rows
    /// of the league have.
    fn playoff_name(&self, row: &Row, has_known_teams: bool) -> Option<String> {
        if let Some(name) = self.playoffs.name_in(row) {
            return Some(name.to_owned());
        }
        let (round, teams) = (self.position.round_name(), self.columns.teams.map(|column| row.cell(column)));
        let is_unnamed =
            || teams.into_iter().any(playoffs::is_undecided) || has_known_teams && !self.divisions.carries_down;
        match self.divisions.is_missing_in(row) {
            true if mixture::names_knockout(round) => Some(round.to_owned()),
            true if is_unnamed() => Some(playoffs::UNNAMED.to_owned()),
            _ => None,
        }
    }

    /// A row above the header.
    pub fn read_title(&mut self, row: &Row) {
        self.pass_over(row);
        if row.filled().any(|(_, cell)| speaks_of_points(cell)) {
            self.warn_of_note(row);
        }
    }

    fn warn_of_note(&mut self, row: &Row) {
        let advice = "see --points, --deduct, --award and --withdraw, or mark the matches under \"outcome\"";
        self.warnings.add(row.line, format!("the note {} changes nothing: {advice}", row.quoted()));
    }

    /// Deals with a total, or a heading between the matches.
    fn is_no_fixture(&mut self, row: &Row, kinds: [TeamCell; 2], has_score: bool) -> Result<bool, String> {
        let (column, first) = row.filled().next().unwrap_or_default();
        let is_team = self
            .columns
            .teams
            .iter()
            .zip(kinds)
            .any(|(&column, kind)| kind == TeamCell::Name && self.names.known(row.cell(column)).is_some());
        let is_alone = row.filled().count() == 1 && !is_team;
        if is_alone
            && first.contains([',', ';', '\t'])
            && first.split([',', ';', '\t']).count() >= self.columns.headings.len()
        {
            return Err("this row is all in one cell: use the same separator as the header does".into());
        }
        if is_alone && !has_score && !self.columns.rounds.contains(&column) {
            if self.columns.division == Some(column) {
                self.divisions.carries_down = true;
                return self.divisions.read(row).map(|()| true);
            } else if round_heading(first).is_some() {
                self.position.start_round(first);
                return Ok(true);
            } else if mixture::names_competition(first) {
                self.mixture.title(row.line, first);
                self.pass_over(row);
                return Ok(true);
            }
        }
        let is_total =
            !is_team && in_list("total totals grandtotal totalgoals sum summe gesamt average", &normalized(first));
        if is_total {
            self.pass_over(row);
        }
        Ok(is_total)
    }

    fn about(&self, row: &Row, problem: &str) -> String {
        let [home, away] = self.columns.teams.map(|column| cell::short_text(row.cell(column)));
        format!("{home} against {away}: {problem}")
    }

    fn read_match(&mut self, row: &Row, known: Option<[u32; 2]>) -> Result<(), String> {
        let mut name = |side: Side| self.names.team(row.cell(self.columns.teams[side as usize]), row.line);
        let [home, away] = match known {
            Some(names) => names,
            None => [name(Side::Home)?, name(Side::Away)?],
        };
        if home == away {
            return Err(Error::PlaysItself(self.names.teams.names()[home as usize].clone()).to_string());
        }
        self.divisions.carries_down |= self.divisions.is_missing_in(row);
        let teams = [self.divisions.team(home, row.line)?, self.divisions.team(away, row.line)?];
        self.add_match(row, teams, None).map(drop)
    }

    fn read_playoff(&mut self, row: &Row, name: &str) -> Result<(), String> {
        let (teams, playoff) = self.playoffs.read(row, name, &mut self.season)?;
        let result = self.add_match(row, teams, Some(playoff))?;
        if name == playoffs::UNNAMED && self.playoffs.name_in(row).is_none() {
            let message = "a match without a division is taken for a play-off, and counts in no table: give it its \
                           division, or a name in a column \"playoff\"";
            self.warnings.add(row.line, message.into());
        } else if matches!(result.outcome, Outcome::Played(_)) && result.winner.is_none() {
            return Err(self.about(row, playoffs::NEEDS_WINNER));
        }
        Ok(())
    }

    fn add_match(&mut self, row: &Row, teams: [u32; 2], playoff: Option<Playoff>) -> Result<MatchResult, String> {
        if overflows(row, self.columns) {
            return Err(format!(
                "the row {} has more cells than the header: put quotes round a name or a score with a comma in it",
                row.quoted()
            ));
        }
        if self.season.entries.len() == self.options.limits.matches {
            return Err(format!("a sheet has at most {} matches", self.options.limits.matches));
        }
        let read = self.outcomes.read(row, playoff.is_some(), &|name| self.names.resolve(name), &mut self.warnings);
        let (result, figures) = read.map_err(|problem| self.about(row, &problem))?;
        let venue = self.columns.venue(row).map(|venue| {
            let known = self.venues.entry(venue).or_insert_with_key(|venue| {
                if Status::read(venue, [""; 2]).is_some_and(Status::is_irregular) {
                    let message =
                        format!("{} is taken for a venue: to make it count, put it under \"outcome\"", quoted(venue));
                    self.warnings.add(row.line, message);
                }
                cell::unescaped(&sanitize(venue)).into()
            });
            Arc::clone(known)
        });
        let (index, is_playoff) = (self.season.entries.len(), playoff.is_some());
        self.season.entries.push(MatchRecord {
            round: self.position.round_number(),
            kickoff: None,
            teams,
            outcome: result.outcome,
            overtime_winner: result.overtime_winner,
            called_off: result.called_off,
            venue,
            line: Some(row.line),
            playoff: playoff.map(Box::new),
        });
        for (name, values) in figures {
            for (side, value) in Side::BOTH.into_iter().zip(values).filter_map(|(side, value)| Some((side, value?))) {
                self.season.set_figure(index, name, side, value);
            }
        }
        let position = self.position.current();
        let is_chosen = self.columns.rounds.iter().any(|&column| self.selector.tests(column));
        if !is_chosen && !is_playoff && self.positions.last().is_none_or(|above| above.round != position.round) {
            self.mixture.round(row.line, self.position.round_name());
        }
        self.positions.push(position);
        self.unused.read(row, teams, result, &mut self.warnings);
        self.mixture.read(row);
        self.extra.iter_mut().for_each(|extra| extra.read(row, result, &mut self.warnings));
        Ok(result)
    }

    /// A team against "bye". A score counts for that team.
    fn read_bye(&mut self, row: &Row, side: Side) -> Result<(), String> {
        let name = row.cell(self.columns.teams[side as usize]);
        let team = self.add_bye(name, row)?;
        let names = &self.names;
        let outcome = match self.outcomes.lone_number(row) {
            Some(own) => Outcome::Played(side.ordered([own, Number::ZERO])),
            None => match self.outcomes.read(row, false, &|name| names.resolve(name), &mut self.warnings) {
                Ok((result, _)) => result.outcome,
                Err(problem) if self.outcomes.has_numbers(row) => {
                    return Err(format!("{} has a bye: {problem}", sanitize(name)));
                }
                Err(_) => Outcome::Unplayed,
            },
        };
        let mut warn =
            |message: &str| self.warnings.add_as(message, row.line, || format!("{}'s bye {message}", sanitize(name)));
        let outcome = match outcome {
            Outcome::Played([Number::ZERO, Number::ZERO]) => {
                warn("scores nothing, and does not count as a match");
                return Ok(());
            }
            // A half-point bye is a draw.
            Outcome::Played(score)
                if score[side as usize] < 1.into() && score[side.other() as usize] == Number::ZERO =>
            {
                Outcome::Played([score[side as usize]; 2])
            }
            Outcome::Played(score) if Side::leading(score) == Some(side.other()) => {
                warn("has the higher score, and counts as a loss: if it is a win, turn the score round");
                outcome
            }
            Outcome::Played(_) | Outcome::Walkover { .. } => outcome,
            _ => return Ok(()),
        };
        let teams = side.ordered([team, BYE]);
        let (round, line) = (self.position.round_number(), Some(row.line));
        self.season.scored_byes.push(MatchRecord { round, teams, outcome, line, ..MatchRecord::default() });
        self.scored_bye_dates.push(self.position.current().date);
        Ok(())
    }

    fn add_bye(&mut self, name: &str, row: &Row) -> Result<u32, String> {
        let name = self.names.team(name, row.line)?;
        let team = match self.divisions.teams_named(name as usize) {
            &[only] if self.divisions.is_missing_in(row) && !self.divisions.carries_down => only,
            _ => self.divisions.team(name, row.line)?,
        };
        if let Some(round) = self.position.round_number() {
            let place = self.season.add_bye(round, team as usize);
            if self.extra.is_some() && self.position.states_date {
                self.bye_dates.push(((round, place), self.position.date_cells().clone()));
            }
        }
        Ok(team)
    }

    /// `order` is what the matches' dates settled. A bye's date that cannot be read is no reason to refuse.
    fn date_byes(&mut self, order: Option<DateOrder>) {
        let (places, dates): (Vec<_>, Vec<_>) = std::mem::take(&mut self.bye_dates).into_iter().unzip();
        match date::read_all(&dates, order) {
            Ok(dates) => {
                for ((round, place), kickoff) in places.into_iter().zip(dates.kickoffs) {
                    self.season.byes.entry(round).and_modify(|byes| byes[place].kickoff = kickoff);
                }
            }
            Err(why) => self.warnings.add(why.line, format!("{}. The byes' dates are not carried over", why.message)),
        }
    }

    pub fn finish(mut self) -> Result<ParsedSheet, Diagnostic> {
        self.selector.finish(&mut self.warnings)?;
        for (line, name, round) in std::mem::take(&mut self.lone_names) {
            match (self.names.teams.get(&self.names.resolve(&name)).map(|name| self.divisions.teams_named(name)), round)
            {
                (Some(&[team]), Some(round)) => _ = self.season.add_bye(round, team as usize),
                (None, _) if !normalized(&name).is_empty() => {
                    self.warnings.add(line, format!("{} has no opponent and is passed over", quoted(&name)));
                }
                _ => {}
            }
        }
        let teams = self.divisions.team_count();
        if teams == 0 {
            return Err(match self.options.filters.len() {
                0 if self.season.has_playoffs() => {
                    Diagnostic::overall("the sheet has play-offs, and no league before them")
                }
                0 => Diagnostic::at(self.columns.line, "there are no matches below this header"),
                _ => Diagnostic::overall("no match suits every --where at once"),
            });
        }
        let counts = MeetingCounts::new(teams, &self.season.entries);
        let have_met = |one, other| {
            let [ones, others] = [one, other].map(|name| self.divisions.teams_named(name));
            ones.iter().any(|&one| others.iter().any(|&other| counts.between(one as usize, other as usize) > 0))
        };
        self.names.finish(have_met, !self.options.filters.is_empty(), &mut self.warnings)?;
        let names = std::mem::take(&mut self.names.teams);
        self.season.teams = self.divisions.finish(names, &mut self.warnings).map_err(Diagnostic::overall)?;
        let playoffs = std::mem::replace(&mut self.playoffs, PlayoffReader::new(self.columns));
        playoffs.finish(&mut self.season, |name| self.names.resolve(name), &mut self.warnings)?;

        let kickoffs = date::read_all(&self.position.dates, self.options.date_order);
        if let Ok(ReadDates { kickoffs, order }) = &kickoffs {
            let dates =
                self.positions.iter().map(|position| position.date).chain(self.scored_bye_dates.iter().copied());
            for (entry, date) in self.season.entries.iter_mut().chain(&mut self.season.scored_byes).zip(dates) {
                entry.kickoff = date.and_then(|id| kickoffs[id as usize]);
            }
            self.date_byes(*order);
        }
        let mut mixtures = self.mixture.by_labels(&self.season);
        let repeats =
            repeats::check(&self.season, self.rules, &self.positions, &self.position.dates, &mut self.warnings);
        // The same fixture twice in a round is what two age groups or two years look like.
        repeats.map_err(|repeat| match mixtures.first() {
            Some(cause) => Diagnostic { message: format!("{}. See also {cause}", repeat.message), ..repeat },
            None => repeat,
        })?;
        let divisions = self.season.by_division();
        if mixtures.is_empty() {
            mixtures.extend(divisions.iter().find_map(|division| mixture::by_matches(division, self.columns)));
        }
        mixtures.into_iter().for_each(|found| self.warnings.add(found.line, found.message));
        self.unused.finish(&mut self.warnings);
        if score::are_goals_and_behinds(self.season.entries.iter().filter_map(|entry| entry.outcome.score())) {
            let message = "the scores are read as decimals, but look like goals and behinds: for Australian rules, \
                           write the totals (80 for 12.8), or name their columns with --columns \
                           \"home_score=…,away_score=…\"";
            self.warnings.add(None, message.into());
        }
        self.divisions.warn_of_strays(&self.season, &mut self.warnings);
        for (division, members) in divisions.iter().zip(self.season.teams.by_division()) {
            odd_teams::warn(division, self.rules, |team| self.divisions.first_line(members[team]), &mut self.warnings);
        }
        for (index, doubt) in self.season.fill_playoffs(self.rules).map_err(Diagnostic::overall)? {
            self.warnings.add(self.season.entries[index].line, doubt);
        }

        for kickoff in self.season.entries.iter_mut().filter_map(|entry| entry.kickoff.as_mut()) {
            *kickoff = Kickoff { time: kickoff.time.or(self.options.time), ..*kickoff };
        }
        self.season.extra_columns = self.extra.map(|extra| extra.finish(&mut self.warnings)).unwrap_or_default();
        Ok(ParsedSheet { season: self.season, warnings: self.warnings.into_sorted(), unread_dates: kickoffs.err() })
    }
}

/// "Ash deducted 3 points", or "2 pts for a win".
fn speaks_of_points(cell: &str) -> bool {
    cell::words(cell)
        .windows(2)
        .any(|two| two[0].parse::<u8>().is_ok() && in_list("point points pt pts punkte puntos", &two[1]))
}

/// An unquoted comma in a name or a score pushes the cells after it to the right, and the last score out of the table.
fn overflows(row: &Row, columns: &Columns) -> bool {
    let width = columns.headings.len();
    let last_is_score = columns.scores.or(columns.maybe_scores).is_some_and(|pair| pair.contains(&(width - 1)));
    last_is_score && row.cells.len() > width && cell::number(row.cell(width)).is_some()
}
