//! What an operator can set.

use std::sync::Arc;
use std::time::Duration;

use store::Time;

#[derive(Clone)]
pub struct Config {
    /// The pause before a bot's move, so that people can follow.
    pub bot_delay: Duration,
    /// How long a player must have been gone before the others may put a bot in their place, or claim the game.
    pub absence: Duration,
    /// Requests a second on one connection. 0 lifts every limit on rates.
    pub rate_limit: u32,
    /// Connections from one address. 0 lifts every limit on an address.
    pub max_per_address: u32,
    /// What a new player must know, if anything.
    pub invitation: Option<String>,
    /// The time of day, which tests move on.
    pub now: Arc<dyn Fn() -> Time + Send + Sync>,
}

impl Default for Config {
    fn default() -> Config {
        Config {
            bot_delay: Duration::from_millis(600),
            absence: Duration::from_secs(60),
            rate_limit: 50,
            max_per_address: 256,
            invitation: None,
            now: Arc::new(Time::now),
        }
    }
}
