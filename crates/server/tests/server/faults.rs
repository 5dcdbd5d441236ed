//! What a failing store means for games. How any journal recovers is tested in `runtime`.

use std::collections::HashSet;
use std::time::Duration;

use client::Link;
use futures_util::future::join_all;
use protocol::{ErrorCode, Push, Status};
use serde_json::json;
use server::admin::AdminRequest;
use tokio::time::{sleep, timeout};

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
        std::iter::from_fn(|| bob.session.outbox().take_one())
            .all(|push| matches!(push, Push::State(state) if state.seq == 0))
    );

    disk.set(Fault::None);
    assert!(server.is_healthy().await);
    ann.play(table, 0, "1").await.unwrap();
    assert_eq!(json!(bob.state(|state| state.seq == 1).await.view), json!({"board": "X........"}));
}

#[tokio::test(start_paused = true)]
async fn a_move_that_proves_stored_after_all_counts_once() {
    let disk = Disk::new();
    let (ann, bob, table) = couple(&disk.serve(), json!({"game": "eights"})).await;
    disk.set(Fault::Unacknowledged);
    assert_eq!(ann.play(table, 0, "draw").await, Err(ErrorCode::Unavailable));
    disk.set(Fault::None);
    assert_eq!(ann.play(table, 0, "draw").await, Err(ErrorCode::Stale));
    assert_eq!(json!(bob.state(|state| state.seq == 1).await.view)["counts"], json!([6, 5]));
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
async fn the_players_of_a_rematch_that_proves_stored_are_shown_it() {
    let disk = Disk::new();
    let (ann, bob, table) = couple(&disk.serve(), json!({"game": "ttt"})).await;
    ann.ask(json!({"type": "leave", "table": table})).await.unwrap();
    disk.set(Fault::Unacknowledged);
    ann.ask(json!({"type": "rematch", "table": table})).await.unwrap_err();
    assert_eq!(bob.state(|state| state.table != table).await.status, Status::Waiting);
}

#[tokio::test(start_paused = true)]
async fn a_damaged_table_keeps_its_player_from_no_other() {
    let disk = Disk::new();
    let ann = Player::new(&disk.serve(), "ann").await;
    let damaged = ann.create(json!({"game": "ttt", "bots": ["random"]})).await;
    let sound = ann.create(json!({"game": "ttt", "bots": ["random"]})).await;
    disk.set(Fault::Garbled(damaged));

    let server = disk.serve();
    let ann = Player::back(&server, &ann.go()).await;
    assert_eq!((ann.state(|_| true).await.table, metric(&server, "damaged_total")), (sound, 1));
    ann.play(sound, 0, "5").await.unwrap();
}

#[tokio::test(start_paused = true)]
async fn the_player_of_a_damaged_table_is_told_until_the_operator_closes_it() {
    let disk = Disk::new();
    let ann = Player::new(&disk.serve(), "ann").await;
    let (table, token) = (ann.create(json!({"game": "ttt"})).await, ann.go());
    // The first server has then stored all that her going brings about.
    sleep(MINUTE).await;
    disk.set(Fault::Garbled(table));

    let server = disk.serve();
    let ann = Player::back(&server, &token).await;
    ann.hear(|push| matches!(push, Push::Notice { text, .. } if text.contains(&format!("{table} is set aside")))).await;
    server.administer(AdminRequest::Close { table: table.to_string() }).await.unwrap();
    let damaged = metric(&server, "damaged_total");
    assert_eq!(Player::back(&server, &ann.go()).await.messages(), []);
    sleep(120 * MINUTE).await;
    assert_eq!(metric(&server, "damaged_total"), damaged);
}

#[tokio::test(start_paused = true)]
async fn so_is_the_member_of_a_damaged_season_and_a_sound_one_is_not_closed() {
    let disk = Disk::new();
    let server = disk.serve();
    let ann = Player::new(&server, "ann").await;
    let created = ann.ok(json!({"type": "create_season", "name": "Cup", "game": "ttt"})).await;
    let season = created["season"].as_str().unwrap();
    let close = AdminRequest::Close { table: season.into() };
    assert_eq!(server.administer(close.clone()).await.unwrap_err().code, ErrorCode::NotFound);
    disk.set(Fault::Garbled(season.parse().unwrap()));

    let server = disk.serve();
    let ann = Player::back(&server, &ann.go()).await;
    ann.hear(|push| matches!(push, Push::Notice { text, .. } if text.contains(&format!("{season} is set aside"))))
        .await;
    for _ in 0..10 {
        assert_eq!(ann.refused(json!({"type": "season", "season": season})).await, ErrorCode::Unavailable);
        sleep(Duration::from_millis(100)).await;
    }
    assert_eq!(metric(&server, "damaged_total"), 1);
    server.administer(close).await.unwrap();
    assert_eq!(ann.ok(json!({"type": "seasons"})).await["seasons"], json!([]));
}

#[tokio::test(start_paused = true)]
async fn no_clock_runs_out_while_a_move_may_wait_behind_a_stalled_commit() {
    let disk = Disk::new();
    let (ann, bob, table) = couple(&disk.serve(), json!({"game": "ttt", "options": {"clock": 3}})).await;
    disk.set(Fault::Slow(Duration::from_secs(4)));
    let recover = async {
        sleep(Duration::from_secs(1)).await;
        disk.set(Fault::None);
    };
    tokio::join!(ann.ok(json!({"type": "chat", "table": table, "text": "hi"})), recover);
    sleep(Duration::from_secs(2)).await;
    ann.play(table, 0, "5").await.unwrap();
    assert!(bob.state(|state| state.seq == 2).await.last.as_ref().unwrap().timeout);
}

#[tokio::test(start_paused = true)]
async fn a_class_gets_quick_games_and_enters_and_leaves_a_season_on_a_slow_disk() {
    let disk = Disk::new();
    let server = disk.serve();
    let class = join_all((0..101).map(async |number| Player::new(&server, &format!("p{number}")).await)).await;
    let season = class[0].ok(json!({"type": "create_season", "name": "Cup", "game": "ttt"})).await["season"].take();
    disk.set(Fault::Slow(Duration::from_millis(100)));

    let tables = join_all(class.iter().map(|pupil| pupil.open(json!({"type": "quick", "game": "ttt"})))).await;
    assert_eq!(tables.iter().collect::<HashSet<_>>().len(), 51);
    for (request, entrants) in [("join_season", 101), ("withdraw", 1)] {
        join_all(class[1..].iter().map(|pupil| pupil.ok(json!({"type": request, "season": season})))).await;
        let seen = class[0].ok(json!({"type": "season", "season": season})).await;
        assert_eq!(seen["entrants"].as_array().unwrap().len(), entrants);
    }
}

#[tokio::test(start_paused = true)]
async fn a_fixture_whose_table_is_damaged_is_played_at_another() {
    let disk = Disk::new();
    let ann = Player::new(&disk.serve(), "ann").await;
    let create =
        json!({"type": "create_season", "name": "Cup", "game": "ttt", "bots": ["random"], "ready_check": true});
    let season = json!(ann.ask(create).await.unwrap())["season"].take();
    ann.ask(json!({"type": "start_season", "season": season})).await.unwrap();
    let damaged = ann.state(|_| true).await.table;
    disk.set(Fault::Garbled(damaged));

    let state = Player::back(&disk.serve(), &ann.go()).await.state(|_| true).await;
    assert!(state.table != damaged && state.season.as_ref().unwrap().round == 1);
}

#[tokio::test(start_paused = true)]
async fn a_finished_table_that_is_marked_as_running_is_set_aside_until_the_operator_closes_it() {
    let disk = Disk::new();
    let (ann, _bob, table) = couple(&disk.serve(), json!({"game": "ttt"})).await;
    ann.at(table, "leave").await;
    disk.alter("UPDATE journals SET status = 'playing'").await;

    let server = disk.serve();
    let (ann, record) = (Player::back(&server, &ann.go()).await, json!({"type": "record", "table": table}));
    assert_eq!((ann.refused(record.clone()).await, metric(&server, "damaged_total")), (ErrorCode::Unavailable, 1));
    server.administer(AdminRequest::Close { table: table.to_string() }).await.unwrap();
    sleep(MINUTE).await;
    ann.ok(record).await;
}

#[tokio::test(start_paused = true)]
async fn a_greeting_that_is_given_up_leaves_the_news_of_an_ending_for_the_next() {
    let disk = Disk::new();
    let server = disk.serve();
    let (ann, bob, table) = couple(&server, json!({"game": "ttt"})).await;
    let token = bob.go();
    ann.at(table, "leave").await;
    let endings = async || {
        let hello = serde_json::from_value(json!({"type": "hello", "protocol": 1, "token": token})).unwrap();
        let welcome = json!(server.connect([127, 0, 0, 1].into()).unwrap().ask(hello).await.unwrap());
        welcome["ended"].as_array().map_or(0, Vec::len)
    };
    disk.set(Fault::Slow(Duration::from_millis(200)));
    timeout(Duration::from_millis(100), endings()).await.unwrap_err();
    sleep(MINUTE).await;
    assert_eq!([endings().await, endings().await], [1, 0]);
}
