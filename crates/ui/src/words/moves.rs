//! What has just happened, so that nobody wonders why their turn went by.

use games::RESIGN;
use games::eights::{self, Cards};
use protocol::{Frame, Move, Seat, State, View};

use super::{Names, count, safe};

/// The move that led to `now`, and what it set off. With the state just `before` it, one's own new cards are named.
pub fn last_move(before: Option<&State>, now: &State) -> Option<String> {
    let before = before.filter(|before| before.table == now.table && now.seq.checked_sub(1) == Some(before.seq));
    let gained = |seat| match before {
        Some(before) if now.you == Some(seat) => new_cards(before.view.as_ref(), now.view.as_ref()),
        _ => Cards::NONE,
    };
    Some(tell(&Names::of(now), now.last.as_ref()?, now.view.as_ref(), now.turn, &gained))
}

/// The same for a replay, in which everyone's new cards are named.
pub fn frame_move(names: &Names, before: &Frame, now: &Frame) -> Option<String> {
    let gained = |seat: Seat| new_cards(before.views.get(seat.index()), now.views.get(seat.index()));
    Some(tell(names, now.last.as_ref()?, now.views.first(), now.turn, &gained))
}

fn new_cards(before: Option<&View>, now: Option<&View>) -> Cards {
    let hand = |view: Option<&View>| match view {
        Some(View::Eights(view)) => view.hand,
        _ => None,
    };
    hand(now).zip(hand(before)).map_or(Cards::NONE, |(now, before)| now - before)
}

fn tell(names: &Names, made: &Move, view: Option<&View>, turn: Option<Seat>, gained: &dyn Fn(Seat) -> Cards) -> String {
    let sentences = match (view, made.name.parse()) {
        _ if made.name == RESIGN => vec![names.does(made.seat, "resign.", "resigns.")],
        (Some(View::Eights(view)), Ok(chosen)) => {
            let mut sentences = Vec::from_iter(eights_move(names, made.seat, chosen, view, gained));
            sentences.extend(effects(names, view, turn, gained));
            sentences
        }
        (Some(View::Ttt(_)), _) => {
            vec![format!("{} square {}.", names.does(made.seat, "mark", "marks"), safe(&made.name))]
        }
        _ => vec![format!("{} {}.", names.does(made.seat, "play", "plays"), safe(&made.name))],
    };
    let excuse = if made.timeout { "Out of time: " } else { "" };
    format!("{excuse}{}", sentences.join(" "))
}

/// None for the move that pays a debt, which its effect tells better.
fn eights_move(
    names: &Names,
    seat: Seat,
    chosen: eights::Move,
    view: &eights::View,
    gained: &dyn Fn(Seat) -> Cards,
) -> Option<String> {
    let plays = names.does(seat, "play", "plays");
    Some(match chosen {
        eights::Move::Play(card, None) => format!("{plays} {card}."),
        eights::Move::Play(card, Some(suit)) => {
            format!("{plays} {card} and {} {}.", if names.is_you(seat) { "name" } else { "names" }, suit.word())
        }
        _ if view.effects.took.is_some() => return None,
        eights::Move::Draw => {
            let card = gained(seat).iter().next().map_or_else(|| "a card".into(), |card| card.to_string());
            format!("{} {card}.", names.does(seat, "draw", "draws"))
        }
        eights::Move::Pass => names.does(seat, "pass.", "passes."),
    })
}

fn effects(names: &Names, view: &eights::View, turn: Option<Seat>, gained: &dyn Fn(Seat) -> Cards) -> Vec<String> {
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
    use games::eights::{Effects, Took};

    use super::*;

    fn frame(made: &str, bobs_hand: &str, effects: Effects, debt: u8) -> Frame {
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
        let last = Move { seat: Seat::FIRST, name: made.into(), timeout: made == "pass" };
        Frame { last: Some(last), turn: Seat::new(1), views: vec![view("AS"), view(bobs_hand)] }
    }

    fn told_to_bob(now: Frame) -> String {
        frame_move(&Names::new(["ann", "bob"], Seat::new(1)), &frame("3H", "KS", Effects::default(), 0), &now).unwrap()
    }

    #[test]
    fn a_move_is_told_with_what_it_set_off() {
        let (none, bob) = (Effects::default(), Seat::new(1).unwrap());
        let paid = Effects { took: Some(Took { seat: bob, cards: 2 }), reshuffled: true, ..none };
        for (now, sentence) in [
            (frame("8C:H", "KS", none, 0), "ann plays 8♣ and names hearts."),
            (frame("draw", "KS", none, 0), "ann draws a card."),
            (frame("pass", "KS", none, 0), "Out of time: ann passes."),
            (frame("QH", "KS", Effects { skipped: Some(bob), ..none }, 0), "ann plays Q♥. You are skipped."),
            (frame("AH", "KS", Effects { reversed: true, ..none }, 0), "ann plays A♥. Play changes direction."),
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
