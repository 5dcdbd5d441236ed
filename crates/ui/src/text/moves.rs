//! Typed moves. The server's list of legal moves decides; this only finds the words for one that is not in it.

use games::eights::{self, Card, Rank, Refusal, Suit};
use games::{GAMES, Kind, ttt};
use protocol::{Code, ErrorCode, Reply, Request, SmolStr, State, Status, View};

use super::position::playable;
use super::session::{Complaint, Done, Question, Session};
use super::tables::{is_mine, match_goes_on};
use crate::words::{Names, list};

impl Session<'_> {
    pub fn looks_like_a_move(&self, typed: &str) -> bool {
        let listed = self.tables.current().is_some_and(|state| state.legal.iter().any(|name| name == typed));
        let is_read = GAMES.iter().any(|kind| kind.read_typed(typed).is_some()) || eight_in(typed).is_some();
        // `eights` would read as the eight of spades.
        listed || (is_read && !self.is_game(typed.split_whitespace().next().unwrap_or_default()))
    }

    /// Whether the person plays alone against built-in bots, and those are about to move or deal.
    pub fn waits_for_bots(&self) -> bool {
        self.tables.current().is_some_and(|state| {
            let alone = state.players.iter().filter(|player| !player.is_built_in()).count() == 1;
            let thinking = state.status == Status::Playing && state.legal.is_empty() && is_mine(&state);
            self.connected && alone && state.you.is_some() && (thinking || match_goes_on(&state))
        })
    }

    pub async fn make_move(&mut self, typed: &str) -> Done {
        let state = self.my_turn()?;
        let read = Kind::named(&state.game).ok().and_then(|kind| kind.read_typed(typed));
        let name = read.or_else(|| eight_in(typed).map(|eight| eight.name().into())).unwrap_or_else(|| typed.into());
        if state.legal.contains(&name) {
            return self.send_move(state.table, state.seq, name).await;
        }
        match (&state.view, name.parse()) {
            (Some(View::Eights(_)), Ok(eights::Move::Play(card, _))) if playable(&state).contains(card) => {
                self.play_fitting_card(&state, card).await
            }
            (Some(View::Eights(view)), Ok(chosen)) => Err(why_not(&state, view, chosen).to_string().into()),
            (Some(View::Eights(_)), Err(())) => Err("that is no card: type its rank and its suit, such as 9h".into()),
            _ => Err(match name.parse() {
                Ok(square) => ttt::Refusal::Taken(square).to_string().into(),
                Err(()) => format!("you can play {}", list(&state.legal, "or")).into(),
            }),
        }
    }

    fn my_turn(&mut self) -> Result<std::sync::Arc<State>, Complaint> {
        if let Some(table) = self.tables.calling().filter(|_| self.tables.front_is_free()) {
            self.tables.bring_to_front(table);
            return Err("that move was not made: first have a look at your other table".into());
        }
        let state = self.tables.here()?;
        match (state.status, state.turn) {
            _ if !state.legal.is_empty() => Ok(state),
            (Status::Waiting, _) => Err("the game has not begun".into()),
            (Status::Playing, Some(seat)) if is_mine(&state) => {
                Err(format!("it is {}'s turn", Names::of(&state).name(seat)).into())
            }
            (Status::Playing, _) => Err("you are only watching".into()),
            (Status::Over, _) => Err("the game is over".into()),
        }
    }

    /// The card may be played, but it came with a suit that it does not take or without one that it needs.
    async fn play_fitting_card(&mut self, state: &State, card: Card) -> Done {
        if card.rank() != Rank::Eight {
            return Err(Refusal::NoEight(card).to_string().into());
        }
        if state.legal.iter().any(|name| name == card.name()) {
            return self.send_move(state.table, state.seq, card.name().into()).await;
        }
        self.question = Some(Question::Suit { table: state.table, seq: state.seq, eight: card });
        self.page.line(format!("Which suit do you name with {card}: spades, hearts, diamonds or clubs?"));
        Ok(())
    }

    /// False if the line is no answer to the question. Here `d` is diamonds, and no draw.
    pub async fn name_suit(&mut self, table: Code, seq: u64, eight: Card, line: &str) -> Result<bool, Complaint> {
        let still_open = self.tables.current().is_some_and(|state| (state.table, state.seq) == (table, seq));
        match Suit::read_typed(line) {
            Some(_) if !still_open => Err("the game has moved on since that question".into()),
            Some(suit) => {
                let name = eights::Move::Play(eight, Some(suit)).to_string();
                self.send_move(table, seq, name.into()).await.map(|()| true)
            }
            None if still_open && !self.looks_like_a_move(line) && !super::commands::is_command(line) => {
                self.question = Some(Question::Suit { table, seq, eight });
                self.page.line("Type s, h, d or c to name a suit, or make another move.");
                Ok(true)
            }
            None => Ok(false),
        }
    }

    async fn send_move(&mut self, table: Code, seq: u64, name: SmolStr) -> Done {
        match self.link.ask(Request::Move { table: table.into(), seq, name }).await {
            Ok(_) => Ok(()),
            Err(refusal) if refusal.code == ErrorCode::Stale => Err("the game moved on before that arrived".into()),
            Err(refusal) => Err(refusal.into()),
        }
    }

    pub async fn hint(&mut self) -> Done {
        let state = self.my_turn()?;
        let Reply::Hint { name } = self.ask(Request::Hint { table: state.table.into() }).await? else {
            return Err(Complaint::odd_answer());
        };
        self.page.line(match name.parse() {
            Ok(eights::Move::Play(card, Some(suit))) => format!("Hint: play {card} and name {}.", suit.word()),
            Ok(eights::Move::Play(card, None)) => format!("Hint: play {card}."),
            _ => format!("Hint: type {name}."),
        });
        Ok(())
    }
}

/// The eight in `8h wild`, which is a move that lacks a suit and no unknown command.
fn eight_in(typed: &str) -> Option<Card> {
    match eights::Move::read_typed(typed.split([' ', ':']).next()?)? {
        eights::Move::Play(card, _) if card.rank() == Rank::Eight => Some(card),
        _ => None,
    }
}

fn why_not(state: &State, view: &eights::View, chosen: eights::Move) -> Refusal {
    match chosen {
        eights::Move::Play(card, _) if !view.hand.is_some_and(|hand| hand.contains(card)) => Refusal::NotHeld(card),
        eights::Move::Play(..) if view.debt > 0 => Refusal::InDebt(view.debt),
        eights::Move::Play(card, _) if view.top.rank() == Rank::Eight => {
            Refusal::NotTheNamedSuit { card, suit: view.suit }
        }
        eights::Move::Play(card, _) => Refusal::NoMatch { card, suit: view.suit, top: view.top },
        eights::Move::Draw if view.stock == 0 => Refusal::StockEmpty,
        eights::Move::Draw => Refusal::DrawLimit(eights::House::from(&*state.options).draw_limit),
        eights::Move::Pass if state.legal.iter().any(|name| name == "draw") => Refusal::CanDraw,
        eights::Move::Pass => playable(state).iter().next().map_or(Refusal::CanDraw, Refusal::CanPlay),
    }
}
