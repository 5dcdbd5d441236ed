//! `--folder` and `--against`, on what pupils hand in.

use std::collections::HashSet;
use std::fs;
use std::io::{BufRead, BufReader};
use std::os::unix::fs::PermissionsExt;
use std::process::Stdio;

use rustix::process::{Pid, Signal, kill_process};
use serde_json::{Value, json};

use super::{Arena, column};

/// A bot that runs `before` once, and answers with `answer`.
pub fn python(before: &str, answer: &str) -> String {
    let body = "for line in sys.stdin:\n state = json.loads(line); legal = state['legal']\n if legal: print";
    format!("import json, os, sys, time\n{before}\n{body}({answer}, flush=True)\n")
}

pub fn first_move() -> String {
    python("", "legal[0]")
}

impl Arena {
    /// Puts a file into the folder `class`. One that starts with `#!` is executable.
    pub(super) fn hand_in(&self, name: &str, text: &str) -> &Arena {
        let path = self.0.path().join("class").join(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(&path, text).unwrap();
        fs::set_permissions(path, PermissionsExt::from_mode(if text.starts_with("#!") { 0o755 } else { 0o644 }))
            .unwrap();
        self
    }

    #[track_caller]
    pub(super) fn grade(&self, flags: &str) -> Value {
        self.json(&[], &format!("--folder class --seed 1 {flags}"))
    }

    fn text(&self, flags: &str) -> String {
        String::from_utf8(self.run(&[], &format!("--folder class --seed 1 {flags}")).stdout).unwrap()
    }
}

pub fn player<'a>(report: &'a Value, name: &str) -> &'a Value {
    report["players"].as_array().unwrap().iter().find(|player| player["name"] == name).unwrap()
}

#[test]
fn every_kind_of_bot_is_found_and_what_is_none_is_named() {
    let arena = Arena::new();
    let javascript = include_str!("../../../examples/bot.mjs");
    (arena.hand_in("-Zoë M.PY", &first_move()).hand_in("ann.py", &first_move()).hand_in("ann.mjs", javascript))
        .hand_in("bob/run", "#!/bin/sh\nexec python3 main.py")
        .hand_in("bob/main.py", &first_move())
        .hand_in("cy.bin", &format!("#!/usr/bin/env python3\n{}", first_move()))
        .hand_in("greedy.py", &python("", "legal[-1]"))
        .hand_in("json.py", &first_move());
    for stray in ["._ann.py", "__pycache__/ann.pyc", "dan.zip", "eve/main.py", "fay/run"] {
        arena.hand_in(stray, "");
    }
    let report = arena.grade("--against greedy --games 4");
    assert_eq!(column(&report, "name"), json!(["-Zoë M", "ann.mjs", "ann.py", "bob", "cy", "greedy", "json"]));
    assert_eq!((column(&report, "forfeits"), column(&report, "games")), (json!(vec![0; 7]), json!(vec![4; 7])));
    let passed_over: Vec<_> = report["passed_over"].as_array().unwrap().iter().map(|it| &it["file"]).collect();
    assert_eq!(passed_over, ["dan.zip", "eve", "fay"]);
}

#[test]
fn equal_bots_get_equal_marks_and_only_real_differences_part_the_places() {
    let arena = Arena::new();
    let by_set_order = python("", "next(iter(set(legal)))");
    arena.hand_in("ann.py", &by_set_order).hand_in("bob.py", &by_set_order);
    let flags = "--folder class --against random --games 200 --seed 1 --format json";
    let output = arena.command("ttt", &["expert"], flags).output().unwrap();
    let report: Value = serde_json::from_slice(&output.stdout).unwrap();
    let [ann, bob] = ["ann", "bob"].map(|name| player(&report, name));
    assert_eq!((&ann["score"], &ann["head_to_head"][2]), (&bob["score"], &json!(0.5)));
    assert_eq!(
        json!([column(&report, "rank"), column(&report, "places")]),
        json!([[1, 2, 2], [[1, 1], [2, 3], [2, 3]]])
    );
    assert_eq!((&report["against"]["name"], &report["games"]), (&json!("random"), &json!(600)));
}

#[test]
fn broken_bots_are_dropped_and_cost_the_others_nothing() {
    let arena = Arena::new();
    (arena.hand_in("ann.py", &first_move()).hand_in("bob.py", &python("", "legal[-1]")))
        .hand_in("chatty.py", &python("print('my bot is ready', flush=True)", "legal[0]"))
        .hand_in("crlf", "#!/bin/sh\r\n")
        .hand_in("later.py", &python("", "legal[0] if state['seq'] < 2 else 1 / 0"))
        .hand_in("typo.py", "def (");
    let report = arena.grade("--games 300");
    for (name, kind, says) in [
        ("chatty", "illegal", "my bot is ready"),
        ("crlf", "unstartable", "line ends"),
        ("later", "exited", "ZeroDivisionError"),
        ("typo", "exited", "SyntaxError"),
    ] {
        let broken = player(&report, name);
        assert_eq!(json!([broken["dropped"], broken["score"], broken["faults"][0]["kind"]]), json!([true, 0.0, kind]));
        assert!(broken["faults"][0].to_string().contains(says) && broken["forfeits"].as_u64() <= Some(20), "{broken}");
    }
    let [ann, bob] = ["ann", "bob"].map(|name| player(&report, name));
    assert_eq!((&ann["games"], &ann["score"]), (&json!(20), &ann["head_to_head"][1]));
    assert!((ann["score"].as_f64().unwrap() + bob["score"].as_f64().unwrap() - 1.0).abs() < 1e-9);
}

#[test]
fn a_bot_that_hangs_is_dropped_after_two_trials() {
    let arena = Arena::new();
    arena.hand_in("silent", "#!/bin/sh\nexec sleep 100");
    let report = arena.json(&["random"], "--folder class --against greedy --move-time 100 --start-time 100");
    assert_eq!((column(&report, "forfeits"), column(&report, "games")), (json!([0, 2]), json!([1000, 2])));
    assert_eq!(player(&report, "silent")["faults"][0]["kind"], "late");
}

#[test]
fn a_bot_that_fails_now_and_then_keeps_its_mark() {
    let arena = Arena::new();
    arena.hand_in("ann.py", &python("", "legal[0] if state['seq'] or state['view']['top'][-1] != 'S' else 'oops'"));
    let ann = &arena.grade("--against random --games 40")["players"][0];
    assert!(ann["dropped"].is_null() && ann["forfeits"] != 0 && ann["score"].as_f64() > Some(0.2), "{ann}");
}

#[test]
fn a_bot_is_started_once_for_each_seat_however_many_tables_it_sits_at() {
    let (arena, bot) = (Arena::new(), python("print(file=open('starts', 'a'))", "legal[0]"));
    (0..6).for_each(|pupil| _ = arena.hand_in(&format!("pupil{pupil}.py"), &bot));
    let report = arena.grade("--seats 4 --games 1 --jobs 1");
    assert_eq!((&report["games"], column(&report, "forfeits")), (&json!(60), json!(vec![0; 6])));
    assert_eq!(fs::read(arena.0.path().join("starts")).unwrap().len(), 24);
}

#[test]
fn no_process_of_the_opponent_meets_a_deal_twice() {
    let arena = Arena::new();
    let on_a_repeat =
        "'seen it' if state['seq'] == 0 and seen.setdefault(str(state['view']), state['table']) != state['table']";
    arena.hand_in("model.py", &python("seen = {}", &format!("{on_a_repeat} else legal[0]")));
    let report = arena.json(&["random", "greedy", "random"], "--folder class --against model --games 10");
    assert_eq!((&report["against"]["forfeits"], column(&report, "games")), (&json!(0), json!([10, 10, 10])));
}

#[test]
fn stopping_early_leaves_everyone_the_same_number_of_games() {
    for against in ["", "--against random"] {
        let arena = Arena::new();
        let in_its_tenth_game = "tables.add(state['table']) or ('oops' if len(tables) == 10 else legal[0])";
        arena.hand_in("ann.py", &python("tables = set()", in_its_tenth_game));
        arena.hand_in("typo.py", "def (").hand_in("worse.py", "def ((");
        let flags = format!("--folder class --games 100000000 --format json {against}");
        let mut command = arena.command("eights", &["greedy", "random", "greedy", "random"], &flags);
        let mut running = command.stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
        let mut news = BufReader::new(running.stderr.take().unwrap()).lines();
        assert!(news.any(|line| line.unwrap().starts_with("ann forfeits")));
        kill_process(Pid::from_child(&running), Signal::INT).unwrap();
        let report: Value = serde_json::from_slice(&running.wait_with_output().unwrap().stdout).unwrap();
        let games: HashSet<_> = column(&report, "games").as_array().unwrap()[..5].iter().map(Value::as_u64).collect();
        assert!(report["interrupted"] == true && games.len() == 1 && !games.contains(&Some(0)), "{report}");
    }
}

#[test]
fn a_bot_without_games_is_not_ranked() {
    let arena = Arena::new();
    arena.hand_in("ann.py", &first_move()).hand_in("typo.py", "def (");
    assert_eq!(player(&arena.grade(""), "ann")["rank"], Value::Null);
    assert!(arena.text("").contains("no games") && arena.text("--format csv").contains("\nann,,,,,,,0,"));
}

#[test]
fn names_and_last_words_stay_text_in_a_spreadsheet_and_a_page() {
    let arena = Arena::new();
    arena.hand_in("=1+1.py", &first_move()).hand_in("<i>Zoë, B.py", r"exit('@SUM(A1) \x1b[2J</pre><script>')");
    let sheet = arena.text("--against random --games 2 --format csv");
    let rows: Vec<_> = sheet.lines().collect();
    assert!(rows[0].starts_with("\u{feff}name,rank,") && rows[2].starts_with("'=1+1,1,"), "{sheet}");
    assert!(rows[1].starts_with("\"<i>Zoë, B\",") && rows[1].contains(",'@SUM(A1)"), "{sheet}");
    let page = arena.text("--against random --games 2 --format html");
    assert!(page.contains("&lt;i&gt;Zoë") && page.contains("&lt;/pre&gt;&lt;script&gt;"), "{page}");
    assert!(!page.contains("<i>") && !page.contains('\x1b') && !sheet.contains('\x1b'));
}

#[test]
fn the_sheet_has_the_error_and_not_the_end_of_its_stack_trace() {
    let arena = Arena::new();
    arena.hand_in("ann.js", "throw Object.assign(new Error('my slip'), {code: 1})").hand_in("bob.py", "1 / 0");
    let sheet = arena.text("--against random --games 2 --format csv");
    assert!(sheet.contains(",Error: my slip,") && sheet.contains(",ZeroDivisionError: division by zero,"), "{sheet}");
}

/// Other systems have no such names.
#[cfg(target_os = "linux")]
#[test]
fn names_in_a_legacy_encoding_stay_apart() {
    use std::os::unix::ffi::OsStrExt;
    let arena = Arena::new();
    let class = arena.hand_in("a\nb.py", "").0.path().join("class");
    for name in [b"Ren\xe8.py", b"Ren\xe9.py"] {
        fs::write(class.join(std::ffi::OsStr::from_bytes(name)), "").unwrap();
    }
    assert_eq!(column(&arena.grade("--against random"), "name"), json!([r"Ren\xe8", r"Ren\xe9", r"a\nb"]));
}

#[test]
fn a_mistake_of_the_teachers_is_an_error() {
    let arena = Arena::new();
    arena.hand_in("typo.py", "def (").hand_in("empty/notes.txt", "");
    for (players, flags, says) in [
        (&[][..], "--folder nowhere", "cannot read nowhere"),
        (&[], "--folder class/empty", "holds no bot"),
        (&[], "--folder class", "2 seats need 2 players"),
        (&[], "--folder class --against typo", "needs other players"),
        (&[], "--folder class --against hal", "hal"),
        (&["random"], "--folder class --against typo", "nobody can be marked against it"),
        (&["cmd:/no/such/bot"], "--against random", "cannot start /no/such/bot"),
    ] {
        let output = arena.run(players, flags);
        let stderr = String::from_utf8_lossy(&output.stderr);
        assert!(output.status.code() == Some(1) && output.stdout.is_empty() && stderr.contains(says), "{stderr}");
    }
}
