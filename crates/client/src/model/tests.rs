use serde_json::{Value, json};

use super::*;

const TABLE: &str = "K3X9Q7MD";

fn state(changes: Value) -> Event {
    let mut state = json!({
        "type": "state", "table": TABLE, "game": "new", "options": {}, "seats": 2, "seq": 5, "status": "playing",
        "players": [], "you": 0, "seal": "first", "legal": [],
    });
    state.as_object_mut().unwrap().extend(changes.as_object().unwrap().clone());
    Event::Push(serde_json::from_value(state).unwrap())
}

fn seated() -> ClientModel {
    let mut model = ClientModel::default();
    assert!(matches!(model.apply(state(json!({}))), Some(ModelChange::Table { before: None, .. })));
    model
}

fn lost() -> Event {
    Event::Lost { why: "silence".into() }
}

#[test]
fn an_older_state_is_believed_only_from_a_new_connection() {
    let mut model = seated();
    assert!(model.apply(state(json!({"seq": 4}))).is_none());
    model.apply(lost());
    assert!(model.apply(state(json!({"seq": 4}))).is_some());
    assert_eq!(model.tables()[0].state.seq, 4);
}

#[test]
fn the_first_seal_is_kept() {
    let mut model = seated();
    model.apply(state(json!({"seq": 6, "seal": "swapped"})));
    assert_eq!(model.tables()[0].first_seal.as_deref(), Some("first"));
}

#[test]
fn a_lost_seat_is_forgotten() {
    let mut model = seated();
    assert!(matches!(model.apply(state(json!({"you": null}))), Some(ModelChange::Unseated(_))));
    assert!(model.tables().is_empty());
}

#[test]
fn a_new_connection_asks_for_what_hello_did_not_bring_and_was_not_left() {
    let mut model = seated();
    model.apply(state(json!({"table": "AAAA2222"})));
    model.apply(state(json!({"table": "BBBB2222"})));
    for request in [Request::Leave { table: "aaaa2222".into(), resign: true }, Request::FollowLobby { on: true }] {
        model.apply_answer(&request, &Ok(Reply::Done {}));
    }
    model.apply(lost());
    model.apply(state(json!({"table": "BBBB2222"})));
    assert_eq!(model.resume(), [Request::Watch { table: TABLE.into() }, Request::FollowLobby { on: true }]);
}

#[test]
fn watching_many_tables_does_not_push_out_an_own_game() {
    let mut model = ClientModel::default();
    model.apply(state(json!({"players": [{"name": "ann", "bot": false, "connected": true, "resigned": false}]})));
    (0..MAX_TABLES).for_each(|_| _ = model.apply(state(json!({"table": Code::random(), "you": null}))));
    assert!(model.table(TABLE.parse().unwrap()).is_some());
}

#[test]
fn a_server_cannot_make_it_grow() {
    let mut model = ClientModel::default();
    (0..2 * MAX_TABLES).for_each(|_| _ = model.apply(state(json!({"table": Code::random()}))));
    assert_eq!(model.tables().len(), MAX_TABLES);
}

fn code() -> Code {
    TABLE.parse().unwrap()
}

fn history_request() -> Request {
    Request::History { table: TABLE.into() }
}

fn said(id: i64) -> Event {
    let chat = json!({"type": "chat", "table": TABLE, "id": id, "from": "bob", "text": id.to_string()});
    Event::Push(serde_json::from_value(chat).unwrap())
}

/// Answers with this many moves and these lines, and returns how many of each were missed.
fn tell_history(model: &mut ClientModel, moves: usize, ids: &[i64]) -> (usize, usize) {
    let moves: Vec<_> = (1..=moves).map(|seq| json!({"seat": 0, "move": seq.to_string()})).collect();
    let chat: Vec<_> = ids.iter().map(|id| json!({"id": id, "from": "bob", "text": id.to_string()})).collect();
    let reply = serde_json::from_value(json!({"moves": moves, "chat": chat})).unwrap();
    let Some(ModelChange::Missed(missed)) = model.apply_answer(&history_request(), &Ok(reply)) else { panic!() };
    (missed.moves.len(), missed.chat.len())
}

fn log_of(model: &ClientModel, table: Code) -> String {
    let entries = model.log(&model.table(table).unwrap().state).map(|entry| match entry {
        LogEntry::Change { now, .. } => now.seq.to_string(),
        LogEntry::Gap { moves, .. } => format!("({})", moves.iter().map(|made| &*made.name).collect::<String>()),
        LogEntry::Chat(line) => format!("'{}'", line.text),
    });
    entries.collect::<Vec<_>>().join(" ")
}

#[test]
fn the_history_fills_what_an_outage_left_out_and_nothing_comes_twice() {
    let mut model = seated();
    assert_eq!(model.catch_up(code()), Some(history_request()));
    assert_eq!(tell_history(&mut model, 5, &[1]), (4, 1));
    assert_eq!(model.catch_up(code()), None);

    model.apply(lost());
    assert_eq!(model.catch_up(code()), None);
    model.apply(state(json!({"seq": 8})));
    model.apply(said(3));
    assert_eq!(model.catch_up(code()), Some(history_request()));
    assert_eq!(tell_history(&mut model, 9, &[1, 2, 3, 4]), (2, 2));
    assert!(model.apply(said(4)).is_none());
    assert_eq!(log_of(&model, code()), "(1234) '1' 5 (67) 8 '2' '3' '4'");
}

#[test]
fn the_next_table_has_the_chat_and_its_own_moves() {
    let (mut model, next) = (seated(), Code::random());
    model.catch_up(code());
    // As the first release sends them, with no ids.
    model.apply(said(0));
    model.apply(said(0));
    model.forget(code());
    model.apply(state(json!({"table": next, "origin": TABLE, "seq": 1})));
    assert_eq!(log_of(&model, next), "'0' '0' 1");
}

#[test]
fn a_log_is_bounded_and_a_flood_of_chat_leaves_its_moves() {
    let mut model = seated();
    model.catch_up(code());
    (1..1000).for_each(|id| _ = model.apply(said(id)));
    assert!(log_of(&model, code()).starts_with("() 5 '880'"));
    for table in std::iter::repeat_with(Code::random).take(2 * MAX_LOGS) {
        model.apply(state(json!({"table": table})));
        model.catch_up(table);
    }
    assert_eq!(model.logs.len(), MAX_LOGS);
}

fn player(name: &str, changes: Value) -> Value {
    let mut player = json!({"name": name, "bot": false, "connected": true, "resigned": false});
    player.as_object_mut().unwrap().extend(changes.as_object().unwrap().clone());
    player
}

#[test]
fn whoever_resigns_watches_on() {
    let mut model = seated();
    model.catch_up(code());
    model.apply(state(json!({"seq": 6, "players": [player("ann", json!({"resigned": true}))]})));
    assert_eq!([model.catch_up(code()), model.catch_up(code())], [Some(Request::Watch { table: TABLE.into() }), None]);
}

#[test]
fn a_rename_on_another_device_is_learned_at_a_table() {
    let mut model = seated();
    model.apply(state(json!({"players": [player("annie", json!({}))]})));
    assert_eq!(model.name, "annie");
}

#[tokio::test(start_paused = true)]
async fn an_absence_runs_on_between_states_and_is_unknown_without_a_connection() {
    let (mut model, players) = (seated(), [player("ann", json!({})), player("bob", json!({"connected": false}))]);
    model.apply(state(json!({"players": players, "absent": [{"seat": 1, "ms": 20_000, "wait_ms": 40_000}]})));
    assert!(!model.tables()[0].absent_players()[0].is_overdue());
    tokio::time::advance(std::time::Duration::from_secs(41)).await;
    let bob = model.tables()[0].absent_players().remove(0);
    assert_eq!((bob.gone_for.as_secs(), bob.is_overdue()), (61, true));
    model.apply(lost());
    assert_eq!(model.tables()[0].absent_players(), []);
}
