//! The list of those who are connected, to this server or to another.

use std::time::Duration;

use protocol::{Online, OnlinePlayer, Refusal, limits};
use tokio::sync::Mutex;
use tokio::time::Instant;

use crate::presence::People;
use crate::refusals::{fault, unavailable};

/// The list is reused this long for each player in it, so that making it never takes more than a little of the time.
const LIFETIME_PER_PLAYER: Duration = Duration::from_micros(100);

/// The players in order, and when that list is out of date.
#[derive(Default)]
pub(crate) struct OnlineList(Mutex<(Vec<OnlinePlayer>, Option<Instant>)>);

impl OnlineList {
    pub async fn page(&self, people: &People, offset: usize) -> Result<Online, Refusal> {
        let asked = Instant::now();
        let (players, expires) = &mut *self.0.lock().await;
        if expires.is_none_or(|expires| expires <= asked) {
            let began = Instant::now();
            let mut found = match &people.cluster {
                Some(cluster) => cluster.online().await.map_err(unavailable)?,
                None => people.online().iter().map(|presence| presence.describe()).collect(),
            };
            let sort = move || {
                found.sort_by_cached_key(|player| (player.bot, player.name.to_lowercase()));
                found
            };
            *players = tokio::task::spawn_blocking(sort).await.map_err(|_| fault())?;
            *expires = Some(began + LIFETIME_PER_PLAYER * players.len() as u32);
        }
        Ok(Online { players: players.iter().skip(offset).take(limits::PAGE).cloned().collect(), total: players.len() })
    }
}
