//! What is worth telling about a table that is not being shown.

use protocol::{State, Status};

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Alert {
    /// A place is kept for the player: by a challenge, for a rematch or for a fixture.
    Offered,
    Began,
    YourTurn,
    /// With a result, or closed because it was declined or taken back.
    Ended,
}

impl Alert {
    /// None at a table that the player only watches.
    pub fn between(before: Option<&State>, now: &State) -> Option<Alert> {
        let was = |holds: fn(&State) -> bool| before.is_some_and(holds);
        // A fixture that needs no consent is running when its players first hear of it.
        let is_new = before.map_or(now.season.is_some(), |before| before.status == Status::Waiting);
        match now.status {
            Status::Over => was(State::is_mine).then_some(Alert::Ended),
            _ if !now.is_mine() => None,
            Status::Waiting => (now.awaits_me() && !was(State::awaits_me)).then_some(Alert::Offered),
            Status::Playing if is_new => Some(Alert::Began),
            Status::Playing => (now.needs_me() && !was(State::needs_me)).then_some(Alert::YourTurn),
        }
    }
}
