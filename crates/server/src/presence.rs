//! Who is here: each player's connections, and the tables that want to know when those come and go.

use std::collections::HashMap;
use std::sync::{Arc, Weak};

use parking_lot::Mutex;
use protocol::{Chat, Code, Push, SmolStr};
use store::{PlayerId, Time};

use crate::outbox::Outbox;

/// A presence lives as long as a connection or an open table refers to it.
#[derive(Default)]
pub(crate) struct People(Arc<Directory>);

type Directory = Mutex<HashMap<PlayerId, Weak<Presence>>>;

impl People {
    pub fn of(&self, player: PlayerId) -> Arc<Presence> {
        let mut directory = self.0.lock();
        let entry = directory.entry(player).or_default();
        entry.upgrade().unwrap_or_else(|| {
            let presence = Arc::new(Presence {
                player,
                seating: Default::default(),
                inner: Mutex::default(),
                directory: self.0.clone(),
            });
            *entry = Arc::downgrade(&presence);
            presence
        })
    }

    pub fn online(&self) -> Vec<Arc<Presence>> {
        // Dropping a presence locks the directory, so none may be dropped before the lock is let go.
        let all: Vec<_> = self.0.lock().values().filter_map(Weak::upgrade).collect();
        all.into_iter().filter(|presence| presence.is_online()).collect()
    }
}

pub(crate) struct Presence {
    pub player: PlayerId,
    /// Held from counting the player's tables until one more is taken, so that two connections cannot both have the last.
    pub seating: tokio::sync::Mutex<()>,
    inner: Mutex<Inner>,
    directory: Arc<Directory>,
}

#[derive(Default)]
struct Inner {
    connections: Vec<Arc<Outbox>>,
    stakes: Vec<Stake>,
    muted: Vec<PlayerId>,
    /// Known while the player is connected, and the same on all their connections.
    name: SmolStr,
}

/// A seat at an unfinished table. While a player is connected, all their tables are open and have said so here.
#[derive(Clone, Copy)]
pub(crate) struct Stake {
    pub table: Code,
    pub opened: Time,
    /// False for a place that is only kept.
    pub taken: bool,
    pub alone_against_bots: bool,
}

impl Presence {
    pub fn is_online(&self) -> bool {
        !self.inner.lock().connections.is_empty()
    }

    /// Returns how many connections the player has now.
    pub fn attach(&self, outbox: Arc<Outbox>) -> usize {
        let mut inner = self.inner.lock();
        inner.connections.push(outbox);
        inner.connections.len()
    }

    /// Returns how many connections are left.
    pub fn detach(&self, outbox: &Arc<Outbox>) -> usize {
        let mut inner = self.inner.lock();
        inner.connections.retain(|other| !Arc::ptr_eq(other, outbox));
        inner.connections.len()
    }

    pub fn has_connection(&self, outbox: &Arc<Outbox>) -> bool {
        self.inner.lock().connections.iter().any(|other| Arc::ptr_eq(other, outbox))
    }

    pub fn push(&self, push: &Push) {
        self.inner.lock().connections.iter().for_each(|outbox| outbox.push(push.clone()));
    }

    pub fn dismiss(&self, why: &str) {
        self.inner.lock().connections.iter().for_each(|outbox| outbox.dismiss(why));
    }

    pub fn name(&self) -> SmolStr {
        self.inner.lock().name.clone()
    }

    pub fn set_name(&self, name: SmolStr) {
        self.inner.lock().name = name;
    }

    pub fn set_muted(&self, muted: Vec<PlayerId>) {
        self.inner.lock().muted = muted;
    }

    /// The message, unless this player has muted its sender.
    pub fn hearing(&self, sender: PlayerId, chat: &Arc<Chat>) -> Option<Push> {
        (!self.inner.lock().muted.contains(&sender)).then(|| Push::Chat(chat.clone()))
    }

    pub fn stakes(&self) -> Vec<Stake> {
        self.inner.lock().stakes.clone()
    }

    pub fn has_stake(&self, table: Code) -> bool {
        self.inner.lock().stakes.iter().any(|stake| stake.table == table)
    }

    pub fn set_stake(&self, table: Code, stake: Option<Stake>) {
        let stakes = &mut self.inner.lock().stakes;
        stakes.retain(|other| other.table != table);
        stakes.extend(stake);
    }
}

impl Drop for Presence {
    fn drop(&mut self) {
        let mut directory = self.directory.lock();
        // Another may have taken this one's place already.
        if directory.get(&self.player).is_some_and(|entry| entry.strong_count() == 0) {
            directory.remove(&self.player);
        }
    }
}
