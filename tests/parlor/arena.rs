//! `parlor arena`, with the example bots and with bots that misbehave.

mod class;
#[cfg(target_os = "linux")]
mod sandbox;

use std::collections::{HashMap, HashSet};
use std::fs;
use std::io::{BufRead, BufReader};
use std::process::{Command, Output, Stdio};

use protocol::{Record, State};
use rustix::process::{Pid, Signal, kill_process};
use serde_json::{Value, json};
use tempfile::TempDir;

use crate::support::{TIMEOUT, parlor};

const PYTHON: &str = concat!("cmd:python3 '", env!("CARGO_MANIFEST_DIR"), "/examples/bot.py'");
const JAVASCRIPT: &str = concat!("cmd:node '", env!("CARGO_MANIFEST_DIR"), "/examples/bot.mjs'");

/// A folder in which the arena runs, and its bots keep notes.
struct Arena(TempDir);

impl Arena {
    fn new() -> Arena {
        Arena(TempDir::new().unwrap())
    }

    /// `flags` are split at spaces. Unless they say otherwise, no bot is late on a busy machine.
    fn command(&self, game: &str, players: &[&str], flags: &str) -> Command {
        let mut command = parlor();
        command.current_dir(&self.0).args(["arena", game]).args(players).args(flags.split_whitespace());
        if !flags.contains("--move-time") {
            command.args(["--move-time", &TIMEOUT.as_millis().to_string()]);
        }
        command
    }

    fn run(&self, players: &[&str], flags: &str) -> Output {
        self.command("eights", players, flags).output().unwrap()
    }

    #[track_caller]
    fn json(&self, players: &[&str], flags: &str) -> Value {
        let output = self.run(players, &format!("{flags} --format json"));
        assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
        serde_json::from_slice(&output.stdout).unwrap()
    }

    fn shell(&self, script: &str) -> String {
        fs::write(self.0.path().join("bot.sh"), script).unwrap();
        "cmd:sh bot.sh".into()
    }

    /// A bot that runs `body` for each `state` and its `legal`.
    fn python(&self, body: &str) -> String {
        let head = "import json, os, sys\nfor line in sys.stdin:\n state = json.loads(line); legal = state['legal']\n ";
        fs::write(self.0.path().join("bot.py"), format!("{head}{}", body.replace('\n', "\n "))).unwrap();
        "cmd:python3 -u bot.py".into()
    }

    fn files(&self, folder: &str) -> Vec<String> {
        let mut paths: Vec<_> =
            fs::read_dir(self.0.path().join(folder)).unwrap().map(|it| it.unwrap().path()).collect();
        paths.sort();
        paths.iter().map(|path| fs::read_to_string(path).unwrap()).collect()
    }
}

/// The same field of each player.
fn column(report: &Value, field: &str) -> Value {
    report["players"].as_array().unwrap().iter().map(|player| player[field].clone()).collect()
}

#[test]
fn the_same_seed_gives_the_same_result_on_any_number_of_cores() {
    let play = |flags| Arena::new().json(&["greedy", "random"], &format!("--games 1999 {flags}"));
    let (one, many, other) = (play("--seed 7 --jobs 1"), play("--seed 7 --jobs 3"), play("--seed 8"));
    let outcome = |report: &Value| (report["moves"].clone(), column(report, "score"), column(report, "interval"));
    assert_eq!(outcome(&one), outcome(&many));
    assert_ne!(outcome(&one), outcome(&other));
    assert_eq!((&one["games"], column(&one, "name")), (&json!(2000), json!(["greedy", "random"])));
    let [low, high] = [0, 1].map(|bound| one["players"][0]["interval"][bound].as_f64().unwrap());
    let score = one["players"][0]["score"].as_f64().unwrap();
    assert!(0.55 < low && low < score && score < high && high < low + 0.05, "{score}, from {low} to {high}");
}

#[test]
fn each_deal_is_played_in_every_rotation_and_its_records_replay() {
    let arena = Arena::new();
    arena.json(&["expert", "greedy", "random"], "--games 5 --rules family --option hand=4 --records kept");
    let records: Vec<Record> = arena.files("kept").iter().map(|text| serde_json::from_str(text).unwrap()).collect();
    assert_eq!(records.len(), 6);
    for deal in records.chunks(3) {
        assert!(deal.iter().all(|record| record.seal == deal[0].seal && record.replay().is_ok()));
        assert_eq!(deal.iter().map(|record| &record.players[0]).collect::<HashSet<_>>().len(), 3);
    }
    assert_ne!(records[0].seal, records[3].seal);
    assert_eq!((&json!(records[0].options)["twos"], &json!(records[0].options)["hand"]), (&json!("stack"), &json!(4)));
}

#[test]
fn a_draw_is_split() {
    let output = Arena::new().command("ttt", &["expert", "expert"], "--games 20 --format json").output().unwrap();
    let report: Value = serde_json::from_slice(&output.stdout).unwrap();
    assert_eq!((column(&report, "score"), column(&report, "rank")), (json!([0.5, 0.5]), json!([1, 1])));
}

#[test]
fn with_more_players_than_seats_everyone_plays_everyone_and_is_ranked() {
    let arena = Arena::new();
    let report = arena.json(&["random", &arena.shell("exit 1"), "greedy"], "--seats 2 --games 298 --seed 1");
    assert_eq!((column(&report, "rank"), column(&report, "games")), (json!([2, 3, 1]), json!([200, 200, 200])));
}

#[test]
fn the_sequential_test_stops_once_the_difference_is_clear() {
    for (players, verdict) in
        [(["greedy", "random"], "stronger"), (["random", "greedy"], "weaker"), (["greedy", "greedy"], "level")]
    {
        let report = Arena::new().json(&players, "--sprt --seed 1");
        assert_eq!(report["sprt"]["verdict"], verdict);
        assert!(report["games"].as_u64() < Some(2000), "{report}");
    }
}

#[test]
fn the_example_bots_beat_random_and_pass_the_check() {
    for example in [PYTHON, JAVASCRIPT] {
        let report = Arena::new().json(&[example, "random"], "--games 300 --seed 1 --jobs 1");
        assert_eq!(column(&report, "forfeits"), json!([0, 0]));
        assert!(report["players"][0]["score"].as_f64() > Some(0.5), "{report}");
        let checkup = Arena::new().json(&[example], "--check");
        assert!(checkup["findings"].as_array().unwrap().iter().all(|it| it["answered"] != 0), "{checkup}");
    }
}

#[test]
fn a_process_sees_every_state_of_its_seat_but_no_seal_and_no_deal_twice() {
    let arena = Arena::new();
    fs::create_dir(arena.0.path().join("seen")).unwrap();
    let bot = arena.python("open(f'seen/{os.getpid()}', 'a').write(line)\nif legal: print(legal[0])");
    arena.json(&[&bot, &bot, "greedy"], "--games 12 --jobs 1 --seed 1");
    let mut games = 0;
    for seen in arena.files("seen") {
        let mut tables: HashMap<_, Vec<State>> = HashMap::new();
        for state in seen.lines().map(|line| serde_json::from_str::<State>(line).unwrap()) {
            assert!(state.seal.is_none() && state.result.as_ref().is_none_or(|result| result.secret.is_none()));
            tables.entry(state.table).or_default().push(state);
        }
        for states in tables.values() {
            assert!(states.iter().map(|state| state.seq).eq(0..states.len() as u64));
            assert!(states.last().unwrap().result.is_some());
        }
        let starters: HashSet<_> = tables.values().map(|states| json!(states[0].view)["top"].to_string()).collect();
        assert_eq!(starters.len(), tables.len(), "the four deals of this seed have four different starters");
        games += tables.len();
    }
    assert_eq!(games, 24);
}

#[test]
fn a_broken_bot_forfeits_its_games_and_the_report_says_what_it_did() {
    for (script, kind) in [
        ("yes 11Z", "illegal"),
        (r"while read -r _; do printf '\377\n'; done", "illegal"),
        ("cat /dev/zero", "flood"),
        ("exit 3", "exited"),
        ("exec sleep 600 >&-", "mute"),
    ] {
        let arena = Arena::new();
        let bot = arena.shell(&format!("head -c 100000 /dev/zero >&2; echo last words >&2; {script}"));
        let broken = &arena.json(&[&bot, "random"], "--games 4")["players"][0];
        assert_eq!((&broken["score"], &broken["forfeits"]), (&json!(0.0), &json!(4)), "{script}");
        let fault = &broken["faults"][0];
        assert_eq!((&fault["kind"], &fault["game"], &fault["state"]["turn"]), (&json!(kind), &json!(1), &json!(0)));
        let stderr = fault["stderr"].as_str().unwrap();
        assert!(stderr.contains("last words") && stderr.len() <= 2048, "{script}");
    }
}

#[test]
fn a_bot_that_fails_now_and_then_loses_only_those_games() {
    let arena = Arena::new();
    let bot = arena.python("if legal: print(legal[0] if state['seq'] or state['view']['top'][-1] != 'S' else 'oops')");
    let report = arena.json(&[&bot, "random", "random"], "--games 60 --seed 1 --records kept");
    let records = arena.files("kept");
    let resigned: Vec<_> = records.iter().filter(|record| record.contains("resign")).collect();
    assert!((1..12).contains(&resigned.len()) && column(&report, "forfeits") == json!([resigned.len(), 0, 0]));
    assert!(resigned.iter().all(|record| !record.contains("forfeit")), "the other two play on");
    assert!(report["players"][0]["score"].as_f64() > Some(0.1));
}

#[test]
fn what_a_bot_writes_cannot_steer_the_terminal() {
    let arena = Arena::new();
    let output = arena.run(&[&arena.shell(r"printf '\033[2J\n' >&2; printf '\033[2J\n'"), "random"], "--games 2");
    assert!(String::from_utf8_lossy(&output.stdout).contains("forfeited game 1 and 1 more like it. It answered"));
    assert!(!output.stdout.contains(&0x1b) && !output.stderr.contains(&0x1b));
}

/// A bot that never answers, and starts a child that ignores polite signals. Both hold the named pipe `alive` open, so
/// the pipe ends when both are dead.
fn hanging(arena: &Arena) -> (String, fs::File) {
    let pipe = arena.0.path().join("alive");
    assert!(Command::new("mkfifo").arg(&pipe).status().unwrap().success());
    let held_open = fs::File::options().read(true).write(true).open(pipe).unwrap();
    (arena.shell("exec 3>alive; trap '' INT TERM HUP; sleep 100 & echo up >&3; wait"), held_open)
}

fn assert_all_dead(arena: &Arena, held_open: fs::File) {
    let mut pipe = fs::File::open(arena.0.path().join("alive")).unwrap();
    drop(held_open);
    let waiting = std::time::Instant::now();
    std::io::copy(&mut pipe, &mut std::io::sink()).unwrap();
    assert!(waiting.elapsed() < TIMEOUT, "a bot outlived the arena");
}

#[test]
fn a_bot_that_never_answers_is_late_and_does_not_outlive_the_match() {
    let arena = Arena::new();
    let (bot, alive) = hanging(&arena);
    let broken = &arena.json(&[&bot, "random"], "--games 4 --move-time 100 --start-time 200")["players"][0];
    assert_eq!((&broken["forfeits"], &broken["faults"][0]["ms"]), (&json!(4), &json!(300)));
    assert_all_dead(&arena, alive);
}

#[test]
fn a_signal_ends_the_match_and_its_bots() {
    for signal in [Signal::INT, Signal::TERM, Signal::QUIT] {
        let arena = Arena::new();
        let (bot, alive) = hanging(&arena);
        let mut command = arena.command("eights", &[&bot, "random"], "--format json");
        let running = command.stdout(Stdio::piped()).stderr(Stdio::null()).spawn().unwrap();
        BufReader::new(&alive).read_line(&mut String::new()).unwrap();
        kill_process(Pid::from_child(&running), signal).unwrap();
        let output = running.wait_with_output().unwrap();
        assert_eq!(output.status.code(), Some(1));
        assert_eq!(serde_json::from_slice::<Value>(&output.stdout).unwrap()["interrupted"], true);
        assert_all_dead(&arena, alive);
    }
}

#[test]
fn the_check_names_what_a_bot_gets_wrong_and_nothing_else() {
    for (body, wrong) in [
        ("if legal: print('draw' if legal == ['pass'] else legal[0])", "passes when"),
        ("if legal: print(legal[0] + ':X' * (len(state['view']['hand']) == 1 and legal[0][0] == '8'))", "last card"),
        ("assert 'weather' not in state\nif legal: print(legal[0])", "unknown fields"),
        ("if legal: print(legal[0])\nelif state['seq'] == 1 and state['result']: print('bye')", "stays silent"),
    ] {
        let arena = Arena::new();
        let output = arena.run(&[&arena.python(body)], "--check");
        let text = String::from_utf8(output.stdout).unwrap();
        let found: Vec<_> = text.lines().filter(|line| line.starts_with("WRONG")).collect();
        assert!(matches!(found[..], [only] if only.contains(wrong)) && output.status.code() == Some(1), "{text}");
    }
}

#[test]
fn a_mistake_in_the_command_is_an_error_and_no_win() {
    for (players, flags, says) in [
        (&["cmd:/no/such/bot", "random"][..], "", "cannot start /no/such/bot"),
        (&["random", "greedy", "cmd:/no/such/bot"], "--seats 2 --games 1000000000", "cannot start /no/such/bot"),
        (&["cmd:python3 'bot", "random"], "", "a quote is not closed"),
        (&["bot.py", "random"], "", "cmd:COMMAND"),
        (&["random"], "", "2 to 8 players, not 1"),
        (&["random"; 9], "", "--seats"),
        (&["random"; 2], "--seats 3", "3 seats need 3 players"),
        (&["random"; 3], "--seats 2 --sprt", "as many players as seats"),
        (&["random"; 2], "--option match_to=100", "each deal stands alone"),
        (&["random"; 2], "--option hand=40", "3 to 10"),
        (&["random"; 2], "--records /dev/null/kept", "cannot write /dev/null/kept"),
        (&["random"], "--check", "one outside bot"),
    ] {
        let output = Arena::new().run(players, flags);
        let stderr = String::from_utf8_lossy(&output.stderr);
        assert!(output.status.code() == Some(1) && output.stdout.is_empty() && stderr.contains(says), "{stderr}");
    }
}
