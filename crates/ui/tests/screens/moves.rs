//! Choosing a move with keys and the mouse.

use client::Event;
use games::eights::CardSet;
use protocol::{ErrorCode, State};
use serde_json::{Value, json};
use ui::shell::Size;

use crate::stage::{Game, Stage, USUAL, holding, moves, my_turn};

#[tokio::test]
async fn a_move_is_typed_or_chosen_with_the_arrows() {
    let (left, right) = ("\x1b[D", "\x1b[C");
    let (third, stock, eight) = (format!("{right}{right}\r"), format!("{left}{left}\r"), format!("{left}\r{left}\r"));
    for (keys, made) in [
        ("qh", "QH"),
        ("10c", "10C"),
        ("TC", "10C"),
        ("k\r", "KC"),
        ("8hd", "8H:D"),
        ("8h\r", "8H:C"),
        ("8h\x7fd", "draw"),
        ("\r", "QH"),
        (&third, "KC"),
        (&stock, "draw"),
        (&eight, "8H:D"),
    ] {
        let mut stage = my_turn().await;
        stage.press(keys).await;
        assert_eq!(moves(&stage), [made], "{keys:?}");
    }
}

#[tokio::test]
async fn the_call_and_a_further_card_are_chosen_with_the_card() {
    let (pair, wild) = ("QS:call:S QS QS:more:S QH:call:H QH QH:more:H", "8H:call:S 8H:call:D 8H:S 8H:D");
    for (hand, legal, keys, made) in [
        ("QS QH", pair, "qh\r", "QH:more:H"),
        ("QS QH", pair, "qhn", "QH"),
        ("QS QH", pair, "lqhn", "QH:call:H"),
        ("QS QH", pair, "llqhn", "QH"),
        ("3S 8H", wild, "l8hd", "8H:call:D"),
        ("3S 8H", wild, "8hls", "8H:call:S"),
    ] {
        let mut stage = Stage::at(holding(hand, legal)).await;
        stage.press(keys).await;
        assert_eq!(moves(&stage), [made], "{keys:?}");
    }
}

#[tokio::test]
async fn one_key_draws_until_a_card_fits() {
    let mut stage = Stage::at(holding("3S", "draw")).await;
    stage.press("f").await;
    stage.show(State { seq: 1, ..holding("3S 4S", "draw") }).await;
    stage.show(State { seq: 2, ..holding("3S 4S 5C", "5C draw") }).await;
    stage.show(State { seq: 3, ..holding("3S 4S", "draw") }).await;
    assert_eq!(moves(&stage), ["draw", "draw"]);
}

#[tokio::test]
async fn nothing_is_played_by_half_a_card_or_by_pasted_text() {
    let mut stage = my_turn().await;
    stage.press("3\r\x7f\x1b[200~qh\rd\x1b[201~").await;
    assert_eq!(moves(&stage), [] as [Value; 0]);
}

#[tokio::test]
async fn a_last_eight_needs_no_suit() {
    let mut stage = Stage::at(holding("8H", "8H draw")).await;
    stage.press("\r").await;
    assert_eq!(moves(&stage), ["8H"]);
}

#[tokio::test]
async fn cards_suits_squares_and_hints_can_be_clicked() {
    let mut stage = my_turn().await;
    for text in ["┃10", "┃8", "SPADES", "d draw"] {
        stage.click(text).await;
    }
    assert_eq!(moves(&stage), ["10C", "8H:S", "draw"]);

    let mut stage = Stage::at(Game::new("ttt", &["ann", "greedy"], json!({})).state()).await;
    stage.click("  8  ").await;
    stage.press("\x1b[C\x1b[A\r3").await;
    assert_eq!(moves(&stage), ["8", "6", "3"]);
}

#[tokio::test]
async fn every_card_of_any_hand_can_be_clicked_in_any_window() {
    for (held, size) in [(13, USUAL), (40, USUAL), (50, USUAL), (40, Size::new(80, 23)), (50, Size::new(60, 20))] {
        let hand: Vec<_> = CardSet::PACK.iter().take(held).map(|card| card.name()).collect();
        let mut stage = Stage::at(holding(&hand.join(" "), "draw")).await;
        stage.frame.resize(size);
        stage.frame.draw();
        for (x, y) in (1..size.height - 1).flat_map(|y| (0..size.width).map(move |x| (x, y))) {
            stage.frame.input(ui::shell::Input::Mouse(ui::shell::Mouse::Press, (x, y).into())).await;
        }
        let made = moves(&stage);
        assert!(hand.iter().all(|card| made.contains(&json!(card))), "{held} cards at {size}:\n{}", stage.text());
    }
}

#[tokio::test]
async fn a_refusal_is_shown_and_a_hint_moves_the_cursor() {
    let mut stage = my_turn().await;
    stage.refuse("move", ErrorCode::IllegalMove, "3♠ does not match");
    stage.press("3s").await;
    stage.shows("3♠ does not match");
    stage.answer("hint", json!({"move": "8H:S"}));
    stage.press("h").await;
    stage.shows("Hint: play 8♥ and name spades.");
    stage.asked();
    stage.press("\r\r").await;
    assert_eq!(moves(&stage), ["8H:S"]);
}

#[tokio::test]
async fn a_lost_connection_sends_nothing_and_its_banner_goes_when_it_is_back() {
    let mut stage = my_turn().await;
    stage.happen(Event::Lost { why: "reset".into() }).await;
    stage.press("d").await;
    stage.shows("Connection lost");
    stage.happen(Event::Restored).await;
    stage.press("qh").await;
    assert!(!stage.text().contains("Connection lost"));
    assert_eq!(moves(&stage), ["QH"]);
}

#[tokio::test]
async fn a_small_window_says_so_and_takes_no_move() {
    let mut stage = my_turn().await;
    let before = stage.text();
    stage.frame.resize(Size::new(56, 10));
    stage.shows("The window is too small: 56x10. It needs 60x20.");
    stage.frame.resize(Size::new(1, 1));
    stage.press("d").await;
    stage.frame.resize(USUAL);
    assert_eq!((stage.text(), moves(&stage)), (before, Vec::new()));
}
