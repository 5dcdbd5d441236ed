//! The turn clock. It is not stored, so a turn starts afresh after a restart or an outage.

use std::time::Duration;

use tokio::time::Instant;

#[derive(Default)]
pub(super) struct Clock {
    /// The turn that it was set for, if that turn is timed.
    turn: Option<u32>,
    left: Duration,
    running_since: Option<Instant>,
}

impl Clock {
    /// Starts afresh if `turn` is a new one, and runs or stands still. `allowed` is None for an untimed turn.
    pub fn set(&mut self, turn: u32, allowed: Option<Duration>, running: bool, now: Instant) {
        let Some(allowed) = allowed else { return *self = Clock::default() };
        let left = self.reading(now).filter(|(set_for, _)| *set_for == turn).map_or(allowed, |(_, left)| left);
        *self = Clock { turn: Some(turn), left, running_since: running.then_some(now) };
    }

    /// The turn that it is set for, and what is left of that.
    pub fn reading(&self, now: Instant) -> Option<(u32, Duration)> {
        let used = self.running_since.map_or(Duration::ZERO, |since| now - since);
        self.turn.map(|turn| (turn, self.left.saturating_sub(used)))
    }

    pub fn put_forward(&mut self, by: Duration) {
        self.left = self.left.saturating_sub(by);
    }

    pub fn runs_out(&self) -> Option<Instant> {
        self.running_since.map(|since| since + self.left)
    }
}
