//! The table that follows another: the next deal of a match, or a rematch. Either way the seats rotate by one. Pure.

use games::GameKind;
use protocol::{Code, ErrorCode, MatchScore, Offer, Refusal, Status};
use store::PlayerId;

use super::event::{Event, Occupant, Opening};
use super::state::TableState;
use crate::runtime::{Change, Env};

impl TableState {
    /// Whoever resigned is out of the match. It goes on under the rules that it began with.
    pub(super) fn next_deal(&self, env: &dyn Env) -> Option<Change<Self>> {
        self.play.as_ref()?.outcome()?;
        let score = self.score.as_ref().filter(|score| score.winners.is_empty())?;
        let staying = rotated(self.seated().filter(|(seat, _)| !self.has_resigned(*seat)).collect());
        let scores = staying.iter().map(|(seat, _)| score.scores.get(seat.index()).copied()).collect::<Option<_>>()?;
        let score = Some(MatchScore { to: score.to, deal: score.deal + 1, scores, winners: Vec::new() });
        let opening = self.next_opening(self.kind, staying.into_iter().map(|(_, it)| it.clone()).collect(), env);
        Some(follow_with(Opening { score, ..opening }, env))
    }

    /// Opens a table if there is none yet, or only the one to be replaced. A place is kept for each other person.
    pub(super) fn rematch(
        &self,
        asker: PlayerId,
        replacing: Option<Code>,
        env: &dyn Env,
    ) -> Result<Change<Self>, Refusal> {
        if self.seat_of(asker).is_none() {
            return Err(ErrorCode::NotSeated.because("only those who played can ask for a rematch"));
        }
        if self.status() != Status::Over {
            return Err(ErrorCode::InProgress.because("the game is not over"));
        }
        if self.started.is_none() {
            return Err(ErrorCode::NotAllowed.because("no game was played at that table: open a new one"));
        }
        if self.next.is_some() && self.next != replacing {
            return Ok(Change::default());
        }
        if replacing.is_some() && self.score.as_ref().is_some_and(|score| score.winners.is_empty()) {
            return Err(ErrorCode::NotAllowed.because("the match went on from this deal"));
        }
        let keep = |occupant: &Occupant| Occupant {
            awaited: occupant.player.is_some_and(|player| player != asker),
            sits_last: false,
            stand_in: None,
            ..occupant.clone()
        };
        let occupants = rotated(self.occupants.iter().map(keep).collect());
        let opening = self.next_opening(GameKind::named(self.kind.name())?, occupants, env);
        Ok(follow_with(Opening { offer: Some(Offer::Rematch), ..opening }, env))
    }

    fn next_opening(&self, kind: &GameKind, occupants: Vec<Occupant>, env: &dyn Env) -> Opening {
        Opening {
            private: self.private,
            casual: self.casual,
            origin: Some(self.first_table()),
            removed: self.removed.clone(),
            ..Opening::new(kind, (*self.options).clone(), occupants.len(), occupants, env)
        }
    }
}

fn follow_with(opening: Opening, env: &dyn Env) -> Change<TableState> {
    let code = env.new_code();
    Change { events: vec![Event::Next(code)], opened: vec![(code, opening.into())] }
}

fn rotated<T>(mut seats: Vec<T>) -> Vec<T> {
    seats.rotate_left(1);
    seats
}
