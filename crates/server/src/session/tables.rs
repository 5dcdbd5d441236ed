//! A connection's requests about tables: checked here as far as can be, and then put to the table.

use std::sync::Arc;

use games::GameKind;
use protocol::{Answer, Code, Create, ErrorCode, Refusal, Reply, SmolStr, limits};
use store::Topic;

use super::connection::Connection;
use super::identity::Identity;
use super::run_to_end::RunToEnd;
use crate::addresses::Resource;
use crate::peer_message::PeerMessage;
use crate::presence::Viewer;
use crate::refusals::{Failure, fault, set_aside};
use crate::runtime::{Aggregate, Change, Replayed};
use crate::table::{Action, Command, Occupant, Opening, Table, TableState};

impl Connection {
    /// Returns the table's code, and whether anything changed.
    async fn execute(&self, table: &str, command: Command) -> Result<(Code, bool), Refusal> {
        let code = self.guess_code::<TableState>(table)?;
        self.note_guess(self.app.tables.execute(code, command).await).map(|changed| (code, changed))
    }

    pub(super) async fn act(&self, table: &str, action: Action) -> Result<(), Refusal> {
        self.execute(table, Command::Act(self.player()?, action)).await.map(drop)
    }

    pub(super) fn make_move(self: Arc<Self>, table: SmolStr, action: Action) -> RunToEnd<Result<(), Refusal>> {
        RunToEnd::new(async move { self.act(&table, action).await })
    }

    /// Shows a returning player their table, or tells them that it is damaged, or once that it has gone on without them.
    pub(super) async fn return_to_table(&self, code: Code, viewer: &Viewer) -> Result<(), Failure> {
        let player = viewer.presence.player;
        let show = |live: &mut Table, table: &Replayed<TableState>| {
            let is_out = table.seat_of(player).is_some_and(|seat| table.has_untold_forfeit(seat));
            if is_out {
                viewer.outbox.notify(Some(code), &forfeit_notice(table));
            } else {
                live.show(table, viewer);
            }
            is_out
        };
        match self.app.tables.with(code, show).await {
            Ok(true) => _ = self.app.tables.execute(code, Command::Act(player, Action::Return)).await?,
            Err(failure) if failure.is_permanent() => {
                if let Failure::Missing(_) = failure {
                    tracing::error!(%code, "a player sits at a table whose journal has vanished");
                }
                viewer.outbox.notify(Some(code), &set_aside(&format!("game at {code}")));
            }
            shown => _ = shown?,
        }
        Ok(())
    }

    pub(super) async fn create(&self, create: Create) -> Answer {
        let me = self.me()?;
        let (kind, seats) = (GameKind::named(&create.game)?, create.seats.unwrap_or(2));
        kind.check_table(seats, &create.options)?;
        create.bots.iter().try_for_each(|bot| kind.check_bot(bot))?;
        if create.bots.len() >= seats {
            return Err(
                ErrorCode::BadRequest.because(format!("{} bots and you do not fit {seats} seats", create.bots.len()))
            );
        }
        let bot = |name| Occupant { sits_last: !create.bots_first, ..Occupant::built_in(name) };
        let mut occupants: Vec<_> = create.bots.iter().cloned().map(bot).collect();
        occupants.insert(if create.bots_first { occupants.len() } else { 0 }, me.occupant());
        let opening = Opening::new(kind, create.options, seats, occupants, &*self.services);
        let table = self.open_table(&me, Opening { private: create.private, casual: !create.rated, ..opening }).await?;
        Ok(Reply::Table { table })
    }

    pub(super) async fn open_table(&self, me: &Identity, opening: Opening) -> Result<Code, Refusal> {
        let _seating = me.viewer.presence.seating.lock().await;
        self.check_room(me)?;
        self.may_make(Resource::Table)?;
        let table = self.app.tables.create(|| (opening.clone().into(), Change::default())).await?;
        self.make_room(me, table).await;
        Ok(table)
    }

    /// Whoever sits there already is only shown the table.
    pub(super) async fn join(&self, table: &str) -> Result<(), Refusal> {
        let me = self.me()?;
        let _seating = me.viewer.presence.seating.lock().await;
        if !me.viewer.presence.seats().iter().any(|seat| table.parse() == Ok(seat.table) && seat.taken) {
            self.check_room(&me)?;
        }
        let (code, changed) = self.execute(table, Command::Act(me.player(), Action::Join(me.occupant()))).await?;
        if !changed {
            self.app.tables.with(code, |live, table| live.show(table, &me.viewer)).await?;
        }
        self.make_room(&me, code).await;
        Ok(())
    }

    pub(super) async fn rematch(&self, table: &str) -> Answer {
        let me = self.me()?;
        self.may_make(Resource::Table)?;
        let mut replacing = None;
        loop {
            self.check_room(&me)?;
            let (code, is_new) = self.execute(table, Command::Rematch { player: me.player(), replacing }).await?;
            let (next, players) = self.app.tables.with(code, |_, table| (table.next, table.players())).await?;
            for player in players.into_iter().filter(|_| is_new) {
                self.services.send_to_peers(Topic::Player(player), || PeerMessage::Rematch(code));
            }
            let next = next.ok_or_else(fault)?;
            match self.join(next.as_str()).await {
                // The player declined that rematch, or its host gave it up: offer a new one.
                Err(refusal) if refusal.code == ErrorCode::TableFull && replacing.is_none() => replacing = Some(next),
                joined => return joined.map(|()| Reply::Table { table: next }),
            }
        }
    }

    fn check_room(&self, me: &Identity) -> Result<(), Refusal> {
        let taken: Vec<_> = me.viewer.presence.seats().into_iter().filter(|seat| seat.taken).collect();
        if taken.len() >= limits::TABLES && !taken.iter().any(|seat| seat.alone_against_bots) {
            return Err(ErrorCode::Limit.because(format!("you are at {} unfinished tables: leave one", limits::TABLES)));
        }
        Ok(())
    }

    /// Resigns the oldest game alone against bots. It comes after the new seat, so that a refusal changes nothing.
    async fn make_room(&self, me: &Identity, newest: Code) {
        let taken: Vec<_> = me.viewer.presence.seats().into_iter().filter(|seat| seat.taken).collect();
        let spare = taken.iter().filter(|seat| seat.alone_against_bots && seat.table != newest);
        if let Some(oldest) = spare.min_by_key(|seat| seat.opened).filter(|_| taken.len() > limits::TABLES) {
            _ = self.app.tables.execute(oldest.table, Command::Act(me.player(), Action::Leave { resign: true })).await;
        }
    }

    pub(super) async fn watch(&self, table: &str) -> Result<(), Refusal> {
        let me = self.me()?;
        self.look_up(&self.app.tables, table, |live, table| {
            self.keep_watching(table.code, || live.watch(table, &me.viewer))
        })
        .await
    }

    pub(super) async fn leave(&self, table: &str, resign: bool) -> Result<(), Refusal> {
        let (code, _) = self.execute(table, Command::Act(self.player()?, Action::Leave { resign })).await?;
        self.stop_watching(|other| other == code);
        Ok(())
    }

    pub(super) async fn hint(&self, table: &str) -> Answer {
        let player = self.player()?;
        let decision = self.look_up(&self.app.tables, table, |live, table| live.hint(table, player)).await??;
        let chosen = self.services.bots.decide(decision).await;
        Ok(Reply::Hint {
            name: chosen.ok_or_else(|| ErrorCode::Unavailable.because("the bots are too busy for a hint"))?,
        })
    }
}

fn forfeit_notice(table: &TableState) -> String {
    let (title, code) = (table.kind.spec.title, table.code);
    let stake = if table.score.is_some() { "match" } else { "game" };
    format!("You have forfeited your {stake} of {title} by not playing on. It goes on at {code}.")
}
