//! The states that bots get wrong, and the tables at which they come up.

use games::eights::{self, Cards, Rank};
use games::{Kind, Options, Value, View};
use protocol::State;

/// What a good bot does, and the states in which it has to.
pub type Situation = (&'static str, fn(&State) -> bool);

/// What the bot's opponents and the arena do to be awkward.
#[derive(Clone, Copy, PartialEq)]
pub enum Twist {
    None,
    /// In every third game they make the last move that is listed, which in Crazy Eights empties the stock.
    Stalling,
    Resigning,
    /// States carry names that are not ASCII, and fields that do not exist yet.
    Novelty,
}

pub struct Stage {
    pub seats: usize,
    pub options: Options,
    pub twist: Twist,
    /// Whether a deal, as the bot sees it, leads to the rarer situations. Every other game starts from such a one.
    pub is_promising: fn(&State) -> bool,
    /// A state counts for the first of these that it fits.
    pub situations: &'static [Situation],
}

fn stage(seats: usize, options: &[(&str, &str)], twist: Twist, situations: &'static [Situation]) -> Stage {
    let options = options.iter().map(|&(name, value)| (name, Value::from(value))).collect();
    Stage { seats, options, twist, is_promising: |_| true, situations }
}

fn pile(state: &State, holds: fn(&eights::View) -> bool) -> bool {
    matches!(&state.view, Some(View::Eights(view)) if holds(view))
}

fn holds_three_eights(state: &State) -> bool {
    pile(state, |view| view.hand.is_some_and(|hand| (hand & Cards::EIGHTS).len() >= 3))
}

fn any_legal(state: &State, holds: fn(&str) -> bool) -> bool {
    state.legal.iter().any(|legal| holds(legal))
}

const ORDINARY: Situation = ("plays an ordinary turn", |_| true);
const ANY_GAME: &[Situation] = &[
    ("makes the first move", |state| state.last.is_none()),
    ("makes the only move that is left", |state| state.legal.len() == 1),
    ORDINARY,
];
const EIGHTS: &[Situation] = &[
    ("passes when it must", |state| state.legal == ["pass"]),
    ("draws when nothing fits", |state| state.legal == ["draw"]),
    ("plays an eight that is its last card", |state| any_legal(state, |name| name.starts_with('8') && name.len() == 2)),
    ("names a suit with an eight", |state| any_legal(state, |name| name.contains(':'))),
    ("plays on when the stock is empty", |state| pile(state, |view| view.stock == 0)),
    ("follows the suit named with an eight", |state| pile(state, |view| view.suit != view.top.suit())),
    ("reads a ten, whose name is longer", |state| {
        any_legal(state, |name| name.starts_with("10")) || pile(state, |view| view.top.rank() == Rank::Ten)
    }),
    ORDINARY,
];
const SPECIAL_CARDS: &[Situation] = &[
    ("answers a stacked two", |state| pile(state, |view| view.debt > 0)),
    ("plays with skips and reversals", |_| true),
];
const DRAWING_RULES: &[Situation] = &[
    ("plays with a reshuffled pile", |state| pile(state, |view| view.effects.reshuffled)),
    ("keeps to a draw limit", |state| pile(state, |view| view.draws_left == Some(0))),
];
const FULL_TABLE: &[Situation] = &[
    ("plays on after another resigns", |state| state.players.iter().any(|player| player.resigned)),
    ("plays at a full table", |_| true),
];
const NOVELTY: &[Situation] = &[("ignores unknown fields, and reads UTF-8", |_| true)];

pub fn stages(kind: &Kind) -> Vec<Stage> {
    let (fewest, most) = kind.about.seats.clone().into_inner();
    let mut stages = match kind.name() {
        "eights" => vec![
            Stage { is_promising: holds_three_eights, ..stage(2, &[], Twist::Stalling, EIGHTS) },
            stage(3, &[("twos", "stack"), ("queens_skip", "yes"), ("aces_reverse", "yes")], Twist::None, SPECIAL_CARDS),
            stage(4, &[("draw_limit", "1"), ("reshuffle", "yes"), ("hand", "10")], Twist::Stalling, DRAWING_RULES),
        ],
        _ => vec![stage(fewest, &[], Twist::None, ANY_GAME)],
    };
    stages.extend((most > 2).then(|| stage(most, &[], Twist::Resigning, FULL_TABLE)));
    stages.push(stage(fewest, &[], Twist::Novelty, NOVELTY));
    stages
}
