//! What this server wants the others to know, and which part of that the database has yet to be told.

use std::collections::{HashMap, HashSet, VecDeque};

use protocol::{Code, Listing};
use tokio::sync::oneshot;

use super::event::{Notification, Topic};
use crate::{PlayerId, Time};

/// Of notifications, and of messages. Beyond that the newest notification is dropped, and the oldest message.
const MAX_QUEUED: usize = 16_384;

#[derive(Default)]
pub(super) struct NodeState {
    pub topics: HashMap<Topic, TopicState>,
    /// For the lobby, each with the time at which its table was opened.
    pub rows: HashMap<Code, (Time, Listing)>,
    /// Kept until the database has them, also over a reconnection.
    pub messages: VecDeque<QueuedMessage>,
    last_serial: i64,
    pub pending: NextSyncWork,
    /// False while there is no connection, when nobody is made to wait for one.
    pub is_connected: bool,
}

#[derive(Default)]
pub(super) struct TopicState {
    pub subscribers: usize,
    /// For a player: whether they are connected here.
    pub present: bool,
    /// For a player: the tables that the last poll found them at.
    pub tables: Vec<Code>,
    /// For a journal: the greatest length that this server has heard of.
    pub length: usize,
}

#[derive(Clone)]
pub(super) struct QueuedMessage {
    pub serial: i64,
    pub topic: Topic,
    pub body: String,
}

#[derive(Default)]
pub(super) struct NextSyncWork {
    pub changed_topics: HashSet<Topic>,
    pub changed_rows: HashSet<Code>,
    pub notifications: Vec<(Topic, Notification)>,
    /// The topics whose state is to be looked up.
    pub to_poll: HashSet<Topic>,
    /// The players whose tables are to be looked up.
    pub seats: Vec<PlayerId>,
    pub fetch_messages: bool,
    pub renew: bool,
    /// Told when all this has been done, and dropped if it fails.
    pub waiters: Vec<oneshot::Sender<()>>,
}

impl NodeState {
    pub fn subscribe(&mut self, topic: Topic) {
        self.topics.entry(topic).or_default().subscribers += 1;
        self.pending.changed_topics.insert(topic);
        self.pending.to_poll.insert(topic);
    }

    pub fn unsubscribe(&mut self, topic: Topic) {
        let Some(subscribed) = self.topics.get_mut(&topic) else { return };
        subscribed.subscribers -= 1;
        if subscribed.subscribers == 0 {
            self.topics.remove(&topic);
            self.pending.to_poll.remove(&topic);
            // A new connection compares the stored subscriptions with these anyway.
            if self.is_connected {
                self.pending.changed_topics.insert(topic);
            } else {
                self.pending.changed_topics.remove(&topic);
            }
        }
    }

    pub fn set_present(&mut self, player: PlayerId, present: bool) {
        let topic = Topic::Player(player);
        if let Some(subscribed) = self.topics.get_mut(&topic).filter(|subscribed| subscribed.present != present) {
            subscribed.present = present;
            self.pending.changed_topics.insert(topic);
            self.notify(topic, Notification::CameOrWent(player));
        }
    }

    pub fn is_present(&self, player: PlayerId) -> bool {
        self.topics.get(&Topic::Player(player)).is_some_and(|subscribed| subscribed.present)
    }

    /// Returns whether the journal is open here, and longer than was known.
    pub fn note_length(&mut self, code: Code, length: usize) -> bool {
        let subscribed = self.topics.get_mut(&Topic::Journal(code)).filter(|subscribed| subscribed.length < length);
        subscribed.map(|subscribed| subscribed.length = length).is_some()
    }

    pub fn notify(&mut self, topic: Topic, notification: Notification) {
        if self.is_connected && self.pending.notifications.len() < MAX_QUEUED {
            self.pending.notifications.push((topic, notification));
        }
    }

    pub fn send(&mut self, topic: Topic, body: String) {
        if self.messages.len() == MAX_QUEUED {
            self.messages.pop_front();
        }
        self.last_serial += 1;
        self.messages.push_back(QueuedMessage { serial: self.last_serial, topic, body });
    }

    /// Has the next sync look these topics up, in case a notification about one was lost.
    pub fn poll(&mut self, topics: impl IntoIterator<Item = Topic>) {
        for topic in topics {
            match (topic, self.topics.get(&topic)) {
                (_, None) => continue,
                (Topic::Player(player), Some(subscribed)) if subscribed.present => self.pending.seats.push(player),
                _ => {}
            }
            self.pending.to_poll.insert(topic);
        }
    }

    pub fn topics(&self) -> Vec<Topic> {
        self.topics.keys().copied().collect()
    }

    /// Makes the next sync write everything, given what the database has under this server's name.
    pub fn start_over(&mut self, stored_topics: Vec<Topic>, stored_rows: Vec<Code>) {
        self.is_connected = true;
        self.pending.changed_topics.extend(self.topics.keys().copied().chain(stored_topics));
        self.pending.changed_rows.extend(self.rows.keys().copied().chain(stored_rows));
        self.pending.fetch_messages = true;
        for subscribed in self.topics.values_mut() {
            (subscribed.length, subscribed.tables) = Default::default();
        }
        self.poll(self.topics());
        self.notify(Topic::Everyone, Notification::Gap);
    }
}
