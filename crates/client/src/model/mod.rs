//! What a client knows of its player, its tables and the lobby. It does no I/O, and learns only from the traffic.

mod alert;
mod log;
mod table;
#[cfg(test)]
mod tests;

use std::collections::BTreeMap;
use std::sync::Arc;

use protocol::{
    Answer, Chat, Code, Create, ErrorCode, GameInfo, History, Lobby, Push, Reply, Request, RoundChoice, SmolStr, State,
    Status, Welcome, limits,
};

use crate::{Event, call};
pub use alert::Alert;
pub use log::LogEntry;
use log::TableLog;
use table::Subscription;
pub use table::{AbsentPlayer, KnownTable};

/// As many as a server lets one connection have.
const MAX_TABLES: usize = limits::TABLES + limits::WATCHED;
/// A table whose log has gone is asked for its history when it is shown again.
const MAX_LOGS: usize = 4;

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
    /// For the tables that were shown last, the most recent last.
    logs: Vec<TableLog>,
    /// The most recent last.
    followed_seasons: Vec<Code>,
    follows_lobby: bool,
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
    /// What a table's history has added to its log.
    Missed(History),
    Season(Code),
    Notice(SmolStr),
    Disconnected(String),
    Reconnected,
}

impl ClientModel {
    pub fn apply(&mut self, event: Event) -> Option<ModelChange> {
        Some(match event {
            Event::Push(Push::State(state)) => return self.apply_state(state),
            Event::Push(Push::Chat(chat)) => {
                let is_new = self.log_mut(chat.series()).is_none_or(|log| log.add_chat(&chat));
                return is_new.then_some(ModelChange::Chat(chat));
            }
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
                self.tables.iter_mut().for_each(KnownTable::interrupt);
                self.logs.iter_mut().for_each(TableLog::interrupt);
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
        let before = match self.tables.iter_mut().find(|table| table.state.table == now.table) {
            Some(table) if table.is_ahead_of(&now) => return None,
            Some(table) if table.state.you.is_some() && now.you.is_none() => {
                self.forget(now.table);
                return Some(ModelChange::Unseated(now.table));
            }
            Some(table) => Some(table.replace_state(now.clone())),
            None => {
                if self.tables.len() == MAX_TABLES {
                    let oldest_watched = self.tables.iter().position(|table| !table.state.is_mine());
                    self.tables.remove(oldest_watched.unwrap_or(0));
                }
                self.tables.push(KnownTable::new(now.clone()));
                None
            }
        };
        if let Some(log) = self.log_mut(now.series()) {
            log.add_state(before.as_ref(), &now);
        }
        // Nothing else tells of a rename on another device.
        if let Some(me) = now.me().filter(|_| now.is_mine()) {
            self.name = me.name.clone();
        }
        Some(ModelChange::Table { before, now })
    }

    /// Learns from a request and its answer.
    pub fn apply_answer(&mut self, request: &Request, answer: &Answer) -> Option<ModelChange> {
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
            (Request::History { table }, Ok(Reply::History(history))) => {
                let state = self.state(table.parse().ok()?)?;
                return Some(ModelChange::Missed(self.log_mut(state.series())?.add_history(state.table, history)));
            }
            _ => {}
        }
        None
    }

    /// The next thing to ask for a table that is being shown, so that its log is whole and its states keep coming.
    /// Each is returned once: a refusal, as from an older server, leaves a gap in the log and no more.
    pub fn catch_up(&mut self, code: Code) -> Option<Request> {
        let table = self.tables.iter_mut().find(|table| table.state.table == code)?;
        if table.subscription == Subscription::Interrupted {
            return None;
        }
        let series = table.state.series();
        table.stay_as_watcher().or_else(|| self.open_log(series).ask_for_history(code))
    }

    fn open_log(&mut self, series: Code) -> &mut TableLog {
        let log = match self.logs.iter().position(|log| log.series == series) {
            Some(index) => self.logs.remove(index),
            None => TableLog::new(series, self.states()),
        };
        if self.logs.len() == MAX_LOGS {
            self.logs.remove(0);
        }
        self.logs.push_mut(log)
    }

    fn log_mut(&mut self, series: Code) -> Option<&mut TableLog> {
        self.logs.iter_mut().find(|log| log.series == series)
    }

    /// What was done at a table that has been shown, and said there and at those before it, the oldest first.
    pub fn log(&self, state: &State) -> impl DoubleEndedIterator<Item = &LogEntry> {
        self.logs.iter().filter(|log| log.series == state.series()).flat_map(|log| log.entries_of(state.table))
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

    /// The challenges, rematches and fixtures that wait for the player's answer.
    pub fn offers(&self) -> impl Iterator<Item = &Arc<State>> {
        self.states().filter(|state| state.awaits_me())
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
