//! The connections that follow a table, a season or the lobby without taking part.

use std::sync::{Arc, Weak};

use crate::presence::Viewer;

/// Each follows for as long as it keeps what [`Followers::add`] returns.
#[derive(Default)]
pub(crate) struct Followers(Vec<Weak<Viewer>>);

impl Followers {
    pub fn add(&mut self, viewer: &Viewer) -> Arc<Viewer> {
        // Only before the list would grow, or a crowd's arrival would take quadratic time.
        if self.0.len() == self.0.capacity() {
            self.prune();
        }
        let following = Arc::new(viewer.clone());
        self.0.push(Arc::downgrade(&following));
        following
    }

    /// Forgets those who have stopped.
    pub fn prune(&mut self) {
        self.0.retain(|follower| follower.strong_count() > 0);
    }

    pub fn retain(&mut self, keep: impl Fn(&Viewer) -> bool) {
        self.0.retain(|follower| follower.upgrade().is_some_and(|viewer| keep(&viewer)));
    }

    pub fn iter(&self) -> impl Iterator<Item = Arc<Viewer>> {
        self.0.iter().filter_map(Weak::upgrade)
    }

    pub fn is_empty(&self) -> bool {
        self.iter().next().is_none()
    }
}
