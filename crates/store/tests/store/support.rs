use std::path::Path;

use protocol::{Code, Status, Verdict};
use store::{
    Account, Address, Append, Credential, Finish, Finisher, Heading, JournalKind, PlayerId, Postgres, Sqlite, Store,
    Time, Written,
};

pub fn sqlite(folder: &Path) -> Store {
    Store::new(Sqlite::open(folder).unwrap())
}

pub fn address(url: &str) -> Address {
    Address::parse(url, None).unwrap()
}

pub async fn postgres(url: &str) -> Store {
    Store::new(Postgres::open(address(url)).await.unwrap())
}

pub fn heading() -> Heading {
    let (kind, status) = (JournalKind::Table, Status::Playing);
    Heading { kind, status, due: None, listing: None, public: false, joined: vec![], left: vec![], finish: None }
}

/// Its time is its position.
pub fn append(code: Code, position: usize, events: &str) -> Append {
    Append { code, position, events: events.into(), at: Time(position as i64), heading: None }
}

pub fn headed(append: Append, heading: Heading) -> Append {
    Append { heading: Some(Box::new(heading)), ..append }
}

pub async fn stored(store: &Store, append: Append) {
    assert_eq!(store.append(vec![append]).await, Ok(Written::Stored));
}

/// A journal with the one event `opened`.
pub async fn open(store: &Store, heading: Heading) -> Code {
    let code = Code::random();
    stored(store, headed(append(code, 0, "opened\n"), heading)).await;
    code
}

pub async fn events(store: &Store, code: Code, from: usize) -> String {
    store.read(code, from).await.unwrap().unwrap().events
}

/// The name is also the key and the token.
pub async fn register(store: &Store, name: &str) -> PlayerId {
    let account = Account::new(name.into(), false, Time(1));
    assert!(store.register(&account, name, &Credential::token(name)).await.unwrap());
    account.id
}

/// The second and last append of a rated game.
pub fn ending(code: Code, winner: PlayerId, loser: PlayerId) -> Append {
    let finisher =
        |player, name: &str, verdict| Finisher { player: Some(player), name: name.into(), verdict, absent: true };
    let finishers = vec![finisher(winner, "winner", Verdict::Won), finisher(loser, "loser", Verdict::Lost)];
    let finish = Finish {
        game: "ttt".into(),
        reason: "line".into(),
        ended: Time::now(),
        private: false,
        rated: true,
        finishers,
    };
    headed(append(code, 1, "ended\n"), Heading { status: Status::Over, finish: Some(finish), ..heading() })
}
