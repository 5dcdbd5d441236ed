use std::future::poll_fn;
use std::task::Poll;

use futures_util::FutureExt;
use futures_util::future::join_all;
use protocol::{Code, Status};
use store::{Append, JournalKind, JournalMeta, Store, Time, Written};

use crate::support::{append, ending, events, meta, open, register, stored, with_meta};

on_both!(
    a_journal_is_read_from_any_position,
    the_position_decides_every_race,
    a_commit_is_stored_whole_or_not_at_all,
    the_metadata_says_what_is_due_and_who_belongs,
    each_result_counts_once_also_within_one_batch,
    a_cancelled_look_at_unseen_games_leaves_only_those_unseen,
);

async fn a_journal_is_read_from_any_position(store: Store) {
    let code = open(&store, meta()).await;
    let odd = "\"\\u0000\" '♣' \\ {a,b}\n";
    stored(&store, append(code, 1, &format!("one\n{odd}"))).await;
    stored(&store, append(code, 3, "three\n")).await;
    let all = ["opened\n", "one\n", odd, "three\n"];
    for from in 0..6 {
        assert_eq!(events(&store, code, from).await, all[from.min(4)..].concat());
    }
    let journal = store.read(code, 0).await.unwrap().unwrap();
    assert_eq!((journal.kind, journal.touched), (JournalKind::Table, Time(3)));
    assert_eq!(store.read(Code::random(), 0).await, Ok(None));
    store.probe().await.unwrap();
}

async fn the_position_decides_every_race(store: Store) {
    let code = open(&store, meta()).await;
    let rivals = join_all((0..8).map(|rival| store.append(vec![append(code, 1, &format!("{rival}\n"))]))).await;
    let winners: Vec<_> = (0..8).filter(|&rival| rivals[rival] == Ok(Written::Stored)).collect();
    assert_eq!(winners.len(), 1);
    let reopening = with_meta(append(code, 0, "again\n"), meta());
    for late in [append(code, 1, "late\n"), append(code, 3, "early\n"), append(Code::random(), 1, "lost\n"), reopening]
    {
        assert_eq!(store.append(vec![late]).await, Ok(Written::Conflict));
    }
    assert_eq!(events(&store, code, 0).await, format!("opened\n{}\n", winners[0]));
}

async fn a_commit_is_stored_whole_or_not_at_all(store: Store) {
    let (old, new) = (open(&store, meta()).await, Code::random());
    let both = |position| vec![with_meta(append(new, 0, "opened\n"), meta()), append(old, position, "next\n")];
    assert_eq!(store.append(both(2)).await, Ok(Written::Conflict));
    assert_eq!(store.read(new, 0).await, Ok(None));
    assert_eq!(store.append(both(1)).await, Ok(Written::Stored));
    assert_eq!([events(&store, old, 1).await, events(&store, new, 0).await], ["next\n", "opened\n"]);
}

async fn the_metadata_says_what_is_due_and_who_belongs(store: Store) {
    let (ann, bob) = (register(&store, "ann").await, register(&store, "bob").await);
    let season = JournalMeta { kind: JournalKind::Season, listing: Some("Winter".into()), public: true, ..meta() };
    let code = open(&store, JournalMeta { due: Some(Time(10)), joined: vec![ann], ..season.clone() }).await;
    assert_eq!(store.due(Time(9), None).await.unwrap(), []);
    assert_eq!(store.due(Time(10), None).await.unwrap()[0].0, store.memberships(ann).await.unwrap()[0]);
    assert_eq!(store.due(Time(10), Some((Time(10), code))).await.unwrap(), []);

    stored(&store, append(code, 1, "one\n")).await;
    let change = JournalMeta { due: Some(Time(20)), joined: vec![bob], left: vec![ann], ..season.clone() };
    stored(&store, Append { at: Time(99), ..with_meta(append(code, 2, ""), change) }).await;
    let journal = store.read(code, 0).await.unwrap().unwrap();
    assert_eq!((&*journal.events, journal.touched, journal.due), ("opened\none\n", Time(1), Some(Time(20))));
    for (player, mine) in [(ann, false), (bob, true)] {
        assert_eq!(
            store.listed(player).await.unwrap(),
            [store::ListedJournal { code, listing: "Winter".into(), mine }]
        );
    }
    stored(&store, with_meta(append(code, 2, "ended\n"), JournalMeta { status: Status::Over, ..season })).await;
    assert_eq!((store.memberships(bob).await.unwrap(), store.due(Time(99), None).await.unwrap()), (vec![], vec![]));
}

async fn each_result_counts_once_also_within_one_batch(store: Store) {
    let (ann, bob) = (register(&store, "ann").await, register(&store, "bob").await);
    let tables = join_all((0..3).map(|_| open(&store, meta()))).await;
    // The second is turned back, and those after it must not build on it.
    let batch = [0, 0, 1, 2].map(|table| store.append(vec![ending(tables[table], ann, bob)]));
    assert_eq!(join_all(batch).await.iter().filter(|it| **it == Ok(Written::Stored)).count(), 3);

    let (leaders, more) = store.leaders("ttt", 0).await.unwrap();
    let rows: Vec<_> = leaders.iter().map(|it| (it.name.as_str(), it.rated_games, it.won, it.lost)).collect();
    assert_eq!((rows, more), (vec![("ann", 3, 3, 0), ("bob", 3, 0, 3)], false));
    assert_eq!(store.ratings_of(ann).await.unwrap(), leaders[..1]);
    let (past, _) = store.past_games(ann, Time(i64::MAX), true).await.unwrap();
    let mut ratings: Vec<_> = past.iter().map(|game| game.rating.unwrap()).collect();
    ratings.sort();
    assert!(1500 < ratings[0] && ratings[0] < ratings[1] && ratings[1] < ratings[2] && ratings[2] == leaders[0].rating);
    assert_eq!(past[0].opponents, ["loser"]);
    assert_eq!([store.take_unseen(bob).await.unwrap().len(), store.take_unseen(bob).await.unwrap().len()], [3, 0]);
}

/// All these games end in the same millisecond.
async fn a_cancelled_look_at_unseen_games_leaves_only_those_unseen(store: Store) {
    let (ann, bob) = (register(&store, "ann").await, register(&store, "bob").await);
    for most_polls in (1..=6).rev() {
        let table = open(&store, meta()).await;
        let mut end = ending(table, ann, bob);
        end.meta.as_mut().unwrap().finished.as_mut().unwrap().ended = Time(1000);
        stored(&store, end).await;
        let (mut look, mut polls) = (Box::pin(store.take_unseen(bob)), 0);
        let cancelled = poll_fn(move |context| {
            polls += 1;
            match look.poll_unpin(context) {
                Poll::Pending if polls == most_polls => Poll::Ready(Ok(Vec::new())),
                polled => polled,
            }
        });
        let mut told = cancelled.await.unwrap();
        // This is stored after the undoing.
        register(&store, &format!("later{most_polls}")).await;
        told.extend(store.take_unseen(bob).await.unwrap());
        assert_eq!(Vec::from_iter(told.iter().map(|game| game.table)), [Some(table)]);
    }
}
