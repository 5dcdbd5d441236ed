//! The turn clock. It is not stored, so a turn starts afresh after a restart or an outage.

use std::time::Duration;

use tokio::time::Instant;

#[derive(Default)]
pub(super) struct Clock {
    /// The turn that it was wound for, if that turn is timed.
    turn: Option<u32>,
    left: Duration,
    running_since: Option<Instant>,
}

impl Clock {
    /// Winds the clock if `turn` is a new one, and lets it run or stand still. `allowed` is None for an untimed turn.
    pub fn set(&mut self, turn: u32, allowed: Option<Duration>, running: bool) {
        let Some(allowed) = allowed else { return *self = Clock::default() };
        let now = Instant::now();
        let left = self.left_at(now).filter(|_| self.turn == Some(turn)).unwrap_or(allowed);
        *self = Clock { turn: Some(turn), left, running_since: running.then_some(now) };
    }

    /// The turn that it is wound for, and what is left of that.
    pub fn reading(&self) -> Option<(u32, Duration)> {
        self.turn.zip(self.left())
    }

    pub fn put_forward(&mut self, by: Duration) {
        self.left = self.left.saturating_sub(by);
    }

    pub fn left(&self) -> Option<Duration> {
        self.left_at(Instant::now())
    }

    fn left_at(&self, now: Instant) -> Option<Duration> {
        let used = self.running_since.map_or(Duration::ZERO, |since| now - since);
        self.turn.map(|_| self.left.saturating_sub(used))
    }

    pub fn runs_out(&self) -> Option<Instant> {
        self.running_since.map(|since| since + self.left)
    }
}
