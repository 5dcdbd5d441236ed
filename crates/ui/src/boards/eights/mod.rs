//! Crazy Eights: choosing a move with the arrows, the mouse, or by typing the card.

pub mod cards;
mod hand;
mod layout;

use games::eights::{self, Card, Cards, Move, Rank, Suit};
use protocol::View;
use ratatui::layout::{Position, Rect};

use super::{Act, Board, Scene};
use crate::shell::{Canvas, Hint, Input, Key, Mouse};

/// What the cursor can be on.
#[derive(Clone, Copy, Debug, PartialEq)]
enum Target {
    Card(Card),
    /// Draws, or passes once that is the move.
    Stock,
    Suit(Suit),
}

#[derive(Default)]
pub struct Eights {
    /// Where the player has put the cursor. See [`Eights::cursor`].
    pointed: Option<Target>,
    /// The first half of a typed card.
    rank: Option<Rank>,
    /// The eight for which a suit is being chosen, and the suit under the cursor.
    naming: Option<(Card, Suit)>,
    /// The suit of a hint that is an eight.
    hinted: Option<Suit>,
    /// Where things were last drawn, the topmost last.
    places: Vec<(Rect, Target)>,
}

fn playable(scene: &Scene) -> Cards {
    let card = |name: &str| name.split(':').next()?.parse::<Card>().ok();
    scene.legal.iter().filter_map(|name| card(name)).collect()
}

fn hand(scene: &Scene) -> Cards {
    if let View::Eights(eights::View { hand: Some(hand), .. }) = scene.view { *hand } else { Cards::NONE }
}

/// The cursor's stops, from left to right.
fn targets(scene: &Scene) -> Vec<Target> {
    let stock = (scene.allows("draw") || scene.allows("pass")).then_some(Target::Stock);
    playable(scene).iter().map(Target::Card).chain(stock).collect()
}

fn suit_of(key: char) -> Option<Suit> {
    Suit::read_typed(key.encode_utf8(&mut [0; 4]))
}

fn rank_of(key: char) -> Option<Rank> {
    let key = if key.eq_ignore_ascii_case(&'t') { '1' } else { key.to_ascii_uppercase() };
    Rank::ALL.into_iter().find(|rank| rank.name().starts_with(key))
}

impl Eights {
    /// Unless the player has moved it, the cursor is on the first playable card, and spares the eights.
    fn cursor(&self, scene: &Scene) -> Option<Target> {
        let targets = targets(scene);
        let ordinary = (playable(scene) - Cards::EIGHTS).iter().next().map(Target::Card);
        self.pointed.filter(|pointed| targets.contains(pointed)).or(ordinary).or(targets.first().copied())
    }

    /// The choice of a suit ends by itself when the clock takes the turn.
    fn naming(&self, scene: &Scene) -> Option<(Card, Suit)> {
        self.naming.filter(|&(card, suit)| scene.allows(&Move::Play(card, Some(suit)).to_string()))
    }

    fn step(&mut self, scene: &Scene, step: isize) -> Act {
        let (targets, cursor) = (targets(scene), self.cursor(scene));
        if let Some(at) = targets.iter().position(|&target| Some(target) == cursor) {
            self.pointed = Some(targets[(at as isize + step).rem_euclid(targets.len() as isize) as usize]);
        }
        Act::Used
    }

    fn choose(&mut self, scene: &Scene, target: Target) -> Act {
        let chosen = match (target, self.naming(scene)) {
            (Target::Suit(suit), Some((card, _))) => Move::Play(card, Some(suit)),
            (Target::Suit(_), None) => return Act::Ignored,
            (Target::Stock, _) if scene.allows("pass") => Move::Pass,
            (Target::Stock, _) => Move::Draw,
            (Target::Card(card), _) if playable(scene).contains(card) && !scene.allows(card.name()) => {
                let held = |suit: &Suit| ((hand(scene) - Cards::EIGHTS) & Cards::of_suit(*suit)).len();
                let suit = self.hinted.or(Suit::ALL.into_iter().max_by_key(held));
                (self.pointed, self.naming) = (Some(target), suit.map(|suit| (card, suit)));
                return Act::Used;
            }
            (Target::Card(card), _) => Move::Play(card, None),
        };
        self.make(chosen)
    }

    fn make(&mut self, chosen: Move) -> Act {
        (self.pointed, self.naming, self.hinted) = (None, None, None);
        Act::Move(chosen.to_string().into())
    }

    fn click(&mut self, scene: &Scene, at: Position) -> Act {
        match self.places.iter().rfind(|(place, _)| place.contains(at)) {
            Some(&(_, target)) => self.choose(scene, target),
            None => self.naming.take().map_or(Act::Ignored, |_| Act::Used),
        }
    }

    fn name_suit(&mut self, scene: &Scene, (card, suit): (Card, Suit), key: Key) -> Act {
        let beside = |steps: usize| Some((card, Suit::ALL[(suit as usize + steps) % Suit::ALL.len()]));
        self.naming = match key {
            Key::Enter | Key::Char(' ') => return self.choose(scene, Target::Suit(suit)),
            Key::Char(typed) if let Some(suit) = suit_of(typed) => return self.choose(scene, Target::Suit(suit)),
            Key::Char('?') | Key::F1 => return Act::Ignored,
            Key::Left | Key::BackTab => beside(3),
            Key::Right | Key::Tab => beside(1),
            Key::Esc | Key::Backspace => None,
            _ => self.naming,
        };
        Act::Used
    }

    fn press(&mut self, scene: &Scene, key: Key) -> Act {
        match (key, self.rank.take()) {
            (Key::Char(typed), Some(rank)) if let Some(suit) = suit_of(typed) => {
                return self.choose(scene, Target::Card(Card::new(rank, suit)));
            }
            (Key::Char('0'), rank) => self.rank = rank,
            (Key::Char(typed), _) if let Some(rank) = rank_of(typed) => {
                self.rank = Some(rank);
                self.pointed = (playable(scene) & Cards::of_rank(rank)).iter().next().map(Target::Card);
            }
            (Key::Esc | Key::Backspace, Some(_)) => {}
            // Enter must not play some other card than the one that was begun.
            (Key::Enter, Some(rank)) if self.pointed.is_none() => self.rank = Some(rank),
            (Key::Enter | Key::Char(' '), _) => {
                return self.cursor(scene).map_or(Act::Used, |target| self.choose(scene, target));
            }
            (Key::Char('d' | 'D'), _) => return self.make(Move::Draw),
            (Key::Char('p' | 'P'), _) => return self.make(Move::Pass),
            (Key::Left | Key::BackTab, _) => return self.step(scene, -1),
            (Key::Right | Key::Tab, _) => return self.step(scene, 1),
            (Key::Up, _) => self.pointed = Some(Target::Stock),
            (Key::Down, _) => self.pointed = None,
            _ => return Act::Ignored,
        }
        Act::Used
    }
}

impl Board for Eights {
    fn draw(&mut self, scene: &Scene, canvas: &mut Canvas, area: Rect) -> Rect {
        let View::Eights(view) = scene.view else { return area };
        let (places, room) = layout::draw(self, scene, view, canvas, area);
        self.places = places;
        room
    }

    fn input(&mut self, scene: &Scene, input: Input) -> Act {
        self.naming = self.naming(scene);
        match (input, self.naming) {
            (Input::Mouse(Mouse::Press, at), _) => self.click(scene, at),
            (Input::Key(key), Some(naming)) => self.name_suit(scene, naming, key),
            (Input::Key(key), None) => self.press(scene, key),
            _ => Act::Ignored,
        }
    }

    fn point_at(&mut self, name: &str) -> String {
        (self.pointed, self.hinted) = match name.parse() {
            Ok(Move::Play(card, suit)) => (Some(Target::Card(card)), suit),
            _ => (Some(Target::Stock), None),
        };
        match (self.pointed, self.hinted) {
            (Some(Target::Card(card)), Some(suit)) => format!("play {card} and name {}", suit.word()),
            (Some(Target::Card(card)), None) => format!("play {card}"),
            _ => name.into(),
        }
    }

    fn hints(&self, scene: &Scene) -> Vec<Hint> {
        if self.naming(scene).is_some() {
            return vec![Hint::new("s h d c", "name a suit"), Hint::new("←→", "choose"), Hint::new("enter", "play")];
        } else if self.rank.is_some() {
            return vec![Hint::new("s h d c", "the card's suit")];
        }
        let plays = !playable(scene).is_empty();
        Hint::those([
            (plays, Hint::new("←→", "choose")),
            (plays, Hint::new("enter", "play")),
            (scene.allows("draw"), Hint::new("d", "draw")),
            (scene.allows("pass"), Hint::new("p", "pass")),
        ])
    }

    fn keys(&self) -> Vec<Hint> {
        vec![
            Hint::new("←→", "choose among the playable cards, which are raised, and the stock"),
            Hint::new("enter", "play the chosen card, or draw from the stock"),
            Hint::new("qc 10h 8s", "play a card by typing its rank and then its suit"),
            Hint::new("click", "play a card, or draw from the stock"),
            Hint::new("d", "draw"),
            Hint::new("p", "pass, when nothing fits and nothing can be drawn"),
        ]
    }
}
