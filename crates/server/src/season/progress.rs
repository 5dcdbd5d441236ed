//! What happens next in a season, given who is connected and what its tables report. Pure.

use std::collections::HashMap;

use protocol::{Code, SeasonTag, Status};
use store::{PlayerId, Time};

use super::event::{Decision, Event};
use super::ledger::{Entrant, Fixture, Ledger};
use crate::table::{Occupant, Opening, Report};

pub(super) struct Circumstances<'a> {
    pub now: Time,
    /// Whether the round's deadline has passed.
    pub overdue: bool,
    pub is_connected: &'a dyn Fn(PlayerId) -> bool,
    /// Of the fixtures' tables that have ended.
    pub reports: &'a HashMap<Code, Report>,
}

/// Events, and the tables that are opened with them.
#[derive(Default)]
pub(super) struct Step {
    pub events: Vec<Event>,
    pub tables: Vec<(Code, Opening)>,
}

impl From<Event> for Step {
    fn from(event: Event) -> Step {
        Step { events: vec![event], tables: Vec::new() }
    }
}

impl Ledger {
    /// Empty when the season has to wait.
    pub fn next_step(&self, circumstances: &Circumstances) -> Step {
        let (mut step, now) = (Step::default(), circumstances.now);
        if self.status() == Status::Playing && self.undecided().next().is_none() {
            return if self.begun < self.rounds.len() { Event::Round(now) } else { Event::Ended(now) }.into();
        }
        for (index, fixture) in self.undecided() {
            match fixture.table.map(|table| circumstances.reports.get(&table)) {
                None => self.arrange(index, fixture, circumstances, &mut step),
                Some(Some(report)) => step.events.push(self.read_report(index, fixture, report, circumstances.overdue)),
                Some(None) => {}
            }
        }
        step
    }

    fn arrange(&self, index: usize, fixture: Fixture, circumstances: &Circumstances, step: &mut Step) {
        let sides = self.sides(fixture);
        let connected = sides.map(|side| side.occupant.player.is_none_or(circumstances.is_connected));
        if let Some(decision) = by_withdrawal(sides) {
            step.events.push(Event::Decided(index, decision));
        } else if connected == [true, true] {
            let table = Code::random();
            step.tables.push((table, self.opening(sides, circumstances.now)));
            step.events.push(Event::Table(index, Some(table)));
        } else if circumstances.overdue {
            // A round can last a week, and whoever looked in during it need not be there at its last second.
            let claims = if connected == [false, false] { sides.map(|side| side.appeared) } else { connected };
            step.events.push(Event::Decided(index, Decision::unplayed(claims)));
        } else {
            let newly_seen = (0..2).filter(|&side| connected[side] && !sides[side].appeared);
            step.events.extend(newly_seen.map(|side| Event::Appeared(fixture.entrants[side])));
        }
    }

    fn read_report(&self, index: usize, fixture: Fixture, report: &Report, overdue: bool) -> Event {
        let decision = match *report {
            Report::Played { won: [true, false] } => Some(Decision::HomeWon),
            Report::Played { won: [false, true] } => Some(Decision::AwayWon),
            Report::Played { .. } => Some(Decision::Drawn),
            Report::Closed { came } => {
                let late = overdue && came != [true, true];
                by_withdrawal(self.sides(fixture)).or(late.then(|| Decision::unplayed(came)))
            }
        };
        decision.map_or(Event::Table(index, None), |decision| Event::Decided(index, decision))
    }

    fn opening(&self, sides: [&Entrant; 2], now: Time) -> Opening {
        let terms = &self.terms;
        let occupants = sides.map(|side| Occupant {
            awaited: terms.ready_check && side.occupant.player.is_some(),
            ..side.occupant.clone()
        });
        Opening {
            private: terms.private,
            season: Some(SeasonTag { season: self.code, name: terms.name.clone(), round: self.begun }),
            ..Opening::new(now, terms.game.clone(), terms.options.clone(), 2, occupants.into())
        }
    }
}

fn by_withdrawal(sides: [&Entrant; 2]) -> Option<Decision> {
    let staying = sides.map(|side| !side.withdrawn);
    staying.contains(&false).then(|| Decision::unplayed(staying))
}
