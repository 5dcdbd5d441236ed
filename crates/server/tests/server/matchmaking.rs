//! Finding each other: who is online, challenges, rematches and quick games.

use std::time::Duration;

use futures_util::future::join_all;
use protocol::{Code, ErrorCode, Offer, Push, Status};
use serde_json::{Value, json};
use tokio::time::{sleep, timeout};

use crate::rig::{Disk, Fault, Player, couple, players, seat};

fn challenge(name: &str) -> Value {
    json!({"type": "challenge", "name": name, "game": "ttt"})
}

async fn quick(player: &Player) -> Code {
    player.open(json!({"type": "quick", "game": "ttt"})).await
}

#[tokio::test(start_paused = true)]
async fn online_lists_people_before_programs_a_page_at_a_time() {
    let server = Disk::new().serve();
    let (ann, bob, _) = couple(&server, json!({"game": "ttt"})).await;
    let _program = Player::greet(&server, json!({"type": "hello", "protocol": 1, "name": "aaa", "bot": true})).await;
    let _crowd = join_all((10..60).map(async |number| Player::new(&server, &format!("P{number}")).await)).await;
    let page = ann.ok(json!({"type": "online"})).await;
    assert_eq!((page["players"].as_array().unwrap().len(), &page["total"]), (50, &json!(53)));
    assert_eq!(page["players"][1], json!({"name": "bob", "bot": false, "playing": true}));

    bob.go();
    sleep(Duration::from_secs(1)).await;
    let last = json!([{"name": "P59", "bot": false, "playing": false}, {"name": "aaa", "bot": true, "playing": false}]);
    assert_eq!(ann.ok(json!({"type": "online", "offset": 50})).await["players"], last);
}

#[tokio::test(start_paused = true)]
async fn a_challenge_waits_for_its_player_alone_and_can_be_declined_or_taken_back() {
    let server = Disk::new().serve();
    let [ann, bob, cy] = players(&server, ["ann", "bob", "cy"]).await;
    assert_eq!(ann.refused(challenge("Ann")).await, ErrorCode::BadRequest);
    assert_eq!(ann.refused(challenge("nobody")).await, ErrorCode::NotFound);
    let token = bob.go();
    let table = ann.open(challenge("bob")).await;
    assert_eq!(cy.refused(json!({"type": "join", "table": table})).await, ErrorCode::TableFull);

    let bob = Player::back(&server, &token).await;
    let state = bob.state(|_| true).await;
    assert!(state.awaits_me() && state.private && state.offer == Some(Offer::Challenge));
    bob.at(table, "leave").await;
    assert_eq!(ann.state(|state| state.status == Status::Over).await.declined, ["bob"]);

    let table = ann.open(challenge("bob")).await;
    ann.at(table, "leave").await;
    assert!(bob.state(|state| state.table == table && state.status == Status::Over).await.declined.is_empty());
}

#[tokio::test(start_paused = true)]
async fn someone_who_has_muted_the_challenger_is_sent_nothing() {
    let server = Disk::new().serve();
    let [ann, bob] = players(&server, ["ann", "bob"]).await;
    bob.ok(json!({"type": "mute", "name": "ann"})).await;
    let table = ann.open(challenge("bob")).await;
    assert!(ann.glance(table).await.players[1].awaited);
    let again = Player::back(&server, &bob.token).await;
    ann.ok(json!({"type": "remove", "table": table, "seat": 1})).await;
    ann.at(ann.open(challenge("bob")).await, "leave").await;
    assert_eq!((bob.messages(), again.messages()), (vec![], vec![]));
}

#[tokio::test(start_paused = true)]
async fn challenges_cannot_pile_up_on_a_player() {
    let server = Disk::new().serve();
    let [ann, bob] = players(&server, ["ann", "bob"]).await;
    let first = ann.open(challenge("bob")).await;
    ann.open(challenge("bob")).await;
    assert_eq!(bob.glance(first).await.status, Status::Over);
    for number in 1..32 {
        Player::new(&server, &format!("p{number}")).await.open(challenge("bob")).await;
    }
    assert_eq!(Player::new(&server, "cy").await.refused(challenge("bob")).await, ErrorCode::Limit);
    bob.create(json!({"game": "ttt"})).await;
}

#[tokio::test(start_paused = true)]
async fn a_rematch_goes_ahead_without_whoever_declines_until_one_person_is_left() {
    let [ann, bob, cy, stranger] = players(&Disk::new().serve(), ["ann", "bob", "cy", "di"]).await;
    let table = seat(&[&ann, &bob, &cy], json!({"game": "eights"})).await;
    bob.at(table, "leave").await;
    cy.at(table, "leave").await;
    let second = ann.open(json!({"type": "rematch", "table": table})).await;
    cy.at(second, "leave").await;
    assert_eq!(stranger.refused(json!({"type": "join", "table": second})).await, ErrorCode::TableFull);
    bob.at(second, "join").await;
    let state = ann.glance(second).await;
    assert_eq!((state.status, state.seats, &state.declined[..]), (Status::Playing, 2, &["cy".into()][..]));

    bob.at(second, "leave").await;
    let third = ann.open(json!({"type": "rematch", "table": second})).await;
    bob.at(third, "leave").await;
    assert_eq!(ann.state(|state| state.table == third && state.status == Status::Over).await.declined, ["bob"]);
}

#[tokio::test(start_paused = true)]
async fn all_who_ask_for_a_quick_game_at_once_are_paired() {
    let crowd = players(&Disk::new().serve(), ["a", "b", "c", "d", "e", "f"]).await;
    let tables = join_all(crowd.iter().map(quick)).await;
    for (player, table) in crowd.iter().zip(tables) {
        assert_eq!(player.glance(table).await.status, Status::Playing);
    }
}

#[tokio::test(start_paused = true)]
async fn a_quick_game_is_never_with_oneself_or_with_someone_who_has_gone() {
    let [ann, bob, cy] = players(&Disk::new().serve(), ["ann", "bob", "cy"]).await;
    let first = quick(&ann).await;
    assert_eq!(quick(&ann).await, first);
    ann.go();
    let second = quick(&bob).await;
    assert_eq!((bob.glance(first).await.status, bob.glance(second).await.status), (Status::Over, Status::Waiting));
    bob.at(second, "leave").await;
    assert_ne!(quick(&cy).await, second);
}

#[tokio::test(start_paused = true)]
async fn whoever_hangs_up_in_the_queue_for_a_quick_game_is_not_paired() {
    let disk = Disk::new();
    let [ann, bob, cy] = players(&disk.serve(), ["ann", "bob", "cy"]).await;
    disk.set(Fault::Slow(Duration::from_millis(200)));
    let behind_ann = async {
        timeout(Duration::from_millis(30), quick(&bob)).await.unwrap_err();
        bob.go();
        sleep(Duration::from_millis(30)).await;
        quick(&cy).await
    };
    let (_, table) = tokio::join!(biased; ann.open(json!({"type": "quick", "game": "eights"})), behind_ann);
    assert_eq!(cy.glance(table).await.status, Status::Waiting);
}

#[tokio::test(start_paused = true)]
async fn someone_who_asks_again_in_a_crowd_gets_no_second_quick_game() {
    let [ann, bob, cy] = players(&Disk::new().serve(), ["ann", "bob", "cy"]).await;
    let first = quick(&ann).await;
    let other_game = bob.open(json!({"type": "quick", "game": "eights"}));
    let (_, again, partner) = tokio::join!(other_game, quick(&ann), quick(&cy));
    assert_eq!([again, partner], [first; 2]);
}

#[tokio::test(start_paused = true)]
async fn a_rename_reaches_the_players_other_connections() {
    let server = Disk::new().serve();
    let ann = Player::new(&server, "ann").await;
    let other = Player::back(&server, &ann.token).await;
    ann.ok(json!({"type": "rename", "name": "anna"})).await;
    assert_eq!(other.messages(), [Push::Renamed { name: "anna".into() }]);
}
