//! Counts a tournament's deals, round by round, and takes broken bots out.

use std::collections::BTreeMap;

use itertools::Itertools;

use crate::conduct::Conduct;
use crate::scores::Scores;
use crate::statistics::SprtVerdict;
use crate::worker::{DealResult, EntrantResult};
use crate::{Error, Fault, Tournament, TournamentProgress};

pub struct Tally<'a> {
    pub tournament: &'a Tournament,
    pub games: u64,
    pub moves: u64,
    /// By entrant.
    pub conduct: Vec<Conduct>,
    /// Filed under the entrants whose being dropped would strike them.
    scores: BTreeMap<Vec<usize>, Scores>,
    progress: &'a dyn Fn(TournamentProgress),
}

impl<'a> Tally<'a> {
    pub fn new(tournament: &'a Tournament, progress: &'a dyn Fn(TournamentProgress)) -> Tally<'a> {
        let conduct = tournament.entrants.iter().map(|_| Conduct::default()).collect();
        Tally { tournament, games: 0, moves: 0, conduct, scores: BTreeMap::new(), progress }
    }

    pub fn add_failed_trials(&mut self, entrant: usize, faults: Vec<Fault>) -> Result<(), Error> {
        faults.into_iter().for_each(|fault| self.add_game(entrant, 0, Some(fault)));
        self.drop_entrant(entrant)
    }

    /// A worker may have played a deal before it heard that one of its entrants was dropped.
    pub fn counts(&self, played: &DealResult) -> bool {
        !played.results.iter().any(|result| self.conduct[result.entrant].dropped)
    }

    pub fn add_round(&mut self, round: Vec<DealResult>) -> Result<(), Error> {
        let tournament = self.tournament;
        let mut shares: BTreeMap<u64, Vec<_>> = BTreeMap::new();
        for played in round {
            let ranked = played.results.iter().filter(|result| result.entrant < tournament.ranked());
            shares.entry(played.deal).or_default().extend(ranked.map(|result| (result.entrant, result.share)));
            played.results.into_iter().for_each(|result| self.add_conduct(result));
            self.games += tournament.seats as u64;
            self.moves += played.moves;
        }
        let can_be_struck = tournament.drops_broken && !tournament.against_last;
        for shares in shares.values() {
            let entrants = shares.iter().map(|&(entrant, _)| entrant).filter(|_| can_be_struck);
            self.scores.entry(entrants.collect()).or_default().add(shares);
        }
        self.drop_broken(false)
    }

    fn add_conduct(&mut self, result: EntrantResult) {
        self.conduct[result.entrant].timed_moves += result.timed_moves;
        self.conduct[result.entrant].thinking += result.thinking;
        let mut faults = result.faults.into_iter().peekable();
        for rotation in 0..self.tournament.seats {
            let fault = faults.next_if(|(cost, _)| *cost == rotation).map(|(_, fault)| fault);
            self.add_game(result.entrant, self.games + 1 + rotation as u64, fault);
        }
    }

    fn add_game(&mut self, entrant: usize, game: u64, fault: Option<Fault>) {
        if let Some(fault) = self.conduct[entrant].add_game(game, fault) {
            (self.progress)(TournamentProgress::Fault { entrant: &self.tournament.entrants[entrant].name, fault });
        }
    }

    /// `is_final` if no more games are to come.
    pub fn drop_broken(&mut self, is_final: bool) -> Result<(), Error> {
        let is_due =
            |conduct: &Conduct| self.tournament.drops_broken && !conduct.dropped && conduct.is_broken(is_final);
        let broken = self.conduct.iter().positions(is_due).collect_vec();
        broken.into_iter().try_for_each(|entrant| self.drop_entrant(entrant))
    }

    fn drop_entrant(&mut self, entrant: usize) -> Result<(), Error> {
        let (name, conduct) = (&self.tournament.entrants[entrant].name, &mut self.conduct[entrant]);
        if let Some(first) = conduct.faults.first().filter(|_| self.tournament.opponent() == Some(entrant)) {
            return Err(Error::OpponentFails { name: name.clone(), fault: first.fault.kind.clone() });
        }
        conduct.dropped = true;
        (self.progress)(TournamentProgress::Dropped { entrant: name });
        Ok(())
    }

    pub fn dropped(&self) -> impl Iterator<Item = usize> {
        self.conduct.iter().positions(|conduct| conduct.dropped)
    }

    /// Without the deals at whose tables a dropped entrant sat.
    pub fn scores(&self) -> Scores {
        let mut total = Scores::default();
        let standing = self.scores.iter().filter(|(entrants, _)| !entrants.iter().any(|&it| self.conduct[it].dropped));
        standing.for_each(|(_, scores)| total.merge(scores));
        total
    }

    /// On the first entrant. None without a sequential test.
    pub fn verdict(&self) -> Option<SprtVerdict> {
        let margin = self.tournament.sprt?;
        Some(self.scores().of(0).verdict(1.0 / self.tournament.seats as f64, margin))
    }
}
