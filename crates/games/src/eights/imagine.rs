//! Positions made up from what one seat knows, for bots that look ahead.

use super::position::fitting;
use super::stock::Stock;
use super::{Cards, Eights, Move, Position};
use crate::{MAX_SEATS, Memory, Rng, Seat, Seats};

impl Position {
    /// The position before the remembering seat's move, with the cards that it has not seen dealt at random.
    pub fn imagine(memory: &Memory<Eights>, rng: &mut Rng) -> Position {
        let now = memory.now();
        let mut playing: Seats = Seat::all(now.counts.len()).collect();
        let (mut before, mut buried, mut passes, mut reshuffles) = (&memory.opening, Cards::NONE, 0, 0);
        for step in &memory.steps {
            match step.made {
                None => (playing, passes) = (playing.without(step.seat), 0),
                Some(Move::Play(..)) => (buried, passes) = (buried | before.top, 0),
                Some(Move::Pass) if before.stock == 0 && before.debt == 0 => passes += 1,
                Some(_) => {}
            }
            if step.after.effects.reshuffled {
                (buried, reshuffles) = (Cards::NONE, reshuffles + 1);
            }
            before = &step.after;
        }

        let mut hands = [Cards::NONE; MAX_SEATS];
        hands[memory.seat.index()] = now.hand.unwrap_or_default();
        let mut position = Position {
            house: now.house,
            special: now.house.special(),
            seats: now.counts.len() as u8,
            playing,
            hands,
            stock: Stock::of(std::iter::empty()),
            buried,
            top: now.top,
            suit: now.suit,
            matching: fitting(now.top, now.suit, 0),
            turn: memory.seat,
            reversed: now.reversed,
            debt: now.debt,
            draws: now.draws_left.map_or(0, |left| now.house.draw_limit - left),
            passes,
            reshuffles,
            effects: now.effects,
            outcome: None,
        };
        let mut hidden = Stock::shuffled(position.unseen(), rng, 0);
        for rival in playing.without(memory.seat).iter() {
            position.hands[rival.index()] = (0..now.counts[rival.index()]).map_while(|_| hidden.take()).collect();
        }
        // What is left over was set aside by those who resigned.
        position.stock = hidden.cut_to(now.stock);
        position
    }

    /// The cards that the player in turn cannot place.
    #[inline(always)]
    pub(super) fn unseen(&self) -> Cards {
        Cards::PACK - self.hand() - self.buried - self.top
    }
}
