//! The days on which the rounds are played.

use std::fmt;
use std::str::FromStr;

use jiff::ToSpan;
use jiff::civil::{Date, Time};

use crate::Kickoff;
use crate::error::{Error, invalid};

/// One day, or all from a first to a last. As text: `2027-04-03` or `2027-12-20..2028-01-02`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct DateRange {
    /// The first day.
    pub first: Date,
    /// The last day, which is included.
    pub last: Date,
}

impl DateRange {
    /// Whether `date` is one of these days.
    pub fn contains(self, date: Date) -> bool {
        (self.first..=self.last).contains(&date)
    }
}

impl FromStr for DateRange {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self, Error> {
        let day = |day: &str| {
            Date::strptime("%Y-%m-%d", day.trim()).ok().filter(|date| date.year() >= 1000).ok_or_else(|| {
                invalid!("{text:?} is not a date such as 2027-04-03, or a range such as 2027-12-20..2028-01-02")
            })
        };
        let (first, last) = text.split_once("..").unwrap_or((text, text));
        match (day(first)?, day(last)?) {
            (first, last) if first <= last => Ok(Self { first, last }),
            _ => Err(invalid!("{text:?} ends before it begins")),
        }
    }
}

impl fmt::Display for DateRange {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if self.first == self.last { write!(f, "{}", self.first) } else { write!(f, "{}..{}", self.first, self.last) }
    }
}

/// When the rounds are played.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct RoundDates {
    /// The day of the first round, unless it is skipped.
    pub start: Date,
    /// The days from one round to the next, up to 366. With 0 all rounds are on one day.
    pub every: u32,
    /// A round that falls on one of these days waits for the next date in the series, and so do all after it.
    pub skip: Vec<DateRange>,
    /// The kick-off time.
    pub time: Option<Time>,
}

impl RoundDates {
    /// A round every week from `start`.
    pub fn weekly(start: Date) -> Self {
        Self { start, every: 7, skip: Vec::new(), time: None }
    }

    /// When each of that many rounds is played.
    pub fn kickoffs(&self, rounds: u32) -> Result<Vec<Kickoff>, Error> {
        if self.every > 366 {
            return Err(invalid!("rounds are at most 366 days apart, not {}", self.every));
        }
        let open = |date: &Date| !self.skip.iter().any(|days| days.contains(*date));
        if self.every == 0 && !open(&self.start) {
            return Err(invalid!("all rounds are to be on {}, which is skipped: choose another day", self.start));
        }
        let series =
            std::iter::successors(Some(self.start), |date| date.checked_add(i64::from(self.every).days()).ok());
        let dates = series.filter(open).take(rounds as usize);
        let kickoffs: Vec<_> = dates.map(|date| Kickoff::new(date, self.time)).collect();
        if kickoffs.len() < rounds as usize {
            return Err(invalid!("the season would not end by the year 9999: play more often, or skip fewer days"));
        }
        Ok(kickoffs)
    }
}
