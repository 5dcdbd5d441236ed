//! What this server wants the others to know, and which part of that the database has yet to be told.

use std::collections::{HashMap, HashSet, VecDeque};

use protocol::Code;
use tokio::sync::oneshot;

use super::lobby::LobbyRow;
use super::news::{Hint, Topic};
use crate::PlayerId;

/// Hints, and letters, that may wait. Beyond that the oldest letter is dropped, and the newest hint.
const WAITING: usize = 16_384;

#[derive(Default)]
pub(super) struct Agenda {
    pub interests: HashMap<Topic, Held>,
    pub rows: HashMap<Code, LobbyRow>,
    /// Kept until the database has them, also over a reconnection.
    pub letters: VecDeque<Letter>,
    letters_written: i64,
    pub errands: Errands,
    /// False while there is no connection, when nobody is made to wait for one.
    pub linked: bool,
}

#[derive(Default)]
pub(super) struct Held {
    pub holders: usize,
    /// For a player: whether they are connected here.
    pub present: bool,
    /// For a player: the tables that the last round found them at.
    pub tables: Vec<Code>,
    /// For a journal: the greatest length that this server has heard of.
    pub length: usize,
}

#[derive(Clone)]
pub(super) struct Letter {
    pub serial: i64,
    pub topic: Topic,
    pub body: String,
}

/// The work of one exchange with the database.
#[derive(Default)]
pub(super) struct Errands {
    pub changed_interests: HashSet<Topic>,
    pub changed_rows: HashSet<Code>,
    pub hints: Vec<(Topic, Hint)>,
    /// The topics whose state is to be looked up.
    pub looks: HashSet<Topic>,
    /// The players whose tables are to be looked up.
    pub seats: Vec<PlayerId>,
    pub fetch_letters: bool,
    pub renew: bool,
    /// Told when all this has been done, and dropped if it fails.
    pub waiters: Vec<oneshot::Sender<()>>,
}

impl Agenda {
    pub fn hold(&mut self, topic: Topic) {
        self.interests.entry(topic).or_default().holders += 1;
        self.errands.changed_interests.insert(topic);
        self.errands.looks.insert(topic);
    }

    pub fn release(&mut self, topic: Topic) {
        let Some(held) = self.interests.get_mut(&topic) else { return };
        held.holders -= 1;
        if held.holders == 0 {
            self.interests.remove(&topic);
            self.errands.looks.remove(&topic);
            // A new connection compares the stored interests with these anyway.
            if self.linked {
                self.errands.changed_interests.insert(topic);
            } else {
                self.errands.changed_interests.remove(&topic);
            }
        }
    }

    pub fn set_present(&mut self, player: PlayerId, present: bool) {
        let topic = Topic::Player(player);
        if let Some(held) = self.interests.get_mut(&topic).filter(|held| held.present != present) {
            held.present = present;
            self.errands.changed_interests.insert(topic);
            self.hint(topic, Hint::CameOrWent(player));
        }
    }

    pub fn is_present(&self, player: PlayerId) -> bool {
        self.interests.get(&Topic::Player(player)).is_some_and(|held| held.present)
    }

    /// Returns whether this is news about a journal that is open here.
    pub fn note_length(&mut self, code: Code, length: usize) -> bool {
        let held = self.interests.get_mut(&Topic::Journal(code)).filter(|held| held.length < length);
        held.map(|held| held.length = length).is_some()
    }

    pub fn hint(&mut self, topic: Topic, hint: Hint) {
        if self.linked && self.errands.hints.len() < WAITING {
            self.errands.hints.push((topic, hint));
        }
    }

    pub fn post(&mut self, topic: Topic, body: String) {
        if self.letters.len() == WAITING {
            self.letters.pop_front();
        }
        self.letters_written += 1;
        self.letters.push_back(Letter { serial: self.letters_written, topic, body });
    }

    /// Has the next exchange look these topics up, in case a hint about one was lost.
    pub fn review(&mut self, topics: impl IntoIterator<Item = Topic>) {
        for topic in topics {
            match (topic, self.interests.get(&topic)) {
                (_, None) => continue,
                (Topic::Player(player), Some(held)) if held.present => self.errands.seats.push(player),
                _ => {}
            }
            self.errands.looks.insert(topic);
        }
    }

    pub fn topics(&self) -> Vec<Topic> {
        self.interests.keys().copied().collect()
    }

    /// Makes the next exchange write everything, given what the database has under this server's name.
    pub fn start_over(&mut self, stored_topics: Vec<Topic>, stored_rows: Vec<Code>) {
        self.linked = true;
        self.errands.changed_interests.extend(self.interests.keys().copied().chain(stored_topics));
        self.errands.changed_rows.extend(self.rows.keys().copied().chain(stored_rows));
        self.errands.fetch_letters = true;
        for held in self.interests.values_mut() {
            (held.length, held.tables) = Default::default();
        }
        self.review(self.topics());
        self.hint(Topic::Everyone, Hint::Gap);
    }
}
