//! Who is away from a fixture that is due, and when their time is up.
//!
//! This is not in the journal: nobody could come while the server was down, so the count then starts afresh.

use store::PlayerId;
use tokio::time::Instant;

use super::state::SeasonState;

#[derive(Default)]
pub(super) struct Absences {
    /// The current round, and when it was first seen.
    round: Option<(usize, Instant)>,
    limits: Vec<(PlayerId, Instant)>,
    /// The limits up to this time have been found to have passed.
    expired_by: Option<Instant>,
}

impl Absences {
    /// `gone_since` is None for a player who is connected.
    pub fn update(&mut self, season: &SeasonState, gone_since: impl Fn(PlayerId) -> Option<Instant>) {
        let Some(allowed) = season.config.absence_limit() else { return };
        self.round.take_if(|(round, _)| *round != season.begun);
        let (_, due_since) = *self.round.get_or_insert((season.begun, Instant::now()));
        let due = season.undecided().flat_map(|(_, fixture)| season.sides(fixture));
        let players = due.filter_map(|side| side.occupant.player);
        self.limits = players.filter_map(|it| Some((it, gone_since(it)?.max(due_since) + allowed))).collect();
    }

    pub fn next_limit(&self) -> Option<Instant> {
        self.limits.iter().map(|&(_, limit)| limit).filter(|&limit| Some(limit) > self.expired_by).min()
    }

    pub fn expire(&mut self) {
        self.expired_by = Some(Instant::now());
    }

    /// Those whose time is up.
    pub fn absentees(&self) -> Vec<PlayerId> {
        self.limits.iter().filter(|&&(_, limit)| Some(limit) <= self.expired_by).map(|&(player, _)| player).collect()
    }
}
