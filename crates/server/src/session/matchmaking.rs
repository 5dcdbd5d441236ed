//! Finding someone to play: a challenge to one player, or a quick game with anyone.

use games::GameKind;
use protocol::{Answer, Challenge, Code, ErrorCode, Offer, Options, Refusal, Reply, Status, limits};
use store::PlayerId;

use super::connection::Connection;
use super::identity::Identity;
use crate::addresses::Resource;
use crate::players;
use crate::quick_queue::QuickRole;
use crate::refusals::{Failure, unavailable};
use crate::runtime::Env;
use crate::table::{Command, Occupant, Opening, TableState};

/// A player at whom this many tables wait cannot be challenged.
const MAX_WAITING: usize = 32;

impl Connection {
    pub(super) async fn challenge(&self, challenge: Challenge) -> Answer {
        let (me, kind, store) = (self.me()?, GameKind::named(&challenge.game)?, &self.services.store);
        kind.check_options(&challenge.options)?;
        let other = players::find(&self.services, &challenge.name).await?;
        if other.id == me.player() {
            return Err(ErrorCode::BadRequest.because("you cannot challenge yourself"));
        }
        self.may_talk()?;
        self.may_make(Resource::Challenge)?;
        self.withdraw_challenges(&me, other.id).await?;
        if store.count_waiting_tables(other.id).await.map_err(unavailable)? >= MAX_WAITING {
            return Err(ErrorCode::Limit.because(format!("too many tables are waiting for {}", other.name)));
        }
        // The challenger sees no difference, and so does not learn of being muted.
        let uninformed = store.muted_by(other.id).await.map_err(unavailable)?.iter().any(|it| it.id == me.player());
        // Or the first state would show someone who is on another server as not connected.
        let _presence = self.services.people.look_up([other.id]).await;
        let awaited = Occupant { awaited: true, uninformed, ..Occupant::player(other.id, other.name, other.bot) };
        let opening = Opening {
            private: true,
            casual: !challenge.rated,
            offer: Some(Offer::Challenge),
            ..Opening::new(kind, challenge.options, 2, vec![me.occupant(), awaited], &*self.services)
        };
        Ok(Reply::Table { table: self.open_table(&me, opening).await? })
    }

    async fn withdraw_challenges(&self, me: &Identity, to: PlayerId) -> Result<(), Refusal> {
        for seat in me.viewer.presence.seats().iter().filter(|seat| seat.taken && !seat.running) {
            let is_to_them = |table: &TableState| table.offer == Some(Offer::Challenge) && table.seat_of(to).is_some();
            if self.app.tables.with(seat.table, |_, table| is_to_them(table)).await? {
                self.close_waiting(seat.table).await?;
            }
        }
        Ok(())
    }

    pub(super) async fn quick(&self, game: &str) -> Answer {
        let (me, kind) = (self.me()?, GameKind::named(game)?);
        // Whoever already waits somewhere may be asking again, and whoever is at the limit has to make room.
        let seats = me.viewer.presence.seats();
        let may_pair = seats.len() < limits::TABLES && seats.iter().all(|seat| seat.running);
        loop {
            let role = tokio::select! {
                biased;
                () = self.outbox.closed() => return Err(ErrorCode::Unavailable.because("the connection has ended")),
                role = self.app.quick.enter(kind.name(), may_pair.then(|| me.occupant())) => role,
            };
            let table = match role {
                QuickRole::Alone(_turn) => self.find_quick_table(&me, kind).await?,
                QuickRole::Host { guest, announce } => {
                    let table = self.open_quick_table(&me, kind, Some(guest)).await?;
                    _ = announce.send(table);
                    table
                }
                QuickRole::Guest(invitation) => match invitation.await {
                    Ok(table) => table,
                    Err(_) => continue,
                },
            };
            return Ok(Reply::Table { table });
        }
    }

    async fn open_quick_table(
        &self,
        me: &Identity,
        kind: &'static GameKind,
        guest: Option<Occupant>,
    ) -> Result<Code, Refusal> {
        let occupants = guest.into_iter().chain([me.occupant()]).collect();
        let opening = Opening::new(kind, Options::default(), 2, occupants, &*self.services);
        self.open_table(me, Opening { offer: Some(Offer::Quick), ..opening }).await
    }

    /// The store names one table for each game. Whoever cannot join it opens the next, unless another server was quicker.
    async fn find_quick_table(&self, me: &Identity, kind: &'static GameKind) -> Result<Code, Refusal> {
        let store = &self.services.store;
        loop {
            let last = store.quick_table(kind.name()).await.map_err(unavailable)?;
            if let Some(table) = last
                && self.join_quick(table).await?
            {
                return Ok(table);
            }
            let table = self.open_quick_table(me, kind, None).await?;
            let is_named = store.replace_quick_table(kind.name(), last, table).await.map_err(unavailable);
            // Someone may have come from the lobby before it could be closed.
            if is_named == Ok(true) || !self.close_waiting(table).await? {
                return Ok(table);
            }
            is_named?;
        }
    }

    /// False if nobody waits there. A table whose player has gone is closed, since nobody else will be sent to it.
    async fn join_quick(&self, table: Code) -> Result<bool, Refusal> {
        let host = self.app.tables.with(table, |_, table| table.host().filter(|_| table.status() == Status::Waiting));
        match host.await {
            Ok(Some(host)) if self.services.is_online(host) => match self.join(table.as_str()).await {
                Err(refusal) if refusal.code == ErrorCode::TableFull => Ok(false),
                joined => joined.map(|()| true),
            },
            Ok(Some(_)) => self.close_waiting(table).await.map(|_| false),
            Err(Failure::Refused(refusal)) => Err(refusal),
            Ok(None) | Err(Failure::Missing(_) | Failure::Damaged) => Ok(false),
        }
    }

    /// False if its game has begun.
    async fn close_waiting(&self, table: Code) -> Result<bool, Refusal> {
        Ok(self.app.tables.execute(table, Command::Close { running_too: false }).await?)
    }
}
