//! Talking at a table, and catching up with what was said and played there.

use protocol::{ErrorCode, History, Refusal, limits};

use super::connection::Connection;
use crate::addresses::Resource;
use crate::encoded::Encoded;
use crate::names::harmless_line;
use crate::refusals::unavailable;
use crate::runtime::Replayed;
use crate::table::{Table, TableState};

impl Connection {
    /// The line is stored before it is shown, so whoever arrives meanwhile gets it one way or the other.
    pub(super) async fn say(&self, table: &str, text: &str) -> Result<(), Refusal> {
        let me = self.me()?;
        if text.chars().count() > limits::CHAT {
            return Err(ErrorCode::Limit.because(format!("a message has {} characters at most", limits::CHAT)));
        }
        let text = harmless_line(text);
        if text.is_empty() {
            return Err(ErrorCode::BadRequest.because("there is nothing in that message"));
        }
        self.may_talk()?;
        let compose = |live: &mut Table, table: &Replayed<TableState>| {
            live.compose(table, &me.viewer, text).map(|line| (table.code, table.first_table(), line))
        };
        let (code, origin, line) = self.look_up(&self.app.tables, table, compose).await??;
        // People can still talk when the disk is full, or their address has used up its share of it.
        if self.may_make(Resource::KeptChat).is_ok() {
            _ = self.services.store.add_chat(origin, me.player(), &line).await;
        }
        Ok(self.app.tables.with(code, |live, table| live.say(table, me.player(), line)).await?)
    }

    pub(super) async fn history(&self, table: &str) -> Result<Encoded, Refusal> {
        let me = self.me()?;
        self.may_read_history()?;
        let read = |live: &mut Table, table: &Replayed<TableState>| {
            live.check_attends(table, &me.viewer).map(|()| (table.first_table(), table.moves.clone()))
        };
        let (origin, moves) = self.look_up(&self.app.tables, table, read).await??;
        let lines = self.services.store.chat(origin).await.map_err(unavailable)?.into_iter();
        let chat = lines.filter(|(sender, _)| !me.viewer.presence.has_muted(*sender)).map(|(_, line)| line).collect();
        let encode = move || serde_json::to_vec(&History { moves, chat }).expect("a history is plain data");
        let documents = &self.services.documents;
        documents.count(documents.work(false, encode).await?).map(Encoded::from)
    }
}
