//! Making a schedule.
//!
//! It is built from nameless *slots*. A `Half` says who meets whom, and where, in one round robin; a `Layout` says in
//! which order each leg plays the half's rounds. Teams are drawn into slots that suit their wishes, and last the search
//! rearranges who meets whom, leaving every slot at home in the rounds in which it was.

mod clash;
mod dates;
mod dice;
mod half;
mod layout;
mod placing;
mod quality;
mod repair;
mod search;
mod solver;
mod wishes;

use std::ops::ControlFlow;

pub use clash::Clash;
pub use dates::{Dates, Days};
pub use quality::{Bounds, Quality};
pub use search::Progress;
pub use wishes::Wish;

use self::dice::Dice;
use self::half::Half;
use self::layout::Layout;
use crate::error::{Error, invalid};
use crate::season::{Entry, MAX_MATCHES};
use crate::{Kickoff, Outcome, Season, Teams};

const MAX_TEAMS: usize = 1000;
const MAX_LEGS: u32 = 100;

/// How hard to look for a lower carry-over effect. No search adds a break or narrows the gap between rematches.
///
/// There is nothing to find for six teams or fewer, or for an odd number: their home-and-away patterns allow no better.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Search {
    /// Keep the textbook construction.
    Off,
    /// About a tenth of a second for up to 40 teams, and none for more.
    #[default]
    Short,
    /// This many steps. [`Schedule::steps`] repeats an earlier result.
    Steps(u64),
}

/// What a schedule is to be like. The default is a double round robin without dates or wishes.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Plan {
    /// How often each pair meets, from 1 to 100.
    pub legs: u32,
    /// Whether each leg repeats the one before with the grounds swapped, which takes more breaks.
    pub mirrored: bool,
    /// Draws the lots.
    pub seed: u64,
    /// How hard to look for a lower carry-over effect.
    pub search: Search,
    /// What the teams' grounds allow.
    pub wishes: Vec<Wish>,
    /// Whether a team may be at home or away three times running, if the wishes cannot be met otherwise.
    pub allow_runs: bool,
    /// When the rounds are played.
    pub dates: Option<Dates>,
}

impl Default for Plan {
    fn default() -> Self {
        Self {
            legs: 2,
            mirrored: false,
            seed: 0,
            search: Search::Short,
            wishes: vec![],
            allow_runs: false,
            dates: None,
        }
    }
}

/// A fixture list, and how it came about.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Schedule {
    /// The matches, all unplayed.
    pub season: Season,
    /// How fair it is.
    pub quality: Quality,
    /// The plan's seed.
    pub seed: u64,
    /// With [`Search::Steps`] of this number, the same plan gives this schedule again.
    pub steps: u64,
    /// How many breaks the wishes cost.
    pub breaks_for_wishes: u64,
}

/// A schedule before its matches are listed.
#[derive(Clone)]
struct Draft {
    half: Half,
    layout: Layout,
    slot_of: Vec<usize>,
}

impl Plan {
    /// Makes the schedule. The same plan and teams always give the same one.
    pub fn schedule(&self, teams: &Teams) -> Result<Schedule, Error> {
        self.schedule_watched(teams, |_| ControlFlow::Continue(()))
    }

    /// Like [`schedule`](Self::schedule), for a long search. Once the search has done as much as [`Search::Short`],
    /// `watch` is called every few milliseconds, and can end it with the best schedule so far.
    pub fn schedule_watched(
        &self,
        teams: &Teams,
        watch: impl FnMut(Progress) -> ControlFlow<()>,
    ) -> Result<Schedule, Error> {
        let rounds = self.rounds(teams)?;
        let kickoffs = self.dates.as_ref().map(|dates| dates.kickoffs(rounds)).transpose()?;
        let mut dice = Dice::new(self.seed);

        let half = Half::berger(teams.len());
        let layout = Layout::usual(&half, self.legs, self.mirrored);
        let mut draft = Draft { half, layout, slot_of: dice.permutation(teams.len()) };
        let usual_breaks = draft.layout.runs(&draft.half).breaks;
        if !self.wishes.is_empty() {
            draft = wishes::meet(self, teams, &draft)?;
        }
        let steps = search::lower_carry_over(&mut draft.half, self.search, dice, watch);

        let quality = Quality::measure(&draft, self);
        let breaks_for_wishes = quality.breaks.saturating_sub(usual_breaks);
        let season = draft.season(teams, &kickoffs.unwrap_or_default());
        Ok(Schedule { season, quality, seed: self.seed, steps, breaks_for_wishes })
    }

    /// How many rounds the schedule will have.
    pub fn rounds(&self, teams: &Teams) -> Result<u32, Error> {
        let (size, legs) = (teams.len(), self.legs);
        if !(2..=MAX_TEAMS).contains(&size) {
            return Err(Error::TeamCount(size));
        }
        if !(1..=MAX_LEGS).contains(&legs) {
            return Err(invalid!("a season has 1 to {MAX_LEGS} legs, not {legs}"));
        }
        if size * (size - 1) / 2 * legs as usize > MAX_MATCHES {
            return Err(invalid!(
                "{size} teams in {legs} legs would play more than {MAX_MATCHES} matches: use fewer legs"
            ));
        }
        Ok((size + size % 2 - 1) as u32 * legs)
    }
}

impl Draft {
    fn team_in_each_slot(&self) -> Vec<usize> {
        let mut team_in = vec![0; self.slot_of.len()];
        for (team, &slot) in self.slot_of.iter().enumerate() {
            team_in[slot] = team;
        }
        team_in
    }

    fn season(&self, teams: &Teams, kickoffs: &[Kickoff]) -> Season {
        let team_in = self.team_in_each_slot();
        let mut season = Season::new(teams.clone());
        season.entries.reserve(self.layout.turns().len() * (teams.len() / 2));
        for (round, &turn) in (1..).zip(self.layout.turns()) {
            let kickoff = kickoffs.get(round as usize - 1).copied();
            for (team, &slot) in self.slot_of.iter().enumerate() {
                match turn.at_home(&self.half, slot) {
                    None => season.byes.entry(round).or_default().push(team),
                    Some(false) => {}
                    Some(true) => season.entries.push(Entry {
                        round: Some(round),
                        kickoff,
                        teams: [team as u32, team_in[self.half.opponent(slot, turn.round)] as u32],
                        outcome: Outcome::Unplayed,
                        line: None,
                    }),
                }
            }
        }
        season
    }
}
