//! The table that follows another: the next deal of a match, or a rematch. Either way the seats rotate by one.

use protocol::{MatchScore, Seat};
use store::{PlayerId, Time};

use super::event::{Occupant, Opening};
use super::sheet::Sheet;

impl Sheet {
    /// The match's score once this deal has been played out.
    pub(super) fn score_after_deal(&self) -> Option<MatchScore> {
        let (mut score, play) = (MatchScore::clone(self.score.as_ref()?), self.play.as_ref()?);
        for winner in play.outcome()?.winners.iter() {
            *score.scores.get_mut(winner.index())? += play.points();
        }
        let points = |seat: &Seat| score.scores.get(seat.index()).copied();
        let best = play.playing().iter().filter_map(|seat| points(&seat)).max()?;
        // Bots do not play a match out among themselves.
        if best >= score.to || play.playing().len() < 2 || self.people().next().is_none() {
            score.winners = play.playing().iter().filter(|seat| points(seat) == Some(best)).collect();
        }
        Some(score)
    }

    /// Whoever resigned is out of the match.
    pub(super) fn next_deal(&self, now: Time) -> Option<Opening> {
        self.play.as_ref()?.outcome()?;
        let score = self.score.as_ref().filter(|score| score.winners.is_empty())?;
        let staying = rotated(self.seated().filter(|(seat, _)| !self.has_resigned(*seat)).collect());
        let scores = staying.iter().map(|(seat, _)| score.scores.get(seat.index()).copied()).collect::<Option<_>>()?;
        let score = Some(MatchScore { to: score.to, deal: score.deal + 1, scores, winners: Vec::new() });
        Some(Opening { score, ..self.successor(now, staying.into_iter().map(|(_, it)| it.clone()).collect()) })
    }

    /// A place is kept for each person but the one who asks.
    pub(super) fn rematch(&self, now: Time, asker: PlayerId) -> Opening {
        let keep = |occupant: &Occupant| Occupant {
            awaited: occupant.player.is_some_and(|player| player != asker),
            sits_last: false,
            ..occupant.clone()
        };
        self.successor(now, rotated(self.occupants.iter().map(keep).collect()))
    }

    fn successor(&self, now: Time, occupants: Vec<Occupant>) -> Opening {
        let opening = Opening::new(now, self.kind.name().into(), (*self.options).clone(), occupants.len(), occupants);
        Opening { private: self.private, ..opening }
    }
}

fn rotated<T>(mut seats: Vec<T>) -> Vec<T> {
    seats.rotate_left(1);
    seats
}
