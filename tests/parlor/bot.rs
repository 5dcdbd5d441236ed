//! `parlor bot`, with the example bots on a real server.

use std::collections::HashSet;
use std::fs::{self, File};
use std::process::{Child, Command, Stdio};

use protocol::{State, Status};
use rustix::process::{Pid, Signal, kill_process};
use serde_json::json;
use tempfile::TempDir;

use crate::support::{Client, Server, eventually, parlor};

const PYTHON: &[&str] = &["python3", concat!(env!("CARGO_MANIFEST_DIR"), "/examples/bot.py")];
const JAVASCRIPT: &[&str] = &["node", concat!(env!("CARGO_MANIFEST_DIR"), "/examples/bot.mjs")];

struct Bot {
    command: Command,
    process: Child,
    home: TempDir,
}

impl Bot {
    fn start(server: &Server, flags: &str, program: &[&str]) -> Bot {
        let home = TempDir::new().unwrap();
        let log = |name| File::options().create(true).append(true).open(home.path().join(name)).unwrap();
        let mut command = parlor();
        command.args(["bot", "--join", &server.address("tcp").to_string(), "--name", "robin", "--data"]);
        command.arg(home.path().join("data")).args(flags.split_whitespace()).arg("--").args(program);
        let process = command.stdin(Stdio::null()).stdout(log("out")).stderr(log("err")).spawn().unwrap();
        Bot { command, process, home }
    }

    fn log(&self, name: &str) -> String {
        fs::read_to_string(self.home.path().join(name)).unwrap()
    }

    fn exit_code(&mut self) -> Option<i32> {
        eventually(|| self.process.try_wait().unwrap()).code()
    }

    fn interrupt(&mut self) {
        kill_process(Pid::from_child(&self.process), Signal::INT).unwrap();
        assert_eq!(self.exit_code(), Some(0));
    }
}

impl Drop for Bot {
    fn drop(&mut self) {
        _ = self.process.kill();
        _ = self.process.wait();
    }
}

fn offered_table(visitor: &mut Client) -> Option<String> {
    let lobby = visitor.ok(json!({"type": "tables"}));
    let open = lobby["tables"].as_array().unwrap().iter().find(|listing| listing["status"] == "waiting")?;
    Some(open["table"].as_str().unwrap().to_owned())
}

fn cards_played_by_the_bot(states: &[State]) -> usize {
    let plays =
        states.iter().filter(|state| state.last.as_ref().is_some_and(|it| it.seat.index() == 1 && it.name != "draw"));
    plays.map(|state| state.seq).collect::<HashSet<_>>().len()
}

#[track_caller]
fn assert_played_out(end: &State) {
    assert!(["out", "blocked"].contains(&end.result.as_ref().unwrap().reason.as_str()), "{end:?}");
}

#[test]
fn it_sits_at_a_given_table_as_a_bot_and_stops_when_the_match_is_over() {
    let server = Server::start();
    let mut ann = server.player("ann");
    let mut table = ann.create(json!({"game": "eights", "options": {"match_to": 60}}));
    let mut bot = Bot::start(&server, &format!("--table {table}"), JAVASCRIPT);
    let mut deals = 1;
    loop {
        let end = ann.finish_alone(&table);
        assert_played_out(&end);
        assert!(end.players.iter().all(|player| player.bot == (player.name == "robin")));
        if !end.score.unwrap().winners.is_empty() {
            break;
        }
        (table, deals) = (ann.state(&table, |state| state.next.is_some()).next.unwrap().to_string(), deals + 1);
    }
    assert_eq!((bot.exit_code(), bot.log("out").lines().count()), (Some(0), deals), "{}", bot.log("err"));
}

#[test]
fn it_offers_table_after_table_accepts_a_rematch_and_clears_its_offer_when_stopped() {
    let server = Server::start();
    let (mut ann, mut bot) = (server.player("ann"), Bot::start(&server, "--rules quick", PYTHON));
    let first = eventually(|| offered_table(&mut ann));
    ann.ok(json!({"type": "join", "table": first}));
    assert_eq!(json!(ann.finish_alone(&first).options)["draw_limit"], 1);
    assert_ne!(eventually(|| offered_table(&mut ann)), first);

    let rematch = ann.ok(json!({"type": "rematch", "table": first}));
    assert_played_out(&ann.finish_alone(rematch["table"].as_str().unwrap()));
    let offer = eventually(|| offered_table(&mut ann));
    ann.ok(json!({"type": "watch", "table": offer}));
    bot.interrupt();
    ann.state(&offer, |state| state.status == Status::Over);
}

#[test]
fn it_plays_on_after_the_server_restarts_and_after_its_own_restart() {
    let mut server = Server::start();
    let mut ann = server.player("ann");
    let table = ann.create(json!({"game": "eights", "options": {"clock": 0, "hand": 10}}));
    let mut bot = Bot::start(&server, &format!("--table {table}"), PYTHON);
    let take_turn = |ann: &mut Client| {
        let state = ann.state(&table, |state| !state.legal.is_empty());
        ann.play(&state, &state.legal[0]);
    };
    take_turn(&mut ann);
    server.restart();
    ann.reconnect(&server);
    // With ten cards each, neither can be out before the bot has played three.
    while cards_played_by_the_bot(&ann.states[&table]) < 3 {
        take_turn(&mut ann);
    }
    eventually(|| bot.log("err").contains("is connected again").then_some(()));

    bot.interrupt();
    bot.process = bot.command.spawn().unwrap();
    assert_played_out(&ann.finish_alone(&table));
    assert_eq!(bot.exit_code(), Some(0), "{}", bot.log("err"));
}

#[test]
fn it_keeps_to_the_servers_limit_on_rates() {
    let server = Server::with(&[("--rate-limit", "10")]);
    let mut bot = Bot::start(&server, "--bot random --games 2 --option hand=10", PYTHON);
    assert_eq!((bot.exit_code(), bot.log("out").lines().count()), (Some(0), 2), "{}", bot.log("err"));
    assert!(!bot.log("err").contains("forfeits"));
}

#[test]
fn a_broken_bot_resigns_and_is_given_up_after_three_games() {
    let server = Server::start();
    let mut bot = Bot::start(&server, "--bot greedy", &["yes", "11Z"]);
    assert_eq!(bot.exit_code(), Some(1));
    assert_eq!(bot.log("err").matches("robin forfeits a game. It answered \"11Z\"").count(), 3, "{}", bot.log("err"));
    assert_eq!(server.player("ann").ok(json!({"type": "tables"}))["tables"], json!([]));
}

#[test]
fn a_missing_program_or_table_is_an_error() {
    let server = Server::start();
    for (flags, program, says) in [
        ("", &["/no/such/bot"][..], "cannot start /no/such/bot"),
        ("--table K3X9Q7MD", PYTHON, "cannot sit at K3X9Q7MD"),
    ] {
        let mut bot = Bot::start(&server, flags, program);
        assert!(bot.exit_code() == Some(1) && bot.log("err").contains(says), "{}", bot.log("err"));
    }
}

#[test]
fn it_enters_a_season_accepts_its_fixtures_and_stops_at_the_end() {
    let server = Server::start();
    let mut ann = server.player("ann");
    let terms = json!({"type": "create_season", "name": "Cup", "game": "eights", "bots": ["greedy", "random"],
                       "play": false, "ready_check": true});
    let season = ann.ok(terms)["season"].as_str().unwrap().to_owned();
    let mut bot = Bot::start(&server, &format!("--season {season}"), PYTHON);
    eventually(|| bot.log("err").contains("is in the season").then_some(()));
    ann.ok(json!({"type": "start_season", "season": season}));
    assert_eq!((bot.exit_code(), bot.log("out").lines().count()), (Some(0), 4), "{}", bot.log("err"));
    assert_eq!(ann.ok(json!({"type": "season", "season": season}))["status"], "over");
}

fn season_of(teacher: &mut Client) -> String {
    let terms = json!({"type": "create_season", "name": "Cup", "game": "eights", "ready_check": true});
    teacher.ok(terms)["season"].as_str().unwrap().to_owned()
}

#[test]
fn a_bot_that_fails_its_trial_is_not_entered() {
    let server = Server::start();
    let mut ann = server.player("ann");
    let season = season_of(&mut ann);
    let mut bot = Bot::start(&server, &format!("--season {season}"), &["yes", "11Z"]);
    assert_eq!(bot.exit_code(), Some(1));
    assert!(bot.log("err").contains("was not entered. It answered \"11Z\""), "{}", bot.log("err"));
    assert_eq!(ann.ok(json!({"type": "season", "season": season}))["entrants"].as_array().unwrap().len(), 1);
}

#[test]
fn it_says_so_and_exits_when_it_is_withdrawn_before_or_after_the_start() {
    for started in [false, true] {
        let server = Server::start();
        let mut ann = server.player("ann");
        let season = season_of(&mut ann);
        let mut bot = Bot::start(&server, &format!("--season {season}"), PYTHON);
        eventually(|| bot.log("err").contains("is in the season").then_some(()));
        if started {
            ann.ok(json!({"type": "start_season", "season": season}));
        }
        ann.ok(json!({"type": "withdraw", "season": season, "name": "robin"}));
        assert!(bot.exit_code() == Some(1) && bot.log("err").contains("has been withdrawn"), "{}", bot.log("err"));
    }
}
