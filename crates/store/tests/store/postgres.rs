//! Several writers on one database, and connections that break at the worst moment.

use futures_util::future::join_all;
use store::{Account, Credential, OpenError, Postgres, Sqlite, Store, Time, Written, copy_to_postgres};
use testbed::{CutPoint, TcpProxy, fresh_database, psql};

use crate::support::{address, append, confirmed, ending, events, meta, open, postgres, register, sqlite, stored};

pub async fn behind_a_proxy(url: &str) -> (Store, TcpProxy) {
    let port = url.rsplit([':', '/']).nth(1).unwrap();
    let proxy = TcpProxy::to(port.parse().unwrap());
    (postgres(&url.replace(&format!(":{port}/"), &format!(":{}/", proxy.port))).await, proxy)
}

#[tokio::test]
async fn servers_that_start_at_once_migrate_once_and_a_newer_format_is_refused() {
    let url = fresh_database();
    for store in join_all((0..4).map(|_| postgres(&url))).await {
        store.probe().await.unwrap();
        store.close().await;
    }
    assert_eq!(psql(&url, "SELECT count(*) FROM format"), "1");
    psql(&url, "UPDATE format SET number = 999");
    assert!(matches!(Postgres::open(address(&url)).await, Err(OpenError::Newer { found: 999, .. })));
    assert_eq!(psql(&url, "SELECT number, (SELECT count(*) FROM servers) FROM format"), "999|0");
}

#[tokio::test]
async fn results_that_race_between_servers_all_count_once() {
    let url = fresh_database();
    let stores = join_all((0..3).map(|_| postgres(&url))).await;
    let (ann, bob) = (register(&stores[0], "ann").await, register(&stores[1], "bob").await);
    let tables = join_all((0..30).map(|_| open(&stores[0], meta()))).await;
    // Each server ends every table, in an order of its own.
    let end_all = stores.iter().enumerate().map(async |(index, store)| {
        let mut won = 0;
        for some in tables.chunks(2).cycle().skip(index * 5).take(15) {
            let written = join_all(some.iter().map(|&table| store.append(vec![ending(table, ann, bob)]))).await;
            won += written.into_iter().filter(|it| it.clone().unwrap() == Written::Stored).count();
        }
        won
    });
    assert_eq!(join_all(end_all).await.into_iter().sum::<usize>(), 30);
    let rating = stores[2].ratings_of(ann).await.unwrap().remove(0);
    assert_eq!((rating.won, rating.rated_games), (30, 30));
}

#[tokio::test]
async fn a_commit_whose_outcome_is_unknown_is_looked_up() {
    let (store, proxy) = behind_a_proxy(&fresh_database()).await;
    let (code, bob) = (open(&store, meta()).await, register(&store, "bob").await);
    for (position, cut) in [(1, CutPoint::Answer), (2, CutPoint::Request)] {
        proxy.cut_at("appends", cut);
        stored(&store, append(code, position, "mine\n")).await;
        // The same event at the same place, and yet not this commit's.
        proxy.cut_at("appends", cut);
        assert_eq!(store.append(vec![append(code, position, "mine\n")]).await, Ok(Written::Conflict));

        proxy.cut_at("COMMIT", cut);
        let (name, link) = (format!("ann{position}"), Credential::link_code("code"));
        let account = Account::new(name.as_str().into(), false, Time(0));
        assert!(confirmed(store.register(&account, &name, &Credential::token(&name)).await));
        store.offer_link(bob, &link, Time(9)).await.unwrap();
        proxy.cut_at("COMMIT", cut);
        let found = store.link(&link, Time(0)).await.unwrap().unwrap();
        assert!(confirmed(store.redeem(&found, &Credential::ssh_key(b"key"), None).await));
    }
    assert_eq!((proxy.cuts(), &*events(&store, code, 1).await), (8, "mine\nmine\n"));
}

#[tokio::test]
async fn a_batch_that_was_given_up_cannot_land_after_a_later_one() {
    let url = fresh_database();
    let store = postgres(&url).await;
    let code = open(&store, meta()).await;
    stored(&store, append(code, 1, "one\n")).await;
    let batch = format!(r#"[{{"appends":[{{"code":"{code}","position":2,"length":3,"at":0,"events":"late\n"}}]}}]"#);
    let late = format!("PERFORM store_batch(writer, 1, '{{}}', '{{}}', '{batch}') FROM receipts WHERE serial = 2");
    psql(&url, &format!("DO $$ BEGIN {late}; ASSERT false; EXCEPTION WHEN raise_exception THEN END $$"));
    assert_eq!(events(&store, code, 1).await, "one\n");
}

#[tokio::test]
async fn a_journal_that_has_lost_a_row_is_damaged() {
    let url = fresh_database();
    let store = postgres(&url).await;
    let code = open(&store, meta()).await;
    stored(&store, append(code, 1, "one\n")).await;
    psql(&url, "DELETE FROM events WHERE length = 2");
    for from in [0, 1] {
        assert!(matches!(store.read(code, from).await, Err(store::Error::Damaged(_))));
    }
}

/// PostgreSQL has no checksums, so the copy has to carry what SQLite's have found.
#[tokio::test]
async fn a_journal_that_was_altered_stays_damaged_in_a_copy() {
    let (folder, backup, url) = (tempfile::tempdir().unwrap(), tempfile::tempdir().unwrap(), fresh_database());
    let store = sqlite(folder.path());
    let [altered, cut_short, sound] =
        [open(&store, meta()).await, open(&store, meta()).await, open(&store, meta()).await];
    stored(&store, append(altered, 1, "in the move log\n")).await;
    let file = backup.path().join(Sqlite::FILE);
    Sqlite::back_up(folder.path(), &file).unwrap();
    let damage = "UPDATE journals SET events = 'opener\n' WHERE id = 1; UPDATE journals SET events = 'op' WHERE id = 2";
    rusqlite::Connection::open(file).unwrap().execute_batch(damage).unwrap();

    copy_to_postgres(&Sqlite::open(backup.path()).unwrap(), address(&url), |_, _| ()).await.unwrap();
    let copy = postgres(&url).await;
    for code in [altered, cut_short] {
        assert!(matches!(copy.read(code, 0).await, Err(store::Error::Damaged(_))));
    }
    assert_eq!(events(&copy, sound, 0).await, "opened\n");
}
