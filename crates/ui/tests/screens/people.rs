//! Finding each other, going missing and coming back.

use std::sync::Arc;
use std::time::Duration;

use client::Event;
use protocol::{ErrorCode, Move, Seat, State, Status};
use serde_json::json;

use crate::pictures::season;
use crate::stage::{
    Game, Here, NEXT, Stage, TABLE, challenge, code, finished, holding, in_deal, my_turn, typed, waiting, without_bob,
};

fn closed(state: State) -> State {
    let result = Some(typed(json!({"winners": [], "reason": "closed"})));
    State { status: Status::Over, result, turn: None, legal: Vec::new(), ..state }
}

#[tokio::test(start_paused = true)]
async fn the_cursor_stays_with_its_player_as_others_come_and_enter_challenges_them() {
    let mut stage = Stage::home().await;
    for names in [&["ann", "cat"][..], &["ann", "bob", "cat"]] {
        let players: Vec<_> = names.iter().map(|name| json!({"name": name, "bot": false, "playing": false})).collect();
        stage.answer("online", json!({"players": players, "total": names.len()}));
    }
    stage.press("o").await;
    stage.wait().await;
    stage.shows("bob");
    stage.asked();
    stage.press("\r\t \r").await;
    assert_eq!(
        stage.asked(),
        [json!({"type": "challenge", "name": "cat", "game": "eights", "options": {}, "rated": false})]
    );
}

#[tokio::test]
async fn a_server_that_is_too_old_is_named_as_the_reason() {
    let mut stage = Stage::home().await;
    stage.refuse("quick", ErrorCode::BadRequest, "unknown variant `quick`, expected one of `hello`");
    stage.press("a\r").await;
    stage.shows("too old");
}

#[tokio::test]
async fn a_challenge_is_noticed_while_typing_in_life_and_at_a_result() {
    let mut typing = my_turn().await;
    typing.press("chel").await;
    let mut in_life = Stage::home().await;
    in_life.press("l").await;
    for mut stage in [typing, in_life, finished().await.0] {
        stage.show(challenge()).await;
        assert!(stage.frame.draw().bell);
        stage.press("z").await;
        stage.shows("bob challenges you to Crazy Eights");
        stage.asked();
        stage.press("\x07\r").await;
        assert_eq!(stage.asked(), [json!({"type": "join", "table": NEXT})]);
    }
}

#[tokio::test]
async fn a_challenge_is_declined_and_whoever_asked_is_told() {
    let mut stage = Stage::home().await;
    stage.show(challenge()).await;
    stage.asked();
    stage.press("gx").await;
    assert_eq!(stage.asked(), [json!({"type": "leave", "table": NEXT, "resign": false})]);

    let asked = State { offer: challenge().offer, ..waiting(json!({})) };
    let mut stage = Stage::at(asked.clone()).await;
    stage.show(State { declined: vec!["bob".into()], ..closed(asked) }).await;
    stage.shows("bob declined the challenge.");
}

#[tokio::test]
async fn a_rematch_is_noticed_and_declined_although_the_finished_table_has_not_named_it() {
    let mut stage = finished().await.0;
    stage.show(State { offer: Some(protocol::Offer::Rematch), origin: Some(code(TABLE)), ..challenge() }).await;
    stage.shows("asked for a rematch");
    stage.press("x").await;
    assert_eq!(stage.asked(), [json!({"type": "leave", "table": NEXT, "resign": false})]);
}

#[tokio::test(start_paused = true)]
async fn an_absence_is_counted_and_after_a_minute_the_game_goes_on() {
    let mut stage = Stage::at(without_bob()).await;
    stage.press("w").await;
    stage.shows("bob has been away for 20 seconds. You can go on in 40 seconds.");
    for _ in 0..40 {
        stage.wait().await;
    }
    stage.shows("bob has been away for 60 seconds. Press w");
    stage.press("w1w2").await;
    let expected = ["stand_in", "claim"].map(|kind| json!({"type": kind, "table": TABLE, "seat": 1}));
    assert_eq!(stage.asked(), expected);

    stage.press("w").await;
    stage.show(Game::new("ttt", &["ann", "bob"], json!({})).state()).await;
    stage.press("2").await;
    assert!(stage.asked().is_empty() && stage.text().contains("bob is back."));
}

#[tokio::test]
async fn what_an_outage_left_out_is_told_afterwards() {
    for is_too_old in [false, true] {
        let mut game = Game::new("ttt", &["ann", "bob"], json!({}));
        let mut stage = Stage::at(game.state()).await;
        stage.happen(Event::Lost { why: "silence".into() }).await;
        stage.happen(Event::Restored).await;
        ["1", "2"].into_iter().for_each(|square| _ = game.make(square));
        match is_too_old {
            true => stage.refuse("history", ErrorCode::BadRequest, "unknown variant `history`"),
            false => stage.answer(
                "history",
                json!({"moves": game.record.moves, "chat": [{"id": 1, "from": "bob", "text": "hello?"}]}),
            ),
        }
        stage.show(game.state()).await;
        stage.shows("bob marks square 2.");
        let told: &[_] = if is_too_old { &["1 move went by unseen."] } else { &["You mark square 1.", "bob: hello?"] };
        told.iter().for_each(|text| stage.shows(text));
    }
}

#[tokio::test]
async fn a_matchs_code_leads_to_its_current_deal() {
    let (first, mut stage) = (finished().await.1, Stage::home().await);
    stage.answer_with("watch", json!({}), [in_deal(1, State { next: Some(code(NEXT)), you: None, ..first })]);
    stage.answer_with("watch", json!({}), [in_deal(2, State { table: code(NEXT), you: None, ..holding("QH", "QH") })]);
    stage.press("jk3x9 q7md\r").await;
    stage.shows("NEXT2345 · watching · deal 2");
}

#[tokio::test]
async fn a_seasons_upper_cased_link_is_as_good_as_a_tables() {
    let mut stage = Stage::home().await;
    stage.refuse("watch", ErrorCode::NotFound, "no such table");
    stage.answer("season", season("waiting"));
    stage.press("jHTTP://HOST/S/SEAS2345/\r").await;
    stage.shows("Class 7b");
}

#[tokio::test]
async fn whoever_resigns_watches_on_until_they_leave() {
    let playing = Game::new("eights", &["ann", "bob", "cat"], json!({})).state();
    let mut stage = Stage::at(playing.clone()).await;
    let mut resigned = State { seq: 1, last: Some(Move::new(Seat::FIRST, "resign")), legal: Vec::new(), ..playing };
    Arc::make_mut(&mut resigned.players)[0].resigned = true;
    stage.answer_with("leave", json!({}), [resigned]);
    stage.press("\x1b").await;
    stage.press("r").await;
    stage.shows("watching");
    stage.press("cgg\r\x1b").await;
    let asked: Vec<_> = stage.asked().iter().map(|request| request["type"].clone()).collect();
    assert_eq!(asked, ["leave", "watch", "chat", "leave"]);
}

#[tokio::test(start_paused = true)]
async fn a_deal_that_the_operator_closed_has_no_next_one() {
    let deal = in_deal(1, Game::new("eights", &["ann", "bob"], json!({})).state());
    let mut stage = Stage::at(deal.clone()).await;
    stage.show(State { next: Some(code(NEXT)), ..closed(deal) }).await;
    assert!(stage.text().contains("r rematch") && !stage.text().contains("next deal"));
    assert!(tokio::time::timeout(Duration::from_secs(60), stage.wait()).await.is_err());
}

#[tokio::test]
async fn two_bots_of_one_name_are_told_apart_on_the_home_screen() {
    let mut stage = Stage::home().await;
    stage.answer("create", json!({"table": TABLE}));
    stage.press("c\t\t\t\t\x1b[C\r").await;
    let screen = stage.text();
    assert!(screen.contains("-2."), "{screen}");
}

#[tokio::test]
async fn a_link_code_replaces_a_player_only_after_a_warning() {
    let mut stage = Stage::home().await;
    stage.answer("link", json!({"code": "7HQ2M9XA", "seconds": 300}));
    stage.press("de").await;
    stage.shows("Here you are ann.");
    stage.asked();
    stage.press("yCODE2345\r").await;
    assert_eq!(stage.asked(), [json!({"type": "redeem", "code": "CODE2345"})]);
}

#[tokio::test]
async fn the_error_about_a_name_goes_when_it_is_corrected() {
    let mut stage = Stage::start(Here(None), Some(ErrorCode::NameTaken)).await;
    stage.shows("is taken");
    stage.press("e").await;
    assert!(!stage.text().contains("is taken"));
}
