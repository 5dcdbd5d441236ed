//! What one viewer may use. A guest's share shrinks as more guests come, so that together they stay within a bound.

use std::sync::atomic::{AtomicU32, Ordering};
use std::time::Duration;

use life::Limits;

/// Each has an engine, as much again while a pattern is identified or edited, and three histories: about 50 MiB in all.
pub const MAX_GUESTS: u32 = 16;
const GUEST_ENGINE_BYTES: usize = 16 << 20;
const GUEST_HISTORY_BYTES: usize = 2 << 20;

/// Counts the guests who have a pattern open.
pub struct GuestCounter(AtomicU32);

pub struct Quota {
    pub limits: Limits,
    /// For the generations that are kept for stepping back, for undo, and for the undo of a floating pattern, each.
    pub history_bytes: usize,
    guests: Option<&'static GuestCounter>,
}

impl GuestCounter {
    pub const fn new() -> GuestCounter {
        GuestCounter(AtomicU32::new(0))
    }

    pub fn admit(&'static self) -> Option<Quota> {
        self.0
            .fetch_update(Ordering::Relaxed, Ordering::Relaxed, |count| (count < MAX_GUESTS).then_some(count + 1))
            .ok()?;
        let limits = Limits::default().with_memory(GUEST_ENGINE_BYTES).with_threads(1);
        Some(Quota { limits, history_bytes: GUEST_HISTORY_BYTES, guests: Some(self) })
    }
}

impl Quota {
    pub fn owner(limits: Limits) -> Quota {
        let history_bytes = limits.memory / 16;
        Quota { limits: limits.with_memory(limits.memory - 2 * history_bytes), history_bytes, guests: None }
    }

    /// The most blocks of 32x32 cells that may be pasted, moved or filled at once. A block takes 128 bytes, and a move
    /// can spread it over four, in a few copies.
    pub fn max_blocks(&self) -> u64 {
        self.limits.memory as u64 / 4096
    }

    /// How long to rest after working for so long. One guest gets a quarter of a core, and all together half of one.
    pub fn sleep_after(&self, work: Duration) -> Duration {
        self.guests.map_or(Duration::ZERO, |guests| work * (2 * guests.0.load(Ordering::Relaxed).max(2) - 1))
    }
}

impl Drop for Quota {
    fn drop(&mut self) {
        if let Some(guests) = self.guests {
            guests.0.fetch_sub(1, Ordering::Relaxed);
        }
    }
}
