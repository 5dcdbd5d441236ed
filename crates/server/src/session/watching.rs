//! What a connection follows without taking part: tables, seasons and the lobby.

use std::sync::Arc;

use protocol::{Code, Refusal, limits};

use super::connection::Connection;
use crate::presence::Viewer;

impl Connection {
    /// Called under the table's or the season's lock, so that nobody is sent anything twice.
    pub(super) fn keep_watching(&self, code: Code, follow: impl FnOnce() -> Arc<Viewer>) {
        self.state.lock().watched.retain(|(other, _)| *other != code);
        let following = follow();
        let mut state = self.state.lock();
        state.watched.push((code, following));
        let oldest = (state.watched.len() > limits::WATCHED).then(|| state.watched[0].0);
        drop(state);
        self.stop_watching(|code| Some(code) == oldest);
    }

    /// A table or a season that has lost a follower may now leave memory.
    pub(super) fn stop_watching(&self, is_meant: impl Fn(Code) -> bool) {
        for (code, following) in self.state.lock().watched.extract_if(.., |(code, _)| is_meant(*code)) {
            drop(following);
            self.app.tables.wake(code);
            self.app.seasons.wake(code);
        }
    }

    pub(super) async fn follow_lobby(&self, on: bool) -> Result<(), Refusal> {
        self.state.lock().lobby = None;
        if on {
            let following = self.services.lobby.follow(&self.me()?.viewer).await?;
            self.state.lock().lobby = Some(following);
        }
        Ok(())
    }
}
