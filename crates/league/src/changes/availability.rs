//! When and where a season's matches cannot be played.

use foldhash::HashMap;
use jiff::civil::Date;

use crate::season::MatchRecord;
use crate::{Constraint, DateRange, Error, Teams, TimetableOptions};

/// What limits the dates of a season that is under way.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Availability {
    /// Shared grounds, and rounds in which a team cannot be at home.
    pub constraints: Vec<Constraint>,
    /// Teams, and days on which they cannot be at home.
    pub not_home: Vec<(String, DateRange)>,
    /// Days without matches.
    pub skip: Vec<DateRange>,
    /// The pitches and times, the rest, and the teams that are not to play together. Where it does not say how long a
    /// match lasts, that is 120 minutes, or less if the season's kick-offs are usually closer.
    pub timetable: TimetableOptions,
}

/// The limits on one team's home matches.
#[derive(Default)]
struct HomeLimits {
    sharers: Vec<u32>,
    rounds: Vec<u32>,
    days: Vec<DateRange>,
}

/// An [`Availability`]'s limits on home matches, by team.
pub(super) struct HomeLimitsByTeam(HashMap<u32, HomeLimits>);

impl Availability {
    pub(super) fn is_skipped(&self, date: Date) -> bool {
        self.skip.iter().any(|days| days.contains(date))
    }

    pub(super) fn grounds(&self, teams: &Teams) -> Result<HomeLimitsByTeam, Error> {
        let mut limits = HashMap::<u32, HomeLimits>::default();
        let find = |name: &str| teams.find(name).map(|team| team as u32);
        for constraint in &self.constraints {
            match constraint {
                Constraint::SharedGround(one, other) => {
                    limits.entry(find(one)?).or_default().sharers.push(find(other)?);
                    limits.entry(find(other)?).or_default().sharers.push(find(one)?);
                }
                Constraint::NotHome(team, round) => limits.entry(find(team)?).or_default().rounds.push(*round),
            }
        }
        for (team, days) in &self.not_home {
            limits.entry(find(team)?).or_default().days.push(*days);
        }
        Ok(HomeLimitsByTeam(limits))
    }
}

impl HomeLimitsByTeam {
    /// The teams that share this one's ground.
    pub fn sharers(&self, team: u32) -> &[u32] {
        self.0.get(&team).map_or(&[], |limits| &limits.sharers)
    }

    pub fn is_closed_in_round(&self, team: u32, round: Option<u32>) -> bool {
        self.0.get(&team).zip(round).is_some_and(|(limits, round)| limits.rounds.contains(&round))
    }

    pub fn is_closed_on_day(&self, entry: &MatchRecord) -> bool {
        let limits = self.0.get(&entry.teams[0]);
        limits.zip(entry.date()).is_some_and(|(limits, date)| limits.days.iter().any(|days| days.contains(date)))
    }
}
