//! The screens of seasons.

use client::Event;
use serde_json::json;
use ui::shell::InputOutcome;

use crate::pictures::{season, season_list};
use crate::stage::{Stage, TABLE, typed};

#[tokio::test]
async fn an_organiser_runs_a_season_and_watches_a_fixture() {
    let mut stage = Stage::home().await;
    stage.answer("seasons", season_list());
    stage.answer("create_season", json!({"season": "SEAS2345"}));
    ["waiting", "playing"].into_iter().for_each(|status| stage.answer("season", season(status)));
    stage.press("sn\r").await;
    assert!(stage.asked().iter().any(|asked| asked["type"] == "create_season" && asked["ready_check"] == true));
    stage.press("s\x1b[Bwyd2\t\x1b[B\r").await;
    let expected = [
        json!({"type": "start_season", "season": "SEAS2345"}),
        json!({"type": "season", "season": "SEAS2345", "follow": true, "round": "current"}),
        json!({"type": "withdraw", "season": "SEAS2345", "name": "bob"}),
        json!({"type": "set_deadline", "season": "SEAS2345", "deadline": 300}),
        json!({"type": "watch", "table": TABLE}),
    ];
    assert_eq!(stage.asked()[..5], expected);
}

#[tokio::test]
async fn withdraw_means_the_player_who_was_pointed_at_although_the_rows_have_moved() {
    let mut stage = Stage::home().await;
    let mut later = season("waiting");
    later["entrants"].as_array_mut().unwrap().remove(0);
    stage.answer("seasons", season_list());
    [season("waiting"), later].into_iter().for_each(|season| stage.answer("season", season));
    stage.press("s\r\x1b[B").await;
    stage.push(json!({"type": "season_changed", "season": "SEAS2345"})).await;
    stage.press("wyy").await;
    let withdrawn: Vec<_> = stage.asked().iter().filter_map(|asked| asked.get("name").cloned()).collect();
    assert_eq!(withdrawn, ["bob"]);
}

#[tokio::test]
async fn a_season_is_fetched_a_round_at_a_time_unless_the_server_sends_them_all() {
    let with_rounds = |rounds: std::ops::RangeInclusive<usize>| {
        let mut season = season("playing");
        season["rounds"] = rounds.map(|round| json!({"round": round, "matches": []})).collect();
        season
    };
    let mut first_release = with_rounds(1..=10);
    first_release.as_object_mut().unwrap().remove("round_count");
    for (answer, asked_for) in
        [(with_rounds(1..=1), vec![json!("current"), json!(2)]), (first_release, vec![json!("current")])]
    {
        let mut stage = Stage::home().await;
        stage.answer("seasons", season_list());
        stage.answer("season", answer);
        stage.answer("season", with_rounds(2..=2));
        stage.press("s\r\x1b[D").await;
        stage.shows("Round 1 of 10");
        stage.press("\x1b[C").await;
        stage.shows("Round 2 of 10");
        let rounds: Vec<_> = stage.asked().iter().filter_map(|asked| asked.get("round").cloned()).collect();
        assert_eq!(rounds, asked_for);
    }
}

#[tokio::test]
async fn news_that_comes_with_an_ignored_key_is_not_lost() {
    let mut stage = Stage::home().await;
    stage.answer("seasons", season_list());
    stage.answer("season", season("waiting"));
    stage.press("s\r").await;
    stage.answer("season", season("playing"));
    stage.queue(Event::Push(typed(json!({"type": "season_changed", "season": "SEAS2345"}))));
    assert_eq!(stage.press("z").await, InputOutcome::Ignored);
    stage.shows("round 1 of 10");
}
