//! What waits for a connection, and what happens when too much does.

use std::time::Duration;

use protocol::{Code, Push, Status, limits};
use serde_json::{Value, json};
use tokio::time::sleep;

use crate::rig::{Disk, Player, couple, metric};

async fn flood(talker: &Player, table: Code, lines: usize) {
    for _ in 0..lines {
        talker.ask(json!({"type": "chat", "table": table, "text": "x".repeat(500)})).await.unwrap();
        talker.session.outbox().take_ready();
    }
}

#[tokio::test(start_paused = true)]
async fn a_slow_reader_loses_chat_and_no_state_and_one_who_reads_nothing_is_dropped() {
    let server = Disk::new().serve();
    let (ann, bob, table) = couple(&server, json!({"game": "ttt", "options": {"clock": 0}})).await;
    flood(&bob, table, 2000).await;
    ann.play(table, 0, "5").await.unwrap();
    sleep(Duration::from_secs(25)).await;
    flood(&bob, table, 1).await;
    let waiting = ann.messages();
    let before_the_state = waiting.iter().position(|push| matches!(push, Push::State(state) if state.seq == 1));
    assert!((100..200).contains(&waiting.len()) && before_the_state.unwrap() < 20);
    let ids: Vec<_> =
        waiting.iter().filter_map(|push| if let Push::Chat(it) = push { Some(it.id) } else { None }).collect();
    assert!(ids.is_sorted());

    for still_there in [true, true, false] {
        flood(&bob, table, 200).await;
        assert_eq!(!ann.session.outbox().is_empty(), still_there);
        sleep(Duration::from_secs(16)).await;
    }
    assert_eq!(ann.session.outbox().next().await, None);
    ann.go();
    assert_eq!(metric(&server, "slow_readers_total"), 1);
}

#[tokio::test(start_paused = true)]
async fn a_follower_of_the_lobby_who_is_behind_gets_its_latest_page() {
    let (ann, bob, table) = couple(&Disk::new().serve(), json!({"game": "ttt", "options": {"clock": 0}})).await;
    flood(&bob, table, 200).await;
    ann.ok(json!({"type": "follow_lobby"})).await;
    for _ in 0..3 {
        bob.create(json!({"game": "ttt"})).await;
        sleep(Duration::from_secs(1)).await;
    }
    let total = |push| if let Push::Lobby(page) = push { Some(page.total) } else { None };
    assert_eq!(ann.messages().into_iter().filter_map(total).collect::<Vec<_>>(), [4]);
}

#[tokio::test(start_paused = true)]
async fn states_that_are_not_read_are_bounded_in_bytes() {
    let (ann, _bob, table) = couple(&Disk::new().serve(), json!({"game": "ttt"})).await;
    let watch = json!({"type": "watch", "table": table});
    ann.ask(watch.clone()).await.unwrap();
    let fitting = limits::UNREAD_BYTES / ann.session.outbox().take_ready().len();
    for asked in 1..=fitting + 1 {
        ann.ask(watch.clone()).await.unwrap();
        assert_eq!(!ann.session.outbox().is_empty(), asked <= fitting);
    }
}

/// The server encodes a state in parts, and no field may be lost or made up on the way.
#[tokio::test(start_paused = true)]
async fn a_state_has_exactly_the_fields_of_the_protocol() {
    let server = Disk::new().serve();
    let ann = Player::new(&server, "ann").await;
    let options = json!({"match_to": 500, "clock": 1});
    ann.create(json!({"game": "eights", "bots": ["greedy"], "private": true, "options": {"match_to": 500}})).await;
    ann.create(json!({"game": "eights", "bots": ["greedy"], "options": options})).await;
    let rematched = ann.create(json!({"game": "ttt", "bots": ["random"]})).await;
    ann.ask(json!({"type": "leave", "table": rematched})).await.unwrap();
    ann.ask(json!({"type": "rematch", "table": rematched})).await.unwrap();
    let create =
        json!({"type": "create_season", "name": "Cup", "game": "ttt", "bots": ["random"], "ready_check": true});
    let season = json!(ann.ask(create).await.unwrap())["season"].take();
    ann.ask(json!({"type": "start_season", "season": season})).await.unwrap();
    let bob = Player::new(&server, "bob").await;
    bob.at(ann.open(json!({"type": "challenge", "name": "bob", "game": "ttt"})).await, "leave").await;
    bob.at(ann.create(json!({"game": "ttt"})).await, "join").await;
    bob.go();
    sleep(Duration::from_secs(30)).await;

    let lines = String::from_utf8(ann.session.outbox().take_ready()).unwrap();
    for line in lines.lines() {
        assert_eq!(json!(serde_json::from_str::<Push>(line).unwrap()), serde_json::from_str::<Value>(line).unwrap());
    }
    for field in [
        "next", "private", "match", "season", "awaited", "built_in", "timeout", "winners", "origin", "offer",
        "declined", "absent",
    ] {
        assert!(lines.contains(&format!("\"{field}\":")), "no state had {field}");
    }
    assert!(lines.contains(&json!(Status::Over).to_string()));
}

#[tokio::test(start_paused = true)]
async fn a_watcher_is_sent_each_state_once_until_they_leave_or_watch_too_many_others() {
    let server = Disk::new().serve();
    let (ann, bob, table) = couple(&server, json!({"game": "eights"})).await;
    let cy = Player::new(&server, "cy").await;
    let states_of_a_draw = async |seq| {
        cy.messages();
        ann.play(table, seq, "draw").await.unwrap();
        cy.messages().len()
    };
    for (seq, (request, states)) in (0..).zip([("watch", 1), ("watch", 1), ("leave", 0), ("watch", 1)]) {
        cy.at(table, request).await;
        assert_eq!(states_of_a_draw(seq).await, states);
    }
    for _ in 0..limits::WATCHED {
        cy.at(bob.create(json!({"game": "ttt", "bots": ["random"]})).await, "watch").await;
    }
    assert_eq!(states_of_a_draw(4).await, 0);
}

#[tokio::test(start_paused = true)]
async fn a_finished_table_leaves_memory_with_its_last_watcher() {
    let server = Disk::new().serve();
    let (ann, _bob, table) = couple(&server, json!({"game": "ttt"})).await;
    let cy = Player::new(&server, "cy").await;
    cy.at(table, "watch").await;
    ann.at(table, "leave").await;
    for (watcher, tables) in [(None, 1), (Some(cy), 0)] {
        drop(watcher);
        sleep(Duration::from_secs(1)).await;
        assert_eq!(metric(&server, "tables"), tables);
    }
}
