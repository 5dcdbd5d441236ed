//! `parlor verify` and `parlor replay`.

use std::process::Output;

use serde_json::{Value, json};

use super::commands::{fed, refused, shown};
use crate::support::{Server, finish, parlor, seat};

fn played(server: &Server) -> Value {
    let mut players = [server.player("Zoë"), server.player("bob")];
    let table = seat(&mut players, json!({"game": "eights", "options": {"twos": "stack"}}));
    finish(&mut players, &table);
    players[0].ok(json!({"type": "record", "table": table}))["record"].take()
}

fn verify(bytes: impl AsRef<[u8]>) -> Output {
    fed(parlor().args(["verify", "-"]), bytes.as_ref())
}

#[test]
fn verify_names_the_first_thing_that_is_wrong() {
    let record = played(&Server::start());
    assert!(shown(verify(record.to_string())).contains("the seal, the deal"));
    let moves = record["moves"].as_array().unwrap();
    for (place, value, flaw) in [
        ("/result/secret", json!("0".repeat(64)), "the seal is not"),
        ("/moves/0/move", json!("pass"), "move 1 "),
        ("/result/winners", json!([]), "the result is wrong"),
        ("/moves", json!(moves[..moves.len() - 1]), "not over"),
        ("/options", json!({"jokers": true}), "jokers"),
        ("/format", json!(3), "newer"),
        ("/moves/0/seat", json!(9), "line 1"),
    ] {
        let mut doctored = record.clone();
        *doctored.pointer_mut(place).unwrap() = value;
        assert!(refused(verify(doctored.to_string())).contains(flaw), "{place}");
    }
    let with_seal = |seal: &str| fed(parlor().args(["verify", "-", "--seal", seal]), record.to_string().as_bytes());
    shown(with_seal(record["seal"].as_str().unwrap()));
    assert!(refused(with_seal(&"0".repeat(64))).contains("not the one that you saw"));
}

#[test]
fn a_record_is_read_as_people_save_it() {
    let record = played(&Server::start());
    let (plain, pretty) = (record.to_string(), format!("{record:#}\n").replace('\n', "\r\n"));
    let verdict = shown(verify(&plain));
    for saved in [
        format!("\u{feff}{pretty}\x1a").into_bytes(),
        format!("\u{feff}{pretty}").encode_utf16().flat_map(u16::to_le_bytes).collect(),
        format!("My game:\n```\n{pretty}```\nWas it fair?").into_bytes(),
        format!("{{oops\n{{\"type\":\"ok\"}}\n{plain}\n").into_bytes(),
        format!("```json\n{pretty}```\n").into_bytes(),
        json!({"type": "ok", "id": 1, "record": record}).to_string().into_bytes(),
        format!("Welcome back, bob.\r\n{plain}\r\nGoodbye.\r\n").into_bytes(),
    ] {
        assert_eq!(shown(verify(saved)), verdict);
    }
    for (saved, advice) in [
        (Vec::new(), "empty"),
        (b"<html>".into(), "JSON object"),
        (plain.as_bytes()[..40].into(), "line 1"),
        (format!("{plain}\n{plain}").into_bytes(), "2 records"),
        (format!("{pretty}{pretty}{}", &plain[..plain.len() - 1]).into_bytes(), "3 records"),
        (b"{\n\"players\":[\"Zo\xeb\"]}".into(), "line 2 is not UTF-8"),
        (br#"{"type":"error","code":"in_progress","message":"not over"}"#.into(), "not over"),
        (vec![b' '; 5 << 20], "4 MiB"),
    ] {
        assert!(refused(verify(saved)).contains(advice), "{advice}");
    }
}

#[test]
fn verify_goes_through_every_file_and_names_those_that_fail() {
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join("good.json"), played(&Server::start()).to_string()).unwrap();
    let output = fed(parlor().current_dir(&folder).args(["verify", "missing.json", "good.json"]), b"");
    assert!(output.stdout.starts_with(b"good.json: "));
    let message = refused(output);
    assert!(message.contains("missing.json") && message.contains("1 of 2"), "{message}");
}

#[test]
fn replay_shows_every_move_with_open_hands_and_harmless_names() {
    let mut record = played(&Server::start());
    record["players"][1] = "b\x1b[2Job".into();
    let screen = shown(fed(parlor().args(["replay", "-"]), record.to_string().as_bytes()));
    let moves = record["moves"].as_array().unwrap().len();
    assert_eq!((screen.matches("\nMove ").count(), screen.matches("\n  Zoë: ").count()), (moves, moves + 1));
    assert!(screen.contains("House rules: twos stack") && !screen.contains('\x1b'), "{screen}");
}

#[test]
fn a_record_is_fetched_by_its_url_or_by_the_link_to_its_replay() {
    let server = Server::start();
    let (table, site) = (played(&server)["table"].take(), format!("http://{}", server.address("http")));
    let running = server.player("cy").create(json!({"game": "ttt", "bots": ["random"]}));
    let verify = |path: String| fed(parlor().args(["verify", &format!("{site}{path}")]), b"");
    let table = table.as_str().unwrap();
    shown(verify(format!("/api/tables/{table}/record")));
    shown(verify(format!("/r/{table}")));
    assert!(refused(verify(format!("/t/{running}"))).contains("not over"));
    assert!(refused(verify("/r/22222222".into())).contains("no such record"));
    assert!(refused(verify("/".into())).contains("no record of a game"));
}
