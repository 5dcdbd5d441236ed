//! Meeting the organiser's wishes, as cheaply as they allow.

use std::fmt;

use super::layout::Turn;
use super::solver::Solver;
use super::{Draft, Plan, clash};
use crate::Teams;
use crate::error::{Error, invalid};

const MAX_WISHES: usize = 5000;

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
