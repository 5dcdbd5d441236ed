//! Which games count, and a rating's history.

use std::time::Duration;

use protocol::{Code, Status};
use serde_json::{Value, json};
use tokio::time::sleep;

use crate::rig::{Disk, Player, couple, players, seat};

async fn history(player: &Player) -> Vec<Value> {
    player.ok(json!({"type": "rating_history", "game": "ttt"})).await["points"].as_array().unwrap().clone()
}

/// Each moves once, and then the second resigns.
async fn give_up(pair: [&Player; 2], table: Code) {
    for player in pair {
        player.take_turn(table).await;
    }
    pair[1].at(table, "leave").await;
}

#[tokio::test(start_paused = true)]
async fn a_casual_table_and_its_rematch_do_not_count() {
    let (ann, bob, table) = couple(&Disk::new().serve(), json!({"game": "ttt", "rated": false})).await;
    give_up([&ann, &bob], table).await;
    let rematch = ann.open(json!({"type": "rematch", "table": table})).await;
    assert_eq!((ann.glance(rematch).await.rated, history(&ann).await), (Some(false), vec![]));
}

#[tokio::test(start_paused = true)]
async fn a_game_in_which_only_the_clock_moved_for_someone_does_not_count() {
    let (ann, bob, table) = couple(&Disk::new().serve(), json!({"game": "ttt"})).await;
    ann.take_turn(table).await;
    ann.state(|state| state.seq == 2).await;
    bob.at(table, "leave").await;
    let end = ann.state(|state| state.status == Status::Over).await;
    assert_eq!((end.rated, history(&ann).await), (Some(false), vec![]));
}

#[tokio::test(start_paused = true)]
async fn a_table_says_as_soon_as_it_can_no_longer_count() {
    let [ann, bob, cy] = players(&Disk::new().serve(), ["ann", "bob", "cy"]).await;
    let table = seat(&[&ann, &bob, &cy], json!({"game": "eights"})).await;
    assert_eq!(ann.glance(table).await.rated, Some(true));
    cy.at(table, "leave").await;
    assert_eq!(ann.glance(table).await.rated, Some(false));
}

#[tokio::test(start_paused = true)]
async fn a_long_history_is_thinned_and_keeps_both_its_ends() {
    let [ann, bob] = players(&Disk::new().serve(), ["ann", "bob"]).await;
    let mut first = None;
    for game in 0..230 {
        let pair = if game % 2 == 0 { [&ann, &bob] } else { [&bob, &ann] };
        give_up(pair, seat(&pair, json!({"game": "ttt"})).await).await;
        if first.is_none() {
            first = history(&ann).await.pop();
        }
        sleep(Duration::from_millis(1)).await;
    }
    let (points, profile) = (history(&ann).await, ann.ok(json!({"type": "profile"})).await);
    assert_eq!((points.len(), points.first()), (116, first.as_ref()));
    assert_eq!(points[115], json!({"ended": profile["past"][0]["ended"], "rating": profile["ratings"][0]["rating"]}));
}
