//! Tables over the TCP door: seating, moves and their refusals, rematches and matches.

use protocol::{Record, State, Status, View};
use serde_json::{Value, json};

use crate::support::{Client, Server, finish, seat, step};

fn record(client: &mut Client, table: &str) -> Record {
    serde_json::from_value(client.ok(json!({"type": "record", "table": table}))["record"].take()).unwrap()
}

fn names(state: &State) -> Vec<&str> {
    state.players.iter().map(|player| player.name.as_str()).collect()
}

fn request(kind: &str, table: &str) -> Value {
    json!({"type": kind, "table": table})
}

#[test]
fn two_to_four_people_play_games_whose_records_hold_what_they_were_shown() {
    let server = Server::start();
    let mut people = ["ann", "bob", "cy", "dee"].map(|name| server.player(name));
    for seats in 2..=4 {
        let players = &mut people[..seats];
        let table = seat(players, json!({"game": "eights"}));
        let end = finish(players, &table);
        let record = record(&mut players[0], &table);
        let frames = record.replay().unwrap();
        assert_eq!(Some(record.result), end.result);
        for (seat, player) in players.iter().enumerate() {
            let shown = player.states[&table].iter().filter(|state| state.status != Status::Waiting);
            let views: Vec<_> = shown.map(|state| state.view.clone().unwrap()).collect();
            assert_eq!(views, frames.iter().map(|frame| frame.views[seat].clone()).collect::<Vec<_>>());
        }
    }
}

#[test]
fn a_refused_move_names_the_first_cause_and_changes_nothing() {
    let server = Server::start();
    let [mut ann, mut bob, mut eve] = ["ann", "bob", "eve"].map(|name| server.player(name));
    let table = ann.create(json!({"game": "ttt"}));
    let mark = |seq: u64, square: &str| json!({"type": "move", "table": table, "seq": seq, "move": square});
    assert_eq!(eve.code(mark(9, "x")), "not_seated");
    assert_eq!(ann.code(mark(9, "x")), "stale");
    assert_eq!(ann.code(mark(0, "x")), "not_playing");
    bob.ok(request("join", &table.to_lowercase()));
    assert_eq!(bob.code(mark(0, "x")), "not_your_turn");
    for wrong in ["x", "0", " 5", "resign", ""] {
        assert_eq!(ann.code(mark(0, wrong)), "illegal_move", "{wrong:?}");
    }
    ann.ok(mark(0, "5"));
    assert_eq!(ann.code(mark(0, "5")), "stale");
    assert_eq!(bob.ask(mark(1, "5"))["message"], "square 5 is taken: choose a free one");
    assert_eq!(bob.at(&table, 1).seq, 1);
    assert_eq!(eve.code(request("record", &table)), "in_progress");
    for unknown in ["K3X9Q7MD", "", "no such table"] {
        assert_eq!(eve.code(request("watch", unknown)), "not_found");
    }
}

#[test]
fn newcomers_sit_before_the_bots_named_at_the_creation_and_the_host_arranges_the_rest() {
    let server = Server::start();
    let [mut ann, mut bob, mut cy] = ["ann", "bob", "cy"].map(|name| server.player(name));
    let table = ann.create(json!({"game": "eights", "seats": 4, "bots": ["greedy"]}));
    bob.ok(request("join", &table));
    assert_eq!(bob.code(request("start", &table)), "not_allowed");
    ann.ok(request("leave", &table));
    assert_eq!(ann.state(&table, |state| state.you.is_none()).players.len(), 2);

    bob.ok(json!({"type": "add_bot", "table": table, "bot": "random"}));
    assert_eq!(
        names(&bob.state(&table, |state| state.players.len() == 3 && state.players[1].bot)),
        ["bob", "random", "greedy"]
    );
    assert_eq!(bob.code(json!({"type": "remove", "table": table, "seat": 3})), "bad_request");
    bob.ok(json!({"type": "remove", "table": table, "seat": 1}));
    cy.ok(request("join", &table));
    bob.ok(request("start", &table));
    let dealt = cy.at(&table, 0);
    assert_eq!((names(&dealt), dealt.seats), (vec!["bob", "cy", "greedy"], 3));
    assert_eq!(bob.code(request("start", &table)), "in_progress");
    assert_eq!(ann.code(request("join", &table)), "table_full");
    assert_eq!(cy.code(request("join", &table)), "ok");
}

#[test]
fn a_table_that_its_last_person_leaves_is_closed() {
    let server = Server::start();
    let mut ann = server.player("ann");
    let table = ann.create(json!({"game": "eights", "seats": 3, "bots": ["random"]}));
    ann.ok(request("leave", &table));
    let record = record(&mut ann, &table);
    assert_eq!((record.result.reason.as_str(), record.result.winners.len()), ("closed", 0));
    assert_eq!(record.replay(), Ok(Vec::new()));
    assert_eq!(ann.code(request("join", &table)), "table_full");
}

#[test]
fn a_bot_can_begin_and_gives_hints_only_to_someone_alone() {
    let server = Server::start();
    let mut players = ["ann", "bob"].map(|name| server.player(name));
    let table = players[0].create(json!({"game": "ttt", "bots": ["expert"], "bots_first": true}));
    let state = players[0].at(&table, 1);
    assert_eq!((names(&state), state.clock_ms), (vec!["expert", "ann"], None));
    let hint = players[0].ok(request("hint", &table))["move"].as_str().unwrap().to_owned();
    assert!(state.legal.contains(&hint.into()));

    let table = seat(&mut players, json!({"game": "ttt"}));
    assert_eq!(players[0].code(request("hint", &table)), "not_allowed");
}

#[test]
fn the_others_play_on_when_one_resigns() {
    let server = Server::start();
    let mut players = ["ann", "bob", "cy"].map(|name| server.player(name));
    let table = seat(&mut players, json!({"game": "eights"}));
    assert_eq!(players[2].code(json!({"type": "leave", "table": table, "resign": false})), "in_progress");
    players[2].ok(request("leave", &table));
    assert!(players[0].at(&table, 1).players[2].resigned);
    step(&mut players[..2], &table);
    players[2].ok(json!({"type": "ping"}));
    assert_eq!(players[2].at(&table, 1).seq, 1, "someone who has left is not shown the rest");
    players[1].ok(request("leave", &table));
    let result = players[0].at(&table, 3).result.unwrap();
    assert_eq!((result.winners[0].index(), result.reason.as_str()), (0, "forfeit"));
}

#[test]
fn the_lobby_lists_public_tables_while_someone_is_connected() {
    let server = Server::start();
    let [mut ann, mut bob] = ["ann", "bob"].map(|name| server.player(name));
    bob.ok(json!({"type": "follow_lobby"}));
    ann.create(json!({"game": "ttt", "private": true}));
    let public = ann.create(json!({"game": "ttt"}));
    assert_eq!(ann.ok(json!({"type": "tables"}))["tables"].as_array().unwrap().len(), 1);
    while bob.next_of(&["lobby"])["tables"][0]["table"] != public {}
    ann.hang_up();
    while bob.next_of(&["lobby"])["total"] != 0 {}
}

#[test]
fn a_rematch_keeps_a_place_for_each_and_passes_the_first_move_round() {
    let server = Server::start();
    let mut players = ["ann", "bob", "cy"].map(|name| server.player(name));
    let table = seat(&mut players, json!({"game": "eights", "options": {"hand": 3}}));
    assert_eq!(players[0].code(request("rematch", &table)), "in_progress");
    finish(&mut players, &table);
    let again = players[0].ok(request("rematch", &table))["table"].as_str().unwrap().to_owned();
    assert_eq!(players[1].state(&table, |state| state.next.is_some()).next.unwrap().as_str(), again);
    assert_eq!(server.player("eve").code(request("join", &again)), "table_full");
    for other in &mut players[1..] {
        assert_eq!(other.ok(request("rematch", &table))["table"], again);
    }
    let dealt = players[0].at(&again, 0);
    assert_eq!((names(&dealt), json!(dealt.options)), (vec!["bob", "cy", "ann"], json!({"hand": 3})));
}

#[test]
fn a_rematch_that_was_given_up_can_be_offered_again() {
    let server = Server::start();
    let mut players = ["ann", "bob"].map(|name| server.player(name));
    let table = seat(&mut players, json!({"game": "ttt"}));
    finish(&mut players, &table);
    let first = players[0].ok(request("rematch", &table))["table"].take();
    players[0].ok(json!({"type": "leave", "table": first}));
    let second = players[1].ok(request("rematch", &table))["table"].take();
    assert_ne!(first, second);
    assert_eq!(players[0].ok(request("rematch", &table))["table"], second);
}

#[test]
fn a_match_is_a_chain_of_deals_that_outlasts_restarts() {
    let mut server = Server::start();
    let mut players = ["ann", "bob", "cy"].map(|name| server.player(name));
    let mut table = seat(&mut players, json!({"game": "eights", "options": {"match_to": 150}}));
    let mut totals = std::collections::BTreeMap::from([("ann", 0), ("bob", 0), ("cy", 0)]);
    for deal in 1.. {
        let end = finish(&mut players, &table);
        let (Some(View::Eights(view)), Some(score)) = (&end.view, &end.score) else { panic!("{end:?}") };
        let (winners, penalties) = (&end.result.as_ref().unwrap().winners, view.penalties.as_ref().unwrap());
        let won = penalties.iter().sum::<u32>() - winners.iter().map(|seat| penalties[seat.index()]).sum::<u32>();
        winners.iter().for_each(|seat| *totals.get_mut(names(&end)[seat.index()]).unwrap() += won);
        assert_eq!(score.scores, names(&end).iter().map(|name| totals[name]).collect::<Vec<_>>());
        assert_eq!((score.deal, names(&end)[0]), (deal, ["ann", "bob", "cy"][(deal as usize - 1) % 3]));
        record(&mut players[0], &table).replay().unwrap();

        let over = totals.values().any(|&total| total >= 150);
        assert_eq!((end.next.is_none(), !score.winners.is_empty()), (over, over));
        let Some(next) = end.next else { break };
        server.restart();
        players.iter_mut().for_each(|player| drop(player.reconnect(&server)));
        table = next.to_string();
    }
}

#[test]
fn chat_reaches_the_table_as_text_but_not_those_who_muted_its_sender() {
    let mut server = Server::start();
    let mut players = ["ann", "bob"].map(|name| server.player(name));
    let table = seat(&mut players, json!({"game": "ttt"}));
    let say = |text: &str| json!({"type": "chat", "table": table, "text": text});
    let mut eve = server.player("eve");
    assert_eq!(eve.code(say("psst")), "not_seated");
    eve.ok(request("watch", &table));
    assert_eq!(eve.code(say(&"é".repeat(501))), "limit");
    eve.ok(say("hi\x1b[2J\r\nall"));
    let heard = players[0].next_of(&["chat"]);
    assert_eq!(heard, json!({"type": "chat", "table": table, "id": heard["id"], "from": "eve", "text": "hi[2J  all"}));

    players[0].ok(json!({"type": "mute", "name": "BOB"}));
    server.restart();
    assert_eq!(players[0].reconnect(&server)["muted"], json!(["bob"]));
    players[1].reconnect(&server);
    players[1].ok(say("noise"));
    players[0].ok(say("quiet here"));
    assert_eq!(players[0].next_of(&["chat"])["from"], "ann");
}

#[test]
fn the_65th_table_displaces_the_oldest_game_against_bots_or_is_refused() {
    let server = Server::start();
    let mut ann = server.player("ann");
    let against_bots = [(); 2].map(|()| ann.create(json!({"game": "ttt", "bots": ["random"]})));
    for _ in 0..63 {
        ann.create(json!({"game": "ttt"}));
    }
    assert_eq!(against_bots.clone().map(|table| ann.code(request("record", &table))), ["ok", "in_progress"]);
    assert_eq!(ann.code(json!({"type": "join", "table": "K3X9Q7MD"})), "not_found");
    assert_eq!(ann.code(request("record", &against_bots[1])), "in_progress", "a refusal resigns nothing");
    ann.create(json!({"game": "ttt"}));
    assert_eq!(ann.code(json!({"type": "create", "game": "ttt"})), "limit");
}

#[test]
fn games_between_people_under_the_plain_rules_are_rated_once() {
    let mut server = Server::start();
    let mut players = ["ann", "bob"].map(|name| server.player(name));
    for fields in [json!({"game": "eights", "private": true}), json!({"game": "eights", "options": {"hand": 7}})] {
        let table = seat(&mut players, fields);
        while step(&mut players, &table).last.unwrap().seat.index() == 0 {}
        players[1].ok(request("leave", &table));
    }
    let table = players[0].create(json!({"game": "eights", "bots": ["random"]}));
    players[0].ok(request("leave", &table));
    server.restart();
    players[1].reconnect(&server);

    let leaders = players[1].ok(json!({"type": "leaderboard", "game": "eights"}))["leaders"].take();
    let row =
        |place: usize| ["name", "rated_games", "won", "lost", "provisional"].map(|key| leaders[place][key].clone());
    assert_eq!(json!([row(0), row(1)]), json!([["ann", 1, 2, 1, true], ["bob", 1, 0, 2, true]]));
    assert!(leaders[0]["rating"].as_i64() > Some(1500) && leaders[1]["rating"].as_i64() < Some(1500));

    let past = players[1].ok(json!({"type": "profile", "name": "ann"}))["past"].take();
    let column = |key: &str| json!([past[0][key], past[1][key], past[2][key]]);
    assert_eq!(column("verdict"), json!(["lost", "won", "won"]));
    assert_eq!(column("rating"), json!([null, null, leaders[0]["rating"]]));
    assert_eq!(
        (&past[0]["table"], &past[2]["table"]),
        (&json!(table), &Value::Null),
        "a private table's code stays so"
    );
}

#[test]
fn past_games_come_in_pages() {
    let server = Server::start();
    let mut ann = server.player("ann");
    let mut tables: Vec<_> = (0..60).map(|_| ann.create(json!({"game": "ttt", "bots": ["random"]}))).collect();
    tables.iter().for_each(|table| drop(ann.ok(request("leave", table))));
    tables.reverse();
    let first = ann.ok(json!({"type": "profile"}));
    let second = ann.ok(json!({"type": "profile", "before": first["older"]}));
    let listed = [&first, &second].into_iter().flat_map(|page| page["past"].as_array().unwrap());
    assert_eq!(listed.map(|game| game["table"].as_str().unwrap()).collect::<Vec<_>>(), tables);
    assert_eq!(second["older"], Value::Null);
}
