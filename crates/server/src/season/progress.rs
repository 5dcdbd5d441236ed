//! What happens next in a season, given who is connected and what its tables report. Pure.

use std::collections::HashMap;

use protocol::{Code, SeasonTag, Status};
use store::PlayerId;

use super::event::{Event, FixtureResult};
use super::state::{Entrant, Fixture, SeasonState};
use crate::runtime::{Change, Env};
use crate::table::{FixtureReport, Occupant, Opening};

/// Whose time is up.
pub(crate) struct Expiries {
    /// Whether the round's is.
    pub overdue: bool,
    /// Those who have stayed away from their fixture for too long.
    pub absentees: Vec<PlayerId>,
}

impl Expiries {
    fn is_absent(&self, entrant: &Entrant) -> bool {
        entrant.occupant.player.is_some_and(|player| self.absentees.contains(&player))
    }

    /// Whether the entrant has given up their fixture.
    pub(super) fn forfeits(&self, entrant: &Entrant) -> bool {
        entrant.withdrawn || self.is_absent(entrant)
    }

    fn walkover(&self, sides: [&Entrant; 2]) -> Option<FixtureResult> {
        let staying = sides.map(|side| !self.forfeits(side));
        staying.contains(&false).then(|| FixtureResult::unplayed(staying))
    }
}

impl SeasonState {
    /// Empty when the season has to wait.
    pub(super) fn next_step(
        &self,
        expiries: &Expiries,
        reports: &HashMap<Code, FixtureReport>,
        env: &dyn Env,
    ) -> Change<Self> {
        if self.status() == Status::Playing && self.undecided().next().is_none() {
            return Change::of([if self.begun < self.rounds.len() { Event::Round } else { Event::Ended }(env.now())]);
        }
        let mut step = Change::default();
        for (index, fixture, table) in self.open_tables() {
            step.events.extend(reports.get(&table).map(|report| self.read_report(index, fixture, report, expiries)));
        }
        for (index, fixture) in self.undecided().filter(|(_, fixture)| fixture.table.is_none()) {
            self.arrange(index, fixture, expiries, env, &mut step);
        }
        step
    }

    fn arrange(&self, index: usize, fixture: &Fixture, expiries: &Expiries, env: &dyn Env, step: &mut Change<Self>) {
        let sides = self.sides(fixture);
        let connected = sides.map(|side| side.occupant.player.is_none_or(|player| env.is_online(player)));
        if let Some(result) = expiries.walkover(sides) {
            step.events.push(Event::Decided(index, result));
        } else if connected == [true, true] {
            let table = env.new_code();
            step.opened.push((table, self.opening(sides, env).into()));
            step.events.push(Event::Table(index, Some(table)));
        } else if expiries.overdue {
            // A round can last a week, and whoever looked in during it need not be there at its last second.
            let claims = if connected == [false, false] { sides.map(|side| side.appeared) } else { connected };
            step.events.push(Event::Decided(index, FixtureResult::unplayed(claims)));
        } else {
            let newly_seen = (0..2).filter(|&side| connected[side] && !sides[side].appeared);
            step.events.extend(newly_seen.map(|side| Event::Appeared(fixture.entrants[side])));
        }
    }

    fn read_report(&self, index: usize, fixture: &Fixture, report: &FixtureReport, expiries: &Expiries) -> Event {
        let sides = self.sides(fixture);
        let decided = |result: Option<_>| result.map_or(Event::Table(index, None), |it| Event::Decided(index, it));
        match *report {
            _ if self.ended => Event::Table(index, None),
            _ if sides.iter().any(|side| expiries.is_absent(side)) => decided(expiries.walkover(sides)),
            FixtureReport::Played { won } => {
                let is_last = expiries.overdue || fixture.earlier_tables.len() + 1 >= self.config.games as usize;
                (if is_last { Event::Decided } else { Event::Game })(index, FixtureResult::played(won))
            }
            FixtureReport::Closed { came } => {
                let late = expiries.overdue && came != [true, true];
                decided(expiries.walkover(sides).or(late.then(|| FixtureResult::unplayed(came))))
            }
        }
    }

    fn opening(&self, sides: [&Entrant; 2], env: &dyn Env) -> Opening {
        let config = &self.config;
        let occupants = sides.map(|side| Occupant {
            awaited: config.ready_check && side.occupant.player.is_some(),
            ..side.occupant.clone()
        });
        Opening {
            private: config.private,
            season: Some(SeasonTag { season: self.code, name: config.name.clone(), round: self.begun }),
            ..Opening::new(self.kind, config.options.clone(), 2, occupants.into(), env)
        }
    }
}
