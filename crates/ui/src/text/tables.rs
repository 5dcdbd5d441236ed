//! The tables that one person sits at or watches. One is in front: it is narrated, and typed moves go to it.

use std::sync::Arc;

use protocol::{Code, Player, State, Status, limits};

use super::session::Complaint;

/// As many as a server lets one connection have.
const MOST: usize = limits::TABLES + limits::WATCHED;

#[derive(Default)]
pub struct Tables {
    /// In the order of their arrival.
    known: Vec<Known>,
    front: Option<Code>,
    /// Whether the table in front has been described since it came there.
    pub introduced: bool,
    pub last_finished: Option<Code>,
}

struct Known {
    state: Arc<State>,
    /// As it was shown while the game ran.
    first_seal: Option<Arc<str>>,
}

impl Tables {
    pub fn get(&self, table: Code) -> Option<Arc<State>> {
        self.all().find(|state| state.table == table).cloned()
    }

    pub fn all(&self) -> impl Iterator<Item = &Arc<State>> {
        self.known.iter().map(|known| &known.state)
    }

    pub fn current(&self) -> Option<Arc<State>> {
        self.get(self.front?)
    }

    pub fn here(&self) -> Result<Arc<State>, Complaint> {
        self.current().ok_or_else(|| "you are not at a table: type play, new or join".into())
    }

    pub fn is_in_front(&self, table: Code) -> bool {
        self.front == Some(table)
    }

    /// The table's state may be yet to come.
    pub fn bring_to_front(&mut self, table: Code) {
        self.known.retain(|known| known.state.table == table || known.state.status != Status::Over);
        (self.front, self.introduced) = (Some(table), false);
    }

    /// Whether a new table may come to the front without taking anyone from a game.
    pub fn front_is_free(&self) -> bool {
        self.front.is_none() || self.current().is_some_and(|state| state.status == Status::Over)
    }

    /// Another table at which the person has a move to make or a place to take.
    pub fn calling(&self) -> Option<Code> {
        self.all().find(|state| !self.is_in_front(state.table) && is_calling(state)).map(|state| state.table)
    }

    pub fn first_seal(&self, table: Code) -> Option<&str> {
        self.known.iter().find(|known| known.state.table == table)?.first_seal.as_deref()
    }

    pub fn update(&mut self, state: Arc<State>) {
        let seal = state.seal.clone().filter(|_| state.status == Status::Playing);
        if state.status == Status::Over {
            self.last_finished = Some(state.table);
        }
        if let Some(known) = self.known.iter_mut().find(|known| known.state.table == state.table) {
            *known = Known { state, first_seal: known.first_seal.take().or(seal) };
            return;
        }
        if self.known.len() == MOST {
            self.known.remove(0);
        }
        self.known.push(Known { state, first_seal: seal });
    }

    pub fn forget(&mut self, table: Code) {
        self.known.retain(|known| known.state.table != table);
        self.front = self.front.filter(|&front| front != table);
    }
}

fn my_place(state: &State) -> Option<&Player> {
    state.players.get(state.you?.index())
}

/// Whether the person has a seat in a game that is not over for them.
pub fn is_mine(state: &State) -> bool {
    state.status != Status::Over && my_place(state).is_some_and(|me| !me.resigned)
}

pub fn awaits_me(state: &State) -> bool {
    state.status == Status::Waiting && my_place(state).is_some_and(|me| me.awaited)
}

pub fn is_calling(state: &State) -> bool {
    !state.legal.is_empty() || awaits_me(state)
}

/// Whether this deal is over and its match is not.
pub fn match_goes_on(state: &State) -> bool {
    let won = state.result.as_ref().is_some_and(|result| !result.winners.is_empty());
    won && state.score.as_ref().is_some_and(|score| score.winners.is_empty())
}
