//! A limit on how often something is done.

use std::fmt::Display;
use std::num::NonZeroU32;
use std::time::{Duration, Instant};

use governor::middleware::NoOpMiddleware;
use governor::state::{InMemoryState, NotKeyed};
use governor::{Quota, RateLimiter};
use protocol::{ErrorCode, Refusal};

/// This many at once, and then one in each period.
pub(crate) type Rate = (u32, Duration);

pub(crate) struct Limiter(Option<RateLimiter<NotKeyed, InMemoryState, TokioClock, NoOpMiddleware<Instant>>>);

/// The clock that waits are timed by.
struct TokioClock;

impl governor::clock::Clock for TokioClock {
    type Instant = Instant;

    fn now(&self) -> Instant {
        tokio::time::Instant::now().into()
    }
}

impl Limiter {
    /// One that is not on lets everything through.
    pub fn new((burst, period): Rate, is_on: bool) -> Limiter {
        let quota = Quota::with_period(period).zip(NonZeroU32::new(burst)).filter(|_| is_on);
        Limiter(quota.map(|(quota, burst)| RateLimiter::direct_with_clock(quota.allow_burst(burst), TokioClock)))
    }

    pub fn allows(&self, cost: u32) -> bool {
        self.0.as_ref().zip(NonZeroU32::new(cost)).is_none_or(|(it, cost)| !matches!(it.check_n(cost), Ok(Err(_))))
    }

    pub fn spend(&self, why_not: impl Display) -> Result<(), Refusal> {
        if self.allows(1) { Ok(()) } else { Err(ErrorCode::Limit.because(why_not)) }
    }

    /// Waits until one more is allowed, and returns whether it had to.
    pub async fn wait(&self) -> bool {
        let mut has_waited = false;
        while let Some(Err(refused)) = self.0.as_ref().map(RateLimiter::check) {
            tokio::time::sleep_until(refused.earliest_possible().into()).await;
            has_waited = true;
        }
        has_waited
    }
}
