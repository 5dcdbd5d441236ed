//! A player who plays game after game on whichever server answers, and writes down all that is said.

use std::collections::BTreeMap;
use std::io::{BufRead, BufReader, ErrorKind, Write};
use std::net::{SocketAddr, TcpStream};
use std::sync::Mutex;
use std::sync::atomic::{AtomicBool, Ordering};
use std::thread::sleep;
use std::time::{Duration, Instant};

use protocol::{Code, State, Status};
use serde_json::{Value, json};

use super::checker::{Diary, Sent, Told};

/// A server that takes longer than this over an answer is left for another.
const TOO_SLOW: Duration = Duration::from_secs(3);
const GLANCE: Duration = Duration::from_millis(50);

/// What all players know.
pub struct Notices {
    pub doors: Mutex<Vec<SocketAddr>>,
    /// No more games are to be opened.
    pub last_orders: AtomicBool,
    pub closed: AtomicBool,
}

pub struct Player<'a> {
    pub token: String,
    /// Opens the tables of a pair, which the other joins.
    pub is_host: bool,
    pub invitation: &'a Mutex<Option<Code>>,
    pub notices: &'a Notices,
    pub rng: fastrand::Rng,
    pub diary: Diary,
}

struct Visit {
    stream: BufReader<TcpStream>,
    line: Vec<u8>,
    tables: BTreeMap<Code, State>,
}

impl Player<'_> {
    pub fn play(mut self) -> Diary {
        while !self.notices.closed.load(Ordering::Relaxed) {
            self.diary.connections += 1;
            self.visit();
            sleep(GLANCE);
        }
        self.diary
    }

    /// Returns when the connection is of no more use.
    fn visit(&mut self) -> Option<()> {
        let door = *self.rng.choice(&*self.notices.doors.lock().unwrap())?;
        let stream = TcpStream::connect_timeout(&door, TOO_SLOW).ok()?;
        stream.set_nodelay(true).and(stream.set_read_timeout(Some(GLANCE))).ok()?;
        let visit = &mut Visit { stream: BufReader::new(stream), line: Vec::new(), tables: BTreeMap::new() };
        let welcome = self.ask(visit, json!({"type": "hello", "protocol": 1, "token": self.token}))?;
        (welcome == "ok").then_some(())?;
        let mut pinged: Option<Instant> = None;
        while !self.notices.closed.load(Ordering::Relaxed) {
            // It also brings the states that the last request caused.
            if pinged.is_none_or(|at| at.elapsed() > Duration::from_secs(1)) {
                self.ask(visit, json!({"type": "ping"}))?;
                pinged = Some(Instant::now());
            }
            if let Some(state) = visit.tables.values_mut().find(|state| !state.legal.is_empty()) {
                let state = state.clone();
                self.make_move(visit, &state)?;
            } else if let Some(request) = self.arrangement(visit) {
                if self.ask(visit, request)? != "ok" {
                    sleep(GLANCE);
                }
                pinged = None;
            } else {
                self.receive(visit)?;
            }
        }
        None
    }

    fn arrangement(&mut self, visit: &Visit) -> Option<Value> {
        let mut invitation = self.invitation.lock().unwrap();
        if !self.is_host {
            let table = invitation.take().filter(|table| !visit.tables.contains_key(table))?;
            return Some(json!({"type": "join", "table": table}));
        }
        *invitation = visit.tables.values().find(|state| state.status == Status::Waiting).map(|state| state.table);
        let is_free = visit.tables.values().all(|state| state.status == Status::Over);
        (is_free && !self.notices.last_orders.load(Ordering::Relaxed)).then(|| match self.rng.u8(..4) {
            0 => json!({"type": "create", "game": "eights", "seats": 3, "bots": ["greedy"]}),
            1 => json!({"type": "create", "game": "eights", "options": {"clock": 1}}),
            _ => json!({"type": "create", "game": "ttt"}),
        })
    }

    fn make_move(&mut self, visit: &mut Visit, state: &State) -> Option<()> {
        let cards: Vec<_> = state.legal.iter().filter(|name| *name != "draw").collect();
        let name = self.rng.choice(cards).unwrap_or(&state.legal[0]).clone();
        sleep(Duration::from_millis(self.rng.u64(..60)));
        let request = json!({"type": "move", "table": state.table, "seq": state.seq, "move": name});
        let sent = Sent { table: state.table, seq: state.seq, seat: state.you?, name, answer: None };
        self.diary.sent.push(sent);
        let answer = self.ask(visit, request)?;
        if answer != "unavailable"
            && let Some(answered) = visit.tables.get_mut(&state.table).filter(|latest| latest.seq == state.seq)
        {
            answered.legal.clear();
        }
        self.diary.sent.last_mut()?.answer = Some(answer);
        Some(())
    }

    /// Returns the error code, or `ok`.
    fn ask(&mut self, visit: &mut Visit, mut request: Value) -> Option<String> {
        request["id"] = 1.into();
        visit.stream.get_mut().write_all(format!("{request}\n").as_bytes()).ok()?;
        let deadline = Instant::now() + TOO_SLOW;
        while Instant::now() < deadline {
            match self.receive(visit)? {
                message if message["id"] == 1 => return Some(message["code"].as_str().unwrap_or("ok").to_owned()),
                _ => {}
            }
        }
        None
    }

    /// Null if no message has come in a moment.
    fn receive(&mut self, visit: &mut Visit) -> Option<Value> {
        match visit.stream.read_until(b'\n', &mut visit.line) {
            Err(error) if error.kind() == ErrorKind::WouldBlock => return Some(Value::Null),
            Ok(_) if visit.line.ends_with(b"\n") => {}
            _ => return None,
        }
        let line = std::mem::take(&mut visit.line);
        let message: Value = serde_json::from_slice(&line).unwrap_or_default();
        if message["type"] == "state" {
            let state: State = serde_json::from_slice(&line).unwrap();
            self.diary.told.push(Told::new(self.diary.connections, &state));
            visit.tables.retain(|_, state| state.status != Status::Over);
            visit.tables.insert(state.table, state);
        }
        Some(message)
    }
}
