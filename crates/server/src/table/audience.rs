//! Everyone who is at a table, and what each of them is shown. Nothing here waits for a connection.

use std::cmp::Reverse;
use std::sync::Arc;

use protocol::{Absence, Listing, Player, Push, Seat, Status};
use store::PlayerId;

use super::encode::{self, StateEncoder, Times};
use super::event::Occupant;
use super::state::TableState;
use crate::followers::Followers;
use crate::lobby::SortKey;
use crate::outbox::{self, Priority};
use crate::presence::{ActiveSeat, Presence, Viewer};
use crate::services::Services;

#[derive(Default)]
pub(super) struct Audience {
    /// In seat order. A seated player is shown the table on all their connections.
    seated: Vec<SeatedPlayer>,
    pub watchers: Followers,
    /// As every state lists them.
    players: Arc<[Player]>,
    header: Vec<u8>,
    listed: Option<SortKey>,
    /// The status and the revision that the rest was last worked out for.
    shown: Option<(Status, usize)>,
}

/// As the last state showed them.
struct SeatedPlayer {
    seat: Seat,
    presence: Arc<Presence>,
    is_online: bool,
    /// False once they have resigned.
    is_playing: bool,
    /// False while their place is only kept.
    has_come: bool,
    has_stand_in: bool,
    /// False for someone who is not to hear of the place that is kept for them.
    is_informed: bool,
}

impl Audience {
    /// Whether the seats, the connections and the status are still as the last state showed them.
    fn is_current(&self, table: &TableState) -> bool {
        self.shown.is_some_and(|(_, revision)| revision == table.revision)
            && self.seated.iter().all(|seated| seated.is_online == seated.presence.is_online())
    }

    /// Brings the seats, the players' lists of tables and the lobby up to date. Returns whether anything changed.
    pub fn update(&mut self, services: &Services, table: &TableState) -> bool {
        self.watchers.prune();
        if self.is_current(table) {
            // A player can come to this server, or leave it, and stay connected.
            if services.cluster.is_some() && self.listed.is_some() != self.is_for_lobby(table) {
                self.update_lobby(services, table);
            }
            return false;
        }
        let presences = table.seated().filter_map(|(seat, it)| Some((seat, it, services.people.of(it.player?))));
        let seated = presences.map(|(seat, occupant, presence)| {
            let active = ActiveSeat {
                table: table.code,
                opened: table.opened,
                taken: !occupant.awaited,
                running: table.status() == Status::Playing,
                alone_against_bots: table.is_alone_against_bots(),
            };
            let (is_playing, is_informed) = (!table.has_resigned(seat), !occupant.uninformed);
            // This comes first: whoever connects or drops after it tells the table.
            presence
                .set_seat(table.code, (is_playing && is_informed && table.status() != Status::Over).then_some(active));
            let is_online = presence.is_online();
            let (has_come, has_stand_in) = (!occupant.awaited, occupant.stand_in.is_some());
            SeatedPlayer { seat, presence, is_online, is_playing, has_come, has_stand_in, is_informed }
        });
        let earlier = std::mem::replace(&mut self.seated, seated.collect());
        let player = |(seat, occupant): (Seat, &Occupant)| Player {
            name: occupant.name.clone(),
            bot: occupant.bot,
            built_in: occupant.built_in_bot().map(Into::into),
            connected: self.seated.iter().all(|seated| seated.seat != seat || seated.is_online),
            resigned: table.has_resigned(seat),
            awaited: occupant.awaited,
            stand_in: occupant.stand_in.clone(),
        };
        self.players = table.seated().map(player).collect();
        self.header = encode::header(table, &self.players);
        self.shown = Some((table.status(), table.revision));
        self.update_lobby(services, table);

        let informed = earlier.iter().filter(|seated| seated.is_informed).map(|seated| &seated.presence);
        for gone in informed.filter(|it| table.seat_of(it.player).is_none()) {
            gone.set_seat(table.code, None);
            gone.push(StateEncoder::new(&self.header, table, Times::default()).line_for(None), Priority::Essential);
            self.watchers.retain(|watcher| watcher.presence.player != gone.player);
        }
        true
    }

    /// In a cluster, each server lists the tables of its own connections, and they leave the lobby with it.
    fn is_for_lobby(&self, table: &TableState) -> bool {
        !table.private && table.status() != Status::Over && self.people_here().any(|seated| seated.has_come)
    }

    fn update_lobby(&mut self, services: &Services, table: &TableState) {
        let row = self.is_for_lobby(table).then(|| {
            let (status, game, seats, options) =
                (table.status(), table.kind.name(), table.seats, table.options.clone());
            let players = self.players.clone();
            let listing = Listing { table: table.code, game: game.into(), status, seats, players, options };
            ((status, Reverse(table.opened), table.code), listing)
        });
        let old = std::mem::replace(&mut self.listed, row.as_ref().map(|(key, _)| *key));
        services.lobby.replace(old, row);
    }

    pub fn leave_lobby(&mut self, services: &Services) {
        services.lobby.replace(self.listed.take(), None);
    }

    /// Whether a person who is still in the game is connected.
    pub fn has_people(&self) -> bool {
        self.seated.iter().any(|seated| seated.is_playing && seated.is_online && seated.has_come)
    }

    /// Whether anyone is connected to this server who would miss the table if it were not in memory.
    pub fn is_attended(&self) -> bool {
        !self.watchers.is_empty() || self.people_here().next().is_some()
    }

    /// The people who are still in the game, and connected to this server.
    fn people_here(&self) -> impl Iterator<Item = &SeatedPlayer> {
        self.seated.iter().filter(|seated| seated.is_playing && seated.presence.is_here())
    }

    /// Whether the seat is a player's, and no bot stands in for them.
    pub fn is_person(&self, seat: Seat) -> bool {
        self.seated.iter().any(|seated| seated.seat == seat && !seated.has_stand_in)
    }

    /// The seat of a player who has a stand-in, and is connected again.
    pub fn returned(&self) -> Option<Seat> {
        self.seated.iter().find(|seated| seated.has_stand_in && seated.is_online).map(|seated| seated.seat)
    }

    pub fn absences(&self, services: &Services) -> Vec<Absence> {
        let is_running = self.status() == Some(Status::Playing);
        let absence = |seated: &SeatedPlayer| {
            let gone = services.absence(&seated.presence)?;
            let wait = services.config.absence.saturating_sub(gone);
            Some(Absence {
                seat: seated.seat,
                ms: gone.as_millis() as u64,
                wait_ms: wait.as_micros().div_ceil(1000) as u64,
            })
        };
        self.seated.iter().filter(|it| is_running && it.is_playing && !it.is_online).filter_map(absence).collect()
    }

    /// None until it has been shown anything.
    pub fn status(&self) -> Option<Status> {
        self.shown.map(|(status, _)| status)
    }

    pub fn show_everyone(&self, table: &TableState, times: Times) {
        let mut encoder = StateEncoder::new(&self.header, table, times);
        self.for_everyone(Some(table), Priority::Essential, |seat, _, send| send(encoder.line_for(seat)));
    }

    pub fn show(&self, table: &TableState, times: Times, viewer: &Viewer) {
        let mut encoder = StateEncoder::new(&self.header, table, times);
        viewer.outbox.push(encoder.line_for(table.seat_of(viewer.presence.player)), Priority::Essential);
    }

    pub fn say(&self, table: &TableState, sender: PlayerId, chat: &Push) {
        let line = outbox::encode(chat);
        self.for_everyone(Some(table), Priority::Chat, |_, presence, send| {
            if !presence.has_muted(sender) {
                send(&line);
            }
        });
    }

    pub fn notify(&self, notice: &Push) {
        let line = outbox::encode(notice);
        self.for_everyone(None, Priority::Essential, |_, _, send| send(&line));
    }

    /// Gives `visit` a way to send to each connection at the table once, whether it sits there, watches, or both.
    /// Without a state it cannot leave out those who have walked away.
    fn for_everyone(
        &self,
        table: Option<&TableState>,
        priority: Priority,
        mut visit: impl FnMut(Option<Seat>, &Presence, &dyn Fn(&[u8])),
    ) {
        let stays = |seated: &&SeatedPlayer| {
            seated.is_informed && (seated.is_playing || table.is_none_or(|it| !it.has_gone(seated.seat)))
        };
        for SeatedPlayer { seat, presence, .. } in self.seated.iter().filter(stays) {
            visit(Some(*seat), presence, &|line| presence.push(line, priority));
        }
        for watcher in self.watchers.iter() {
            let seated = self.seated.iter().find(|seated| Arc::ptr_eq(&seated.presence, &watcher.presence));
            if seated.filter(stays).is_none() {
                visit(seated.map(|seated| seated.seat), &watcher.presence, &|line| watcher.outbox.push(line, priority));
            }
        }
    }
}
