//! Meeting the organiser's wishes, as cheaply as they allow.

use std::fmt;

use super::layout::{Layout, Turn};
use super::{Draft, Plan, clash, placing, repair};
use crate::Teams;
use crate::error::{Error, invalid};

const MAX_WISHES: usize = 5000;
/// How many matches may be looked at in all to find layouts as good as the usual one.
const LAYOUT_EFFORT: usize = 20_000_000;

/// Something that a team's ground allows or rules out.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Wish {
    /// The two teams are never both at home.
    SharedGround(String, String),
    /// In this round, counted from 1, the team is away or has its bye.
    NotHome(String, u32),
}

impl fmt::Display for Wish {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::SharedGround(one, other) => write!(f, "{one} and {other} share a ground"),
            Self::NotHome(team, round) => write!(f, "{team} cannot be at home in round {round}"),
        }
    }
}

/// A wish with its teams looked up and its round counted from 0.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Need {
    /// The lower team is first.
    Apart([usize; 2]),
    Away {
        team: usize,
        round: usize,
    },
}

impl Need {
    fn new(wish: &Wish, teams: &Teams, rounds: usize) -> Result<Self, Error> {
        match wish {
            Wish::SharedGround(one, other) => match (teams.find(one)?, teams.find(other)?) {
                (a, b) if a == b => Err(invalid!("{} cannot share a ground with itself", teams.names()[a])),
                (a, b) => Ok(Self::Apart([a.min(b), a.max(b)])),
            },
            Wish::NotHome(name, round) => match (teams.find(name)?, *round as usize) {
                (team, round) if (1..=rounds).contains(&round) => Ok(Self::Away { team, round: round - 1 }),
                (team, _) => Err(invalid!(
                    "{} is to be away in round {round}, but the season has the rounds 1 to {rounds}",
                    teams.names()[team]
                )),
            },
        }
    }

    pub fn wish(self, teams: &Teams) -> Wish {
        let name = |team: usize| teams.names()[team].clone();
        match self {
            Self::Apart([a, b]) => Wish::SharedGround(name(a), name(b)),
            Self::Away { team, round } => Wish::NotHome(name(team), round as u32 + 1),
        }
    }

    pub fn teams(&self) -> &[usize] {
        match self {
            Self::Apart(pair) => pair,
            Self::Away { team, .. } => std::slice::from_ref(team),
        }
    }

    /// In how many rounds the draft goes against this.
    pub fn violations(self, Draft { half, layout, slot_of }: &Draft) -> usize {
        let hosts = |team: usize, turn: &Turn| turn.at_home(half, slot_of[team]) == Some(true);
        match self {
            Self::Apart([a, b]) => layout.turns().iter().filter(|turn| hosts(a, turn) && hosts(b, turn)).count(),
            Self::Away { team, round } => usize::from(hosts(team, &layout.turns()[round])),
        }
    }
}

/// Changes the drawn schedule so that it meets the plan's wishes.
pub(super) fn meet(plan: &Plan, teams: &Teams, drawn: &Draft) -> Result<Draft, Error> {
    if plan.wishes.len() > MAX_WISHES {
        return Err(invalid!("there are {} wishes, and the most is {MAX_WISHES}", plan.wishes.len()));
    }
    let rounds = drawn.layout.turns().len();
    let mut needs = plan.wishes.iter().map(|wish| Need::new(wish, teams, rounds)).collect::<Result<Vec<_>, _>>()?;
    needs.sort_unstable();
    needs.dedup();

    let solver = Solver::new(plan, drawn);
    if let Some(clash) = clash::evident(&needs, teams, plan.legs, solver.allow_runs) {
        return Err(Error::Clash(clash));
    }
    solver.best(&needs).ok_or_else(|| Error::Clash(clash::narrow(needs, teams, &solver)))
}

pub(super) struct Solver<'a> {
    drawn: &'a Draft,
    /// Families of equally good layouts. Mirrored ones come second even if they were not asked for: a round and its
    /// return round are then one further apart, which helps a team that wants to be away in both.
    families: Vec<Vec<Layout>>,
    seed: u64,
    pub allow_runs: bool,
}

impl<'a> Solver<'a> {
    fn new(plan: &Plan, drawn: &'a Draft) -> Self {
        let half = &drawn.half;
        let unavoidable_runs = drawn.layout.runs(half).excess > 0;
        let family = |mirrored: bool| {
            let usual = Layout::usual(half, plan.legs, mirrored);
            let standard = usual.runs(half);
            let starts = (LAYOUT_EFFORT / (half.teams * usual.turns().len())).min(half.rounds);
            let others = (0..starts).map(|start| Layout::starting_at(start, half, plan.legs, mirrored));
            let as_good = |layout: &Layout| {
                let runs = layout.runs(half);
                runs.breaks <= standard.breaks && runs.excess <= standard.excess
            };
            std::iter::once(usual).chain(others.filter(as_good)).collect()
        };
        let allow_runs = plan.allow_runs || unavoidable_runs;
        let mut families = vec![family(plan.mirrored)];
        if !plan.mirrored && plan.legs > 1 && (half.teams != 4 || allow_runs) {
            families.push(family(true));
        }
        Self { drawn, families, seed: plan.seed, allow_runs }
    }

    /// The draft with the fewest breaks found, and without three in a row if there is one.
    fn best(&self, needs: &[Need]) -> Option<Draft> {
        if let Some(free) = self.placed(&self.families[0], needs) {
            return Some(free);
        }
        let cheapest = |allow_runs: bool| {
            let placed = self.families[1..].iter().filter_map(|family| self.placed(family, needs));
            let repaired = self.repaired(needs, repair::Goal { allow_runs, polish: true });
            placed.chain(repaired).min_by_key(|draft| draft.layout.runs(&draft.half).breaks)
        };
        cheapest(false).or_else(|| self.allow_runs.then(|| cheapest(true)).flatten())
    }

    pub fn can_meet(&self, needs: &[Need], allow_runs: bool) -> bool {
        self.families.iter().any(|family| self.placed(family, needs).is_some())
            || self.repaired(needs, repair::Goal { allow_runs, polish: false }).next().is_some()
    }

    fn placed(&self, family: &[Layout], needs: &[Need]) -> Option<Draft> {
        family.iter().find_map(|layout| {
            let slot_of = placing::place(&self.drawn.half, layout, needs, &self.drawn.slot_of)?;
            Some(Draft { half: self.drawn.half.clone(), layout: layout.clone(), slot_of })
        })
    }

    fn repaired(&self, needs: &[Need], goal: repair::Goal) -> impl Iterator<Item = Draft> {
        self.families.iter().filter_map(move |family| repair::repair(self.drawn, family, needs, goal, self.seed))
    }
}
