//! What the writes in one commit do, and do not do, to each other.

use futures_util::future::join_all;
use protocol::Code;
use store::{Account, Credential, Error, JournalMeta, Sqlite, Store, Time, Written};
use testbed::{fresh_database, psql};

use crate::support::{append, confirmed, events, meta, open, postgres, register, sqlite, with_meta};

/// The database has been set up to reject the listing `bad`, and a player of that name.
async fn a_write_that_fails_does_not_fail_its_batch(store: Store) {
    let codes = join_all((0..9).map(|_| open(&store, meta()))).await;
    let bad = with_meta(append(Code::random(), 0, "opened\n"), JournalMeta { listing: Some("bad".into()), ..meta() });
    let mut commits: Vec<_> = codes.iter().map(|&code| vec![append(code, 1, "move\n")]).collect();
    commits[4].push(bad);
    let accounts =
        ["ann", "bad", "cy"].map(|name| (Account::new(name.into(), false, Time(1)), Credential::token(name)));
    let registrations = join_all(accounts.iter().map(|(account, token)| store.register(account, &account.name, token)));
    let (written, registered) = tokio::join!(join_all(commits.into_iter().map(|it| store.append(it))), registrations);

    for (index, (code, written)) in codes.into_iter().zip(written).enumerate() {
        let is_stored = written == Ok(Written::Stored) && events(&store, code, 1).await == "move\n";
        let is_rejected = matches!(written, Err(Error::Rejected(_))) && events(&store, code, 1).await.is_empty();
        assert_eq!((is_stored, is_rejected), (index != 4, index == 4), "{index}: {written:?}");
    }
    let registered: Vec<_> = registered.into_iter().map(|it| it.is_ok() && confirmed(it)).collect();
    assert_eq!(registered, [true, false, true]);
}

#[tokio::test]
async fn a_write_that_fails_does_not_fail_its_batch_on_sqlite() {
    let folder = tempfile::tempdir().unwrap();
    let store = sqlite(folder.path());
    let triggers = "
        CREATE TRIGGER a BEFORE INSERT ON journals WHEN new.listing = 'bad' BEGIN SELECT raise(ABORT, 'no'); END;
        CREATE TRIGGER b BEFORE INSERT ON players WHEN new.name = 'bad' BEGIN SELECT raise(ROLLBACK, 'no'); END";
    rusqlite::Connection::open(folder.path().join(Sqlite::FILE)).unwrap().execute_batch(triggers).unwrap();
    a_write_that_fails_does_not_fail_its_batch(store).await;
}

#[tokio::test]
async fn a_write_that_fails_does_not_fail_its_batch_on_postgres() {
    let url = fresh_database();
    let store = postgres(&url).await;
    psql(&url, "ALTER TABLE journals ADD CHECK (listing <> 'bad'); ALTER TABLE players ADD CHECK (name <> 'bad')");
    a_write_that_fails_does_not_fail_its_batch(store).await;
}

#[tokio::test]
async fn a_class_that_arrives_at_once_takes_one_commit() {
    let folder = tempfile::tempdir().unwrap();
    let store = sqlite(folder.path());
    let names: Vec<_> = (0..100).map(|number| format!("pupil{number}")).collect();
    join_all(names.iter().map(|name| register(&store, name))).await;
    let mut registry = prometheus_client::registry::Registry::default();
    registry.register("commits", "", store.commit_seconds.clone());
    let mut metrics = String::new();
    prometheus_client::encoding::text::encode(&mut metrics, &registry).unwrap();
    assert!(metrics.contains("commits_count 1\n"), "{metrics}");
}

#[tokio::test]
async fn reads_do_not_wait_for_a_commit_and_do_not_see_it_early() {
    let folder = tempfile::tempdir().unwrap();
    let store = sqlite(folder.path());
    let (ann, code) = (register(&store, "ann").await, open(&store, meta()).await);
    let other = rusqlite::Connection::open(folder.path().join(Sqlite::FILE)).unwrap();
    other.execute_batch("BEGIN IMMEDIATE").unwrap();
    let stuck = store.append(vec![append(code, 1, "move\n")]);
    for _ in 0..10 {
        assert_eq!((store.account(ann).await.unwrap().unwrap().id, &*events(&store, code, 0).await), (ann, "opened\n"));
    }
    other.execute_batch("ROLLBACK").unwrap();
    assert_eq!(stuck.await, Ok(Written::Stored));
}
