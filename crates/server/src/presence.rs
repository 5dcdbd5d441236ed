//! Who is here: each player's connections, and the tables that want to know when those come and go.

use std::collections::HashMap;
use std::sync::{Arc, Weak};
use std::time::Duration;

use parking_lot::Mutex;
use protocol::{Code, OnlinePlayer, Push, SmolStr};
use store::{Account, Cluster, PlayerId, Subscription, Time, Topic};
use tokio::time::Instant;

use crate::limiter::{Limiter, Rate};
use crate::outbox::{self, Outbox, Priority};

/// A player's greetings. Each coming and going sends a state to everyone at their tables, which must not flood a slow line.
const GREETINGS: Rate = (20, Duration::from_millis(200));

/// A presence lives as long as a connection or an open table refers to it.
pub(crate) struct People {
    known: Mutex<HashMap<PlayerId, Weak<Presence>>>,
    pub cluster: Option<Cluster>,
}

impl People {
    pub fn new(cluster: Option<Cluster>) -> Arc<People> {
        Arc::new(People { known: Mutex::default(), cluster })
    }

    /// In a cluster, a presence that is new learns only a moment later whether its player is on another server.
    pub fn of(self: &Arc<Self>, player: PlayerId) -> Arc<Presence> {
        let mut index = self.known.lock();
        let entry = index.entry(player).or_default();
        entry.upgrade().unwrap_or_else(|| {
            let (connections, seats, seasons, muted, name, bot, elsewhere) = Default::default();
            let inner = Inner { connections, seats, seasons, muted, name, bot, elsewhere, last_seen: Instant::now() };
            let presence = Arc::new(Presence {
                player,
                seating: Default::default(),
                greetings: Limiter::new(GREETINGS, true),
                inner: Mutex::new(inner),
                people: self.clone(),
                subscription: self.cluster.as_ref().map(|cluster| Box::new(cluster.subscribe(Topic::Player(player)))),
            });
            *entry = Arc::downgrade(&presence);
            presence
        })
    }

    /// Like [`People::of`], and waits until it is known who is on another server, unless the database is away.
    pub async fn look_up(self: &Arc<Self>, players: impl IntoIterator<Item = PlayerId>) -> Vec<Arc<Presence>> {
        let found: Vec<_> = players.into_iter().map(|player| self.of(player)).collect();
        if let Some(cluster) = &self.cluster
            && found.iter().any(|presence| presence.inner.lock().elsewhere.is_none())
        {
            cluster.sync().await;
        }
        found
    }

    /// None for a player whom nothing on this server refers to.
    pub fn find(&self, player: PlayerId) -> Option<Arc<Presence>> {
        self.known.lock().get(&player).and_then(Weak::upgrade)
    }

    /// Those who are connected to this server.
    pub fn online(&self) -> Vec<Arc<Presence>> {
        // Dropping a presence locks the index, so none may be dropped before the lock is let go.
        let all: Vec<_> = self.known.lock().values().filter_map(Weak::upgrade).collect();
        all.into_iter().filter(|presence| presence.is_here()).collect()
    }
}

/// One connection of a player.
#[derive(Clone)]
pub(crate) struct Viewer {
    pub presence: Arc<Presence>,
    pub outbox: Arc<Outbox>,
}

pub(crate) struct Presence {
    pub player: PlayerId,
    /// Held from counting the player's tables until one more is taken, so that two connections cannot both have the last.
    pub seating: tokio::sync::Mutex<()>,
    pub greetings: Limiter,
    inner: Mutex<Inner>,
    people: Arc<People>,
    subscription: Option<Box<Subscription>>,
}

struct Inner {
    connections: Vec<Arc<Outbox>>,
    seats: Vec<ActiveSeat>,
    /// The unfinished seasons of which the player is a member. Each is opened when they connect, and says so here.
    seasons: Vec<Code>,
    muted: Vec<PlayerId>,
    /// Known while the player is connected, and the same on all their connections.
    name: SmolStr,
    bot: bool,
    /// When a connection last ended, here or elsewhere. Of the time before this presence was made, nothing is known.
    last_seen: Instant,
    /// Whether the player is connected to another server, once the cluster has said.
    elsewhere: Option<bool>,
}

/// A seat at an unfinished table. While a player is connected, all their tables are open and have said so here.
#[derive(Clone, Copy)]
pub(crate) struct ActiveSeat {
    pub table: Code,
    pub opened: Time,
    /// False for a place that is only kept.
    pub taken: bool,
    pub running: bool,
    pub alone_against_bots: bool,
}

impl Presence {
    /// Whether the player is connected to any server.
    pub fn is_online(&self) -> bool {
        self.gone_since().is_none()
    }

    /// None while the player is connected to any server.
    pub fn gone_since(&self) -> Option<Instant> {
        let inner = self.inner.lock();
        (inner.connections.is_empty() && inner.elsewhere != Some(true)).then_some(inner.last_seen)
    }

    /// Whether the player is connected to this one.
    pub fn is_here(&self) -> bool {
        !self.inner.lock().connections.is_empty()
    }

    /// Has the cluster say again whether the player is on another server.
    pub fn refresh(&self) {
        self.subscription.as_ref().inspect(|subscription| subscription.refresh());
    }

    /// Returns whether that is a change.
    pub fn set_elsewhere(&self, elsewhere: bool) -> bool {
        let mut inner = self.inner.lock();
        let has_changed = inner.elsewhere.replace(elsewhere).unwrap_or(false) != elsewhere;
        if has_changed {
            inner.last_seen = Instant::now();
        }
        has_changed
    }

    /// Returns how many connections the player has now.
    pub fn attach(&self, account: Account, outbox: Arc<Outbox>) -> usize {
        let mut inner = self.inner.lock();
        (inner.name, inner.bot) = (account.name, account.bot);
        inner.connections.push(outbox);
        self.count_connections(&inner)
    }

    /// Returns whether the player's last connection has gone by this.
    pub fn detach(&self, outbox: &Arc<Outbox>) -> bool {
        let mut inner = self.inner.lock();
        // While it redeems its own link code, a connection is attached twice.
        let Some(index) = inner.connections.iter().position(|other| Arc::ptr_eq(other, outbox)) else { return false };
        inner.connections.remove(index);
        inner.last_seen = Instant::now();
        self.count_connections(&inner) == 0
    }

    /// The cluster is told under the lock, so that it hears of comings and goings in their order.
    fn count_connections(&self, inner: &Inner) -> usize {
        if let Some(cluster) = &self.people.cluster {
            cluster.set_present(self.player, !inner.connections.is_empty());
        }
        inner.connections.len()
    }

    pub fn push(&self, line: &[u8], priority: Priority) {
        self.inner.lock().connections.iter().for_each(|outbox| outbox.push(line, priority));
    }

    pub fn dismiss(&self, why: &str) {
        self.inner.lock().connections.iter().for_each(|outbox| outbox.dismiss(why));
    }

    pub fn name(&self) -> SmolStr {
        self.inner.lock().name.clone()
    }

    /// Tells the player's connections, if that is a change.
    pub fn set_name(&self, name: SmolStr) {
        let before = std::mem::replace(&mut self.inner.lock().name, name.clone());
        if before != name {
            self.push(&outbox::encode(&Push::Renamed { name }), Priority::Essential);
        }
    }

    /// Of a player who is connected here.
    pub fn describe(&self) -> OnlinePlayer {
        let inner = self.inner.lock();
        OnlinePlayer { name: inner.name.clone(), bot: inner.bot, playing: inner.seats.iter().any(|seat| seat.running) }
    }

    pub fn set_muted(&self, muted: Vec<PlayerId>) {
        self.inner.lock().muted = muted;
    }

    pub fn has_muted(&self, other: PlayerId) -> bool {
        self.inner.lock().muted.contains(&other)
    }

    pub fn seats(&self) -> Vec<ActiveSeat> {
        self.inner.lock().seats.clone()
    }

    pub fn set_seat(&self, table: Code, seat: Option<ActiveSeat>) {
        let seats = &mut self.inner.lock().seats;
        seats.retain(|other| other.table != table);
        seats.extend(seat);
    }

    pub fn seasons(&self) -> Vec<Code> {
        self.inner.lock().seasons.clone()
    }

    pub fn set_in_season(&self, season: Code, is_member: bool) {
        let seasons = &mut self.inner.lock().seasons;
        seasons.retain(|&other| other != season);
        seasons.extend(is_member.then_some(season));
    }
}

impl Drop for Presence {
    fn drop(&mut self) {
        let mut index = self.people.known.lock();
        // Another may have taken this one's place already.
        if index.get(&self.player).is_some_and(|entry| entry.strong_count() == 0) {
            index.remove(&self.player);
        }
    }
}
