//! The options of a schedule.

use super::constraint::Constraint;
use super::dates::RoundDates;
use super::search::SearchEffort;
use crate::error::{Error, invalid};
use crate::playoffs::playoff_rounds;
use crate::season::MAX_MATCHES;
use crate::{Teams, TimetableOptions};

const MAX_TEAMS: usize = 1000;
const MAX_LEGS: u32 = 100;

/// What a schedule is to be like. The default is a double round robin without dates or constraints.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct ScheduleOptions {
    /// How often each pair meets, from 1 to 100.
    pub legs: u32,
    /// Whether each leg repeats the one before with the grounds swapped, which takes more breaks.
    pub mirrored: bool,
    /// Draws the lots.
    pub seed: u64,
    /// How hard to look for a lower carry-over effect.
    pub search: SearchEffort,
    /// What the teams' grounds allow.
    pub wishes: Vec<Constraint>,
    /// Whether a team may be at home or away three times running, if the constraints cannot be met otherwise.
    pub allow_runs: bool,
    /// When the rounds are played.
    pub dates: Option<RoundDates>,
    /// The pitches and times to give the matches. It needs `dates`.
    pub timetable: Option<TimetableOptions>,
    /// How many teams of each division go on to a knock-out. With 0 there is none.
    pub playoffs: u32,
}

impl Default for ScheduleOptions {
    fn default() -> Self {
        Self {
            legs: 2,
            mirrored: false,
            seed: 0,
            search: SearchEffort::Short,
            wishes: vec![],
            allow_runs: false,
            dates: None,
            timetable: None,
            playoffs: 0,
        }
    }
}

impl ScheduleOptions {
    /// How many rounds the schedule will have: those of its largest division, and those of the play-offs.
    pub fn rounds(&self, teams: &Teams) -> Result<u32, Error> {
        let (size, legs, divisions) = (teams.len(), self.legs, teams.by_division());
        if !(2..=MAX_TEAMS).contains(&size) {
            return Err(Error::TeamCount(size));
        }
        if let Some([only]) = divisions.iter().map(Vec::as_slice).find(|division| division.len() == 1) {
            let (name, division) = (teams.short_name(*only), teams.division_name(*only).unwrap_or_default());
            return Err(invalid!(
                "{name} is the only team in \"{division}\": correct its division, or add another team"
            ));
        }
        if !(1..=MAX_LEGS).contains(&legs) {
            return Err(invalid!("a season has 1 to {MAX_LEGS} legs, not {legs}"));
        }
        if self.league_matches(teams) > MAX_MATCHES {
            return Err(invalid!(
                "{size} teams in {legs} legs would play more than {MAX_MATCHES} matches: use fewer legs"
            ));
        }
        let largest = divisions.iter().map(Vec::len).max().unwrap_or(size);
        Ok(self.rounds_for(largest) + playoff_rounds(teams, self.playoffs)?)
    }

    /// How many matches the schedule will have before any play-offs.
    pub fn league_matches(&self, teams: &Teams) -> usize {
        let pairs: usize =
            teams.by_division().iter().map(|teams| teams.len() * teams.len().saturating_sub(1) / 2).sum();
        pairs.saturating_mul(self.legs as usize)
    }

    pub(super) fn rounds_for(&self, teams: usize) -> u32 {
        (teams + teams % 2 - 1) as u32 * self.legs
    }
}
