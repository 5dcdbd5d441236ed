//! One table: its latest state, and what has become of its clocks since that came.

use std::sync::Arc;
use std::time::Duration;

use protocol::{Absence, Request, Seat, SmolStr, State, Status};
use tokio::time::Instant;

/// A table that the player sits at or watches.
pub struct KnownTable {
    pub state: Arc<State>,
    pub received: Instant,
    /// From the first state that showed the game running. A later one would prove nothing.
    pub first_seal: Option<Arc<str>>,
    pub(super) subscription: Subscription,
    /// Whether the player, who has resigned, has asked to go on watching.
    stays: bool,
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Subscription {
    Live,
    /// No state has come since the connection broke.
    Interrupted,
    Left,
}

/// Someone who is in a running game and not connected.
#[derive(Clone, Debug, PartialEq)]
pub struct AbsentPlayer {
    pub seat: Seat,
    pub gone_for: Duration,
    /// Until the viewer may go on without them. None for a viewer who is not in the game.
    pub wait: Option<Duration>,
    /// The bot that plays for them.
    pub stand_in: Option<SmolStr>,
}

impl AbsentPlayer {
    /// Whether the viewer may ask for a stand-in, or claim the game.
    pub fn is_overdue(&self) -> bool {
        self.wait == Some(Duration::ZERO)
    }
}

fn seal_in_play(state: &State) -> Option<Arc<str>> {
    state.seal.clone().filter(|_| state.status == Status::Playing)
}

impl KnownTable {
    pub(super) fn new(state: Arc<State>) -> KnownTable {
        let first_seal = seal_in_play(&state);
        KnownTable { state, received: Instant::now(), first_seal, subscription: Subscription::Live, stays: false }
    }

    /// What is left of the turn by now.
    pub fn clock(&self) -> Option<Duration> {
        Some(Duration::from_millis(self.state.clock_ms?).saturating_sub(self.received.elapsed()))
    }

    /// As of now. Without a connection there is no telling who else has none.
    pub fn absent_players(&self) -> Vec<AbsentPlayer> {
        let (state, elapsed) = (&self.state, self.received.elapsed());
        let absent = |absence: &Absence| AbsentPlayer {
            seat: absence.seat,
            gone_for: Duration::from_millis(absence.ms).saturating_add(elapsed),
            wait: state.is_mine().then(|| Duration::from_millis(absence.wait_ms).saturating_sub(elapsed)),
            stand_in: state.players.get(absence.seat.index()).and_then(|player| player.stand_in.clone()),
        };
        let is_known = |it: &&Absence| self.subscription == Subscription::Live && Some(it.seat) != state.you;
        state.absent.iter().filter(is_known).map(absent).collect()
    }

    /// A new connection's first state is believed even so: its server may have been restored from a backup.
    pub(super) fn is_ahead_of(&self, state: &State) -> bool {
        (state.status, state.seq) < (self.state.status, self.state.seq)
            && self.subscription != Subscription::Interrupted
    }

    /// Returns the state before.
    pub(super) fn replace_state(&mut self, state: Arc<State>) -> Arc<State> {
        self.first_seal = self.first_seal.take().or_else(|| seal_in_play(&state));
        (self.received, self.subscription) = (Instant::now(), Subscription::Live);
        std::mem::replace(&mut self.state, state)
    }

    pub(super) fn interrupt(&mut self) {
        if self.subscription == Subscription::Live {
            self.subscription = Subscription::Interrupted;
        }
    }

    /// A server sends no more states or chat to a player who has resigned, until they watch.
    pub(super) fn stay_as_watcher(&mut self) -> Option<Request> {
        let is_out = self.state.status == Status::Playing && self.state.me().is_some_and(|me| me.resigned);
        let was_staying = std::mem::replace(&mut self.stays, is_out);
        (is_out && !was_staying).then(|| Request::Watch { table: self.state.table.into() })
    }
}
