//! A game's position as lines of text: all that a newcomer needs to choose a move.

use games::eights::{self, Card, Cards, Rank};
use games::ttt::{self, Square};
use protocol::{Seat, State, Status, View};

use crate::words::{Names, Spelling, count, duration, list};

/// The pile and the others' card counts, or the board.
pub fn table(names: &Names, view: &View, spelling: Spelling) -> Vec<String> {
    match view {
        View::Eights(view) => {
            let others = names.seats().zip(&view.counts).filter(|&(seat, &cards)| !names.is_you(seat) && cards > 0);
            let others: Vec<_> =
                others.map(|(seat, cards)| format!("{} has {}", names.name(seat), count(cards, "card"))).collect();
            let direction = if view.reversed && view.counts.len() > 2 { " Play runs backwards." } else { "" };
            vec![pile(view), format!("{}.{direction}", others.join(", "))]
        }
        View::Ttt(view) => board(view, spelling),
        View::Unknown {} => vec!["This parlor is too old to show this game.".into()],
    }
}

pub fn pile(view: &eights::View) -> String {
    let stock = if view.stock == 0 { "empty".into() } else { count(view.stock, "card") };
    format!("Pile: {}. Suit to follow: {}. Stock: {stock}.", view.top, view.suit.word())
}

/// Free squares show the number to type.
pub fn board(view: &ttt::View, spelling: Spelling) -> Vec<String> {
    let shown = |square: Square| view.board.mark(square).map_or_else(|| square.to_string(), String::from);
    let squares: Vec<_> = Square::all().map(shown).collect();
    let row = |(row, name): (&[String], &str)| match spelling {
        Spelling::Words => format!("{name} row: {}.", row.join(", ")),
        _ => format!("  {}", row.join(" | ")),
    };
    squares.chunks(3).zip(["Top", "Middle", "Bottom"]).map(row).collect()
}

/// Sorted by suit, with the `playable` ones in brackets.
pub fn cards(hand: Cards, playable: Cards, spelling: Spelling) -> String {
    if hand.is_empty() {
        return "no cards".into();
    }
    let shown = |card: Card| if playable.contains(card) { format!("[{card}]") } else { card.to_string() };
    hand.iter().map(shown).collect::<Vec<_>>().join(if spelling == Spelling::Words { ", " } else { " " })
}

pub fn playable(state: &State) -> Cards {
    let card = |name: &protocol::SmolStr| match name.parse() {
        Ok(eights::Move::Play(card, _)) => Some(card),
        _ => None,
    };
    state.legal.iter().filter_map(card).collect()
}

pub fn own_hand(state: &State, spelling: Spelling) -> Option<String> {
    let Some(View::Eights(view)) = &state.view else { return None };
    let hand = view.hand.filter(|hand| !hand.is_empty())?;
    Some(format!("Your hand: {}", cards(hand, playable(state), spelling)))
}

/// Whose turn it is, and for one's own, the moves to choose from.
pub fn turn(state: &State) -> Option<String> {
    let seat = state.turn.filter(|_| state.status == Status::Playing)?;
    if state.legal.is_empty() {
        return Some(format!("It is {}'s turn.", Names::of(state).name(seat)));
    }
    let clock = state.clock_ms.map(|left| format!(" ({})", duration(left.div_ceil(1000)))).unwrap_or_default();
    let choice = match &state.view {
        Some(View::Eights(view)) => eights_choice(state, view),
        Some(View::Ttt(_)) => format!("type the number of a free square for your {}", mark(seat)),
        _ => format!("type {}", list(&state.legal, "or")),
    };
    Some(format!("Your turn{clock}: {choice}."))
}

fn mark(seat: Seat) -> char {
    if seat == Seat::FIRST { 'X' } else { 'O' }
}

fn eights_choice(state: &State, view: &eights::View) -> String {
    let other = state.legal.iter().find(|name| !matches!(name.parse(), Ok(eights::Move::Play(..))));
    let other = other.map(|name| match (view.debt, view.draws_left) {
        (0, Some(left)) if name == "draw" => format!("draw ({left} left)"),
        (0, _) => name.to_string(),
        (debt, _) => format!("{name} to take {}", count(debt, "card")),
    });
    match (list(playable(state).iter(), "or"), other) {
        (cards, Some(other)) if cards.is_empty() => format!("nothing fits, so type {other}"),
        (cards, Some(other)) => format!("play {cards}, or {other}"),
        (cards, None) => format!("play {cards}"),
    }
}

/// How to type a card, with one from the person's own hand. None in other games.
pub fn lesson(state: &State) -> Option<String> {
    let Some(View::Eights(view)) = &state.view else { return None };
    let card = playable(state).iter().min_by_key(|card| card.rank() == Rank::Eight).or(view.hand?.iter().next())?;
    Some(format!(
        "Match the pile's suit or rank, or play an eight; what fits is in brackets. \
         Type a card by its rank and its suit's letter: {} is {card}. Type rules to learn more.",
        card.name().to_lowercase()
    ))
}
