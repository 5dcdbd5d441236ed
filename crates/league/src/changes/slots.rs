//! The days, or in a season without dates the rounds, to which a match can go.

use std::collections::BTreeMap;
use std::fmt;

use jiff::ToSpan;
use jiff::civil::Date;

use crate::meetings::most_common;
use crate::season::MatchRecord;
use crate::{Outcome, Season};

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Slot {
    Round(u32),
    Day(Date),
}

impl Slot {
    pub fn of(entry: &MatchRecord) -> Option<Self> {
        entry.date().map(Self::Day).or(entry.round.map(Self::Round))
    }
}

impl fmt::Display for Slot {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Round(round) => write!(f, "in round {round}"),
            Self::Day(date) => write!(f, "on {date}"),
        }
    }
}

/// The indices of each slot's matches, those that are called off included.
pub(super) fn matches_by_slot(season: &Season) -> BTreeMap<Slot, Vec<usize>> {
    let mut by_slot = BTreeMap::<_, Vec<_>>::new();
    for (slot, index) in season.entries.iter().zip(0..).filter_map(|(entry, index)| Some((Slot::of(entry)?, index))) {
        by_slot.entry(slot).or_default().push(index);
    }
    by_slot
}

/// The slots after the last match that was played, earliest first. `None` for a season without dates or rounds.
///
/// They are the days from `start`, or else the season's own match days and then more at the same pace.
pub(super) fn upcoming(
    season: &Season,
    start: Option<Date>,
    every: Option<u32>,
) -> Option<impl Iterator<Item = Slot> + use<>> {
    let mut sizes = BTreeMap::<Date, usize>::new();
    season.entries.iter().filter_map(MatchRecord::date).for_each(|date| *sizes.entry(date).or_default() += 1);
    // The odd match that was moved to a weekday does not make that a match day.
    let busiest = sizes.values().copied().max().unwrap_or(0);
    let days: Vec<_> = sizes.into_iter().filter(|&(_, size)| 2 * size >= busiest).map(|(date, _)| date).collect();
    let series = |first: Date, usual: Option<i64>| {
        first.series(every.filter(|&days| days > 0).map(i64::from).or(usual).unwrap_or(7).days())
    };
    let slots: Box<dyn Iterator<Item = Slot>> = match (start, days.last()) {
        (Some(start), _) => Box::new(series(start, None).map(Slot::Day)),
        (None, Some(&last)) => {
            // Saturday and Sunday of one weekend do not make a league that plays daily.
            let gaps = days.windows(2).map(|two| two[0].duration_until(two[1]).as_hours() / 24);
            let pace = most_common(gaps).filter(|gap| gap % 7 == 0);
            Box::new(days.into_iter().chain(series(last, pace).skip(1)).map(Slot::Day))
        }
        (None, None) => {
            Box::new((season.entries.iter().filter_map(|entry| entry.round).min()?..=u32::MAX).map(Slot::Round))
        }
    };
    let played = season.entries.iter().filter(|entry| matches!(entry.outcome, Outcome::Played(_)));
    let last_played = played.filter_map(Slot::of).max();
    Some(slots.filter(move |&slot| Some(slot) > last_played))
}
