//! The full screen, in a real pseudo-terminal.

use std::process::Command;

use protocol::Status;
use rustix::process::Signal;
use serde_json::json;
use tempfile::TempDir;
use ui::shell::{Canvas, Component, HelpPage, Input, InputOutcome, KeyHint};

use crate::support::{Server, Terminal, parlor};

fn play(game: &str) -> Command {
    let mut command = parlor();
    command.args(["play", game, "--bot-delay", "0"]);
    command
}

fn join(server: &Server, data: &TempDir, flags: &[&str]) -> Terminal {
    let mut command = parlor();
    command.arg("join").arg(server.address("tcp").to_string()).arg("--data").arg(data.path()).args(flags);
    Terminal::run(command)
}

fn host(data: &TempDir) -> Terminal {
    let mut command = parlor();
    command.arg("--data").arg(data.path()).args([
        "--port",
        "0",
        "--http-port",
        "0",
        "--ssh-port",
        "0",
        "--bot-delay",
        "0",
    ]);
    Terminal::run(command)
}

/// Enter plays the card under the cursor, names a suit, draws or passes.
fn play_to_the_end(terminal: &mut Terminal) -> String {
    let mut before = String::new();
    loop {
        let awaits = |screen: &str| ["Your turn", "Name a suit", "rematch"].iter().any(|sign| screen.contains(sign));
        before = terminal.until(|screen| screen != before && awaits(screen));
        if before.contains("rematch") {
            return before;
        }
        // Ctrl-A does nothing here, and tells this Enter from a double tap.
        terminal.press("\x01\r");
    }
}

#[test]
fn a_first_start_is_one_key_from_a_game_which_is_played_replayed_and_played_again() {
    let data = TempDir::new().unwrap();
    let mut terminal = host(&data);
    assert!(terminal.shows("Home").lines().next().unwrap().contains("ann"));
    terminal.press("e");
    let result = play_to_the_end(&mut terminal);
    assert!(result.contains("secret matches the seal"), "{result}");
    terminal.press("v\x1b[C");
    terminal.shows("move 1 of");
    terminal.press("qr");
    terminal.until(|screen| screen.contains("Your turn") && !screen.contains("rematch"));
    terminal.press("\x03");
    assert!(terminal.ends().success());

    let mut terminal = host(&data);
    terminal.shows("your turn");
    terminal.press("g");
    terminal.shows("Your turn");
}

#[test]
fn the_last_choice_of_rules_outlasts_the_program() {
    let data = TempDir::new().unwrap();
    let mut terminal = host(&data);
    terminal.shows("Home");
    terminal.press("c\t \r");
    terminal.shows("· family rules");
    terminal.press("\x03");
    terminal.ends();
    host(&data).shows("family rules.");
}

#[test]
fn the_terminal_is_given_back_after_a_quit_ctrl_c_and_signals() {
    for ending in [Ok("qy"), Ok("\x03"), Err(Signal::TERM), Err(Signal::INT), Err(Signal::HUP)] {
        let mut terminal = Terminal::run(play("ttt"));
        terminal.shows("Your turn");
        match ending {
            Ok(keys) => terminal.press(keys),
            Err(signal) => terminal.signal(signal),
        }
        assert!(terminal.ends().success(), "{ending:?}");
    }
}

struct PanickingScreen;

#[async_trait::async_trait]
impl Component for PanickingScreen {
    fn draw(&mut self, canvas: &mut Canvas) {
        canvas.line(canvas.area, "press a key");
    }

    async fn input(&mut self, _input: Input) -> InputOutcome {
        panic!("the screen broke");
    }

    fn hints(&self) -> Vec<KeyHint> {
        Vec::new()
    }

    fn help(&self) -> HelpPage {
        HelpPage::default()
    }
}

/// The binary has no panic to offer, so this test starts itself again to show a component that has.
#[tokio::test]
async fn a_panic_is_told_on_a_terminal_that_has_been_given_back() {
    if std::env::var_os("SHOW_FRAGILE").is_some() && terminal::is_available() {
        terminal::show(PanickingScreen).await.unwrap();
        return;
    }
    let mut command = Command::new(std::env::current_exe().unwrap());
    command.args(["a_panic_is_told", "--nocapture"]).envs([("SHOW_FRAGILE", "1"), ("RUST_BACKTRACE", "0")]);
    let mut terminal = Terminal::run(command);
    terminal.shows("press a key");
    terminal.press("x");
    assert!(!terminal.ends().success());
    terminal.shows("the screen broke");
}

#[test]
fn a_window_that_shrinks_to_nothing_is_drawn_whole_again() {
    let mut terminal = Terminal::run(play("eights"));
    let before = terminal.shows("Your turn");
    terminal.resize(1, 1);
    terminal.until(|screen| screen.starts_with('T'));
    terminal.resize(40, 10);
    terminal.shows("too small");
    terminal.resize(80, 24);
    terminal.until(|screen| screen == before);
}

#[test]
fn no_color_and_a_plain_locale_are_respected() {
    let mut command = play("eights");
    command.envs([("NO_COLOR", "1"), ("LC_ALL", "C")]);
    let mut terminal = Terminal::run(command);
    play_to_the_end(&mut terminal);
    let raw = String::from_utf8(terminal.raw.clone()).unwrap();
    assert!(raw.is_ascii());
    for style in raw.split("\x1b[0;").skip(1).map(|rest| rest.split_once('m').unwrap().0) {
        assert!(style.split(';').all(|code| code.len() == 1), "a colour in {style}");
    }
}

#[test]
fn a_lost_connection_shows_a_banner_and_mends_itself() {
    let (mut server, data) = (Server::start(), TempDir::new().unwrap());
    let mut bob = server.player("bob");
    let table = bob.create(json!({"game": "ttt", "options": {"clock": 0}}));
    let mut terminal = join(&server, &data, &["--table", &table]);
    let state = bob.at(&table, 0);
    bob.play(&state, "1");
    terminal.shows("bob marks square 1");
    server.kill();
    terminal.shows("Connection lost");
    server.restart();
    terminal.until(|screen| !screen.contains("Connection lost"));
    terminal.press("5");
    bob.reconnect(&server);
    assert_eq!(bob.at(&table, 2).last.unwrap().name, "5");
}

#[test]
fn another_players_control_characters_do_not_reach_the_terminal() {
    let (server, data) = (Server::start(), TempDir::new().unwrap());
    let mut other = server.player("明日香");
    let table = other.create(json!({"game": "ttt"}));
    let mut terminal = join(&server, &data, &["--table", &table]);
    other.state(&table, |state| state.status == Status::Playing);
    assert_eq!(other.code(json!({"type": "rename", "name": "x\u{1b}[5J"})), "bad_name");
    other.ok(json!({"type": "chat", "table": table, "text": "a\u{1b}[5J\u{9b}5J\u{1b}]0;title\u{7} done"}));
    terminal.shows("done");
    let raw = String::from_utf8_lossy(&terminal.raw);
    assert!(!raw.contains("\x1b[5J") && !raw.contains('\u{9b}') && !raw.contains("\x1b]0"));
}

#[test]
fn a_host_is_warned_before_cutting_a_friend_off() {
    let data = TempDir::new().unwrap();
    let mut ann = host(&data);
    ann.shows("Home");
    ann.press("n\r");
    let screen = ann.shows("Only this computer can join");
    let (_, invitation) = screen.split_once("parlor join ").unwrap();
    let mut command = parlor();
    command.arg("join").args(invitation.split_whitespace().take(3)).args(["--name", "bob", "--data"]).arg(data.path());
    let mut bob = Terminal::run(command);
    bob.shows("ann to play");
    ann.press("\x03");
    ann.shows("1 other player");
    ann.press("y");
    assert!(ann.ends().success());
    bob.shows("Connection lost");
}

#[test]
fn a_record_is_stepped_through_with_all_hands_open() {
    let (server, data) = (Server::start(), TempDir::new().unwrap());
    let mut bob = server.player("bob");
    let table = bob.create(json!({"game": "eights", "bots": ["greedy"]}));
    let moves = bob.finish_alone(&table).seq;
    let file = data.path().join("game.json");
    std::fs::write(&file, bob.ok(json!({"type": "record", "table": table}))["record"].to_string()).unwrap();
    let mut command = parlor();
    command.arg("replay").arg(file);
    let mut terminal = Terminal::run(command);
    assert_eq!(terminal.shows("move 0 of").matches("╭─────╮").count(), 5 + 5 + 2);
    terminal.press("\x1b[F\x1b[D");
    terminal.shows(&format!("move {} of {moves}", moves - 1));
    terminal.press("q");
    assert!(terminal.ends().success());
}
