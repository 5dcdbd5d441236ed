//! A schedule as the searches see it.

use super::round_order::RoundOrder;
use super::round_robin::RoundRobin;
use crate::season::MatchRecord;
use crate::{Kickoff, Season};

/// A schedule before its matches are listed.
#[derive(Clone)]
pub(super) struct Draft {
    pub base: RoundRobin,
    pub order: RoundOrder,
    pub slot_of: Vec<usize>,
}

impl Draft {
    pub fn team_in_each_slot(&self) -> Vec<usize> {
        let mut team_in = vec![0; self.slot_of.len()];
        self.slot_of.iter().enumerate().for_each(|(team, &slot)| team_in[slot] = team);
        team_in
    }

    /// Appends the matches and byes of a division, whose `members` are these of the season's teams.
    pub fn add_to(&self, season: &mut Season, members: &[usize], kickoffs: &[Kickoff]) {
        let team_in = self.team_in_each_slot();
        season.entries.reserve(self.order.rounds().len() * (members.len() / 2));
        for (round, &played) in (1..).zip(self.order.rounds()) {
            let kickoff = kickoffs.get(round as usize - 1).copied();
            for (&team, &slot) in members.iter().zip(&self.slot_of) {
                match played.at_home(&self.base, slot) {
                    None => _ = season.add_bye(round, team),
                    Some(false) => {}
                    Some(true) => season.entries.push(MatchRecord {
                        round: Some(round),
                        kickoff,
                        teams: [team as u32, members[team_in[self.base.opponent(slot, played.round)]] as u32],
                        ..MatchRecord::default()
                    }),
                }
            }
        }
    }

    /// The rounds, from 1, in which a team is at home.
    pub fn home_rounds(&self, team: usize) -> impl Iterator<Item = u32> {
        let rounds = (1..).zip(self.order.rounds());
        rounds
            .filter(move |(_, played)| played.at_home(&self.base, self.slot_of[team]) == Some(true))
            .map(|(round, _)| round)
    }
}
