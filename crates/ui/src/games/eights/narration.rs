//! What has just happened, so that nobody wonders why their turn went by.

use games::eights::{self, CardSet};
use protocol::{Move, Seat};

use super::view::{hand_of, view};
use crate::games::snapshot::GameSnapshot;
use crate::words::{SeatNames, count};

/// The move and what it set off. New cards are named where the hand can be seen `before` and `now`.
pub fn sentences(made: &Move, before: Option<&GameSnapshot>, now: &GameSnapshot) -> Vec<String> {
    let (Some(view), Ok(chosen)) = (view(now), made.name.parse()) else { return Vec::new() };
    let gained = |seat| {
        let hands = hand_of(now, seat).zip(before.and_then(|before| hand_of(before, seat)));
        hands.map_or(CardSet::NONE, |(now, before)| now - before)
    };
    // The move that pays a debt is told better by its effect.
    let pays_debt = view.effects.took.is_some() && !matches!(chosen, eights::Move::Play(..));
    let told = (!pays_debt).then(|| move_sentence(&now.names, made.seat, chosen, gained(made.seat).iter().next()));
    told.into_iter().chain(effects(&now.names, view, now.turn, &gained)).collect()
}

pub fn move_sentence(names: &SeatNames, seat: Seat, chosen: eights::Move, drawn: Option<eights::Card>) -> String {
    let plays = names.does(seat, "play", "plays");
    match chosen {
        eights::Move::Play(card, None) => format!("{plays} {card}."),
        eights::Move::Play(card, Some(suit)) => {
            format!("{plays} {card} and {} {}.", if names.is_you(seat) { "name" } else { "names" }, suit.word())
        }
        eights::Move::Draw => {
            let card = drawn.map_or_else(|| "a card".into(), |card| card.to_string());
            format!("{} {card}.", names.does(seat, "draw", "draws"))
        }
        eights::Move::Pass => names.does(seat, "pass.", "passes."),
    }
}

fn effects(
    names: &SeatNames,
    view: &eights::View,
    turn: Option<Seat>,
    gained: &dyn Fn(Seat) -> CardSet,
) -> Vec<String> {
    let mut sentences = Vec::new();
    if view.effects.reversed {
        sentences.push("Play changes direction.".into());
    }
    if let Some(seat) = view.effects.skipped {
        sentences.push(names.does(seat, "are skipped.", "is skipped."));
    }
    if let Some(took) = view.effects.took {
        let cards: Vec<_> = gained(took.seat).iter().map(|card| card.to_string()).collect();
        let which = if cards.is_empty() { String::new() } else { format!(" ({})", cards.join(", ")) };
        let taken = format!("{}{which}", count(took.cards, "card"));
        sentences.push(match took.cards {
            0 => names.does(took.seat, "lose the turn; the stock is empty.", "loses the turn; the stock is empty."),
            _ => names.does(
                took.seat,
                &format!("take {taken} and lose the turn."),
                &format!("takes {taken} and loses the turn."),
            ),
        });
    }
    if let Some(seat) = turn.filter(|_| view.debt > 0) {
        let must = names.does(seat, "must", "must");
        sentences.push(format!("{must} play a two or take {}.", count(view.debt, "card")));
    }
    if view.effects.reshuffled {
        sentences.push("The pile is shuffled into a new stock.".into());
    }
    sentences
}

#[cfg(test)]
mod tests {
    use games::eights::{CardsTaken, MoveEffects};

    use protocol::{Frame, View};

    use super::*;
    use crate::narration::frame_move;

    fn frame(made: &str, bobs_hand: &str, effects: MoveEffects, debt: u8) -> Frame {
        let view = |hand: &str| {
            View::Eights(eights::View {
                hand: Some(hand.split(' ').map(|card| card.parse::<eights::Card>().unwrap()).collect()),
                top: "2H".parse().unwrap(),
                suit: eights::Suit::Hearts,
                stock: 9,
                counts: vec![1, 1],
                debt,
                reversed: false,
                draws_left: None,
                effects,
                penalties: None,
                house: Default::default(),
            })
        };
        let last = Move { timeout: made == "pass", ..Move::new(Seat::FIRST, made) };
        Frame { last: Some(last), turn: Seat::new(1), views: vec![view("AS"), view(bobs_hand)] }
    }

    fn told_to_bob(now: Frame) -> String {
        frame_move(
            "eights",
            &SeatNames::new(["ann", "bob"], Seat::new(1)),
            &frame("3H", "KS", MoveEffects::default(), 0),
            &now,
        )
        .unwrap()
    }

    #[test]
    fn a_move_is_told_with_what_it_set_off() {
        let (none, bob) = (MoveEffects::default(), Seat::new(1).unwrap());
        let paid = MoveEffects { took: Some(CardsTaken { seat: bob, cards: 2 }), reshuffled: true, ..none };
        for (now, sentence) in [
            (frame("8C:H", "KS", none, 0), "ann plays 8♣ and names hearts."),
            (frame("draw", "KS", none, 0), "ann draws a card."),
            (frame("pass", "KS", none, 0), "Out of time: ann passes."),
            (frame("QH", "KS", MoveEffects { skipped: Some(bob), ..none }, 0), "ann plays Q♥. You are skipped."),
            (frame("AH", "KS", MoveEffects { reversed: true, ..none }, 0), "ann plays A♥. Play changes direction."),
            (frame("2H", "KS", none, 4), "ann plays 2♥. You must play a two or take 4 cards."),
            (
                frame("2H", "KS 3D 4C", paid, 0),
                "ann plays 2♥. You take 2 cards (3♦, 4♣) and lose the turn. The pile is shuffled into a new stock.",
            ),
        ] {
            assert_eq!(told_to_bob(now), sentence);
        }
    }
}
