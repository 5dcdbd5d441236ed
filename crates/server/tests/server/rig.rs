use std::sync::Arc;
use std::time::Duration;

use async_trait::async_trait;
use client::Link;
use parking_lot::Mutex;
use protocol::{Answer, Code, ErrorCode, Push, Reply, Request, SmolStr, State, Status};
use serde_json::{Value, json};
use server::{Config, Server, Session};
use store::{Backend, Error, Journal, Result, Row, Sqlite, Statement, Store, Time, Transaction, Write, Written};
use tokio::time::Instant;

pub const MINUTE: Duration = Duration::from_secs(60);
pub const HOUR: Duration = MINUTE.saturating_mul(60);
pub const DAY: Duration = HOUR.saturating_mul(24);

#[derive(Clone, Copy, Default, PartialEq)]
pub enum Fault {
    #[default]
    None,
    /// Nothing can be written.
    Refusing,
    /// Commits are stored, and reported as failed.
    Unacknowledged,
    Slow(Duration),
    /// Commits fail, and whoever then reads a journal panics, this many times.
    Panicking(u8),
    Garbled(Code),
}

/// A database that outlasts the servers on it.
#[derive(Clone)]
pub struct Disk {
    database: Arc<Sqlite>,
    fault: Arc<Mutex<Fault>>,
    epoch: Instant,
    asleep: Arc<Mutex<Duration>>,
}

impl Disk {
    pub fn new() -> Disk {
        let database = Arc::new(Sqlite::in_memory().unwrap());
        Disk { database, fault: Arc::default(), epoch: Instant::now(), asleep: Arc::default() }
    }

    pub fn set(&self, fault: Fault) {
        *self.fault.lock() = fault;
    }

    /// Changes the database behind the servers' backs.
    pub async fn alter(&self, text: &'static str) {
        let statements = vec![Statement { text, values: Vec::new() }];
        self.database.commit([Write::Transaction(Transaction { condition: None, statements })].into()).await.unwrap();
    }

    /// Moves the time of day on and no timer, as a laptop's sleep does.
    pub fn suspend(&self, span: Duration) {
        *self.asleep.lock() += span;
    }

    /// Starts a server, for which `downtime` has passed beside what the tests' clock has counted.
    pub fn serve_after(&self, downtime: Duration) -> Server {
        self.serve_with(downtime, Config { rate_limit: 0, ..Config::default() })
    }

    pub fn serve_with(&self, downtime: Duration, config: Config) -> Server {
        let (epoch, asleep) = (self.epoch, self.asleep.clone());
        let now = Arc::new(move || Time(1_800_000_000_000_000) + downtime + epoch.elapsed() + *asleep.lock());
        Server::start(Config { now, ..config }, Store::new(self.clone()))
    }

    pub fn serve(&self) -> Server {
        self.serve_after(Duration::ZERO)
    }
}

#[async_trait]
impl Backend for Disk {
    async fn commit(&self, batch: Arc<[Write]>) -> Result<Vec<Written>> {
        let (fault, failure) = (*self.fault.lock(), Error::Unavailable("a fault of the test's".into()));
        match fault {
            Fault::Refusing | Fault::Panicking(_) => return Err(failure),
            Fault::Unacknowledged => return self.database.commit(batch).await.and(Err(failure)),
            Fault::Slow(delay) => tokio::time::sleep(delay).await,
            Fault::None | Fault::Garbled(_) => {}
        }
        self.database.commit(batch).await
    }

    async fn read(&self, code: Code, from: usize) -> Result<Option<Journal>> {
        let mut journal = self.database.read(code, from).await?;
        let fault = *self.fault.lock();
        match (fault, &mut journal) {
            (Fault::Panicking(times), _) => {
                self.set(if times > 1 { Fault::Panicking(times - 1) } else { Fault::None });
                panic!("a panic of the test's");
            }
            (Fault::Garbled(garbled), Some(journal)) if garbled == code => {
                journal.events += "{\"move\":[1,\"??\"]}\n";
                journal.length += 1;
            }
            _ => {}
        }
        Ok(journal)
    }

    async fn query(&self, statement: Statement) -> Result<Vec<Row>> {
        self.database.query(statement).await
    }
}

pub struct Player {
    pub session: Session,
    pub token: SmolStr,
}

impl Player {
    pub async fn new(server: &Server, name: &str) -> Player {
        Player::greet(server, json!({"type": "hello", "protocol": 1, "name": name})).await.unwrap()
    }

    pub async fn back(server: &Server, token: &str) -> Player {
        Player::greet(server, json!({"type": "hello", "protocol": 1, "token": token})).await.unwrap()
    }

    pub async fn greet(server: &Server, hello: Value) -> std::result::Result<Player, ErrorCode> {
        let session = server.connect([127, 0, 0, 1].into()).unwrap();
        match session.ask(serde_json::from_value(hello).unwrap()).await.map_err(|refusal| refusal.code)? {
            Reply::Welcome(welcome) => Ok(Player { session, token: welcome.token }),
            other => panic!("{other:?}"),
        }
    }

    /// Drops the connection, and returns the token.
    pub fn go(self) -> SmolStr {
        self.token
    }

    pub async fn ask(&self, request: Value) -> Answer {
        self.session.ask(serde_json::from_value::<Request>(request).unwrap()).await
    }

    /// The fields of the `ok`.
    pub async fn ok(&self, request: Value) -> Value {
        json!(self.ask(request).await.unwrap())
    }

    pub async fn refused(&self, request: Value) -> ErrorCode {
        self.ask(request).await.unwrap_err().code
    }

    /// For a request that names nothing but a table.
    pub async fn at(&self, table: Code, request: &str) -> Value {
        self.ok(json!({"type": request, "table": table})).await
    }

    /// For a request that is answered with a table.
    pub async fn open(&self, request: Value) -> Code {
        let Reply::Table { table } = self.ask(request).await.unwrap() else { panic!("no table") };
        table
    }

    pub async fn create(&self, mut fields: Value) -> Code {
        fields["type"] = "create".into();
        self.open(fields).await
    }

    /// Makes the first legal move until the turn has ended.
    pub async fn take_turn(&self, table: Code) {
        loop {
            let state = self.glance(table).await;
            let Some(first) = state.legal.first() else { return };
            self.play(table, state.seq, first).await.unwrap();
        }
    }

    pub async fn play(&self, table: Code, seq: u64, name: &str) -> std::result::Result<(), ErrorCode> {
        let answer = self.ask(json!({"type": "move", "table": table, "seq": seq, "move": name})).await;
        answer.map(drop).map_err(|refusal| refusal.code)
    }

    /// The next state that satisfies `holds`.
    pub async fn state(&self, holds: impl Fn(&State) -> bool) -> Arc<State> {
        let next = async {
            loop {
                match self.session.outbox().next().await.expect("the session has ended") {
                    Push::State(state) if holds(&state) => return state,
                    _ => {}
                }
            }
        };
        tokio::time::timeout(HOUR, next).await.expect("no such state came")
    }

    /// Waits for a message that satisfies `holds`.
    pub async fn hear(&self, holds: impl Fn(&Push) -> bool) {
        let next = async { while !holds(&self.session.outbox().next().await.expect("the session has ended")) {} };
        tokio::time::timeout(MINUTE, next).await.expect("no such message came");
    }

    /// Takes all that is waiting.
    pub fn messages(&self) -> Vec<Push> {
        std::iter::from_fn(|| self.session.outbox().take_one()).collect()
    }

    /// The table as it stands, for someone who does not stay to watch.
    pub async fn glance(&self, table: Code) -> Arc<State> {
        while self.session.outbox().take_one().is_some() {}
        self.ask(json!({"type": "watch", "table": table})).await.unwrap();
        let state = self.state(|state| state.table == table).await;
        if state.you.is_none() {
            self.ask(json!({"type": "leave", "table": table})).await.unwrap();
        }
        state
    }
}

/// Ann and Bob at a table that has started, with the `fields` of `create`.
pub async fn couple(server: &Server, fields: Value) -> (Player, Player, Code) {
    let (ann, bob) = (Player::new(server, "ann").await, Player::new(server, "bob").await);
    let table = ann.create(fields).await;
    bob.ask(json!({"type": "join", "table": table})).await.unwrap();
    for player in [&ann, &bob] {
        player.state(|state| state.status == Status::Playing).await;
    }
    (ann, bob, table)
}

/// Seats the players in their order at a table with the `fields` of `create`.
pub async fn seat(players: &[&Player], mut fields: Value) -> Code {
    fields["seats"] = players.len().into();
    let table = players[0].create(fields).await;
    for player in &players[1..] {
        player.at(table, "join").await;
    }
    table
}

pub async fn players<const N: usize>(server: &Server, names: [&str; N]) -> [Player; N] {
    let players = futures_util::future::join_all(names.map(|name| Player::new(server, name))).await;
    players.try_into().ok().unwrap()
}

pub fn metric(server: &Server, name: &str) -> i64 {
    let metrics = server.metrics();
    metrics.lines().find_map(|line| line.strip_prefix(&format!("parlor_{name} "))?.parse().ok()).unwrap()
}
