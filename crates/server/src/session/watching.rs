//! What a connection follows without taking part: tables, seasons and the lobby.

use protocol::{Answer, Code, Reply, limits};

use super::{DONE, Session};
use crate::{season, table};

impl Session {
    /// Runs `subscribe`, and sees to it that the table or season is told when the connection no longer wants it.
    pub(super) async fn watching(&self, code: &str, subscribe: impl Future<Output = Answer>) -> Answer {
        let Ok(code) = code.parse() else { return subscribe.await };
        // Noted first, in case this request is cut short after it has taken effect.
        let known = self.note_watching(code, true);
        let answer = subscribe.await;
        self.note_watching(code, known || answer.is_ok());
        let displaced = {
            let watched = &mut self.standing.lock().watched;
            (watched.len() > limits::WATCHED).then(|| watched.pop_front()).flatten()
        };
        displaced.inspect(|&oldest| self.unsubscribe(oldest));
        answer
    }

    /// Returns whether it was watched before.
    pub(super) fn note_watching(&self, code: Code, on: bool) -> bool {
        let watched = &mut self.standing.lock().watched;
        let before = watched.iter().position(|other| *other == code).and_then(|index| watched.remove(index));
        watched.extend(on.then_some(code));
        before.is_some()
    }

    pub(super) fn stop_watching(&self) {
        let watched = std::mem::take(&mut self.standing.lock().watched);
        watched.into_iter().for_each(|code| self.unsubscribe(code));
    }

    /// A code names a table or a season, never both.
    fn unsubscribe(&self, code: Code) {
        self.world.tables.nudge(code, table::Ask::Unwatch(self.outbox.clone()).into());
        self.world.seasons.nudge(code, season::Ask::Unfollow(self.outbox.clone()).into());
    }

    pub(super) async fn tables(&self, offset: usize) -> Answer {
        self.me()?;
        self.world.lobby.page(offset).await.map(Reply::Tables)
    }

    pub(super) async fn follow_lobby(&self, on: bool) -> Answer {
        self.me()?;
        self.unfollow_lobby();
        if on {
            self.world.lobby.follow(&self.outbox).await?;
            self.standing.lock().follows_lobby = true;
        }
        DONE
    }

    pub(super) fn unfollow_lobby(&self) {
        if std::mem::take(&mut self.standing.lock().follows_lobby) {
            self.world.lobby.unfollow(&self.outbox);
        }
    }
}
