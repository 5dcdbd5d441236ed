//! A connection's requests about tables: checked here as far as can be, and then handed to the table's task.

use games::Kind;
use protocol::{Answer, Code, Create, ErrorCode, Refusal, Reply, SmolStr, limits};
use store::Written;
use tokio::sync::oneshot;

use super::greeting::Identity;
use super::{DONE, Session};
use crate::addresses::New;
use crate::names::harmless_line;
use crate::table::{self, Action, Ask, Occupant, Opening, no_such_table};
use crate::world::unavailable;

impl Session {
    /// A table at which the player sits is no guess, so a neighbour who guesses cannot lock anyone out of a game.
    async fn ask_table(&self, me: Option<&Identity>, table: &str, ask: Ask) -> Answer {
        match table.parse() {
            Ok(code) if me.is_some_and(|me| me.viewer.presence.has_stake(code)) => {
                table::ask(&self.world, code, ask).await
            }
            code => {
                let attempt = async { table::ask(&self.world, code.map_err(|_| no_such_table())?, ask).await };
                Box::pin(self.guess(attempt)).await
            }
        }
    }

    pub(super) async fn act(&self, table: &str, action: Action) -> Answer {
        let me = self.me()?;
        self.ask_table(Some(&me), table, Ask::Act(me.player(), action)).await
    }

    pub(super) async fn create(&self, create: Create) -> Answer {
        let me = self.me()?;
        let (kind, seats) = (Kind::named(&create.game)?, create.seats.unwrap_or(2));
        kind.check_seats(seats)?;
        kind.check_options(&create.options)?;
        create.bots.iter().try_for_each(|bot| kind.check_bot(bot))?;
        if create.bots.len() >= seats {
            return Err(
                ErrorCode::BadRequest.because(format!("{} bots and you do not fit {seats} seats", create.bots.len()))
            );
        }
        let bot = |name| Occupant { sits_last: !create.bots_first, ..Occupant::built_in(name) };
        let mut occupants: Vec<_> = create.bots.iter().cloned().map(bot).collect();
        occupants.insert(if create.bots_first { occupants.len() } else { 0 }, me.occupant());
        let opening = Opening::new(self.world.now(), create.game, create.options, seats, occupants);
        let opening = Opening { private: create.private, ..opening };

        let _seating = me.viewer.presence.seating.lock().await;
        self.check_room(&me)?;
        self.may_make(New::Table)?;
        let table = loop {
            // A conflict means that the code has been used before.
            let code = Code::random();
            let append = table::opening(&self.world, code, opening.clone())?;
            if self.world.store.append(vec![append]).await.map_err(unavailable)? == Written::Stored {
                break code;
            }
        };
        table::ask(&self.world, table, Ask::Announce).await?;
        self.make_room(&me, table).await;
        Ok(Reply::Table { table })
    }

    pub(super) async fn join(&self, table: &str) -> Answer {
        let me = self.me()?;
        let _seating = me.viewer.presence.seating.lock().await;
        let code = table.parse::<Code>().ok();
        let seated = me.viewer.presence.stakes().iter().any(|stake| Some(stake.table) == code && stake.taken);
        if !seated {
            self.check_room(&me)?;
        }
        self.ask_table(Some(&me), table, Ask::Join(me.viewer.clone(), me.occupant())).await?;
        if let Some(code) = code {
            self.make_room(&me, code).await;
        }
        DONE
    }

    pub(super) async fn rematch(&self, table: &str) -> Answer {
        let me = self.me()?;
        self.may_make(New::Table)?;
        let mut replacing = None;
        loop {
            self.check_room(&me)?;
            let ask = Ask::Rematch { player: me.player(), replacing };
            let Reply::Table { table: next } = self.ask_table(Some(&me), table, ask).await? else {
                unreachable!("`rematch` is answered with a table")
            };
            match self.join(next.as_str()).await {
                // The player declined that rematch, or its host gave it up: offer a new one.
                Err(refusal) if refusal.code == ErrorCode::TableFull && replacing.is_none() => replacing = Some(next),
                joined => return joined.map(|_| Reply::Table { table: next }),
            }
        }
    }

    fn check_room(&self, me: &Identity) -> Result<(), Refusal> {
        let taken: Vec<_> = me.viewer.presence.stakes().into_iter().filter(|stake| stake.taken).collect();
        if taken.len() >= limits::TABLES && !taken.iter().any(|stake| stake.alone_against_bots) {
            return Err(ErrorCode::Limit.because(format!("you are at {} unfinished tables: leave one", limits::TABLES)));
        }
        Ok(())
    }

    /// Resigns the oldest game alone against bots. It comes after the new seat, so that a refusal changes nothing.
    async fn make_room(&self, me: &Identity, newest: Code) {
        let taken: Vec<_> = me.viewer.presence.stakes().into_iter().filter(|stake| stake.taken).collect();
        let spare = taken.iter().filter(|stake| stake.alone_against_bots && stake.table != newest);
        if let Some(oldest) = spare.min_by_key(|stake| stake.opened).filter(|_| taken.len() > limits::TABLES) {
            _ = table::ask(&self.world, oldest.table, Ask::Act(me.player(), Action::Leave { resign: true })).await;
        }
    }

    pub(super) async fn watch(&self, table: &str) -> Answer {
        let me = self.me()?;
        self.watching(table, self.ask_table(Some(&me), table, Ask::Watch(me.viewer.clone()))).await
    }

    pub(super) async fn leave(&self, table: &str, resign: bool) -> Answer {
        self.act(table, Action::Leave { resign }).await?;
        if let Ok(code) = table.parse() {
            self.note_watching(code, false);
            table::ask(&self.world, code, Ask::Unwatch(self.outbox.clone())).await?;
        }
        DONE
    }

    pub(super) async fn say(&self, table: &str, text: &str) -> Answer {
        let me = self.me()?;
        if text.chars().count() > limits::CHAT {
            return Err(ErrorCode::Limit.because(format!("a message has {} characters at most", limits::CHAT)));
        }
        let text = harmless_line(text);
        if text.is_empty() {
            return Err(ErrorCode::BadRequest.because("there is nothing in that message"));
        }
        if self.chat.as_ref().is_some_and(|chat| chat.check().is_err()) {
            return Err(ErrorCode::Limit.because("that is too much talk at once: wait a moment"));
        }
        self.ask_table(Some(&me), table, Ask::Say(me.viewer.clone(), text)).await
    }

    pub(super) async fn hint(&self, table: &str) -> Answer {
        let (me, (reply, thought)) = (self.me()?, oneshot::channel());
        self.ask_table(Some(&me), table, Ask::Hint(me.player(), reply)).await?;
        let chosen: Option<SmolStr> = async { thought.await.ok()?.await.ok() }.await;
        chosen
            .map(|name| Reply::Hint { name })
            .ok_or_else(|| ErrorCode::Unavailable.because("the bots are too busy for a hint"))
    }

    pub(super) async fn record(&self, me: Option<&Identity>, table: &str) -> Answer {
        self.ask_table(me, table, Ask::Record).await
    }

    pub(super) async fn replay(&self, me: Option<&Identity>, table: &str) -> Answer {
        let Reply::Record { record } = self.record(me, table).await? else {
            unreachable!("`record` is answered with one")
        };
        let frames =
            record.replay().map_err(|flaw| unavailable(store::Error::Damaged(format!("table {table}: {flaw}"))))?;
        self.pay_for(frames.len()).await;
        Ok(Reply::Replay { record, frames })
    }
}
