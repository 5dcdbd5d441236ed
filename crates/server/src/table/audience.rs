//! Everyone who is at a table, and what each of them is shown. Nothing here waits for a connection.

use std::cmp::Reverse;
use std::sync::Arc;

use protocol::{Chat, Listing, Player, Push, Seat, SmolStr, State, Status};
use store::PlayerId;

use super::clock::Clock;
use super::sheet::Sheet;
use crate::lobby::Place;
use crate::outbox::Outbox;
use crate::presence::{Presence, Stake};
use crate::world::World;

/// One connection of a player.
#[derive(Clone)]
pub(crate) struct Viewer {
    pub presence: Arc<Presence>,
    pub outbox: Arc<Outbox>,
}

#[derive(Default)]
pub(super) struct Audience {
    /// In seat order. A seated player is shown the table on all their connections.
    seated: Vec<(Seat, Arc<Presence>)>,
    watchers: Vec<Viewer>,
    /// As every state lists them.
    players: Arc<[Player]>,
    listed: Option<Place>,
    /// What the rest was last worked out for.
    status: Option<Status>,
}

impl Audience {
    /// Whether the seats, the connections and the status are still as the last state showed them.
    fn is_current(&self, sheet: &Sheet) -> bool {
        let same = |((seat, occupant), shown): ((Seat, &super::Occupant), &Player)| {
            (&occupant.name, occupant.awaited, sheet.has_resigned(seat)) == (&shown.name, shown.awaited, shown.resigned)
        };
        self.status == Some(sheet.status())
            && self.players.len() == sheet.occupants.len()
            && sheet.seated().zip(&*self.players).all(same)
            && self.seated.iter().all(|(seat, presence)| self.players[seat.index()].connected == presence.is_online())
    }

    /// Brings the seats, the players' stakes and the lobby in line with the sheet. Returns whether anything changed.
    pub fn update(&mut self, world: &World, sheet: &Sheet) -> bool {
        self.watchers.retain(|watcher| !watcher.outbox.is_closed());
        if self.is_current(sheet) {
            // A player can come to this server, or leave it, and stay connected.
            if world.cluster.is_some() && self.listed.is_some() != self.is_for_lobby(sheet) {
                self.update_lobby(world, sheet);
            }
            return false;
        }
        let seated = sheet.seated().filter_map(|(seat, occupant)| Some((seat, world.people.of(occupant.player?))));
        let earlier = std::mem::replace(&mut self.seated, seated.collect());
        // The stakes come first: whoever connects or drops after this line tells the table.
        for (seat, presence) in &self.seated {
            let stake = Stake {
                table: sheet.code,
                opened: sheet.opened,
                taken: !sheet.occupants[seat.index()].awaited,
                alone_against_bots: sheet.is_alone_against_bots(),
            };
            presence
                .set_stake(sheet.code, (sheet.status() != Status::Over && !sheet.has_resigned(*seat)).then_some(stake));
        }
        let player = |(seat, occupant): (Seat, &super::Occupant)| Player {
            name: occupant.name.clone(),
            bot: occupant.bot,
            connected: self.seated.iter().all(|(other, presence)| *other != seat || presence.is_online()),
            resigned: sheet.has_resigned(seat),
            awaited: occupant.awaited,
        };
        self.players = sheet.seated().map(player).collect();
        self.status = Some(sheet.status());
        self.update_lobby(world, sheet);

        for (_, gone) in earlier.iter().filter(|(_, presence)| sheet.seat_of(presence.player).is_none()) {
            gone.set_stake(sheet.code, None);
            gone.push(&self.state(sheet, &Clock::default(), None));
            self.watchers.retain(|watcher| watcher.presence.player != gone.player);
        }
        true
    }

    /// In a cluster, each server lists the tables of its own connections, and they leave the lobby with it.
    fn is_for_lobby(&self, sheet: &Sheet) -> bool {
        let has_come = |seat: Seat| !sheet.occupants[seat.index()].awaited;
        !sheet.private && sheet.status() != Status::Over && self.people_here(sheet).any(has_come)
    }

    fn update_lobby(&mut self, world: &World, sheet: &Sheet) {
        let status = sheet.status();
        let row = self.is_for_lobby(sheet).then(|| {
            let (table, game, seats) = (sheet.code, sheet.kind.name().into(), sheet.seats);
            let listing =
                Listing { table, game, status, seats, players: self.players.clone(), options: sheet.options.clone() };
            ((status, Reverse(sheet.opened), table), listing)
        });
        let old = std::mem::replace(&mut self.listed, row.as_ref().map(|(place, _)| *place));
        world.lobby.replace(old, row);
    }

    pub fn leave_lobby(&mut self, world: &World) {
        world.lobby.replace(self.listed.take(), None);
    }

    /// Whether a person who is still in the game is connected.
    pub fn has_people(&self, sheet: &Sheet) -> bool {
        sheet.people().any(|(seat, _)| self.players.get(seat.index()).is_some_and(|it| it.connected && !it.awaited))
    }

    /// Whether anyone is connected to this server who would miss the table if it were not in memory.
    pub fn is_attended(&self, sheet: &Sheet) -> bool {
        self.has_watchers() || self.people_here(sheet).next().is_some()
    }

    /// The seats of the people who are still in the game, and connected to this server.
    fn people_here(&self, sheet: &Sheet) -> impl Iterator<Item = Seat> {
        let here = self.seated.iter().filter(|(seat, presence)| presence.is_here() && !sheet.has_resigned(*seat));
        here.map(|(seat, _)| *seat)
    }

    /// Whether it has yet to be shown anything.
    pub fn is_new(&self) -> bool {
        self.status.is_none()
    }

    pub fn has_watchers(&self) -> bool {
        !self.watchers.is_empty()
    }

    pub fn is_watching(&self, outbox: &Arc<Outbox>) -> bool {
        self.watchers.iter().any(|watcher| Arc::ptr_eq(&watcher.outbox, outbox))
    }

    pub fn watch(&mut self, viewer: Viewer) {
        self.unwatch(&viewer.outbox);
        self.watchers.push(viewer);
    }

    pub fn unwatch(&mut self, outbox: &Arc<Outbox>) {
        self.watchers.retain(|watcher| !Arc::ptr_eq(&watcher.outbox, outbox));
    }

    pub fn show_everyone(&self, sheet: &Sheet, clock: &Clock) {
        let mut for_watchers = None;
        self.deliver(sheet, |presence| {
            Some(match sheet.seat_of(presence.player) {
                None => for_watchers.get_or_insert_with(|| self.state(sheet, clock, None)).clone(),
                seat => self.state(sheet, clock, seat),
            })
        });
    }

    pub fn show(&self, sheet: &Sheet, clock: &Clock, viewer: &Viewer) {
        viewer.outbox.push(self.state(sheet, clock, sheet.seat_of(viewer.presence.player)));
    }

    pub fn say(&self, sheet: &Sheet, sender: PlayerId, chat: &Arc<Chat>) {
        self.deliver(sheet, |presence| presence.hearing(sender, chat));
    }

    /// Needs no sheet, for a table that has lost its own.
    pub fn notify(&self, table: protocol::Code, text: &'static str) {
        let notice = Push::Notice { table: Some(table), text: SmolStr::new_static(text) };
        self.seated.iter().for_each(|(_, presence)| presence.push(&notice));
        self.watchers.iter().for_each(|watcher| watcher.outbox.push(notice.clone()));
    }

    /// Sends each connection at the table one message, whether it sits there, watches, or both.
    fn deliver(&self, sheet: &Sheet, mut message: impl FnMut(&Presence) -> Option<Push>) {
        let present = self.seated.iter().filter(|(seat, _)| !sheet.has_gone(*seat)).map(|(_, presence)| presence);
        for presence in present.clone() {
            message(presence).inspect(|push| presence.push(push));
        }
        for watcher in &self.watchers {
            if present.clone().all(|presence| presence.player != watcher.presence.player)
                && let Some(push) = message(&watcher.presence)
            {
                watcher.outbox.push(push);
            }
        }
    }

    fn state(&self, sheet: &Sheet, clock: &Clock, you: Option<Seat>) -> Push {
        let (play, turn) = (sheet.play.as_ref(), sheet.turn());
        Push::State(Arc::new(State {
            table: sheet.code,
            game: SmolStr::new_static(sheet.kind.name()),
            options: sheet.options.clone(),
            seats: sheet.seats,
            seq: sheet.seq(),
            status: sheet.status(),
            players: self.players.clone(),
            you,
            turn,
            clock_ms: clock.left().map(|left| left.as_millis() as u64),
            seal: sheet.seal.clone(),
            view: play.map(|play| play.view(you)),
            legal: play.filter(|_| turn.is_some() && turn == you).map(|play| play.legal()).unwrap_or_default(),
            last: sheet.moves.last().cloned(),
            result: sheet.result(),
            next: sheet.next,
            private: sheet.private,
            score: sheet.score.clone(),
            season: sheet.season.clone(),
        }))
    }
}
