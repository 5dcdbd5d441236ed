//! Signing in, and starting a game from the home screen.

use protocol::{ErrorCode, State};
use serde_json::json;

use crate::stage::{Game, Here, Stage, TABLE, waiting};

#[tokio::test]
async fn a_program_with_a_bots_name_is_not_remembered_as_that_bot() {
    for (rating, bots) in [(json!(null), 2), (json!(1500), 1)] {
        let past = json!({"table": TABLE, "game": "eights", "ended": "2026-03-01T09:00:00Z", "opponents": [],
                          "verdict": "won", "reason": "out", "rating": rating});
        let profile = json!({"name": "ann", "bot": false, "joined": past["ended"], "ratings": [], "past": [past]});
        let record = Game::new("eights", &["ann", "strong", "strong-2"], json!({})).record;
        let record = protocol::Record { bots: vec![false, true, true], ..record };
        let mut stage = Stage::returning([("profile", profile), ("record", json!({"record": record}))]).await;
        stage.asked();
        stage.answer("create", json!({"table": TABLE}));
        stage.press("e").await;
        assert_eq!(stage.asked()[0]["bots"], json!(vec!["strong"; bots]));
    }
}

#[tokio::test]
async fn the_form_adds_a_second_pack_for_five_and_forgets_it_for_four() {
    let mut stage = Stage::home().await;
    stage.asked();
    stage.answer("create", json!({"table": TABLE}));
    let players = "c\t\t\t\t";
    stage.press(&format!("{players}   ")).await;
    stage.shows("5 (packs 2)");
    stage.press(" \r").await;
    let created = stage.asked().remove(0);
    assert_eq!((&created["seats"], &created["options"]), (&json!(6), &json!({"packs": 2})));
    stage.press(&format!("{players}\x1b[D\x1b[D\r")).await;
    let created = stage.asked().remove(0);
    assert_eq!((&created["seats"], created["options"].get("packs")), (&json!(4), None));
}

#[tokio::test]
async fn the_form_sends_its_options_and_they_are_the_next_quick_game() {
    let mut stage = Stage::home().await;
    stage.asked();
    stage.answer("create", json!({"table": TABLE}));
    stage.press("c").await;
    stage.click("strong (bot)").await;
    stage.click("you ›").await;
    stage.click("plain ›").await;
    stage.press("\t \t10\r").await;
    let options = json!({"twos": "stack", "queens_skip": true, "aces_reverse": true, "reshuffle": true, "hand": 10});
    let create = json!({"type": "create", "game": "eights", "seats": 2, "bots": ["expert"], "bots_first": true, "options": options, "rated": true});
    assert_eq!(stage.asked(), std::slice::from_ref(&create));
    stage.press("e").await;
    assert_eq!(stage.asked(), [create]);
}

#[tokio::test]
async fn house_rules_are_read_before_sitting_down() {
    for (options, sits_at_once) in [(json!({}), true), (json!({"queens_skip": true}), false)] {
        let mut stage = Stage::home().await;
        stage.answer_with("watch", json!({}), [State { you: None, ..waiting(options) }]);
        stage.press("jhttp://host/t/k3x9q7md\r").await;
        assert_eq!(stage.asked().last().unwrap()["type"] == "join", sits_at_once);
        assert_eq!(stage.text().contains("queens skip"), !sits_at_once);
    }
}

#[tokio::test]
async fn a_newcomer_gives_an_invitation() {
    let mut stage = Stage::start(Here(None), Some(ErrorCode::BadInvitation)).await;
    stage.answer("hello", json!({"name": "ann", "token": "t", "new": true}));
    stage.press("open sesame\r").await;
    assert_eq!(stage.asked()[1], json!({"type": "hello", "protocol": 1, "name": "ann", "invitation": "open sesame"}));
    stage.shows("Home");
}
