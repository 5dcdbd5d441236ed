//! Several servers on one PostgreSQL.

mod fault_run;
mod faults;
mod people;
mod setting_up;
mod sharing;

use std::io::{BufRead, BufReader, Write};
use std::net::TcpStream;
use std::time::{Duration, Instant};

use serde_json::{Value, json};

use crate::support::{Client, Server, TIMEOUT};

fn server_on(url: &str) -> Server {
    Server::with(&[("--database", url)])
}

/// Two servers, and a player on each.
fn east_and_west(url: &str) -> ([Server; 2], [Client; 2]) {
    let servers = [server_on(url), server_on(url)];
    let players = [servers[0].player("ann"), servers[1].player("bob")];
    (servers, players)
}

/// For what no message announces.
#[track_caller]
fn eventually(mut holds: impl FnMut() -> bool) {
    let deadline = Instant::now() + TIMEOUT;
    while !holds() {
        assert!(Instant::now() < deadline, "it never came to be");
        std::thread::sleep(Duration::from_millis(20));
    }
}

fn is_healthy(server: &Server) -> bool {
    let (mut stream, mut status) = (TcpStream::connect(server.address("http")).unwrap(), String::new());
    stream.write_all(b"GET /healthz HTTP/1.1\r\nhost: parlor\r\n\r\n").unwrap();
    BufReader::new(stream).read_line(&mut status).unwrap();
    status.contains(" 200 ")
}

fn a_move(table: &str, seq: u64, name: &str) -> Value {
    json!({"type": "move", "table": table, "seq": seq, "move": name})
}

/// Starts a season of Crazy Eights among bots, and returns its code.
fn season_of_bots(organiser: &mut Client, bots: usize) -> String {
    let create = json!({"type": "create_season", "name": "Bots", "game": "eights", "play": false,
                        "bots": vec!["random"; bots]});
    let season = organiser.ok(create)["season"].as_str().unwrap().to_owned();
    organiser.ok(json!({"type": "start_season", "season": season}));
    season
}
