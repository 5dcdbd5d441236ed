//! The SSH door, through the real `ssh`.

use std::io::{BufRead, BufReader, Read, Write};
use std::net::{TcpListener, TcpStream};
use std::path::PathBuf;
use std::process::{Command, Output, Stdio};
use std::time::Duration;

use protocol::Status;
use rustix::process::Signal;
use serde_json::json;
use tempfile::TempDir;

use crate::support::{Server, TIMEOUT, Terminal};

/// A computer with `ssh`, its known hosts, and perhaps a key.
pub struct SshClient {
    home: TempDir,
    key: Option<PathBuf>,
}

impl SshClient {
    pub fn guest() -> SshClient {
        SshClient { home: TempDir::new().unwrap(), key: None }
    }

    fn with_key(kind: &str) -> SshClient {
        let home = TempDir::new().unwrap();
        let key = home.path().join("key");
        assert!(
            Command::new("ssh-keygen").args(["-q", "-t", kind, "-N", "", "-f"]).arg(&key).status().unwrap().success()
        );
        SshClient { home, key: Some(key) }
    }

    pub fn ssh(&self, server: &Server, user: &str, flags: &[&str]) -> Command {
        self.ssh_at(server.address("ssh").port(), user, flags)
    }

    fn ssh_at(&self, port: u16, user: &str, flags: &[&str]) -> Command {
        let mut ssh = Command::new("ssh");
        ssh.args(["-F", "none", "-p", &port.to_string(), "-oLogLevel=ERROR", "-oIdentityAgent=none"]);
        ssh.args(["-oStrictHostKeyChecking=accept-new", "-oIdentitiesOnly=yes", "-oSendEnv=LC_ALL NO_COLOR"]);
        ssh.arg(format!("-oUserKnownHostsFile={}", self.home.path().join("hosts").display()));
        match &self.key {
            Some(key) => ssh.arg("-i").arg(key),
            None => ssh.arg("-oPubkeyAuthentication=no"),
        };
        ssh.args(flags).arg(format!("{user}@127.0.0.1"));
        ssh
    }

    fn open(&self, server: &Server, user: &str) -> Terminal {
        Terminal::run(self.ssh(server, user, &["-t"]))
    }

    /// What the text protocol says to these lines.
    fn say(&self, server: &Server, user: &str, lines: &str) -> String {
        let mut ssh = self.ssh(server, user, &["-T"]).stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
        ssh.stdin.take().unwrap().write_all(lines.as_bytes()).unwrap();
        let Output { status, stdout, .. } = ssh.wait_with_output().unwrap();
        assert!(status.success());
        String::from_utf8(stdout).unwrap()
    }
}

fn name_in_bar(screen: &str) -> &str {
    screen.lines().next().unwrap().split_whitespace().last().unwrap()
}

fn resident_mib(server: &Server) -> u64 {
    let ps = Command::new("ps").args(["-o", "rss=", "-p", &server.process.id().to_string()]).output().unwrap();
    String::from_utf8(ps.stdout).unwrap().trim().parse::<u64>().unwrap() / 1024
}

#[test]
fn a_whole_game_is_played_against_someone_on_the_tcp_door() {
    let (server, device) = (Server::start(), SshClient::with_key("ed25519"));
    let mut bob = server.player("bob");
    let table = bob.create(json!({"game": "eights", "options": {"clock": 0}}));
    let mut ann = device.open(&server, "ann");
    ann.shows("open 1/2");
    ann.press("\t\r");
    let mut state = bob.at(&table, 0);
    while state.status != Status::Over {
        if let Some(first) = state.legal.first() {
            state = bob.play(&state, first);
            continue;
        }
        let Some(protocol::View::Eights(view)) = &state.view else { panic!("no cards") };
        // Bob's cards and her own tell this turn from the one before, unless both have passed.
        let held = [format!("│ {} card", view.counts[0]), format!("ann  {} card", view.counts[1])];
        let screen = ann.until(|screen| screen.contains("Your turn") && held.iter().all(|held| screen.contains(held)));
        let on_an_eight = screen
            .lines()
            .zip(screen.lines().skip(1))
            .any(|(top, below)| top.chars().zip(below.chars()).any(|pair| pair == ('▼', '8')));
        // Down leaves the cursor where it is, and tells this Enter from a double tap.
        ann.press(if on_an_eight { "\x1b[B\r\r" } else { "\x1b[B\r" });
        state = bob.at(&table, state.seq + 1);
    }
    ann.shows("secret matches the seal");
    ann.press("qq");
    assert!(ann.ends().success());
}

#[test]
fn a_key_of_any_usual_kind_is_one_player_and_the_host_key_is_kept() {
    let mut server = Server::start();
    let devices = ["ed25519", "ecdsa", "rsa"].map(|kind| (kind, SshClient::with_key(kind)));
    for (kind, device) in &devices {
        assert!(device.say(&server, kind, "quit\n").contains(kind));
    }
    server.restart();
    for (kind, device) in &devices {
        assert_eq!(name_in_bar(&device.open(&server, "somebody").shows("Home")), *kind);
    }
}

#[test]
fn a_damaged_host_key_is_refused_and_left_alone() {
    let mut server = Server::start();
    server.kill();
    let file = server.data().join("ssh_host_ed25519_key");
    assert_eq!(std::os::unix::fs::MetadataExt::mode(&file.metadata().unwrap()) & 0o777, 0o600);
    std::fs::write(&file, "half a key").unwrap();
    let Output { status, stderr, .. } = server.command().output().unwrap();
    assert!(status.code() == Some(1) && String::from_utf8(stderr).unwrap().contains("ssh_host_ed25519_key"));
    assert_eq!(std::fs::read_to_string(file).unwrap(), "half a key");
}

#[test]
fn a_new_key_whose_name_is_taken_is_asked_for_another() {
    let server = Server::start();
    server.player("ann");
    let (first, second) = (SshClient::with_key("ed25519"), SshClient::with_key("ed25519"));
    let mut terminal = first.open(&server, "ann");
    terminal.shows("is taken");
    terminal.press("\x15annie\r");
    assert_eq!(name_in_bar(&terminal.shows("Home")), "annie");
    assert!(second.say(&server, "ann", "anna\nquit\n").contains("is taken"));
    assert_eq!(name_in_bar(&second.open(&server, "ann").shows("Home")), "anna");
}

#[test]
fn a_known_key_is_the_player_even_behind_new_ones() {
    let (server, known) = (Server::start(), SshClient::with_key("ed25519"));
    known.say(&server, "ann", "quit\n");
    let (first, second) = (SshClient::with_key("ed25519"), SshClient::with_key("ecdsa"));
    let [second, known] = [&second, &known].map(|device| device.key.as_ref().unwrap().to_str().unwrap());
    let visit = |user, flags: &[&str]| {
        let mut ssh = first.ssh(&server, user, &[&["-T", "-oBatchMode=yes", "-i", second], flags].concat());
        String::from_utf8(ssh.output().unwrap().stdout).unwrap()
    };
    for user in ["ann", "somebody"] {
        assert!(visit(user, &["-i", known]).contains("Welcome back, ann."));
    }
    let refused = visit("ann", &[]);
    assert!(refused.contains("your other key") && !refused.to_lowercase().contains("token"), "{refused}");
    assert!(visit("bob", &[]).contains("Hello, bob."));
    assert!(first.say(&server, "somebody", "").contains("Welcome back, bob."));
}

/// The relay holds `ssh` back until the server has spoken, so that it is not known for OpenSSH.
#[test]
fn the_new_key_of_another_client_is_accepted_with_no_partial_success() {
    let (server, relay) = (Server::start(), TcpListener::bind("127.0.0.1:0").unwrap());
    let (door, port) = (server.address("ssh"), relay.local_addr().unwrap().port());
    std::thread::spawn(move || {
        let (near, far) = (relay.accept().unwrap().0, TcpStream::connect(door).unwrap());
        far.peek(&mut [0]).unwrap();
        std::thread::scope(|scope| {
            scope.spawn(|| std::io::copy(&mut &near, &mut &far));
            _ = std::io::copy(&mut &far, &mut &near);
        });
    });
    for (name, port, is_partial) in [("ann", port, false), ("bob", door.port(), true)] {
        let device = SshClient::with_key("ed25519");
        let Output { stdout, stderr, .. } = device.ssh_at(port, name, &["-T", "-v"]).output().unwrap();
        assert!(String::from_utf8(stdout).unwrap().contains(&format!("Hello, {name}.")));
        assert_eq!(String::from_utf8_lossy(&stderr).contains("partial success"), is_partial);
    }
}

#[test]
fn a_dumb_terminal_gets_line_mode_with_an_echo_and_no_escape_codes() {
    let (server, device) = (Server::start(), SshClient::with_key("ed25519"));
    let mut ssh = device.ssh(&server, "ann", &["-t"]);
    ssh.env("TERM", "dumb");
    let mut terminal = Terminal::run(ssh);
    terminal.shows("Hello, ann.");
    terminal.press("play ttx\x7f\x1b[At\r");
    assert!(terminal.shows("Your turn").contains("\nplay ttt"));
    terminal.press("\x03");
    assert!(terminal.ends().success() && !terminal.raw.contains(&0x1b));
}

#[test]
fn a_guest_needs_no_password_and_comes_back_with_a_token() {
    let (server, device) = (Server::start(), SshClient::guest());
    let mut terminal = device.open(&server, "ann");
    terminal.shows("Home");
    terminal.press("t5");
    terminal.shows("You mark square 5");
    terminal.press("\x03");
    assert!(terminal.ends().success());
    let token = terminal.word_after("token:");

    let mut terminal = device.open(&server, "ann");
    terminal.shows("is taken");
    terminal.press(&format!("\x1b[A{token}\r"));
    assert!(terminal.shows("Home").contains("Tic-tac-toe  ann, greedy"));
}

#[test]
fn a_link_code_makes_a_second_key_the_same_player_once() {
    let server = Server::start();
    let code = server.player("ann").ok(json!({"type": "link"}))["code"].as_str().unwrap().to_owned();
    let device = SshClient::with_key("ed25519");
    let mut terminal = device.open(&server, "laptop");
    terminal.shows("Home");
    terminal.press(&format!("dey{code}\r"));
    terminal.shows("You are now ann.");
    assert_eq!(name_in_bar(&device.open(&server, "laptop").shows("Home")), "ann");

    let mut terminal = SshClient::guest().open(&server, "ann");
    terminal.shows("is taken");
    terminal.press(&format!("\t{code}\r"));
    terminal.shows("link code is unknown");
}

#[test]
fn a_server_by_invitation_asks_for_it() {
    let server = Server::with(&[("--invitation", "sesame")]);
    let device = SshClient::with_key("ed25519");
    let mut terminal = device.open(&server, "ann");
    terminal.shows("by invitation only");
    terminal.press("barley\r");
    terminal.shows("invitation is wrong");
    terminal.press("\x15sesame\r");
    assert_eq!(name_in_bar(&terminal.shows("Home")), "ann");
}

#[test]
fn the_rules_of_the_last_game_are_remembered_without_a_file() {
    let (server, device) = (Server::start(), SshClient::with_key("ed25519"));
    let mut terminal = device.open(&server, "ann");
    terminal.shows("Home");
    terminal.press("c\t \r");
    terminal.shows("· family rules");
    terminal.press("\x1b");
    terminal.shows("Resign");
    terminal.press("r");
    terminal.shows("by forfeit");
    device.open(&server, "ann").shows("family rules.");
}

#[test]
fn an_arrow_in_two_pieces_is_one_key_and_four_keys_in_one_piece_all_act() {
    let server = Server::start();
    let mut terminal = SshClient::guest().open(&server, "ann");
    terminal.shows("▸ e Crazy Eights");
    terminal.press("\x1b");
    std::thread::sleep(Duration::from_millis(30));
    terminal.press("[B");
    terminal.shows("▸ t Tic-tac-toe");
    terminal.press("\r\x1b[A\x1b[D\r");
    terminal.shows("You mark square 1.");
}

#[test]
fn colours_and_characters_follow_the_clients_terminal() {
    let (server, device) = (Server::start(), SshClient::with_key("ed25519"));
    let sent = |variables: &[(&str, &str)]| {
        let mut ssh = device.ssh(&server, "ann", &["-t"]);
        ssh.envs(variables.iter().copied());
        let mut terminal = Terminal::run(ssh);
        terminal.shows("Home");
        let raw = String::from_utf8_lossy(&terminal.raw);
        (raw.contains(";38;5;"), raw.contains(";31;"), raw.contains('♥'))
    };
    assert_eq!(sent(&[("TERM", "tmux-256color")]), (true, false, true));
    assert_eq!(sent(&[("TERM", "never-heard-of-it")]), (false, true, true));
    assert_eq!(sent(&[("NO_COLOR", "1"), ("LC_ALL", "C")]), (false, false, false));
}

#[test]
fn there_is_no_command_subsystem_or_forwarding() {
    let (server, device) = (Server::start(), SshClient::with_key("ed25519"));
    let (mark, tcp) = (device.home.path().join("ran"), server.address("tcp").to_string());
    let touch = format!("touch {}", mark.display());
    let back = format!("127.0.0.1:0:{tcp}");
    for (flags, command, complaint) in [
        (&[][..], Some(touch.as_str()), "exec request failed"),
        (&["-s"], Some("sftp"), "subsystem request failed"),
        (&["-W", &tcp], None, "stdio forwarding failed"),
        (&["-N", "-oExitOnForwardFailure=yes", "-R", &back], None, "remote port forwarding failed"),
    ] {
        let Output { status, stderr, .. } = device.ssh(&server, "ann", flags).args(command).output().unwrap();
        let stderr = String::from_utf8_lossy(&stderr);
        assert!(!status.success() && stderr.contains(complaint), "{flags:?}: {stderr}");
    }
    assert!(!mark.exists());
}

#[test]
fn a_vast_window_is_cut_down() {
    let server = Server::start();
    let mut terminal = SshClient::guest().open(&server, "ann");
    let (screen, before) = (terminal.shows("Home"), resident_mib(&server));
    terminal.resize(u16::MAX, u16::MAX);
    assert_eq!(terminal.shows("? help").lines().count(), 150);
    assert!(resident_mib(&server) < before + 32);
    terminal.resize(80, 24);
    terminal.until(|again| again == screen);
}

#[test]
fn a_client_that_stops_reading_is_dropped_and_keeps_its_seat() {
    let server = Server::start();
    let mut bob = server.player("bob");
    let table = bob.create(json!({"game": "ttt", "options": {"clock": 0}}));
    let mut ann = SshClient::guest().open(&server, "ann");
    ann.shows("Home");
    ann.press(&format!("j{table}\r"));
    ann.resize(200, 60);
    ann.shows("bob to move");
    ann.signal(Signal::STOP);
    let (before, began) = (resident_mib(&server), std::time::Instant::now());
    for number in 0.. {
        bob.ok(json!({"type": "chat", "table": table, "text": format!("{number} ").repeat(60)}));
        bob.received.clear();
        if !bob.at(&table, 0).players[1].connected {
            break;
        }
        assert!(began.elapsed() < TIMEOUT, "she is still connected");
    }
    assert!(resident_mib(&server) < before + 32);
    assert!(!bob.at(&table, 0).players[1].resigned);
}

#[test]
fn a_silent_connection_counts_against_its_address_until_it_is_dropped() {
    let server = Server::with(&[("--max-per-address", "1")]);
    let knock = || {
        let stream = TcpStream::connect(server.address("ssh")).unwrap();
        stream.set_read_timeout(Some(TIMEOUT)).unwrap();
        let (mut stream, mut line) = (BufReader::new(stream), String::new());
        stream.read_line(&mut line).unwrap();
        (stream, line)
    };
    let (mut silent, first) = knock();
    assert_eq!(first, "SSH-2.0-parlor\r\n");
    assert!(knock().1.starts_with("Sorry"));
    assert_eq!(silent.read(&mut [0]).unwrap(), 0);
}

#[test]
fn life_runs_for_a_visitor_but_cannot_save() {
    let (server, device) = (Server::start(), SshClient::with_key("ed25519"));
    let mut ann = device.open(&server, "ann");
    ann.shows("Conway's Life");
    ann.press("l\x1b[B\r");
    ann.shows("repeats with period 4");
    // Were there a question for a file's name, the rest would be its answer.
    ann.press("sg4000\r");
    ann.shows("gen 4,000");
}
