//! The order in which a season's legs play the rounds of the half.

use std::iter::Sum;

use super::half::Half;

/// One round of the season: a round of the half, perhaps with the grounds swapped.
#[derive(Clone, Copy)]
pub(super) struct Turn {
    pub round: usize,
    swapped: bool,
}

impl Turn {
    /// Whether the two have the same matches at opposite grounds.
    pub fn is_return_of(self, other: Self) -> bool {
        self.round == other.round && self.swapped != other.swapped
    }

    /// `None` for a bye.
    pub fn at_home(self, half: &Half, slot: usize) -> Option<bool> {
        (!half.has_bye(slot, self.round)).then(|| half.hosts(slot, self.round) != self.swapped)
    }
}

/// How well home and away alternate, byes skipped.
#[derive(Clone, Copy, Default)]
pub(super) struct Runs {
    pub breaks: u64,
    /// The matches that are the third in a row on the same side, or later.
    pub excess: u64,
    pub longest: u32,
}

impl Sum for Runs {
    fn sum<I: Iterator<Item = Self>>(each: I) -> Self {
        each.fold(Self::default(), |all, one| Self {
            breaks: all.breaks + one.breaks,
            excess: all.excess + one.excess,
            longest: all.longest.max(one.longest),
        })
    }
}

#[derive(Clone)]
pub(super) struct Layout(Vec<Turn>);

impl Layout {
    /// The layout with the fewest breaks.
    pub fn usual(half: &Half, legs: u32, mirrored: bool) -> Self {
        // Mirroring from the first round would put three in a row where the legs join.
        let start = if mirrored && legs > 1 && half.teams > 4 { 3 } else { 0 };
        Self::starting_at(start, half, legs, mirrored)
    }

    /// Unless mirrored, each leg starts one round later than the one before. That spares most teams a break at the
    /// join, and brings a rematch forward by one round only.
    pub fn starting_at(start: usize, half: &Half, legs: u32, mirrored: bool) -> Self {
        let turn = |leg: usize, place: usize| {
            let swapped = leg % 2 == 1;
            let offset = match half.teams {
                _ if mirrored => place,
                // Four teams save two more breaks by exchanging the last two rounds instead.
                4 if swapped => [0, 2, 1][place],
                4 => place,
                _ => place + leg,
            };
            Turn { round: (start + offset) % half.rounds, swapped }
        };
        Self((0..legs as usize).flat_map(|leg| (0..half.rounds).map(move |place| turn(leg, place))).collect())
    }

    /// Like an unmirrored layout, but each leg is cut before the season's rounds in `cuts`, and every piece of it starts one
    /// round later in the next leg. No rematch comes any sooner than usual, but other rounds are each other's return.
    pub fn cut(start: usize, half: &Half, legs: u32, cuts: &[usize]) -> Self {
        let mut leg = Self::starting_at(start, half, 1, false).0;
        let mut turns = leg.clone();
        for first in (0..legs as usize - 1).map(|leg| leg * half.rounds) {
            let mut from = 0;
            for end in (1..=half.rounds).filter(|&end| end == half.rounds || cuts.contains(&(first + end))) {
                leg[from..end].rotate_left(1);
                from = end;
            }
            leg.iter_mut().for_each(|turn| turn.swapped ^= true);
            turns.extend(&leg);
        }
        Self(turns)
    }

    pub fn turns(&self) -> &[Turn] {
        &self.0
    }

    pub fn runs_of(&self, half: &Half, slot: usize) -> Runs {
        let (mut runs, mut length, mut before) = (Runs::default(), 0, None);
        for at_home in self.0.iter().filter_map(|turn| turn.at_home(half, slot)) {
            length = if before == Some(at_home) { length + 1 } else { 1 };
            before = Some(at_home);
            runs.breaks += u64::from(length > 1);
            runs.excess += u64::from(length > 2);
            runs.longest = runs.longest.max(length);
        }
        runs
    }

    pub fn runs(&self, half: &Half) -> Runs {
        (0..half.teams).map(|slot| self.runs_of(half, slot)).sum()
    }

    /// `None` for a single leg.
    pub fn rematch_gap(&self, half: &Half) -> Option<u32> {
        let mut last_played = vec![None; half.rounds];
        (0..).zip(&self.0).filter_map(|(now, turn)| Some(now - last_played[turn.round].replace(now)?)).min()
    }
}
