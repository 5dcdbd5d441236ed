//! What a client knows of its player, its tables and the lobby. It does no I/O, and learns only from the traffic.

use std::collections::BTreeMap;
use std::sync::Arc;
use std::time::Duration;

use protocol::{
    Answer, Chat, Code, Create, ErrorCode, GameInfo, Lobby, Push, Reply, Request, RoundChoice, SmolStr, State, Status,
    Welcome, limits,
};
use tokio::time::Instant;

use crate::{Event, call};

/// As many as a server lets one connection have.
const MAX_TABLES: usize = limits::TABLES + limits::WATCHED;

/// For each game, the last table that a person opened.
pub type LastTableSettings = BTreeMap<SmolStr, Create>;

#[derive(Default)]
pub struct ClientModel {
    /// Empty before `hello`.
    pub name: SmolStr,
    /// Also empty for someone who came with an SSH key.
    pub token: SmolStr,
    pub muted: Vec<SmolStr>,
    pub games: Vec<GameInfo>,
    pub last_tables: LastTableSettings,
    pub lobby: Arc<Lobby>,
    /// Why the connection is broken, while it is.
    pub outage: Option<String>,
    /// In the order of their arrival.
    tables: Vec<KnownTable>,
    /// The most recent last.
    followed_seasons: Vec<Code>,
    follows_lobby: bool,
}

/// A table that the player sits at or watches.
pub struct KnownTable {
    pub state: Arc<State>,
    pub received: Instant,
    /// From the first state that showed the game running. A later one would prove nothing.
    pub first_seal: Option<Arc<str>>,
    subscription: Subscription,
}

#[derive(Clone, Copy, PartialEq)]
enum Subscription {
    Live,
    /// No state has come since the connection broke.
    Interrupted,
    Left,
}

/// What an interface has to show after an event.
pub enum ModelChange {
    Table {
        before: Option<Arc<State>>,
        now: Arc<State>,
    },
    /// The player has lost or given up a seat at a waiting table, which is forgotten.
    Unseated(Code),
    Chat(Arc<Chat>),
    Season(Code),
    Notice(SmolStr),
    Disconnected(String),
    Reconnected,
}

impl KnownTable {
    /// What is left of the turn by now.
    pub fn clock(&self) -> Option<Duration> {
        Some(Duration::from_millis(self.state.clock_ms?).saturating_sub(self.received.elapsed()))
    }
}

impl ClientModel {
    pub fn apply(&mut self, event: Event) -> Option<ModelChange> {
        Some(match event {
            Event::Push(Push::State(state)) => return self.apply_state(state),
            Event::Push(Push::Chat(chat)) => ModelChange::Chat(chat),
            Event::Push(Push::SeasonChanged { season }) => ModelChange::Season(season),
            Event::Push(Push::Notice { text, .. }) => ModelChange::Notice(text),
            Event::Push(Push::Lobby(lobby)) => {
                self.lobby = lobby;
                return None;
            }
            Event::Push(Push::Renamed { name }) => {
                self.name = name;
                return None;
            }
            Event::Push(Push::Unknown) => return None,
            Event::Lost { why } => {
                let live = self.tables.iter_mut().filter(|table| table.subscription == Subscription::Live);
                live.for_each(|table| table.subscription = Subscription::Interrupted);
                self.outage = Some(why.clone());
                ModelChange::Disconnected(why)
            }
            Event::Restored => {
                self.outage = None;
                ModelChange::Reconnected
            }
        })
    }

    fn apply_state(&mut self, now: Arc<State>) -> Option<ModelChange> {
        let first_seal = now.seal.clone().filter(|_| now.status == Status::Playing);
        let fresh =
            KnownTable { state: now.clone(), received: Instant::now(), first_seal, subscription: Subscription::Live };
        let Some(table) = self.tables.iter_mut().find(|table| table.state.table == now.table) else {
            if self.tables.len() == MAX_TABLES {
                let oldest_watched = self.tables.iter().position(|table| !table.state.is_mine());
                self.tables.remove(oldest_watched.unwrap_or(0));
            }
            self.tables.push(fresh);
            return Some(ModelChange::Table { before: None, now });
        };
        let before = table.state.clone();
        // A new connection's first state is believed even so: its server may have been restored from a backup.
        if (now.status, now.seq) < (before.status, before.seq) && table.subscription != Subscription::Interrupted {
            return None;
        } else if before.you.is_some() && now.you.is_none() {
            self.forget(now.table);
            return Some(ModelChange::Unseated(now.table));
        }
        *table = KnownTable { first_seal: table.first_seal.take().or(fresh.first_seal), ..fresh };
        Some(ModelChange::Table { before: Some(before), now })
    }

    /// Learns from a request and its answer.
    pub fn apply_answer(&mut self, request: &Request, answer: &Answer) {
        match (request, answer) {
            (_, Ok(Reply::Welcome(welcome))) => self.apply_welcome(welcome),
            (_, Ok(Reply::Muted { muted })) => self.muted = muted.clone(),
            (Request::Create(create), Ok(_)) => _ = self.last_tables.insert(create.game.clone(), create.clone()),
            (Request::FollowLobby { on }, Ok(_)) => self.follows_lobby = *on,
            (Request::Season { follow: true, .. }, Ok(Reply::Season(season))) => {
                self.followed_seasons.retain(|&other| other != season.season);
                if self.followed_seasons.len() == limits::WATCHED {
                    self.followed_seasons.remove(0);
                }
                self.followed_seasons.push(season.season);
            }
            (Request::Leave { table, .. }, Ok(_)) => {
                let left = self.tables.iter_mut().filter(|known| table.parse() == Ok(known.state.table));
                left.for_each(|known| known.subscription = Subscription::Left);
            }
            (Request::Watch { table }, Err(refusal)) if refusal.code == ErrorCode::NotFound => {
                self.retain_tables(|state| table.parse() != Ok(state.table));
            }
            _ => {}
        }
    }

    pub fn apply_welcome(&mut self, welcome: &Welcome) {
        (self.name, self.muted) = (welcome.name.clone(), welcome.muted.clone());
        if !welcome.token.is_empty() {
            self.token = welcome.token.clone();
        }
    }

    /// What a new connection asks after its `hello`. That includes own games which `hello` did not bring: they ended.
    pub fn resume(&self) -> Vec<Request> {
        let interrupted = self.tables.iter().filter(|table| table.subscription == Subscription::Interrupted);
        let tables = interrupted.map(|table| Request::Watch { table: table.state.table.into() });
        let follow = |&season| call::season(season, true, Some(RoundChoice::Current)).request;
        let seasons = self.followed_seasons.iter().map(follow);
        tables.chain(seasons).chain(self.follows_lobby.then_some(Request::FollowLobby { on: true })).collect()
    }

    pub fn game(&self, name: &str) -> Option<&GameInfo> {
        self.games.iter().find(|game| game.game == name)
    }

    pub fn tables(&self) -> &[KnownTable] {
        &self.tables
    }

    pub fn table(&self, code: Code) -> Option<&KnownTable> {
        self.tables.iter().find(|table| table.state.table == code)
    }

    pub fn states(&self) -> impl Iterator<Item = &Arc<State>> {
        self.tables.iter().map(|table| &table.state)
    }

    pub fn state(&self, code: Code) -> Option<Arc<State>> {
        self.table(code).map(|table| table.state.clone())
    }

    pub fn retain_tables(&mut self, keep: impl Fn(&State) -> bool) {
        self.tables.retain(|table| keep(&table.state));
    }

    pub fn forget(&mut self, code: Code) {
        self.retain_tables(|state| state.table != code);
    }

    pub fn forget_finished_except(&mut self, code: Code) {
        self.retain_tables(|state| state.table == code || state.status != Status::Over);
    }
}

#[cfg(test)]
mod tests {
    use serde_json::{Value, json};

    use super::*;

    const TABLE: &str = "K3X9Q7MD";

    fn state(changes: Value) -> Event {
        let mut state = json!({
            "type": "state", "table": TABLE, "game": "new", "options": {}, "seats": 2, "seq": 5, "status": "playing",
            "players": [], "you": 0, "seal": "first", "legal": [],
        });
        state.as_object_mut().unwrap().extend(changes.as_object().unwrap().clone());
        Event::Push(serde_json::from_value(state).unwrap())
    }

    fn seated() -> ClientModel {
        let mut model = ClientModel::default();
        assert!(matches!(model.apply(state(json!({}))), Some(ModelChange::Table { before: None, .. })));
        model
    }

    fn lost() -> Event {
        Event::Lost { why: "silence".into() }
    }

    #[test]
    fn an_older_state_is_believed_only_from_a_new_connection() {
        let mut model = seated();
        assert!(model.apply(state(json!({"seq": 4}))).is_none());
        model.apply(lost());
        assert!(model.apply(state(json!({"seq": 4}))).is_some());
        assert_eq!(model.tables()[0].state.seq, 4);
    }

    #[test]
    fn the_first_seal_is_kept() {
        let mut model = seated();
        model.apply(state(json!({"seq": 6, "seal": "swapped"})));
        assert_eq!(model.tables()[0].first_seal.as_deref(), Some("first"));
    }

    #[test]
    fn a_lost_seat_is_forgotten() {
        let mut model = seated();
        assert!(matches!(model.apply(state(json!({"you": null}))), Some(ModelChange::Unseated(_))));
        assert!(model.tables().is_empty());
    }

    #[test]
    fn a_new_connection_asks_for_what_hello_did_not_bring_and_was_not_left() {
        let mut model = seated();
        model.apply(state(json!({"table": "AAAA2222"})));
        model.apply(state(json!({"table": "BBBB2222"})));
        for request in [Request::Leave { table: "aaaa2222".into(), resign: true }, Request::FollowLobby { on: true }] {
            model.apply_answer(&request, &Ok(Reply::Done {}));
        }
        model.apply(lost());
        model.apply(state(json!({"table": "BBBB2222"})));
        assert_eq!(model.resume(), [Request::Watch { table: TABLE.into() }, Request::FollowLobby { on: true }]);
    }

    #[test]
    fn watching_many_tables_does_not_push_out_an_own_game() {
        let mut model = ClientModel::default();
        model.apply(state(json!({"players": [{"name": "ann", "bot": false, "connected": true, "resigned": false}]})));
        (0..MAX_TABLES).for_each(|_| _ = model.apply(state(json!({"table": Code::random(), "you": null}))));
        assert!(model.table(TABLE.parse().unwrap()).is_some());
    }

    #[test]
    fn a_server_cannot_make_it_grow() {
        let mut model = ClientModel::default();
        (0..2 * MAX_TABLES).for_each(|_| _ = model.apply(state(json!({"table": Code::random()}))));
        assert_eq!(model.tables().len(), MAX_TABLES);
    }
}
