//! `examples/client.py`, which `docs/protocol.md` offers as a model.

use std::io::{BufRead, BufReader};
use std::process::{Command, Stdio};

use crate::support::Server;

#[test]
fn the_example_client_plays_its_game_out_through_a_restart() {
    // The bot's first move is held up, so the game cannot end before the server does.
    let mut server = Server::with(&[("--bot-delay", "600000")]);
    let mut client = Command::new("python3")
        .args([concat!(env!("CARGO_MANIFEST_DIR"), "/examples/client.py"), "robin", &server.address("tcp").to_string()])
        .stdout(Stdio::piped())
        .stderr(Stdio::piped())
        .spawn()
        .unwrap();
    let mut news = BufReader::new(client.stderr.take().unwrap()).lines().map(Result::unwrap);
    assert!(news.next().unwrap().starts_with("playing at "));

    server.flags.insert("--bot-delay".into(), "0".into());
    server.restart();
    assert!(news.all(|line| line.ends_with("connecting again")));
    let output = client.wait_with_output().unwrap();
    assert!(output.status.success() && output.stdout.starts_with(b"won by "), "{output:?}");
}
