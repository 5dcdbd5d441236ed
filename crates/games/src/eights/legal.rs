//! Which moves the player in turn may make, and why not the others.

use super::{Card, CardSet, Move, Position, Rank, Suit};

#[derive(Debug, PartialEq, thiserror::Error)]
pub enum Refusal {
    #[error("the game is over")]
    Over,
    #[error("you do not hold {0}")]
    NotHeld(Card),
    #[error("{card} matches neither {} nor {}", suit.symbol(), top.rank().name())]
    NoMatch { card: Card, suit: Suit, top: Card },
    #[error("{card} is neither of the named suit, {}, nor {}", suit.symbol(), wild.with_article())]
    NotTheNamedSuit { card: Card, suit: Suit, wild: Rank },
    #[error("you owe {debt} from the stock: only {} passes that on", rank.with_article())]
    InDebt { debt: u8, rank: Rank },
    #[error("you must go on with another {}", .0.word())]
    MustContinue(Rank),
    #[error("name a suit with {0}")]
    SuitMissing(Card),
    #[error("only {} names a suit, and {card} is none", wild.with_article())]
    NotWild { card: Card, wild: Rank },
    #[error("nobody calls the last card at this table")]
    NoCalling,
    #[error("the last card is called with the play that leaves you one card")]
    NotDue,
    #[error("you play one card a turn at this table")]
    OneCardATurn,
    #[error("a wild card is played by itself")]
    WildIsAlone,
    #[error("you hold no other {}", .0.word())]
    NoOther(Rank),
    #[error("the stock is empty")]
    StockEmpty,
    #[error("you may draw only {0} in a turn")]
    DrawLimit(u8),
    #[error("you cannot pass while you can draw")]
    CanDraw,
    #[error("you cannot pass while you can play {0}")]
    CanPlay(Card),
}

impl Position {
    /// The cards that the player in turn may play.
    #[inline]
    pub(super) fn playable(&self) -> CardSet {
        self.hand().distinct() & self.fitting
    }

    #[inline]
    pub(super) fn may_draw(&self) -> bool {
        !self.stock.is_empty() && self.played == 0 && (self.house.draw_limit == 0 || self.draws < self.house.draw_limit)
    }

    /// The only move of a player who has nothing playable.
    #[inline]
    pub(super) fn draw_or_pass(&self) -> Move {
        if self.may_draw() { Move::Draw } else { Move::Pass }
    }

    /// Whether a suit is named with `card`: with a wild one, unless it is the last of the hand.
    #[inline]
    pub(super) fn needs_suit(&self, card: Card) -> bool {
        self.house.wilds().contains(card) & !(self.hand() - card).is_empty()
    }

    /// Whether the next card is played with the call.
    #[inline]
    pub(super) fn check_call(&self) -> Result<(), Refusal> {
        match self.house.call_penalty {
            0 => Err(Refusal::NoCalling),
            _ if self.hand().len() != 2 => Err(Refusal::NotDue),
            _ => Ok(()),
        }
    }

    /// Whether another card can follow `card` in this turn.
    #[inline]
    pub(super) fn check_continue(&self, card: Card) -> Result<(), Refusal> {
        if !self.house.several {
            Err(Refusal::OneCardATurn)
        } else if card.rank() == self.house.wild {
            Err(Refusal::WildIsAlone)
        } else if ((self.hand() - card) & card.peers()).is_empty() {
            Err(Refusal::NoOther(card.rank()))
        } else {
            Ok(())
        }
    }

    /// A play with the call comes before the same without it, so that a bot that knows nothing of calling still calls.
    pub fn legal(&self) -> impl Iterator<Item = Move> {
        let plays = self.playable().iter().flat_map(move |card| {
            let names = self.needs_suit(card);
            let suits = Suit::ALL.into_iter().filter(move |&suit| names || suit == card.suit());
            let calls = suits.clone().filter(|_| self.check_call().is_ok());
            let calls = calls.map(move |suit| Move::PlayAndCall(card, suit));
            let plain = suits.map(move |suit| Move::Play(card, names.then_some(suit)));
            calls.chain(plain).chain(self.check_continue(card).map(|()| Move::PlayAndContinue(card)))
        });
        let other = (self.may_draw() || self.playable().is_empty()).then(|| self.draw_or_pass());
        plays.chain(other).filter(|_| self.outcome.is_none())
    }

    /// The move as it would be recorded, or why it is not allowed.
    pub fn check(&self, chosen: Move) -> Result<Move, Refusal> {
        let (playable, wild) = (self.playable(), self.house.wild);
        if self.outcome.is_some() {
            return Err(Refusal::Over);
        } else if let Some((card, _)) = chosen.played().filter(|&(card, _)| !playable.contains(card)) {
            return Err(self.why_unplayable(card));
        }
        match chosen {
            Move::Draw | Move::Pass if self.played > 0 => Err(Refusal::MustContinue(self.top.rank())),
            Move::Draw if self.may_draw() => Ok(chosen),
            Move::Draw if self.stock.is_empty() => Err(Refusal::StockEmpty),
            Move::Draw => Err(Refusal::DrawLimit(self.house.draw_limit)),
            Move::Pass if self.may_draw() => Err(Refusal::CanDraw),
            Move::Pass => playable.iter().next().map_or(Ok(chosen), |card| Err(Refusal::CanPlay(card))),
            Move::Play(card, None) if self.needs_suit(card) => Err(Refusal::SuitMissing(card)),
            Move::Play(card, Some(_)) if card.rank() != wild => Err(Refusal::NotWild { card, wild }),
            Move::Play(card, named) => Ok(Move::Play(card, named.filter(|_| self.needs_suit(card)))),
            Move::PlayAndCall(card, suit) if card.rank() != wild && suit != card.suit() => {
                Err(Refusal::NotWild { card, wild })
            }
            Move::PlayAndCall(..) => self.check_call().map(|()| chosen),
            Move::PlayAndContinue(card) => self.check_continue(card).map(|()| chosen),
        }
    }

    fn why_unplayable(&self, card: Card) -> Refusal {
        let (top, suit, wild) = (self.top, self.suit, self.house.wild);
        if !self.hand().distinct().contains(card) {
            Refusal::NotHeld(card)
        } else if self.played > 0 {
            Refusal::MustContinue(top.rank())
        } else if self.debt > 0 {
            Refusal::InDebt { debt: self.debt, rank: top.rank() }
        } else if top.rank() == wild {
            Refusal::NotTheNamedSuit { card, suit, wild }
        } else {
            Refusal::NoMatch { card, suit, top }
        }
    }
}
