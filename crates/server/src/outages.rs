//! Times when nobody could play, although the process lived on: a suspended laptop, a paused virtual machine.

use std::sync::atomic::{AtomicU32, Ordering};
use std::time::Duration;

use parking_lot::Mutex;
use store::Time;
use tokio::time::Instant;

/// How often [`Outages::check`] has to be called.
pub(crate) const HEARTBEAT: Duration = Duration::from_millis(250);
/// A longer gap between two checks is a freeze.
const FREEZE: Duration = Duration::from_secs(1);

/// Changes with each outage.
#[derive(Clone, Copy, PartialEq)]
pub(crate) struct Epoch {
    pub freezes: u32,
    /// Changes when the server comes back to its cluster.
    pub cluster: u32,
}

pub(crate) struct Outages {
    pub freezes: AtomicU32,
    /// By both clocks, because the monotonic one stands still while a machine sleeps.
    checked: Mutex<(Instant, Time)>,
    /// When the server started, or its last outage ended.
    pub up_since: Mutex<Instant>,
}

impl Outages {
    pub fn new(now: Time) -> Outages {
        Outages { freezes: 0.into(), checked: (Instant::now(), now).into(), up_since: Instant::now().into() }
    }

    pub fn check(&self, now: Time) {
        let mut checked = self.checked.lock();
        let gap = checked.0.elapsed().max(now.since(checked.1));
        *checked = (Instant::now(), now);
        if gap > FREEZE {
            tracing::warn!(seconds = gap.as_secs(), "the server stood still, so every turn starts afresh");
            *self.up_since.lock() = Instant::now();
            self.freezes.fetch_add(1, Ordering::Relaxed);
        }
    }
}
