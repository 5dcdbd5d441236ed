//! What a person began is never finished on something else.

use std::time::Duration;

use protocol::{State, Status};
use serde_json::{Value, json};
use tokio::time::advance;

use crate::stage::{Game, NEXT, Stage, TABLE, code, finished, holding, in_deal, moves, my_turn, typed, waiting};

const NOTHING: [Value; 0] = [];

/// The result of a match's first deal is shown, and it is ann's turn in the second.
async fn between_deals() -> Stage {
    let (mut stage, over) = finished().await;
    stage.show(in_deal(1, State { next: Some(code(NEXT)), ..over })).await;
    stage.show(in_deal(2, State { table: code(NEXT), origin: Some(code(TABLE)), ..holding("QH", "QH draw") })).await;
    stage
}

#[tokio::test(start_paused = true)]
async fn a_message_that_is_being_written_goes_along_to_the_next_deal() {
    let mut stage = between_deals().await;
    stage.press("cgoo").await;
    stage.wait().await;
    stage.press("d deal\r\r").await;
    assert_eq!(stage.asked(), [json!({"type": "chat", "table": NEXT, "text": "good deal"})]);
}

#[tokio::test(start_paused = true)]
async fn enter_for_the_next_deal_plays_no_card_there_whether_late_or_twice() {
    for is_late in [true, false] {
        let mut stage = between_deals().await;
        if is_late {
            stage.wait().await;
        }
        stage.press("\r\r").await;
        stage.shows("deal 2");
        assert_eq!(moves(&stage), NOTHING);
        advance(Duration::from_secs(1)).await;
        stage.press("\r").await;
        assert_eq!(moves(&stage), ["QH"]);
    }
}

#[tokio::test]
async fn alt_with_a_key_neither_closes_the_chat_nor_makes_a_move() {
    let mut stage = my_turn().await;
    stage.press("\x1bdcgood\x1bd\x1bp luck\r").await;
    assert_eq!(stage.asked(), [json!({"type": "chat", "table": TABLE, "text": "good luck"})]);
}

#[tokio::test(start_paused = true)]
async fn a_double_tap_is_one_move_and_two_deliberate_ones_are_two() {
    let mut stage = my_turn().await;
    stage.press("dd").await;
    advance(Duration::from_millis(400)).await;
    stage.press("d\r\r").await;
    for text in ["┃10", "┃10", "d draw", "d draw"] {
        stage.click(text).await;
    }
    assert_eq!(moves(&stage), ["draw", "draw", "QH", "10C", "draw"]);
}

#[tokio::test(start_paused = true)]
async fn the_question_about_resigning_names_the_match_and_ends_with_its_deal() {
    let mut game = Game::new("eights", &["ann", "bob"], json!({}));
    let mut stage = Stage::at(in_deal(1, game.state())).await;
    stage.press("\x1b").await;
    stage.shows("loses the whole match");
    game.play_on(&mut stage, |state| state.status == Status::Over).await;
    assert!(!stage.text().contains("Leave the game?"));
    // Which would now ask for a rematch.
    stage.press("r").await;
    assert_eq!(stage.asked(), NOTHING);
    stage.shows("The screen has changed");
}

#[tokio::test(start_paused = true)]
async fn nobody_else_is_removed_when_the_seats_have_shifted() {
    let three = State {
        players: Game::new("eights", &["ann", "bob", "cat"], json!({})).state().players,
        seats: 4,
        ..waiting(json!({}))
    };
    let mut stage = Stage::at(three.clone()).await;
    stage.press("x").await;
    stage.show(State { players: [three.players[0].clone(), three.players[2].clone()].into(), ..three }).await;
    stage.press("1").await;
    assert_eq!(stage.asked(), NOTHING);
}

#[tokio::test(start_paused = true)]
async fn the_rest_of_a_message_starts_nothing_on_the_home_screen() {
    let mut stage = Stage::at(waiting(json!({}))).await;
    stage.press("cwait for ").await;
    stage.show(State { you: None, ..waiting(json!({})) }).await;
    for key in ["m", "e", "\r"] {
        advance(Duration::from_millis(500)).await;
        stage.press(key).await;
    }
    assert_eq!(stage.asked(), NOTHING);
    stage.shows("no longer at table");
}

#[tokio::test]
async fn a_click_is_for_the_table_that_was_drawn_there() {
    let mut stage = Stage::home().await;
    let lobby = |table| {
        let listing = json!({"table": table, "game": "ttt", "status": "waiting", "seats": 2, "players": []});
        json!({"type": "lobby", "tables": [listing], "total": 1})
    };
    stage.push(lobby(TABLE)).await;
    stage.asked();
    stage.queue(client::Event::Push(typed(lobby(NEXT))));
    stage.click("open 0/2").await;
    assert_eq!(stage.asked()[0], json!({"type": "join", "table": TABLE}));
}

#[tokio::test(start_paused = true)]
async fn resigning_with_a_double_tap_asks_for_no_rematch() {
    let over = finished().await.1;
    let mut stage = Stage::at(Game::new("eights", &["ann", "bob"], json!({})).state()).await;
    stage.answer_with("leave", json!({}), [over]);
    stage.press("\x1b").await;
    stage.press("rr").await;
    assert_eq!(stage.asked(), [json!({"type": "leave", "table": TABLE, "resign": true})]);
}

#[tokio::test(start_paused = true)]
async fn a_card_that_is_typed_as_the_other_resigns_does_not_leave_the_table() {
    let mut stage = my_turn().await;
    let result = Some(typed(json!({"winners": [0], "reason": "forfeit"})));
    let last = Some(typed(json!({"seat": 1, "move": "resign"})));
    stage.show(State { seq: 1, status: Status::Over, legal: Vec::new(), last, result, ..holding("QH", "") }).await;
    stage.press("qc").await;
    stage.shows("You win by forfeit.");
}
