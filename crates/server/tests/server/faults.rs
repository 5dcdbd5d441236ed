//! A store that fails, and a table that does.

use std::time::Duration;

use protocol::{ErrorCode, Push, Status};
use serde_json::json;
use tokio::time::{Instant, sleep};

use crate::rig::{Disk, Fault, MINUTE, Player, couple, metric};

#[tokio::test(start_paused = true)]
async fn while_the_store_fails_no_move_is_shown_and_no_clock_runs_out() {
    let disk = Disk::new();
    let server = disk.serve();
    let (ann, bob, table) = couple(&server, json!({"game": "ttt"})).await;
    disk.set(Fault::Refusing);
    assert_eq!(ann.play(table, 0, "5").await, Err(ErrorCode::Unavailable));
    assert!(!server.is_healthy().await);
    sleep(10 * MINUTE + Duration::from_secs(30)).await;
    assert!(
        std::iter::from_fn(|| bob.session.try_push()).all(|push| matches!(push, Push::State(state) if state.seq == 0))
    );

    disk.set(Fault::None);
    assert!(server.is_healthy().await);
    ann.play(table, 0, "1").await.unwrap();
    assert_eq!(json!(bob.state(|state| state.seq == 1).await.view), json!({"board": "X........"}));
}

#[tokio::test(start_paused = true)]
async fn a_move_that_proves_stored_after_all_is_shown_and_counts_once() {
    let disk = Disk::new();
    let (ann, bob, table) = couple(&disk.serve(), json!({"game": "eights"})).await;
    disk.set(Fault::Unacknowledged);
    assert_eq!(ann.play(table, 0, "draw").await, Err(ErrorCode::Unavailable));
    disk.set(Fault::None);
    assert_eq!(json!(bob.state(|state| state.seq == 1).await.view)["counts"], json!([6, 5]));
    assert_eq!(ann.play(table, 0, "draw").await, Err(ErrorCode::Stale));
}

#[tokio::test(start_paused = true)]
async fn a_stuck_disk_is_answered_within_five_seconds_and_its_move_is_shown_only_once_it_is_stored() {
    let disk = Disk::new();
    let (ann, bob, table) = couple(&disk.serve(), json!({"game": "ttt"})).await;
    disk.set(Fault::Slow(Duration::from_secs(20)));
    let began = Instant::now();
    assert_eq!(ann.play(table, 0, "5").await, Err(ErrorCode::Unavailable));
    assert!(began.elapsed() < Duration::from_secs(5));
    bob.state(|state| state.seq == 1).await;
    assert_eq!(began.elapsed().as_secs(), 20);
}

#[tokio::test(start_paused = true)]
async fn a_bot_makes_its_move_once_the_store_is_back() {
    let disk = Disk::new();
    let ann = Player::new(&disk.serve(), "ann").await;
    let table = ann.create(json!({"game": "ttt", "bots": ["greedy"]})).await;
    ann.play(table, 0, "5").await.unwrap();
    disk.set(Fault::Refusing);
    sleep(MINUTE).await;
    disk.set(Fault::None);
    assert_eq!(ann.state(|state| state.seq > 1).await.seq, 2);
}

#[tokio::test(start_paused = true)]
async fn a_table_that_panics_tells_its_players_and_goes_on_like_all_the_others() {
    let disk = Disk::new();
    let server = disk.serve();
    let (ann, bob, table) = couple(&server, json!({"game": "ttt"})).await;
    let cy = Player::new(&server, "cy").await;
    let other = cy.create(json!({"game": "ttt", "bots": ["random"]})).await;
    ann.play(table, 0, "5").await.unwrap();

    disk.set(Fault::Panicking);
    assert_eq!(bob.play(table, 1, "1").await, Err(ErrorCode::Unavailable));
    while !matches!(ann.session.push().await.unwrap(), Push::Notice { table: about, .. } if about == Some(table)) {}
    assert_eq!(metric(&server, "panics_total"), 1);

    cy.play(other, 0, "5").await.unwrap();
    cy.create(json!({"game": "eights"})).await;
    bob.play(table, 1, "1").await.unwrap();
    assert_eq!(json!(ann.state(|state| state.seq == 2).await.view), json!({"board": "O...X...."}));
}

#[tokio::test(start_paused = true)]
async fn a_damaged_table_is_set_aside_and_reported_and_the_others_load() {
    let disk = Disk::new();
    let ann = Player::new(&disk.serve(), "ann").await;
    let damaged = ann.create(json!({"game": "ttt", "bots": ["random"]})).await;
    let sound = ann.create(json!({"game": "ttt", "bots": ["random"]})).await;
    disk.set(Fault::Garbled(damaged));

    let server = disk.serve();
    let ann = Player::back(&server, &ann.go()).await;
    let first = ann.state(|_| true).await;
    assert_eq!((first.table, first.status), (sound, Status::Playing));
    assert_eq!(metric(&server, "damaged_total"), 1);
    let refusal = ann.ask(json!({"type": "watch", "table": damaged})).await.unwrap_err();
    assert!(refusal.message.contains("damaged"), "{refusal}");
    ann.play(sound, 0, "5").await.unwrap();
}
