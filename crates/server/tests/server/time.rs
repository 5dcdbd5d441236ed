//! The turn clock, and all that expires.

use std::time::Duration;

use protocol::{ErrorCode, Push, Status};
use serde_json::json;
use tokio::time::{Instant, sleep};

use crate::rig::{DAY, Disk, HOUR, MINUTE, Player, couple, metric};

fn seconds(clock_ms: Option<u64>) -> Option<u64> {
    clock_ms.map(|ms| (ms + 500) / 1000)
}

#[tokio::test(start_paused = true)]
async fn the_clock_plays_two_whole_turns_of_an_absent_player_and_resigns_at_the_third() {
    let (ann, bob, table) = couple(&Disk::new().serve(), json!({"game": "eights", "options": {"hand": 10}})).await;
    let began = Instant::now();
    ann.go();
    for turn in 1..=2 {
        let mut state = bob.state(|state| !state.legal.is_empty()).await;
        assert_eq!((began.elapsed().as_secs(), state.last.as_ref().unwrap().timeout), (60 * turn, true));
        while let Some(first) = state.legal.first() {
            bob.play(table, state.seq, first).await.unwrap();
            state = bob.state(|next| next.seq > state.seq).await;
        }
    }
    let end = bob.state(|state| state.status == Status::Over).await;
    assert_eq!(json!(end.last), json!({"seat": 0, "move": "resign", "timeout": true}));
    assert_eq!((began.elapsed().as_secs(), end.result.as_ref().unwrap().reason.as_str()), (180, "forfeit"));
}

#[tokio::test(start_paused = true)]
async fn a_turn_of_ones_own_starts_the_count_of_timeouts_again() {
    let (ann, bob, table) = couple(&Disk::new().serve(), json!({"game": "eights", "options": {"hand": 10}})).await;
    for (player, waits) in [&ann, &bob].into_iter().cycle().zip([1, 0, 1, 0, 0, 0, 1, 0, 1, 0]) {
        let mut state = player.glance(table).await;
        while let Some(first) = state.legal.first() {
            if waits == 0 {
                player.play(table, state.seq, first).await.unwrap();
            }
            state = player.state(|next| next.seq > state.seq).await;
        }
    }
    assert_eq!(ann.glance(table).await.status, Status::Playing);
}

#[tokio::test(start_paused = true)]
async fn neither_a_draw_nor_a_new_connection_winds_the_clock() {
    let server = Disk::new().serve();
    let (ann, _bob, table) = couple(&server, json!({"game": "eights"})).await;
    sleep(Duration::from_secs(20)).await;
    ann.play(table, 0, "draw").await.unwrap();
    let token = ann.go();
    sleep(Duration::from_secs(30)).await;
    assert_eq!(seconds(Player::back(&server, &token).await.state(|_| true).await.clock_ms), Some(10));
}

#[tokio::test(start_paused = true)]
async fn the_clock_stands_still_while_nobody_is_connected() {
    let server = Disk::new().serve();
    let (ann, bob, _) = couple(&server, json!({"game": "ttt"})).await;
    sleep(Duration::from_secs(45)).await;
    let (token, _) = (ann.go(), bob.go());
    sleep(5 * MINUTE).await;
    let state = Player::back(&server, &token).await.state(|_| true).await;
    assert_eq!((state.seq, seconds(state.clock_ms)), (0, Some(15)));
}

#[tokio::test(start_paused = true)]
async fn nobody_loses_time_while_the_server_is_down() {
    let disk = Disk::new();
    let (ann, bob, _) = couple(&disk.serve(), json!({"game": "ttt"})).await;
    sleep(Duration::from_secs(45)).await;
    let (token, _) = (ann.go(), bob.go());
    let state = Player::back(&disk.serve_after(5 * MINUTE), &token).await.state(|_| true).await;
    assert_eq!((state.seq, seconds(state.clock_ms)), (0, Some(60)));
}

#[tokio::test(start_paused = true)]
async fn someone_alone_against_bots_has_no_clock_unless_they_ask_for_one() {
    let ann = Player::new(&Disk::new().serve(), "ann").await;
    for (options, clock) in [(json!({}), None), (json!({"clock": 5}), Some(5))] {
        let table = ann.create(json!({"game": "ttt", "bots": ["random"], "options": options})).await;
        assert_eq!(seconds(ann.glance(table).await.clock_ms), clock);
    }
}

#[tokio::test(start_paused = true)]
async fn a_seasons_clock_runs_with_nobody_connected() {
    let server = Disk::new().serve();
    let ann = Player::new(&server, "ann").await;
    let created = ann.ask(json!({"type": "create_season", "name": "Cup", "game": "ttt", "bots": ["expert"]})).await;
    ann.ask(json!({"type": "start_season", "season": json!(created.unwrap())["season"]})).await.unwrap();
    let table = ann.state(|state| state.season.is_some()).await.table;
    ann.go();
    sleep(4 * MINUTE).await;
    assert_eq!(Player::new(&server, "bob").await.glance(table).await.status, Status::Over);
}

#[tokio::test(start_paused = true)]
async fn a_waiting_table_is_closed_an_hour_after_the_last_person_has_gone() {
    let server = Disk::new().serve();
    let (ann, eve) = (Player::new(&server, "ann").await, Player::new(&server, "eve").await);
    let table = ann.create(json!({"game": "ttt"})).await;
    sleep(3 * HOUR + 7 * MINUTE).await;
    ann.go();
    sleep(59 * MINUTE).await;
    assert_eq!(metric(&server, "tables"), 0, "a table that nobody attends takes no memory");
    assert_eq!(eve.glance(table).await.status, Status::Waiting);
    sleep(3 * MINUTE).await;
    assert_eq!(eve.glance(table).await.result.as_ref().unwrap().reason, "closed");
}

#[tokio::test(start_paused = true)]
async fn a_game_is_closed_after_30_days_without_a_move() {
    let disk = Disk::new();
    let (ann, bob, table) = couple(&disk.serve(), json!({"game": "ttt", "options": {"clock": 0}})).await;
    let (token, _) = (ann.go(), bob.go());
    Player::back(&disk.serve_after(20 * DAY), &token).await.play(table, 0, "5").await.unwrap();
    for (days, games_ended) in [(49, 0), (51, 1)] {
        let server = disk.serve_after(days * DAY);
        sleep(MINUTE).await;
        assert_eq!(metric(&server, "games_total"), games_ended, "after {days} days");
    }
}

#[tokio::test(start_paused = true)]
async fn a_name_that_never_played_is_freed_after_a_day() {
    let disk = Disk::new();
    let server = disk.serve();
    let (ann, bob, table) = couple(&server, json!({"game": "ttt"})).await;
    ann.ask(json!({"type": "leave", "table": table})).await.unwrap();
    let (_, _, lurker) = (ann.go(), bob.go(), Player::new(&server, "lurker").await.go());
    for (hours, lurker_is) in [(23, Some(ErrorCode::NameTaken)), (25, None)] {
        let server = disk.serve_after(hours * HOUR);
        sleep(MINUTE).await;
        let claim =
            async |name| Player::greet(&server, json!({"type": "hello", "protocol": 1, "name": name})).await.err();
        assert_eq!([claim("ann").await, claim("lurker").await], [Some(ErrorCode::NameTaken), lurker_is]);
    }
    let back = Player::greet(&server, json!({"type": "hello", "protocol": 1, "token": lurker})).await;
    assert_eq!(back.err(), Some(ErrorCode::BadToken));
}

#[tokio::test(start_paused = true)]
async fn a_link_code_lasts_five_minutes() {
    let server = Disk::new().serve();
    let ann = Player::new(&server, "ann").await;
    for (minutes, refusal) in [(4, None), (6, Some(ErrorCode::NotFound))] {
        let code = json!(ann.ask(json!({"type": "link"})).await.unwrap())["code"].take();
        sleep(minutes * MINUTE).await;
        assert_eq!(Player::greet(&server, json!({"type": "redeem", "code": code})).await.err(), refusal);
    }
}

#[tokio::test(start_paused = true)]
async fn a_connection_that_never_greets_is_dismissed_after_a_minute() {
    let server = Disk::new().serve();
    let (began, ann) = (Instant::now(), Player::new(&server, "ann").await);
    let silent = server.connect([127, 0, 0, 1].into()).unwrap();
    assert!(matches!(silent.outbox().next().await, Some(Push::Notice { .. })));
    assert_eq!((silent.outbox().next().await, began.elapsed().as_secs()), (None, 60));
    sleep(HOUR).await;
    ann.create(json!({"game": "ttt"})).await;
    ann.state(|_| true).await;
}

#[tokio::test(start_paused = true)]
async fn a_finished_table_takes_no_memory_although_its_players_stay() {
    let server = Disk::new().serve();
    let (ann, bob, table) = couple(&server, json!({"game": "ttt"})).await;
    ann.ask(json!({"type": "leave", "table": table})).await.unwrap();
    sleep(Duration::from_millis(10)).await;
    assert_eq!(metric(&server, "tables"), 0);
    ann.ask(json!({"type": "chat", "table": table, "text": "well played"})).await.unwrap();
    assert!(std::iter::from_fn(|| bob.session.outbox().take_one()).any(|push| matches!(push, Push::Chat(_))));
}

#[tokio::test(start_paused = true)]
async fn after_a_freeze_of_either_clock_the_turn_starts_afresh() {
    let disk = Disk::new();
    let (_ann, bob, _) = couple(&disk.serve(), json!({"game": "ttt"})).await;
    for timers_run in [true, false] {
        sleep(Duration::from_secs(50)).await;
        if timers_run {
            tokio::time::advance(HOUR).await
        } else {
            disk.suspend(HOUR)
        }
        let state = bob.state(|_| true).await;
        assert_eq!((state.seq, seconds(state.clock_ms)), (0, Some(60)));
    }
}

#[tokio::test(start_paused = true)]
async fn a_deadline_that_passed_during_a_freeze_costs_nobody_a_walkover() {
    let disk = Disk::new();
    let ann = Player::new(&disk.serve(), "ann").await;
    let create = json!({"type": "create_season", "name": "Cup", "game": "ttt", "bots": ["random"],
                        "ready_check": true, "deadline": 600});
    let season = json!(ann.ask(create).await.unwrap())["season"].take();
    ann.ask(json!({"type": "start_season", "season": season})).await.unwrap();
    tokio::time::advance(HOUR).await;
    for (minutes, round) in [(4, 1), (2, 2)] {
        sleep(minutes * MINUTE).await;
        assert_eq!(json!(ann.ask(json!({"type": "season", "season": season})).await.unwrap())["round"], round);
    }
}

#[tokio::test(start_paused = true)]
async fn a_bots_turn_takes_two_pauses_however_many_cards_it_draws() {
    let ann = Player::new(&Disk::new().serve(), "ann").await;
    let mut longest = 0;
    while longest < 5 {
        let table = ann.create(json!({"game": "eights", "bots": ["greedy"]})).await;
        let mut state = ann.glance(table).await;
        while let Some(first) = state.legal.first() {
            let (seq, began) = (state.seq, Instant::now());
            ann.play(table, seq, first).await.unwrap();
            state = ann.state(|next| next.seq > seq && (!next.legal.is_empty() || next.result.is_some())).await;
            let moves = state.seq - seq - 1;
            assert_eq!(began.elapsed().as_millis() as u64 / 600, moves.min(2));
            longest = longest.max(moves);
        }
    }
}
