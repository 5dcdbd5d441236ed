//! Seasons: fixtures that open by themselves, walkovers, withdrawals, and restarts in every phase.

use std::collections::BTreeSet;

use protocol::{FixtureOutcome, Record, Season, SheetFormat, Standing, Status};
use serde_json::{Value, json};

use crate::support::{Client, Server, parlor};

fn create(creator: &mut Client, mut fields: Value) -> String {
    (fields["type"], fields["name"], fields["game"]) = ("create_season".into(), "Winter".into(), "ttt".into());
    creator.ok(fields)["season"].as_str().unwrap().to_owned()
}

fn request(kind: &str, season: &str) -> Value {
    json!({"type": kind, "season": season})
}

fn look(client: &mut Client, season: &str) -> Season {
    serde_json::from_value(client.ok(request("season", season))).unwrap()
}

/// Asks again after each `season_changed`, which a member is sent.
fn wait_for(client: &mut Client, season: &str, holds: impl Fn(&Season) -> bool) -> Season {
    loop {
        let asked_at = client.received.len();
        let now = look(client, season);
        if holds(&now) {
            return now;
        }
        if !client.received[asked_at..].iter().any(|message| message["type"] == "season_changed") {
            client.next_of(&["season_changed"]);
        }
    }
}

/// Makes one move wherever a player is in turn. Returns whether there was any.
fn move_everyone(players: &mut [Client]) -> bool {
    let mut moved = false;
    for player in players {
        player.ok(json!({"type": "ping"}));
        let waiting: Vec<_> =
            player.states.values().filter_map(|all| all.last()).filter(|it| !it.legal.is_empty()).cloned().collect();
        for state in waiting {
            player.play(&state, &state.legal[0]);
            moved = true;
        }
    }
    moved
}

fn points(season: &Season) -> Vec<(&str, u32, u32)> {
    season.standings.iter().map(|row| (row.team.as_str(), row.played, row.points)).collect()
}

fn outcomes(season: &Season) -> Vec<Option<FixtureOutcome>> {
    season.rounds.iter().flat_map(|round| &round.matches).map(|fixture| fixture.outcome).collect()
}

#[test]
fn a_season_of_people_and_bots_loses_no_fixture_to_restarts_in_any_phase() {
    let mut server = Server::start();
    let mut players = ["ann", "bob"].map(|name| server.player(name));
    let mut restart = |players: &mut [Client]| {
        server.restart();
        for player in players {
            player.states.clear();
            player.reconnect(&server);
        }
    };
    let season = create(&mut players[0], json!({"bots": ["greedy", "greedy", "random"], "points": [5, 2, 1]}));
    restart(&mut players);
    players[1].ok(request("join_season", &season));
    assert_eq!(players[1].code(request("start_season", &season)), "not_allowed");
    restart(&mut players);
    players[0].ok(request("start_season", &season));
    for turn in 0.. {
        if look(&mut players[0], &season).status == Status::Over {
            break;
        }
        if move_everyone(&mut players) && turn % 4 == 0 {
            restart(&mut players);
        }
    }
    restart(&mut players);

    let end = look(&mut players[0], &season);
    let (mut earned, mut pairs) = (std::collections::HashMap::new(), BTreeSet::new());
    for fixture in end.rounds.iter().flat_map(|round| &round.matches) {
        let record = players[0].ok(json!({"type": "record", "table": fixture.table}))["record"].take();
        let record: Record = serde_json::from_value(record).unwrap();
        assert_eq!(record.players, [fixture.home.clone(), fixture.away.clone()]);
        let share = record.result.winners.first().map_or([2, 2], |seat| [[5, 1], [1, 5]][seat.index()]);
        record.players.iter().zip(share).for_each(|(name, share)| *earned.entry(name.clone()).or_insert(0) += share);
        pairs.insert(record.players);
    }
    assert_eq!((pairs.len(), end.rounds.len()), (20, 10));
    assert!(end.rounds.iter().all(|round| round.bye.is_some()) && earned.contains_key("greedy-2"));
    assert!(points(&end).into_iter().all(|(team, played, points)| played == 8 && points == earned[team]), "{end:?}");
    assert_eq!(players[0].ok(json!({"type": "profile"}))["ratings"][0]["rated_games"], 2);
}

#[test]
fn a_fixture_waits_for_both_and_opens_when_the_second_connects() {
    let server = Server::start();
    let [mut teacher, mut ann, mut bob] = ["teacher", "ann", "bob"].map(|name| server.player(name));
    let season = create(&mut teacher, json!({"play": false, "ready_check": true}));
    assert_eq!(teacher.code(request("start_season", &season)), "not_allowed");
    ann.ok(request("join_season", &season));
    bob.ok(request("join_season", &season));
    bob.hang_up();
    while look(&mut teacher, &season).entrants[1].connected {}
    teacher.ok(request("start_season", &season));
    assert_eq!(look(&mut teacher, &season).rounds[0].matches[0].table, None);
    assert_eq!(teacher.code(request("join_season", &season)), "in_progress");

    bob.reconnect(&server);
    let offer = ann.next_of(&["state"]);
    assert_eq!(
        json!([offer["status"], offer["season"]["season"], offer["clock_ms"]]),
        json!(["waiting", season, null])
    );
    let table = offer["table"].as_str().unwrap();
    assert_eq!(ann.code(json!({"type": "leave", "table": table})), "not_allowed");
    ann.ok(json!({"type": "join", "table": table}));
    bob.ok(json!({"type": "join", "table": table}));
    assert!(ann.at(table, 0).clock_ms.is_some());
}

#[test]
fn after_the_deadline_an_absent_player_loses_by_walkover() {
    let mut server = Server::start();
    let [mut ann, mut bob] = ["ann", "bob"].map(|name| server.player(name));
    let season = create(&mut ann, json!({}));
    bob.ok(request("join_season", &season));
    server.restart();
    ann.reconnect(&server);
    ann.ok(request("start_season", &season));
    ann.ok(json!({"type": "set_deadline", "season": season, "deadline": 1}));
    server.restart();
    ann.reconnect(&server);
    let end = wait_for(&mut ann, &season, |season| season.status == Status::Over);
    assert_eq!(points(&end), [("ann", 2, 6), ("bob", 2, 0)]);
    assert_eq!(outcomes(&end), [Some(FixtureOutcome::Walkover); 2]);
}

#[test]
fn a_forgotten_tab_forfeits_nothing_until_the_deadline_and_then_both_may() {
    let server = Server::start();
    let [mut ann, mut bob] = ["ann", "bob"].map(|name| server.player(name));
    let season = create(&mut ann, json!({"ready_check": true}));
    bob.ok(request("join_season", &season));
    ann.ok(request("start_season", &season));
    let table = look(&mut ann, &season).rounds[0].matches[0].table;
    ann.ok(json!({"type": "join", "table": table}));
    ann.ok(json!({"type": "set_deadline", "season": season, "deadline": 1}));
    let end = wait_for(&mut ann, &season, |season| season.status == Status::Over);
    assert_eq!(outcomes(&end), [Some(FixtureOutcome::Walkover), Some(FixtureOutcome::DoubleForfeit)]);
    assert_eq!(points(&end), [("ann", 2, 3), ("bob", 2, 0)]);
}

#[test]
fn a_withdrawal_resigns_the_running_game_and_forfeits_the_rest_and_the_export_agrees() {
    let mut server = Server::start();
    let [mut ann, mut bob] = ["ann", "bob"].map(|name| server.player(name));
    let season = create(&mut ann, json!({}));
    bob.ok(request("join_season", &season));
    ann.ok(request("start_season", &season));
    let withdraw = |name: &str| json!({"type": "withdraw", "season": season, "name": name});
    assert_eq!(bob.code(withdraw("ann")), "not_allowed");
    ann.ok(withdraw("BOB"));
    server.restart();
    ann.reconnect(&server);
    let end = wait_for(&mut ann, &season, |season| season.status == Status::Over);
    assert_eq!(outcomes(&end), [Some(FixtureOutcome::Played), Some(FixtureOutcome::Walkover)]);
    assert_eq!(points(&end), [("ann", 2, 6), ("bob", 2, 0)]);

    let mut export =
        |format: &str| ann.ok(json!({"type": "export_season", "season": season, "format": format}))["sheet"].take();
    assert!(export("html").as_str().unwrap().contains("<title>Winter"));
    let sheet = server.data().join("sheet.csv");
    std::fs::write(&sheet, export("csv").as_str().unwrap()).unwrap();
    let table = parlor().args(["league", "standings", "--format", "json"]).arg(sheet).output().unwrap();
    assert_eq!(serde_json::from_slice::<Value>(&table.stdout).unwrap()["standings"][0]["points"], 6);
}

#[test]
fn bots_play_a_season_out_with_nobody_connected() {
    let mut server = Server::with(&[("--bot-delay", "600000")]);
    let mut teacher = server.player("teacher");
    let season = create(&mut teacher, json!({"play": false, "bots": ["expert", "expert", "expert", "expert"]}));
    teacher.ok(request("start_season", &season));
    server.flags.insert("--bot-delay".into(), "0".into());
    server.restart();
    teacher.reconnect(&server);
    let end = wait_for(&mut teacher, &season, |season| season.status == Status::Over);
    assert!(end.standings.iter().all(|row| (row.position, row.drawn, row.points) == (1, 6, 6)), "{end:?}");
}

#[test]
fn seasons_are_listed_unless_private_and_their_terms_are_checked() {
    let server = Server::start();
    let [mut ann, mut bob] = ["ann", "bob"].map(|name| server.player(name));
    let [public, private] = [false, true].map(|private| create(&mut ann, json!({"private": private})));
    let listed = |client: &mut Client| {
        let rows = client.ok(json!({"type": "seasons"}))["seasons"].take();
        json!(
            rows.as_array()
                .unwrap()
                .iter()
                .map(|row| json!([row["season"], row["mine"], row["status"]]))
                .collect::<Vec<_>>()
        )
    };
    assert_eq!(listed(&mut bob), json!([[public, false, "waiting"]]));
    assert_eq!(bob.code(request("close_season", &public)), "not_allowed");
    ann.ok(request("close_season", &public));
    assert_eq!(listed(&mut ann), json!([[private, true, "waiting"], [public, true, "over"]]));

    for wrong in [
        json!({"name": " "}),
        json!({"options": {"clock": 0}}),
        json!({"options": {"match_to": 50}}),
        json!({"bots": ["hal"]}),
        json!({"legs": 0}),
        json!({"legs": 3}),
        json!({"games": 0}),
        json!({"games": 101}),
        json!({"walkover_after": u32::MAX}),
    ] {
        let mut terms = json!({"type": "create_season", "name": "Spring", "game": "eights"});
        terms.as_object_mut().unwrap().extend(wrong.as_object().unwrap().clone());
        assert_eq!(ann.code(terms), "bad_request", "{wrong}");
    }
    assert_eq!(ann.code(json!({"type": "watch", "table": private})), "not_found");
}

#[test]
fn the_league_tool_makes_the_seasons_table_from_its_sheet_and_its_points() {
    let server = Server::start();
    let [mut teacher, mut zoe] = ["teacher", "Zoë"].map(|name| server.player(name));
    let terms = json!({"play": false, "bots": ["expert", "expert", "random"], "points": [5, 2, 1], "games": 3,
                       "walkover_after": 1, "legs": 1});
    let season = create(&mut teacher, terms);
    zoe.ok(request("join_season", &season));
    zoe.hang_up();
    teacher.ok(request("start_season", &season));
    wait_for(&mut teacher, &season, |season| season.status == Status::Over);

    let sheet = server.data().join("sheet.csv");
    let export = teacher.ok(json!({"type": "export_season", "season": season, "format": "csv"}));
    std::fs::write(&sheet, SheetFormat::Csv.file_of(export["sheet"].as_str().unwrap().into())).unwrap();
    let table = parlor().args("league standings --points 5,2,1 --format json".split(' ')).arg(sheet).output().unwrap();
    let by_the_tool: Vec<Standing> =
        serde_json::from_value(serde_json::from_slice::<Value>(&table.stdout).unwrap()["standings"].take()).unwrap();
    assert_eq!(by_the_tool, look(&mut teacher, &season).standings);
}
