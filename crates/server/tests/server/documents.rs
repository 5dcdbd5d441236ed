//! Large answers: by round, shared, and never out of date.

use std::time::Duration;

use protocol::{ErrorCode, Request};
use serde_json::{Value, json};
use server::{Encoded, Response};

use crate::rig::{Disk, Player};

/// Ann's season with three bots, which waits for her in its first round.
async fn season(start: bool) -> (Player, Value) {
    let ann = Player::new(&Disk::new().serve(), "ann").await;
    let bots = ["random"; 3];
    let create = json!({"type": "create_season", "name": "Cup", "game": "ttt", "bots": bots, "ready_check": true});
    let code = json!(ann.ask(create).await.unwrap())["season"].take();
    if start {
        ann.ask(json!({"type": "start_season", "season": code})).await.unwrap();
    }
    (ann, code)
}

async fn look(player: &Player, code: &Value, round: Value) -> Result<Value, ErrorCode> {
    let answer = player.ask(json!({"type": "season", "season": code, "round": round})).await;
    answer.map(|reply| json!(reply)).map_err(|refusal| refusal.code)
}

#[tokio::test(start_paused = true)]
async fn a_season_is_sent_whole_or_by_round() {
    let (ann, code) = season(true).await;
    let whole = look(&ann, &code, Value::Null).await.unwrap();
    assert_eq!((whole["rounds"].as_array().unwrap().len(), &whole["round_count"]), (6, &json!(6)));
    for (round, index) in [(json!("current"), 0), (json!(1), 0), (json!(6), 5)] {
        let mut expected = whole.clone();
        expected["rounds"] = json!([whole["rounds"][index]]);
        assert_eq!(look(&ann, &code, round).await.unwrap(), expected);
    }
    for round in [0, 7] {
        assert_eq!(look(&ann, &code, round.into()).await, Err(ErrorCode::BadRequest));
    }

    ann.ask(json!({"type": "withdraw", "season": code})).await.unwrap();
    let after = look(&ann, &code, json!(1)).await.unwrap();
    assert!(after["standings"] != whole["standings"] && after["rounds"][0] != whole["rounds"][0]);
}

#[tokio::test(start_paused = true)]
async fn a_season_that_has_not_begun_has_no_rounds() {
    let (ann, code) = season(false).await;
    for round in [json!("current"), json!(3), Value::Null] {
        let season = look(&ann, &code, round).await.unwrap();
        assert_eq!((&season["rounds"], &season["round_count"]), (&json!([]), &json!(0)));
    }
}

/// Ann's season of the largest size, which has begun.
async fn largest_season() -> (Player, Value) {
    let ann = Player::new(&Disk::new().serve(), "ann").await;
    let create = json!({"type": "create_season", "name": "Cup", "game": "ttt", "bots": vec!["random"; 127],
                        "ready_check": true});
    let code = ann.ok(create).await["season"].take();
    ann.ok(json!({"type": "start_season", "season": code})).await;
    (ann, code)
}

async fn whole(player: &Player, code: &Value) -> Encoded {
    let request: Request = serde_json::from_value(json!({"type": "season", "season": code})).unwrap();
    let Response::Encoded(whole) = player.session.respond(request).await.unwrap() else { panic!("not encoded") };
    whole
}

/// Copies for each would not fit the budget.
#[tokio::test(start_paused = true)]
async fn those_who_ask_for_the_same_share_its_bytes() {
    let (ann, code) = largest_season().await;
    let mut answers = Vec::new();
    while answers.iter().map(Encoded::size).sum::<usize>() < 100 << 20 {
        answers.push(whole(&ann, &code).await);
    }
    assert!(answers.into_iter().flatten().all(|chunk| chunk.is_ok()));
}

#[tokio::test(start_paused = true)]
async fn whole_seasons_that_are_not_read_keep_nobody_from_theirs() {
    let (ann, code) = largest_season().await;
    let mut unread = Vec::new();
    while unread.iter().map(Encoded::size).sum::<usize>() < 52 << 20 {
        // Each answer is of a new version, and so shares no bytes with the others.
        ann.ok(json!({"type": "set_deadline", "season": code, "deadline": 9000 + unread.len()})).await;
        unread.push(whole(&ann, &code).await);
        tokio::time::sleep(Duration::from_millis(300)).await;
    }
    let is_whole = |mut answer: Encoded| answer.all(|chunk| chunk.is_ok());
    assert!(!is_whole(unread.remove(0)) && is_whole(unread.pop().unwrap()));
}
