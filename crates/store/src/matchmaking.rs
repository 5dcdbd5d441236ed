//! What challenges and quick games need to know, whichever server a player is connected to.

use protocol::Code;

use crate::sql::sql;
use crate::{PlayerId, Result, Row, Store, Transaction};

impl Store {
    /// The table that was last opened for a quick game. It may have filled or closed since.
    pub async fn quick_table(&self, game: &str) -> Result<Option<Code>> {
        Ok(self.query(sql!("SELECT code FROM quick_tables WHERE game = $1", game), Row::take).await?.pop())
    }

    /// False if it is no longer `old`.
    pub async fn replace_quick_table(&self, game: &str, old: Option<Code>, new: Code) -> Result<bool> {
        let text = "INSERT INTO quick_tables (game, code) VALUES ($1, $3)
                    ON CONFLICT (game) DO UPDATE SET code = $3 WHERE quick_tables.code = $2 RETURNING game";
        self.try_transact(Transaction { condition: Some(sql!(text, game, old, new)), statements: Vec::new() }).await
    }

    /// The tables that have not begun, at which the player sits or is awaited.
    pub async fn count_waiting_tables(&self, player: PlayerId) -> Result<usize> {
        let text = "SELECT count(*) FROM members JOIN journals USING (code)
                    WHERE player = $1 AND kind = 'table' AND status = 'waiting'";
        Ok(self.query(sql!(text, player), Row::take::<usize>).await?.into_iter().sum())
    }
}
