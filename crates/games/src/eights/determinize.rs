//! Determinization: whole positions sampled from what one seat knows, for bots that look ahead.

use super::stock::Stock;
use super::{Cards, HouseRules, Move, Position, View};
use crate::{MAX_SEATS, Rng, Seat, SeatHistory, SeatSet};

impl Position {
    /// As much of the position as the view of the player in `turn` shows: the other hands are empty, and the stock has
    /// only its size right.
    pub(super) fn from_view(view: &View, house: HouseRules, turn: Seat) -> Position {
        let mut hands = [Cards::NONE; MAX_SEATS];
        hands[turn.index()] = view.hand.unwrap_or_default();
        let mut position = Position {
            suit: view.suit,
            turn,
            reversed: view.reversed,
            debt: view.debt,
            draws: view.draws_left.map_or(0, |left| house.draw_limit.saturating_sub(left)),
            played: view.played,
            effects: view.effects,
            ..Position::new(view.counts.len(), house, hands, Stock::unknown(view.stock), view.top)
        };
        position.update_fitting();
        position
    }

    /// The position before the move of the history's seat, with the cards that it has not seen dealt at random.
    pub fn determinize(history: &SeatHistory<View, Move>, rng: &mut Rng) -> Position {
        let now = history.now();
        let mut playing: SeatSet = Seat::all(now.counts.len()).collect();
        let (mut before, mut buried, mut passes, mut reshuffles) = (&history.opening, Cards::NONE, 0, 0);
        let mut draws = 0;
        for step in &history.steps {
            match step.made {
                None => (playing, passes) = (playing.without(step.seat), 0),
                Some(Move::Pass) if before.stock == 0 && before.debt == 0 => passes += 1,
                Some(Move::Draw | Move::Pass) => {}
                Some(_) => (buried, passes) = (buried + before.top, 0),
            }
            match step.made.filter(|_| step.seat == history.seat) {
                Some(Move::Draw) if before.debt == 0 => draws += 1,
                None | Some(Move::PlayAndContinue(_)) => {}
                Some(_) => draws = 0,
            }
            if step.after.effects.reshuffled {
                (buried, reshuffles) = (Cards::NONE, reshuffles + 1);
            }
            before = &step.after;
        }

        let seen = Position::from_view(now, now.house, history.seat);
        let mut position = Position { playing, buried, draws, passes, reshuffles, ..seen };
        let mut hidden = Stock::shuffled(position.unseen(), rng, 0);
        for rival in playing.without(history.seat).iter() {
            position.hands[rival.index()] = (0..now.counts[rival.index()]).map_while(|_| hidden.take()).collect();
        }
        // What is left over was set aside by those who resigned.
        position.stock = hidden.cut_to(now.stock);
        position
    }

    /// The cards that the player in turn cannot place.
    #[inline(always)]
    pub(super) fn unseen(&self) -> Cards {
        self.house.deck() - self.hand() - self.buried - self.top
    }
}
