//! The limits on one address: its connections, its HTTP requests, its wrong guesses, and all that it makes.

use std::collections::HashMap;
use std::net::{IpAddr, Ipv6Addr};
use std::sync::Arc;
use std::time::{Duration, Instant};

use parking_lot::Mutex;
use protocol::{ErrorCode, Refusal};

use crate::config::Config;
use crate::limiter::{Limiter, Rate};

/// Wrong tokens and unknown codes.
const GUESSES: Rate = (30, Duration::from_secs(2));
/// New names. A class behind one router comes all at once, so the burst is as many as may connect.
const NAME_PERIOD: Duration = Duration::from_secs(30);
/// The HTTP requests of a browser's first visit. Everyone behind one router may make them at once.
const FIRST_VISIT: u32 = 4;
/// The browser client has dozens of small files, and this many of them count as one request.
const ASSETS_PER_REQUEST: u32 = 32;
/// New tables, new seasons and lines of chat that are kept. These bound what one address can add to the disk.
const TABLES: Rate = (1000, Duration::from_millis(100));
const SEASONS: Rate = (32, Duration::from_secs(10 * 60));
const KEPT_CHAT: Rate = (5000, Duration::from_millis(100));
/// Challenges, each of which interrupts somebody.
const CHALLENGES: Rate = (200, Duration::from_secs(1));
/// An address that has had no connection for this long is forgotten.
const REMEMBERED: Duration = Duration::from_secs(2 * 60 * 60);
/// Beyond this many addresses, all that have no connection are forgotten at once.
const MAX_REMEMBERED: usize = 100_000;

pub(crate) struct Addresses {
    known: Mutex<HashMap<IpAddr, Arc<AddressLimits>>>,
    max_connections: u32,
    /// 0 for no limit on any rate.
    rate: u32,
}

struct AddressLimits {
    visits: Limiter,
    guesses: Limiter,
    /// By [`Resource`].
    resources: [Limiter; 5],
    locked_out_until: Mutex<Instant>,
    last_seen: Mutex<Instant>,
}

/// What an address can make only so many of.
#[derive(Clone, Copy)]
pub(crate) enum Resource {
    Name,
    Table,
    Season,
    KeptChat,
    Challenge,
}

/// One connection's claim on its address. The claims are counted by the references that they hold.
#[derive(Default)]
pub struct Admission(Option<Arc<AddressLimits>>);

impl Addresses {
    pub fn new(config: &Config) -> Addresses {
        Addresses { known: Mutex::default(), max_connections: config.max_per_address, rate: config.rate_limit }
    }

    pub fn admit(&self, address: IpAddr) -> Result<Admission, Refusal> {
        if self.max_connections == 0 {
            return Ok(Admission(None));
        }
        let mut known = self.known.lock();
        if known.len() >= MAX_REMEMBERED {
            known.retain(|_, address| Arc::strong_count(address) > 1);
        }
        let address = known.entry(network_of(address)).or_insert_with(|| {
            let visits = self.max_connections.saturating_mul(FIRST_VISIT).saturating_add(self.rate.saturating_mul(2));
            let (assets, period) = (ASSETS_PER_REQUEST, Duration::from_secs(1) / self.rate.max(1));
            let limit = |rate| Limiter::new(rate, self.rate > 0);
            let names = (self.max_connections.max(64), NAME_PERIOD);
            Arc::new(AddressLimits {
                visits: limit((visits.saturating_mul(assets), period / assets)),
                guesses: limit(GUESSES),
                resources: [names, TABLES, SEASONS, KEPT_CHAT, CHALLENGES].map(limit),
                locked_out_until: Mutex::new(Instant::now()),
                last_seen: Mutex::new(Instant::now()),
            })
        });
        if Arc::strong_count(address) > self.max_connections as usize {
            return Err(
                ErrorCode::Limit.because(format!("your address has {} connections already", self.max_connections))
            );
        }
        Ok(Admission(Some(address.clone())))
    }

    pub fn forget_idle(&self) {
        self.known
            .lock()
            .retain(|_, address| Arc::strong_count(address) > 1 || address.last_seen.lock().elapsed() < REMEMBERED);
    }
}

/// One customer gets a whole /64 of IPv6, so that is what counts as an address.
fn network_of(address: IpAddr) -> IpAddr {
    match address.to_canonical() {
        IpAddr::V6(address) => Ipv6Addr::from_bits(address.to_bits() >> 64 << 64).into(),
        v4 => v4,
    }
}

impl Admission {
    /// Comes before anything that shows whether a token or a code exists. It refuses right guesses too while the address
    /// is locked out, or the lock would hide nothing.
    pub(crate) fn may_guess(&self) -> Result<(), Refusal> {
        match &self.0 {
            Some(address) if Instant::now() < *address.locked_out_until.lock() => {
                Err(ErrorCode::Limit
                    .because("too many wrong tokens or codes came from your address: wait a few seconds"))
            }
            _ => Ok(()),
        }
    }

    pub(crate) fn guessed_wrong(&self) {
        let Some(address) = &self.0 else { return };
        if !address.guesses.allows(1) {
            // Guesses that were already under way each add to the wait, so many connections buy no more of them.
            let mut until = address.locked_out_until.lock();
            *until = Instant::now().max(*until) + GUESSES.1;
        }
    }

    /// Counts an HTTP request, which may be for one of the browser client's files.
    pub(crate) fn may_fetch(&self, is_asset: bool) -> Result<(), Refusal> {
        let cost = if is_asset { 1 } else { ASSETS_PER_REQUEST };
        if self.0.as_ref().is_some_and(|address| !address.visits.allows(cost)) {
            return Err(ErrorCode::Limit.because("too many requests came from your address: slow down"));
        }
        Ok(())
    }

    pub(crate) fn may_make(&self, resource: Resource) -> Result<(), Refusal> {
        let Some(address) = &self.0 else { return Ok(()) };
        let things = match resource {
            Resource::Name => "names",
            Resource::Table => "tables",
            Resource::Season => "seasons",
            Resource::KeptChat => "lines of chat",
            Resource::Challenge => "challenges",
        };
        address.resources[resource as usize]
            .spend(format_args!("too many new {things} came from your address: wait a while"))
    }
}

impl Drop for Admission {
    fn drop(&mut self) {
        if let Some(address) = &self.0 {
            *address.last_seen.lock() = Instant::now();
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_ipv6_network_and_a_mapped_address_count_once() {
        let addresses = Addresses::new(&Config { max_per_address: 1, ..Config::default() });
        let admit = |address: &str| addresses.admit(address.parse().unwrap());
        let held = [admit("2001:db8::1").unwrap(), admit("192.0.2.1").unwrap()];
        assert!(admit("2001:db8::ffff:2").is_err());
        assert!(admit("::ffff:192.0.2.1").is_err());
        assert!(admit("2001:db8:0:1::1").is_ok());
        drop(held);
        assert!(admit("192.0.2.1").is_ok());
    }
}
