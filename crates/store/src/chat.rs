//! What was said at tables. A table shares its chat with those that follow it, under the code of the first.

use protocol::{ChatLine, Code, SmolStr, limits};

use crate::sql::sql;
use crate::{PlayerId, Result, Row, Store, Time};

/// The lines that are kept of all tables together.
const MAX_LINES: usize = 100_000;

impl Store {
    /// A line's id is the time at which it was said.
    pub async fn add_chat(&self, origin: Code, sender: PlayerId, line: &ChatLine) -> Result<()> {
        let add = "INSERT INTO chat (origin, said, sender, name, text) VALUES ($1, $2, $3, $4, $5)
                   ON CONFLICT DO NOTHING";
        let trim = "DELETE FROM chat WHERE origin = $1
                    AND said <= (SELECT said FROM chat WHERE origin = $1 ORDER BY said DESC LIMIT 1 OFFSET $2)";
        let add = sql!(add, origin, line.id, sender, line.from.clone(), &*line.text);
        self.transact(vec![add, sql!(trim, origin, limits::CHAT_HISTORY)]).await
    }

    /// The latest lines with their senders, the oldest first. Each is under its sender's present name, since a former
    /// one may be somebody else's by now.
    pub async fn chat(&self, origin: Code) -> Result<Vec<(PlayerId, ChatLine)>> {
        let text = "SELECT sender, said, COALESCE(players.name, chat.name), text
                    FROM chat LEFT JOIN players ON players.id = sender WHERE origin = $1 ORDER BY said DESC LIMIT $2";
        let line = |row: &mut Row| {
            Ok((row.take()?, ChatLine { id: row.take()?, from: row.take()?, text: row.take::<SmolStr>()?.into() }))
        };
        let mut lines = self.query(sql!(text, origin, limits::CHAT_HISTORY), line).await?;
        lines.reverse();
        Ok(lines)
    }

    /// Deletes the lines that were said before this time, and the oldest of too many. It takes a page at a time, so that
    /// no move waits long behind it.
    pub async fn expire_chat(&self, before: Time) -> Result<()> {
        let surplus = sql!("SELECT said FROM chat ORDER BY said DESC LIMIT 1 OFFSET $1", MAX_LINES - 1);
        let before = self.query(surplus, Row::take::<Time>).await?.pop().map_or(before, |oldest| oldest.max(before));
        let page = "SELECT said FROM chat WHERE said < $1 ORDER BY said LIMIT 500";
        while let Some(last) = self.query(sql!(page, before), Row::take::<Time>).await?.pop() {
            self.transact(vec![sql!("DELETE FROM chat WHERE said <= $1", last)]).await?;
        }
        Ok(())
    }
}
