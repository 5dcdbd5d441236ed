//! What was said and played is there for whoever comes back.

use std::time::Duration;

use protocol::{Code, ErrorCode, Push};
use serde_json::{Value, json};
use server::Config;
use tokio::time::sleep;

use crate::rig::{DAY, Disk, Fault, MINUTE, Player, couple, players};

fn line(table: Code, text: impl ToString) -> Value {
    json!({"type": "chat", "table": table, "text": text.to_string()})
}

async fn said(player: &Player, table: Code) -> Vec<String> {
    let history = player.at(table, "history").await;
    history["chat"].as_array().unwrap().iter().map(|line| line["text"].as_str().unwrap().into()).collect()
}

#[tokio::test(start_paused = true)]
async fn the_latest_lines_outlast_a_rematch_and_a_restart_and_then_expire() {
    let disk = Disk::new();
    let (ann, bob, table) = couple(&disk.serve(), json!({"game": "ttt"})).await;
    ann.take_turn(table).await;
    for number in 0..120 {
        ann.ok(line(table, number)).await;
    }
    bob.at(table, "leave").await;
    let moves = json!([{"seat": 0, "move": "1"}, {"seat": 1, "move": "resign"}]);
    assert_eq!(bob.at(table, "history").await["moves"], moves);

    sleep(MINUTE).await;
    let rematch = ann.open(json!({"type": "rematch", "table": table})).await;
    bob.ok(line(rematch, 120)).await;
    let Some(Push::Chat(heard)) = ann.messages().pop() else { panic!("no chat") };
    assert_eq!(heard.origin, Some(table));
    assert_eq!(ann.at(rematch, "history").await["chat"][99]["id"], heard.id);

    let ann = Player::back(&disk.serve(), &ann.go()).await;
    assert_eq!(said(&ann, rematch).await, (21..=120).map(|number| number.to_string()).collect::<Vec<_>>());
    let ann = Player::back(&disk.serve_after(31 * DAY), &ann.go()).await;
    sleep(MINUTE).await;
    assert_eq!(said(&ann, rematch).await, [""; 0]);
}

#[tokio::test(start_paused = true)]
async fn a_history_is_for_those_at_the_table_and_leaves_out_whom_they_muted() {
    let server = Disk::new().serve();
    let (ann, bob, table) = couple(&server, json!({"game": "ttt"})).await;
    ann.ok(line(table, "hello")).await;
    bob.ok(line(table, "boo")).await;
    let cy = Player::new(&server, "cy").await;
    assert_eq!(cy.refused(json!({"type": "history", "table": table})).await, ErrorCode::NotSeated);
    cy.at(table, "watch").await;
    cy.ok(json!({"type": "mute", "name": "bob"})).await;
    assert_eq!(said(&cy, table).await, ["hello"]);
}

#[tokio::test(start_paused = true)]
async fn a_line_is_under_its_senders_present_name() {
    let (ann, bob, table) = couple(&Disk::new().serve(), json!({"game": "ttt"})).await;
    ann.ok(line(table, "hello")).await;
    ann.ok(json!({"type": "rename", "name": "anna"})).await;
    assert_eq!(bob.at(table, "history").await["chat"][0]["from"], "anna");
}

#[tokio::test(start_paused = true)]
async fn people_can_talk_when_nothing_can_be_stored() {
    let disk = Disk::new();
    let (ann, bob, table) = couple(&disk.serve(), json!({"game": "ttt"})).await;
    disk.set(Fault::Refusing);
    ann.ok(line(table, "is it stuck?")).await;
    bob.hear(|push| matches!(push, Push::Chat(_))).await;
}

#[tokio::test]
async fn histories_have_a_rate() {
    let (ann, _bob, table) =
        couple(&Disk::new().serve_with(Duration::ZERO, Config::default()), json!({"game": "ttt"})).await;
    let mut answers = Vec::new();
    for _ in 0..80 {
        answers.push(ann.ask(json!({"type": "history", "table": table})).await.map(drop).map_err(|it| it.code));
    }
    assert!(answers[..20].iter().all(Result::is_ok) && answers.contains(&Err(ErrorCode::Limit)));
}

#[tokio::test(start_paused = true)]
async fn whoever_was_removed_can_neither_sit_nor_talk_there_or_at_the_rematch() {
    let [ann, bob, cy] = players(&Disk::new().serve(), ["ann", "bob", "cy"]).await;
    let table = ann.create(json!({"game": "eights", "seats": 3})).await;
    bob.at(table, "join").await;
    ann.ok(json!({"type": "remove", "table": table, "seat": 1})).await;
    assert_eq!(bob.refused(json!({"type": "join", "table": table})).await, ErrorCode::NotAllowed);
    cy.at(table, "join").await;
    ann.at(table, "start").await;
    cy.at(table, "leave").await;
    for table in [table, ann.open(json!({"type": "rematch", "table": table})).await] {
        bob.at(table, "watch").await;
        assert_eq!(bob.refused(line(table, "let me in")).await, ErrorCode::NotAllowed);
    }
}
