//! The states of Crazy Eights that outside bots get wrong.

use super::view::View;
use crate::cards::{CardSet, Rank};
use crate::scenario::ORDINARY_TURN;
use crate::{BotTurn, Scenario, ScenarioGroup, Variation};

pub const GROUPS: &[ScenarioGroup] = &[
    ScenarioGroup { is_promising: holds_three_eights, ..ScenarioGroup::new(2, Variation::Stalling, PLAIN_RULES) },
    ScenarioGroup {
        options: &[("twos", "stack"), ("queens_skip", "yes"), ("aces_reverse", "yes")],
        ..ScenarioGroup::new(3, Variation::None, SPECIAL_CARDS)
    },
    ScenarioGroup {
        options: &[("draw_limit", "1"), ("reshuffle", "yes"), ("hand", "10")],
        ..ScenarioGroup::new(4, Variation::Stalling, DRAWING_RULES)
    },
];

const PLAIN_RULES: &[Scenario] = &[
    ("passes when it must", |turn| turn.legal == ["pass"]),
    ("draws when nothing fits", |turn| turn.legal == ["draw"]),
    ("plays an eight that is its last card", |turn| any_legal(turn, |name| name.starts_with('8') && name.len() == 2)),
    ("names a suit with an eight", |turn| any_legal(turn, |name| name.contains(':'))),
    ("plays on when the stock is empty", |turn| sees(turn, |view| view.stock == 0)),
    ("follows the suit named with an eight", |turn| sees(turn, |view| view.suit != view.top.suit())),
    ("reads a ten, whose name is longer", |turn| {
        any_legal(turn, |name| name.starts_with("10")) || sees(turn, |view| view.top.rank() == Rank::Ten)
    }),
    ORDINARY_TURN,
];
const SPECIAL_CARDS: &[Scenario] =
    &[("answers a stacked two", |turn| sees(turn, |view| view.debt > 0)), ("plays with skips and reversals", |_| true)];
const DRAWING_RULES: &[Scenario] = &[
    ("plays with a reshuffled pile", |turn| sees(turn, |view| view.effects.reshuffled)),
    ("keeps to a draw limit", |turn| sees(turn, |view| view.draws_left == Some(0))),
];

fn sees(turn: &BotTurn, holds: fn(&View) -> bool) -> bool {
    turn.view.downcast_ref().is_some_and(holds)
}

fn any_legal(turn: &BotTurn, holds: fn(&str) -> bool) -> bool {
    turn.legal.iter().any(|legal| holds(legal))
}

fn holds_three_eights(turn: &BotTurn) -> bool {
    sees(turn, |view| view.hand.is_some_and(|hand| (hand & CardSet::of_rank(Rank::Eight)).len() >= 3))
}
