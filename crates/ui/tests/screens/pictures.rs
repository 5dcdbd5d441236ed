//! What each screen looks like.

use client::Event;
use games::GameKind;
use games::eights::CardSet;
use protocol::{ErrorCode, GameInfo, State, Status};
use serde_json::{Value, json};

use crate::stage::{Game, Here, Stage, TABLE, challenge, holding, typed, waiting, without_bob};

fn family() -> Value {
    json!({"twos": "stack", "queens_skip": true, "aces_reverse": true, "reshuffle": true})
}

fn players(names: &[&str]) -> Value {
    names.iter().map(|name| json!({"name": name, "bot": false, "connected": true, "resigned": false})).collect()
}

#[tokio::test]
async fn home() {
    let mut stage = Stage::home().await;
    stage.picture("home-empty");
    let listing = |table, game, status, names: &[&str], options| json!({"table": table, "game": game, "status": status, "seats": 3, "players": players(names), "options": options});
    let tables = [
        listing("AAAA2222", "eights", "waiting", &["bob", "明日香"], family()),
        listing("BBBB3333", "ttt", "playing", &["Zoe\u{308}", "dan"], json!({})),
    ];
    stage.push(json!({"type": "lobby", "tables": tables, "total": 2})).await;
    stage.show(holding("QH", "QH")).await;
    stage.press("\t\x1b[B").await;
    stage.picture("home-with-tables");
    stage.happen(Event::Lost { why: "connection reset".into() }).await;
    stage.picture("connection-lost");
}

#[tokio::test]
async fn dialogs() {
    Stage::start(Here(None), Some(ErrorCode::NameTaken)).await.picture("greeting");
    let mut stage = Stage::start(Here(Some(2)), None).await;
    stage.answer("link", json!({"code": "7HQ2M9XA", "seconds": 300}));
    for (keys, name) in [("c", "new-table"), ("jK3X9", "join"), ("d", "devices"), ("?", "help"), ("q", "quit-warning")]
    {
        stage.press(keys).await;
        stage.picture(name);
        stage.press("\x1b").await;
    }
}

#[tokio::test]
async fn a_waiting_table() {
    let mut stage = Stage::at(waiting(family())).await;
    stage.push(json!({"type": "chat", "table": TABLE, "from": "bob", "text": "one more and we can go"})).await;
    stage.picture("waiting");
}

#[tokio::test(start_paused = true)]
async fn crazy_eights_for_four() {
    let mut game = Game::new("eights", &["ann", "bob", "明日香", "greedy"], family());
    let mut stage = Stage::at(game.state()).await;
    game.play_on(&mut stage, |state| state.seq > 5 && state.legal.len() > 1).await;
    stage.show(State { clock_ms: Some(42_000), ..game.state() }).await;
    stage.push(json!({"type": "chat", "table": TABLE, "from": "明日香", "text": "いい手ですね"})).await;
    stage.press("cthanks").await;
    stage.picture("eights");
    Stage::at(game.state_for(None)).await.picture("eights-watched");
}

fn preset_for_many(name: &str) -> Value {
    let game = GameInfo::from(GameKind::named("eights").unwrap());
    json!(game.options_for(8, &game.presets.iter().find(|preset| preset.name == name).unwrap().options))
}

#[tokio::test]
async fn mau_mau_for_six() {
    let mut game = Game::new("eights", &["ann", "bob", "cy", "di", "strong", "greedy"], preset_for_many("mau-mau"));
    let mut stage = Stage::at(game.state()).await;
    game.play_on(&mut stage, |state| state.seq > 12 && state.legal.len() > 1).await;
    stage.picture("mau-mau");
}

#[tokio::test]
async fn eight_players_and_a_hand_of_forty() {
    let names = ["ann", "bob", "Maximiliane-von-Hohenberg", "明日香", "ed", "strong", "greedy", "expert"];
    let hand: Vec<_> = CardSet::PACK.iter().take(20).flat_map(|card| [card.name(); 2]).collect();
    let view = json!({"hand": hand, "top": "QC", "suit": "C", "stock": 6, "counts": [40, 1, 12, 5, 7, 3, 2, 20],
                      "wild": "A", "effects": {"skipped": 7}});
    let (view, legal) = (Some(games::View::Eights(typed(view))), vec!["QS".into(), "draw".into()]);
    let state = State { view, legal, ..Game::new("eights", &names, preset_for_many("switch")).state() };
    Stage::at(state).await.picture("eight-players");
}

#[tokio::test]
async fn an_eight_and_its_suit() {
    let mut stage = Stage::at(holding("3S 8H QH 10D KD", "8H:S 8H:H 8H:D 8H:C QH draw")).await;
    stage.press("8h").await;
    stage.picture("suit-picker");
    let mut named = holding("3S QH 10D KD", "10D KD draw");
    named.view = Some(games::View::Eights(typed(
        json!({"hand": ["3S", "QH", "10D", "KD"], "top": "8C", "suit": "D", "stock": 0, "counts": [4, 1]}),
    )));
    Stage::at(named).await.picture("named-suit");
}

#[tokio::test]
async fn a_hand_of_forty() {
    let hand: Vec<_> = CardSet::PACK.iter().take(40).map(|card| card.name()).collect();
    Stage::at(holding(&hand.join(" "), "QS QH QD AC draw")).await.picture("hand-of-forty");
}

#[tokio::test]
async fn a_result_and_its_replay() {
    let mut game = Game::new("eights", &["ann", "bob", "greedy"], json!({}));
    let mut stage = Stage::at(game.state()).await;
    game.play_on(&mut stage, |state| state.status == Status::Over).await;
    stage.picture("result");
    stage.answer("record", json!({"record": game.record}));
    stage.press("v\x1b[6~").await;
    stage.picture("replay");
}

#[tokio::test]
async fn tic_tac_toe() {
    let mut game = Game::new("ttt", &["ann", "greedy"], json!({}));
    let mut stage = Stage::at(game.state()).await;
    for (square, name) in [("1", None), ("2", Some("ttt")), ("5", None), ("3", None), ("9", Some("ttt-won"))] {
        stage.show(game.make(square)).await;
        name.inspect(|name| stage.picture(name));
    }
}

#[tokio::test(start_paused = true)]
async fn other_people() {
    let mut stage = Stage::home().await;
    let player = |name, bot, playing| json!({"name": name, "bot": bot, "playing": playing});
    let players = [player("ann", false, false), player("bob", false, true), player("deep", true, false)];
    stage.answer("online", json!({"players": players, "total": 3}));
    stage.press("o").await;
    stage.picture("online");
    stage.show(challenge()).await;
    stage.press("g").await;
    stage.picture("challenged");
    Stage::at(without_bob()).await.picture("absence");
}

fn rating(name: &str, rating: i32, games: u32) -> Value {
    json!({"name": name, "bot": false, "game": "eights", "rating": rating, "provisional": games < 10,
           "rated_games": games, "won": games / 2, "drawn": 1, "lost": games / 2 - 1})
}

#[tokio::test]
async fn the_leaderboard_and_a_profile() {
    let mut stage = Stage::home().await;
    let leaders = [rating("明日香", 1688, 40), rating("ann", 1604, 12), rating("bob", 1471, 4)];
    stage.answer("leaderboard", json!({"game": "eights", "leaders": leaders, "offset": 0, "more": true}));
    stage.press("b\x1b[B").await;
    stage.picture("leaderboard");

    let past = |(day, rating): (u32, i32)| {
        json!({"table": TABLE, "game": "eights", "ended": format!("2026-03-{day:02}T09:00:00Z"), "opponents": ["bob"],
               "verdict": if rating % 2 == 0 { "won" } else { "lost" }, "reason": "out", "rating": rating})
    };
    let past: Vec<_> = (1..9).rev().zip([1604, 1581, 1590, 1560, 1531, 1548, 1487, 1520]).map(past).collect();
    let ratings = [rating("ann", 1604, 12)];
    let joined = "2026-02-01T09:00:00Z";
    stage.answer(
        "profile",
        json!({"name": "ann", "bot": false, "joined": joined, "ratings": ratings, "past": past, "older": 5}),
    );
    let first_game = json!({"ended": "2026-02-02T09:00:00Z", "rating": 1400});
    let points: Vec<_> = [&first_game].into_iter().chain(past.iter().rev()).collect();
    stage.answer("rating_history", json!({"points": points}));
    stage.press("\r").await;
    stage.picture("profile");
}

pub fn season(status: &str) -> Value {
    let names = ["ann", "bob", "明日香", "dan", "greedy"];
    let entrants =
        names.map(|name| json!({"name": name, "bot": false, "connected": name != "dan", "withdrawn": false}));
    let standing = |(team, index): (&&str, u32)| {
        let won = u32::from(index == 0);
        json!({"position": index + 1, "team": team, "played": won, "won": won, "drawn": 0, "lost": 0, "for": won,
               "against": 0, "points": 3 * won})
    };
    let matches = json!([
        {"home": "ann", "away": "dan", "table": "AAAA2222", "home_score": 1, "away_score": 0, "outcome": "played"},
        {"home": "明日香", "away": "greedy", "table": TABLE},
    ]);
    let started = usize::from(status != "waiting");
    json!({
        "season": "SEAS2345", "name": "Class 7b", "game": "eights", "status": status, "creator": "ann", "options": {},
        "ready_check": true, "points": [3, 1, 0], "deadline": 3600, "entrants": entrants,
        "round": (started > 0).then_some(1), "deadline_ms": (started > 0).then_some(1_500_000),
        "round_count": 10 * started, "rounds": vec![json!({"round": 1, "matches": matches, "bye": "bob"}); started],
        "standings": names.iter().zip(0..).map(standing).take(5 * started).collect::<Vec<_>>(),
    })
}

pub fn season_list() -> Value {
    json!({"seasons": [
        {"season": "SEAS2345", "name": "Class 7b", "game": "eights", "status": "waiting", "creator": "ann", "entrants": 5, "mine": true},
        {"season": "SEAS6789", "name": "The office", "game": "ttt", "status": "over", "creator": "dan", "entrants": 12},
    ]})
}

#[tokio::test(start_paused = true)]
async fn seasons() {
    let mut stage = Stage::home().await;
    stage.answer("seasons", season_list());
    stage.press("s").await;
    stage.picture("seasons");
    stage.press("n").await;
    stage.picture("new-season");
    stage.answer("season", season("waiting"));
    stage.press("\x1b").await;
    stage.press("\r").await;
    stage.picture("season-open");
    stage.answer("season", season("playing"));
    stage.push(json!({"type": "season_changed", "season": "SEAS2345"})).await;
    stage.picture("season-running");
}
