use std::path::Path;

use protocol::{Code, Status, Verdict};
use store::{
    Account, Address, Append, Credential, FinishedGame, JournalKind, JournalMeta, Participant, PlayerId, Postgres,
    Sqlite, Store, Time, Written,
};

pub fn sqlite(folder: &Path) -> Store {
    Store::new(Sqlite::open(folder).unwrap())
}

pub fn address(url: &str) -> Address {
    Address::parse(url, |_| None).unwrap()
}

pub async fn postgres(url: &str) -> Store {
    Store::new(Postgres::open(address(url)).await.unwrap())
}

pub fn meta() -> JournalMeta {
    let (kind, status) = (JournalKind::Table, Status::Playing);
    JournalMeta { kind, status, due: None, listing: None, public: false, joined: vec![], left: vec![], finished: None }
}

/// Its time is its position.
pub fn append(code: Code, position: usize, events: &str) -> Append {
    Append { code, position, events: events.into(), at: Time(position as i64), meta: None }
}

pub fn with_meta(append: Append, meta: JournalMeta) -> Append {
    Append { meta: Some(Box::new(meta)), ..append }
}

pub async fn stored(store: &Store, append: Append) {
    assert_eq!(store.append(vec![append]).await, Ok(Written::Stored));
}

/// A journal with the one event `opened`.
pub async fn open(store: &Store, meta: JournalMeta) -> Code {
    let code = Code::random();
    stored(store, with_meta(append(code, 0, "opened\n"), meta)).await;
    code
}

pub async fn events(store: &Store, code: Code, from: usize) -> String {
    store.read(code, from).await.unwrap().unwrap().events
}

/// The name is also the key and the token.
pub async fn register(store: &Store, name: &str) -> PlayerId {
    let account = Account::new(name.into(), false, Time(1));
    store.register(&account, name, &Credential::token(name)).await.unwrap().unwrap().confirm();
    account.id
}

/// Whether a provisional write was stored. If so, it stands.
pub fn confirmed(written: store::Result<Option<store::Provisional>>) -> bool {
    written.unwrap().map(store::Provisional::confirm).is_some()
}

/// The second and last append of a rated game.
pub fn ending(code: Code, winner: PlayerId, loser: PlayerId) -> Append {
    let participant =
        |player, name: &str, verdict| Participant { player: Some(player), name: name.into(), verdict, absent: true };
    let participants = vec![participant(winner, "winner", Verdict::Won), participant(loser, "loser", Verdict::Lost)];
    let finish = FinishedGame {
        game: "ttt".into(),
        reason: "line".into(),
        ended: Time::now(),
        private: false,
        rated: true,
        participants,
    };
    with_meta(append(code, 1, "ended\n"), JournalMeta { status: Status::Over, finished: Some(finish), ..meta() })
}
