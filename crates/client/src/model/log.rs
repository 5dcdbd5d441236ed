//! What has been done and said at a table, its rematches and its deals: as it came, and from `history` where it did not.

use std::collections::VecDeque;
use std::ops::Range;
use std::sync::Arc;

use protocol::{Chat, ChatLine, Code, History, Move, Request, State, limits};

const MAX_CHANGES: usize = 250;
/// More than a history has, so that a line which has been dropped is not taken for one that was missed.
const MAX_CHAT_LINES: usize = limits::CHAT_HISTORY + 20;

pub enum LogEntry {
    /// A state with a new move, or in which someone has come or gone.
    Change {
        before: Option<Arc<State>>,
        now: Arc<State>,
    },
    /// The moves that came with no state, by their places in the history. `moves` is empty until that has come.
    Gap {
        state: Arc<State>,
        places: Range<u64>,
        moves: Vec<Move>,
    },
    Chat(ChatLine),
}

impl LogEntry {
    /// None for chat, which belongs to every table of its series.
    fn state(&self) -> Option<&State> {
        match self {
            LogEntry::Change { now: state, .. } | LogEntry::Gap { state, .. } => Some(state),
            LogEntry::Chat(_) => None,
        }
    }

    pub fn chat(&self) -> Option<&ChatLine> {
        if let LogEntry::Chat(line) = self { Some(line) } else { None }
    }
}

pub(super) struct TableLog {
    pub series: Code,
    entries: VecDeque<LogEntry>,
    /// The table whose history has been asked for since anything could last have been missed.
    asked: Option<Code>,
}

impl TableLog {
    pub fn new<'a>(series: Code, known: impl Iterator<Item = &'a Arc<State>>) -> TableLog {
        let mut log = TableLog { series, entries: VecDeque::new(), asked: None };
        known.filter(|state| state.series() == series).for_each(|state| log.add_state(None, state));
        log
    }

    pub fn entries_of(&self, table: Code) -> impl DoubleEndedIterator<Item = &LogEntry> {
        self.entries.iter().filter(move |entry| entry.state().is_none_or(|state| state.table == table))
    }

    pub fn interrupt(&mut self) {
        self.asked = None;
    }

    pub fn ask_for_history(&mut self, table: Code) -> Option<Request> {
        (self.asked.replace(table) != Some(table)).then(|| Request::History { table: table.into() })
    }

    pub fn add_state(&mut self, before: Option<&Arc<State>>, now: &Arc<State>) {
        let latest =
            before.map(|before| &**before).or_else(|| self.entries_of(now.table).rev().find_map(LogEntry::state));
        let seen = latest.map_or(0, |latest| latest.seq);
        // A state tells its own last move.
        let places = seen..now.seq.saturating_sub(1);
        if before.is_none() || !places.is_empty() {
            self.asked.take_if(|asked| *asked == now.table);
        }
        if !places.is_empty() {
            self.insert(self.entries.len(), LogEntry::Gap { state: now.clone(), places, moves: Vec::new() });
        }
        if now.seq > seen || before.is_some_and(|before| before.players != now.players) {
            self.insert(self.entries.len(), LogEntry::Change { before: before.cloned(), now: now.clone() });
        }
    }

    /// Returns the part of the history that was missing.
    pub fn add_history(&mut self, table: Code, history: &History) -> History {
        let mut missed = History { moves: Vec::new(), chat: Vec::new() };
        for entry in &mut self.entries {
            if let LogEntry::Gap { state, places, moves } = entry
                && state.table == table
                && moves.is_empty()
                && let Some(told) = history.moves.get(places.start as usize..places.end as usize)
            {
                *moves = told.to_vec();
                missed.moves.extend_from_slice(told);
            }
        }
        // The latest move stays last, or the chat of a whole evening would hide it.
        let ends_in_move = self.entries.back().is_some_and(|entry| entry.chat().is_none());
        let latest = &history.chat[history.chat.len().saturating_sub(limits::CHAT_HISTORY)..];
        let is_missed = |line: &&ChatLine| self.merge_line((*line).clone(), usize::from(ends_in_move));
        missed.chat.extend(latest.iter().filter(is_missed).cloned());
        missed
    }

    /// False if a history has brought the line already.
    pub fn add_chat(&mut self, chat: &Chat) -> bool {
        self.merge_line(chat.into(), 0)
    }

    /// Keeps the chat in the order of its ids, each once. The first release sends 0 for every id.
    fn merge_line(&mut self, line: ChatLine, entries_after: usize) -> bool {
        let not_earlier = |entry: &LogEntry| line.id != 0 && entry.chat().is_some_and(|other| other.id >= line.id);
        let place = self.entries.iter().position(not_earlier);
        let is_new = place.and_then(|place| self.entries[place].chat()).is_none_or(|other| other.id != line.id);
        if is_new {
            self.insert(place.unwrap_or(self.entries.len() - entries_after), LogEntry::Chat(line));
        }
        is_new
    }

    /// Chat and moves each have their own limit, so that neither can push the other out.
    fn insert(&mut self, place: usize, entry: LogEntry) {
        let is_chat = entry.chat().is_some();
        self.entries.insert(place, entry);
        let mut alike = self.entries.iter().enumerate().rev().filter(|(_, other)| other.chat().is_some() == is_chat);
        if let Some((oldest, _)) = alike.nth(if is_chat { MAX_CHAT_LINES } else { MAX_CHANGES }) {
            self.entries.remove(oldest);
        }
    }
}
