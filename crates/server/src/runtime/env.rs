//! All that a decision may know beside the state.

use std::time::Duration;

use games::Secret;
use protocol::Code;
use store::{PlayerId, Time};

use crate::services::Services;

pub(crate) trait Env {
    fn now(&self) -> Time;
    fn is_online(&self, player: PlayerId) -> bool;
    /// How much longer the others have to wait for a player who is gone. None for one who is connected.
    fn grace_left(&self, player: PlayerId) -> Option<Duration>;
    fn new_code(&self) -> Code;
    fn new_secret(&self) -> Secret;
}

impl Env for Services {
    fn now(&self) -> Time {
        Services::now(self)
    }

    fn is_online(&self, player: PlayerId) -> bool {
        self.people.find(player).is_some_and(|presence| presence.is_online())
    }

    fn grace_left(&self, player: PlayerId) -> Option<Duration> {
        Some(self.config.absence.saturating_sub(self.absence(&*self.people.find(player)?)?))
    }

    fn new_code(&self) -> Code {
        Code::random()
    }

    fn new_secret(&self) -> Secret {
        let mut bytes = [0; 32];
        getrandom::fill(&mut bytes).expect("the operating system has a random source");
        Secret::from_bytes(bytes)
    }
}
