//! A way to write down a position with only the cards that matter.

mod bots;
mod deck;
mod expert;
mod family;
mod house;
mod plain;

use super::stock::Stock;
use super::*;
use crate::tests::TestedGame;
use crate::{EndReason, OptionDomain, Rng, Value};

fn listed(names: &str) -> impl Iterator<Item = Card> {
    names.split_whitespace().map(|name| name.parse().unwrap())
}

fn cards(names: &str) -> Cards {
    listed(names).collect()
}

fn seat(index: usize) -> Seat {
    Seat::new(index).unwrap()
}

fn took(index: usize, cards: u8) -> Option<CardsTaken> {
    Some(CardsTaken { seat: seat(index), cards })
}

/// Reads `mau-mau skip=9 reshuffle=true`.
pub(super) fn options(rules: &str) -> Options {
    let mut options = Options::default();
    for rule in rules.split_whitespace() {
        let Some((name, value)) = rule.split_once('=') else {
            let preset = Eights::SPEC.presets.iter().find(|preset| preset.name == rule).unwrap();
            options.0.extend(preset.options.iter().map(|(name, value)| ((*name).into(), value.clone())));
            continue;
        };
        let value = match Eights::SPEC.options.iter().find(|spec| spec.name == name).unwrap().domain {
            OptionDomain::Choice(_) => Value::Choice(value.into()),
            _ => Value::from(value),
        };
        options.0.insert(name.into(), value);
    }
    options
}

/// Seat 0 is in turn, and the stock is empty until it is given.
fn table(top: &str, hands: &[&str]) -> Eights {
    let held = std::array::from_fn(|seat| cards(hands.get(seat).unwrap_or(&"")));
    let position = Position::new(hands.len(), HouseRules::PLAIN, held, Stock::unknown(0), top.parse().unwrap());
    Eights { position, secret: Secret::derive(0, 0) }
}

impl Eights {
    fn stock(mut self, names: &str) -> Eights {
        self.position.stock = Stock::of(listed(names));
        self
    }

    fn buried(mut self, names: &str) -> Eights {
        self.position.buried = cards(names);
        self
    }

    fn rules(mut self, rules: &str) -> Eights {
        self.position.house = HouseRules::from(&options(rules));
        self.position.special = self.position.house.special();
        self.position.update_fitting();
        self
    }

    #[track_caller]
    fn after(mut self, moves: &str) -> Eights {
        for name in moves.split_whitespace() {
            assert_eq!(self.apply(name.parse().unwrap()).err(), None, "{name}");
        }
        self
    }

    fn without(mut self, leaver: usize) -> Eights {
        self.resign(seat(leaver));
        self
    }

    #[track_caller]
    fn refusal(&self, name: &str) -> String {
        self.clone().apply(name.parse().unwrap()).unwrap_err().to_string()
    }

    fn moves(&self) -> String {
        self.legal().map(|legal| legal.to_string()).collect::<Vec<_>>().join(" ")
    }

    fn held(&self, index: usize) -> Cards {
        self.view(Some(seat(index))).hand.unwrap()
    }

    fn mover(&self) -> usize {
        self.turn().unwrap().index()
    }

    fn ending(&self) -> (Vec<usize>, EndReason) {
        let outcome = self.outcome().unwrap();
        (outcome.winners.iter().map(Seat::index).collect(), outcome.reason)
    }

    fn stock_cards(&self) -> Vec<Card> {
        let mut stock = self.position.stock;
        std::iter::from_fn(|| stock.take()).collect()
    }

    /// Every card on the table, sorted, as often as it is there.
    fn census(&self) -> Vec<Card> {
        let Position { hands, buried, top, .. } = self.position;
        let mut all: Vec<_> = hands.into_iter().chain([buried, top.into()]).flat_map(Cards::iter).collect();
        all.extend(self.stock_cards());
        all.sort();
        all
    }
}

impl TestedGame for Eights {
    /// Between two reshuffles each card is drawn and played once at most, with a round of passes after each.
    const LONGEST: usize = (MAX_RESHUFFLES as usize + 1) * 2 * 104 * 9;

    fn every_move() -> Vec<Move> {
        let named = || Suit::ALL.map(Some).into_iter().chain([None]);
        let plays = CardSet::PACK.iter().flat_map(|card| named().map(move |suit| Move::Play(card, suit)));
        let calls = CardSet::PACK.iter().flat_map(|card| Suit::ALL.map(|suit| Move::PlayAndCall(card, suit)));
        plays
            .chain(calls)
            .chain(CardSet::PACK.iter().map(Move::PlayAndContinue))
            .chain([Move::Draw, Move::Pass])
            .collect()
    }

    fn assert_conserved(&self, before: &Self) {
        let leaver = before.position.playing.iter().find(|&seat| !self.position.playing.contains(seat));
        let mut all = self.census();
        all.extend(leaver.into_iter().flat_map(|seat| before.held(seat.index()).iter()));
        all.sort();
        assert_eq!(all, before.census());
        if usize::from(self.position.seats) == self.position.playing.len() {
            assert!(all.into_iter().eq(self.position.house.deck().iter()));
        }
    }

    fn redealt(&self, viewer: Option<Seat>, rng: &mut Rng) -> Self {
        let others = || self.position.playing.iter().filter(|&seat| Some(seat) != viewer).map(Seat::index);
        let mut hidden = self.stock_cards();
        hidden.extend(others().flat_map(|other| self.held(other).iter()));
        rng.shuffle(&mut hidden);
        let (mut position, mut hidden) = (self.position, hidden.into_iter());
        for other in others() {
            position.hands[other] = hidden.by_ref().take(self.held(other).len()).collect();
        }
        position.stock = Stock::of(hidden);
        Eights { position, secret: Secret::derive(rng.u64(..), 0) }
    }

    /// A draw is listed last, and who always draws never goes out while there is a card to be had.
    fn stall(legal: &[Move]) -> Move {
        legal[legal.len() - 1]
    }
}
