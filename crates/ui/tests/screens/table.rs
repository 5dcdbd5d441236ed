//! What a table's screen tells, and its questions.

use std::time::Duration;

use client::Event;
use protocol::{State, Status};
use serde_json::{Value, json};
use ui::shell::InputOutcome;

use crate::stage::{Game, Here, NEXT, Stage, TABLE, code, finished, holding, in_deal, my_turn, server, typed, waiting};

#[tokio::test]
async fn a_bots_turn_is_one_line_of_the_log() {
    let mut game = Game::new("eights", &["ann", "greedy"], json!({}));
    let mut stage = Stage::at(game.state()).await;
    game.play_on(&mut stage, |state| state.turn != state.you).await;
    for _ in 0..3 {
        stage.show(game.make("draw")).await;
    }
    stage.shows("greedy draws 3 cards.");
    game.play_on(&mut stage, |state| state.turn == state.you).await;
    stage.shows(" cards and plays ");
    assert_eq!(stage.text().matches("greedy draws").count(), 1);
}

#[tokio::test]
async fn a_bots_turn_that_was_missed_is_one_line_too() {
    let mut game = Game::new("eights", &["ann", "greedy"], json!({}));
    let mut stage = Stage::at(game.state()).await;
    game.play_on(&mut stage, |state| state.turn != state.you).await;
    stage.happen(Event::Lost { why: "silence".into() }).await;
    stage.happen(Event::Restored).await;
    (0..4).for_each(|_| _ = game.make("draw"));
    stage.answer("history", json!({"moves": game.record.moves, "chat": []}));
    stage.show(game.state()).await;
    stage.shows("greedy draws 3 cards.");
}

#[tokio::test]
async fn several_skips_name_everyone_who_is_still_playing() {
    let game = Game::new("eights", &["ann", "bob", "cy", "di", "ed"], json!({"packs": 2}));
    let mut stage = Stage::at(game.state()).await;
    let view = json!({"hand": ["3S"], "top": "5C", "suit": "C", "stock": 6, "counts": [1, 0, 4, 4, 4],
                      "reversed": true, "effects": {"skipped": 2, "also_skipped": 1}});
    let (view, last) = (Some(games::View::Eights(typed(view))), typed(json!({"seat": 3, "move": "5C"})));
    stage.show(State { view, last, seq: 1, turn: typed(json!(4)), legal: Vec::new(), ..game.state() }).await;
    stage.shows("di plays 5♣. That skips cy and you.");
    assert_eq!(stage.text().matches("skipped").count(), 2);
}

/// Six players, of whom `seat` has just played a card with these `effects`.
fn after_a_card(seq: u64, seat: u64, effects: Value) -> State {
    let game = Game::new("eights", &["ann", "bob", "cy", "di", "ed", "flo"], json!({"packs": 2, "last_card": 2}));
    let view = json!({"hand": ["3S", "4S", "5S"], "top": "5C", "suit": "C", "stock": 6,
                      "counts": [3, 4, 4, 4, 4, 4], "effects": effects});
    let (view, last) = (Some(games::View::Eights(typed(view))), typed(json!({"seat": seat, "move": "5C"})));
    State { view, last, seq, turn: typed(json!((seat + 1) % 6)), legal: Vec::new(), ..game.state() }
}

#[tokio::test]
async fn a_penalty_or_a_lost_turn_stays_in_sight_until_the_players_next_move() {
    for (mover, effects, told) in [
        (0, json!({"forgot": {"seat": 0, "cards": 2}}), "You take 2 cards for not calling"),
        (5, json!({"skipped": 0}), "You are skipped"),
        (5, json!({"took": {"seat": 0, "cards": 2}}), "You take 2 cards and lose the turn"),
    ] {
        let mut stage = Stage::at(after_a_card(0, 4, json!({}))).await;
        stage.show(after_a_card(1, mover, effects)).await;
        for seat in 1..6 {
            stage.show(after_a_card(1 + seat, seat, json!({}))).await;
            let screen = stage.text();
            assert_eq!(screen.matches(told).count(), 1, "{screen}");
            assert_eq!(screen.contains("Earlier: "), seat > 2, "{screen}");
        }
        stage.shows("flo plays 5♣.");
        stage.draw_at_awkward_sizes();
        stage.show(after_a_card(7, 0, json!({}))).await;
        assert!(!stage.text().contains(told));
    }
}

#[tokio::test]
async fn a_later_skip_is_pinned_beside_a_penalty_and_hides_no_move_from_scrolling() {
    let mut stage = Stage::at(after_a_card(0, 5, json!({}))).await;
    stage.show(after_a_card(1, 0, json!({"forgot": {"seat": 0, "cards": 2}}))).await;
    stage.show(after_a_card(2, 5, json!({"skipped": 0}))).await;
    for seat in 1..5 {
        stage.show(after_a_card(2 + seat, seat, json!({}))).await;
    }
    for told in ["for not calling", "You are skipped", "di plays", "ed plays"] {
        stage.shows(told);
    }
    stage.press("\x1b[5~").await;
    stage.shows("cy plays");

    stage.press("\x1b[6~").await;
    let result = typed(json!({"winners": [5], "reason": "out"}));
    stage.show(State { status: Status::Over, turn: None, result, ..after_a_card(7, 5, json!({})) }).await;
    stage.shows("cy plays");
    assert!(!stage.text().contains("for not calling"));
}

#[tokio::test]
async fn a_debt_is_shown_without_the_draws_that_are_left() {
    for (debt, told, untold) in [(0, "1 draw left", "to take"), (2, "+2 to take", "draw left")] {
        let view = json!({"hand": ["3S"], "top": "2C", "suit": "C", "stock": 6, "counts": [1, 5],
                          "debt": debt, "draws_left": 1});
        let mut stage =
            Stage::at(State { view: Some(games::View::Eights(typed(view))), ..holding("3S", "draw") }).await;
        stage.shows(told);
        assert!(!stage.text().contains(untold));
    }
}

#[tokio::test]
async fn the_bot_that_is_offered_for_a_free_seat_is_the_usual_one() {
    let mut stage = Stage::at(waiting(json!({}))).await;
    stage.press("b\r").await;
    assert_eq!(stage.asked()[0]["bot"], "strong");
}

#[tokio::test]
async fn the_arrows_reach_an_answer_after_the_ninth() {
    let mut stage = my_turn().await;
    for number in 0..30 {
        stage.push(json!({"type": "chat", "table": TABLE, "from": format!("fan{number}"), "text": "go"})).await;
    }
    stage.answer("mute", json!({"muted": ["fan0"]}));
    stage.press(&format!("m{}", "\x1b[B".repeat(29))).await;
    stage.shows("Mute fan0");
    stage.press("\r").await;
    assert_eq!(stage.asked()[0]["name"], "fan0");
}

#[tokio::test]
async fn the_result_names_the_winner_once_and_that_of_a_match_first() {
    let (mut stage, over) = finished().await;
    assert_eq!(stage.text().matches(" win").count(), 1);
    let score = typed(json!({"to": 50, "deal": 2, "scores": [10, 60], "winners": [1]}));
    stage.show(State { score, ..over }).await;
    let screen = stage.text();
    assert_eq!(screen.matches("bob wins the match").count(), 1, "{screen}");
    assert!(screen.find("bob wins the match") < screen.find("no cards left"), "{screen}");
}

#[tokio::test]
async fn a_turn_lost_to_the_clock_stays_in_sight() {
    let mut stage = Stage::at(after_a_card(0, 5, json!({}))).await;
    let last = typed(json!({"seat": 0, "move": "5C", "timeout": true}));
    stage.show(State { last, ..after_a_card(1, 0, json!({})) }).await;
    for seat in 1..6 {
        stage.show(after_a_card(1 + seat, seat, json!({}))).await;
    }
    stage.shows("Out of time: You play 5♣.");
}

#[tokio::test]
async fn a_player_who_is_older_than_a_bot_keeps_the_name_beside_it() {
    let mut state = Game::new("eights", &["ann", "strong", "strong", "strong-2"], json!({})).state();
    let players = std::sync::Arc::make_mut(&mut state.players);
    (players[1].built_in, players[2].bot) = (Some("strong".into()), false);
    for (seat, name) in [(1, "strong-3"), (2, "strong"), (3, "strong-2")] {
        let state = State { turn: typed(json!(seat)), legal: Vec::new(), ..state.clone() };
        Stage::at(state).await.shows(&format!(" {name} to play"));
    }
}

#[tokio::test(start_paused = true)]
async fn the_bell_rings_only_after_a_wait() {
    let mut game = Game::new("ttt", &["ann", "bob"], json!({}));
    let mut stage = Stage::at(game.state()).await;
    for (own, other, wait, rings) in [("1", "2", 1, false), ("3", "4", 20, true)] {
        stage.show(game.make(own)).await;
        tokio::time::advance(Duration::from_secs(wait)).await;
        stage.show(game.make(other)).await;
        assert_eq!([stage.frame.draw().bell, stage.frame.draw().bell], [rings, false]);
    }
}

#[tokio::test(start_paused = true)]
async fn the_clock_ticks_and_a_screen_without_one_sleeps() {
    let mut stage = my_turn().await;
    assert!(tokio::time::timeout(Duration::from_secs(3600), stage.wait()).await.is_err());
    stage.show(State { clock_ms: Some(10_500), ..holding("QH", "QH") }).await;
    stage.shows(" 0:11 ");
    stage.wait().await;
    stage.shows(" 0:10! ");
}

#[tokio::test]
async fn a_host_opens_to_the_network_with_one_key_and_is_warned_before_quitting() {
    let mut stage = Stage::start(Here(Some(1)), None).await;
    stage.answer_with("create", json!({"table": TABLE}), [waiting(json!({}))]);
    stage.press("n\r").await;
    stage.shows("parlor join 127.0.0.1 --table K3X9Q7MD");
    stage.answer("server", serde_json::to_value(server("10.0.0.7")).unwrap());
    stage.press("o").await;
    stage.shows("http://10.0.0.7:7780/t/K3X9Q7MD");
    assert_eq!(stage.press("\x03").await, InputOutcome::Used);
    stage.shows("1 other player");
    assert_eq!(stage.press("\x03").await, InputOutcome::Quit);
    assert_eq!(Stage::start(Here(Some(0)), None).await.press("q").await, InputOutcome::Quit);
}

#[tokio::test]
async fn leaving_a_game_asks_first_and_it_can_be_taken_up_again() {
    let mut stage = my_turn().await;
    stage.press("\x1b").await;
    stage.press("k").await;
    stage.shows("your turn");
    stage.press("g").await;
    assert_eq!(stage.asked(), [] as [Value; 0]);
    stage.press("\x1b").await;
    stage.press("r").await;
    assert_eq!(stage.asked(), [json!({"type": "leave", "table": TABLE, "resign": true})]);
}

#[tokio::test]
async fn the_seal_of_the_deal_is_checked_at_the_end() {
    let (mut stage, mut over) = finished().await;
    stage.shows("secret matches the seal");
    let other = games::Secret::from_bytes([8; 32]);
    (over.seal, over.result.as_mut().unwrap().secret) = (Some(other.seal().into()), Some(other.reveal().into()));
    stage.show(over).await;
    stage.shows("does not match its seal");
}

#[tokio::test]
async fn a_rematch_is_accepted_with_one_key_and_declined_by_leaving() {
    for (keys, request) in [("r", ("rematch", TABLE)), ("\x1b", ("leave", NEXT))] {
        let (mut stage, over) = finished().await;
        let mut asked = State { table: code(NEXT), ..waiting(json!({})) };
        std::sync::Arc::make_mut(&mut asked.players)[0].awaited = true;
        stage.show(asked).await;
        stage.show(State { next: Some(code(NEXT)), ..over }).await;
        stage.shows("asked for a rematch");
        stage.answer("rematch", json!({"table": NEXT}));
        stage.press(keys).await;
        let asked = stage.asked().remove(0);
        assert_eq!((asked["type"].as_str().unwrap(), asked["table"].as_str().unwrap()), request);
    }
}

#[tokio::test(start_paused = true)]
async fn a_match_shows_its_score_and_goes_on_by_itself() {
    let (mut stage, over) = finished().await;
    stage.show(in_deal(1, State { next: Some(code(NEXT)), ..over })).await;
    stage.show(in_deal(2, State { table: code(NEXT), ..holding("QH", "QH") })).await;
    stage.shows("Match to 100, deal 1: you 31, bob 0.");
    stage.wait().await;
    stage.shows("NEXT2345 · deal 2");
    stage.shows("31 pts");
}

#[tokio::test]
async fn chat_is_sent_shown_harmlessly_and_muted() {
    let mut stage = Stage::at(waiting(json!({}))).await;
    stage.press("cgood luck?\r").await;
    assert_eq!(stage.asked(), [json!({"type": "chat", "table": TABLE, "text": "good luck?"})]);
    stage.push(json!({"type": "chat", "table": TABLE, "from": "bob", "text": "boo\u{1b}[2J\u{202e}!"})).await;
    stage.shows("bob: boo\u{fffd}[2J!");
    stage.answer("mute", json!({"muted": ["bob"]}));
    stage.press("m1").await;
    assert_eq!(stage.asked(), [json!({"type": "mute", "name": "bob", "on": true})]);
    assert!(!stage.text().contains("boo"));
}

#[tokio::test]
async fn a_player_whom_the_host_removes_is_told() {
    let mut stage = Stage::at(waiting(json!({}))).await;
    stage.show(State { you: None, ..waiting(json!({})) }).await;
    stage.shows("You are no longer at table K3X9Q7MD.");
}
