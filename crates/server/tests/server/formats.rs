//! A small world in each format that has been released. It must open, whole, for ever: never make these files again.
//!
//! The first has finished games, a match in its second deal, a rematch on offer, a private waiting table, ratings, a
//! mute, a renamed player and a running season. The second has what its format added: chat, challenges, a quick game, a
//! removal, a claim, stand-ins, streaks and a fixture of several games. The JSON is what each server said about them.

use std::sync::Arc;

use protocol::Push;
use serde_json::{Value, json};
use server::{Config, Server};
use store::{Address, Backend, Postgres, Sqlite, Store, Time};

use crate::rig::Player;

/// Whether `now` says all that `then` did. It may have more fields.
fn includes(now: &Value, then: &Value) -> bool {
    match (now, then) {
        (Value::Object(_), Value::Object(then)) => then.iter().all(|(key, value)| includes(&now[key], value)),
        (Value::Array(now), Value::Array(then)) => {
            now.len() == then.len() && now.iter().zip(then).all(|(now, then)| includes(now, then))
        }
        _ => now == then,
    }
}

async fn says_what_it_said(backend: impl Backend, said: &str) {
    let said: Value = serde_json::from_str(said).unwrap();
    let made = Time(said["made"].as_i64().unwrap());
    let server = Server::start(Config { now: Arc::new(move || made), ..Config::default() }, Store::new(backend));
    let ann = Player::back(&server, said["token"].as_str().unwrap()).await;

    let shown: Vec<Push> = std::iter::from_fn(|| ann.session.outbox().take_one()).collect();
    for state in said["states"].as_array().unwrap() {
        assert!(shown.iter().any(|push| includes(&json!(push), state)), "{state} is not among {shown:?}");
    }
    for exchange in said["answers"].as_array().unwrap() {
        let reply = json!(ann.ask(exchange["request"].clone()).await.unwrap());
        assert!(includes(&reply, &exchange["reply"]), "{exchange} is now {reply}");
    }
}

/// For each format: the SQLite file, the PostgreSQL dump, and what was said.
const WORLDS: [(&[u8], &str, &str); 2] = [
    (
        include_bytes!("../fixtures/format-1.db"),
        include_str!("../fixtures/format-1.sql"),
        include_str!("../fixtures/format-1.json"),
    ),
    (
        include_bytes!("../fixtures/format-2.db"),
        include_str!("../fixtures/format-2.sql"),
        include_str!("../fixtures/format-2.json"),
    ),
];

#[tokio::test]
async fn every_format_opens_in_sqlite() {
    for (file, _, said) in WORLDS {
        let folder = tempfile::tempdir().unwrap();
        std::fs::write(folder.path().join(Sqlite::FILE), file).unwrap();
        says_what_it_said(Sqlite::open(folder.path()).unwrap(), said).await;
    }
}

#[tokio::test]
async fn every_format_opens_in_postgresql() {
    for (_, dump, said) in WORLDS {
        let url = testbed::fresh_database();
        testbed::psql(&url, dump);
        says_what_it_said(Postgres::open(Address::parse(&url, |_| None).unwrap()).await.unwrap(), said).await;
    }
}
