//! People on two servers find each other, talk, go missing and come back.

use protocol::Status;
use serde_json::json;

use super::{east_and_west, eventually};
use crate::support::{Server, seat, step};

#[test]
fn a_challenge_its_chat_and_its_rating_cross_servers() {
    let (_servers, mut pair) = east_and_west(&testbed::fresh_database());
    let row = |name, playing| json!({"name": name, "bot": false, "playing": playing});
    eventually(|| pair[0].ok(json!({"type": "online"}))["players"] == json!([row("ann", false), row("bob", false)]));

    let mut ratings = vec![1500];
    for _ in 0..3 {
        let table = pair[0].ok(json!({"type": "challenge", "name": "bob", "game": "ttt"}))["table"].clone();
        let table = table.as_str().unwrap();
        pair[0].ok(json!({"type": "chat", "table": table, "text": "ready?"}));
        pair[1].state(table, |state| state.awaits_me());
        pair[1].ok(json!({"type": "join", "table": table}));
        assert_eq!(pair[1].ok(json!({"type": "history", "table": table}))["chat"][0]["text"], "ready?");
        eventually(|| pair[1].ok(json!({"type": "online"}))["players"][0] == row("ann", true));
        step(&mut pair, table);
        step(&mut pair, table);
        pair[1].ok(json!({"type": "leave", "table": table}));
        let history = pair[0].ok(json!({"type": "rating_history", "game": "ttt"}));
        ratings.push(history["points"][ratings.len() - 1]["rating"].as_i64().unwrap());
    }
    // Each win weighs four fifths of the one before.
    assert_eq!(ratings, [1500, 1605, 1670, 1713]);
}

#[test]
fn someone_who_is_challenged_on_another_server_is_shown_as_connected_from_the_first() {
    let (_servers, [mut ann, _bob]) = east_and_west(&testbed::fresh_database());
    eventually(|| ann.ok(json!({"type": "online"}))["total"] == 2);
    let table = ann.ok(json!({"type": "challenge", "name": "bob", "game": "ttt"}))["table"].clone();
    assert!(ann.state(table.as_str().unwrap(), |_| true).players[1].connected);
}

#[test]
fn a_finished_table_names_its_rematch_on_the_other_server_too() {
    let (_servers, mut pair) = east_and_west(&testbed::fresh_database());
    let table = seat(&mut pair, json!({"game": "ttt"}));
    let [ann, bob] = &mut pair;
    bob.ok(json!({"type": "leave", "table": table}));
    ann.state(&table, |state| state.status == Status::Over);
    let next = ann.ok(json!({"type": "rematch", "table": table}))["table"].clone();
    assert_eq!(json!(bob.state(&table, |state| state.next.is_some()).next), next);
}

#[test]
fn two_who_ask_for_a_quick_game_at_once_on_two_servers_meet() {
    let (_servers, mut pair) = east_and_west(&testbed::fresh_database());
    eventually(|| pair.iter_mut().all(|player| player.ok(json!({"type": "online"}))["total"] == 2));
    for _ in 0..10 {
        pair.iter_mut().for_each(|player| player.send(json!({"type": "quick", "game": "ttt"})));
        let [first, second] = pair.each_mut().map(|player| player.answer()["table"].as_str().unwrap().to_owned());
        assert_eq!(first, second);
        pair[0].at(&first, 0);
        pair[0].ok(json!({"type": "leave", "table": first}));
    }
}

#[test]
fn a_stand_in_gives_way_to_a_player_who_returns_on_another_server() {
    let url = testbed::fresh_database();
    let servers = [(); 2].map(|()| Server::with(&[("--database", &url), ("--absence", "0")]));
    let mut pair = [servers[0].player("ann"), servers[1].player("bob")];
    let table = seat(&mut pair, json!({"game": "ttt", "options": {"clock": 0}}));
    let [ann, bob] = &mut pair;
    ann.hang_up();
    bob.state(&table, |state| !state.absent.is_empty());
    bob.ok(json!({"type": "stand_in", "table": table, "seat": 0}));
    let state = bob.at(&table, 1);

    ann.reconnect(&servers[0]);
    bob.state(&table, |state| state.players[0].stand_in.is_none() && state.absent.is_empty());
    bob.play(&state, &state.legal[0]);
    let state = ann.at(&table, 2);
    assert_eq!((state.status, state.legal.len(), state.rated), (Status::Playing, 7, Some(false)));
}
