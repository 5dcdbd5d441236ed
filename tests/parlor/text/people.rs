//! An evening in line mode: finding each other, going missing and coming back.

use std::io::{BufRead, BufReader, Write};
use std::net::TcpStream;

use serde_json::json;

use super::text_client::TextClient;
use crate::support::{Server, TIMEOUT};

fn people<const N: usize>(server: &Server, names: [&str; N]) -> [TextClient; N] {
    names.map(|name| TextClient::named(server, name))
}

#[test]
fn a_challenge_and_a_rematch_are_declined_or_accepted_and_the_asker_is_told() {
    let server = Server::start();
    let [mut ann, mut bob] = people(&server, ["ann", "bob"]);
    ann.ask("online", "Here now: bob.");
    ann.types("challenge Bob ttt casual");
    bob.until("ann challenges you to Tic-tac-toe (not rated).");
    bob.types("decline");
    ann.until("bob declined the challenge.");

    ann.types("challenge bob ttt");
    bob.until("(rated)");
    bob.types("accept ann");
    ann.until("Your turn");
    ann.ask("leave\nyes", "bob wins by forfeit");
    ann.types("again");
    bob.until("You are offered a rematch");
    bob.types("decline");
    ann.until("bob declined the rematch.");
}

#[test]
fn two_who_want_a_quick_game_meet() {
    let server = Server::start();
    let [mut ann, mut bob] = people(&server, ["ann", "bob"]);
    ann.ask("quick tic tac toe", "Whoever asks next");
    bob.ask("quick ttt", "Tic-tac-toe with");
    ann.until("The game begins");
}

#[test]
fn a_bot_plays_for_someone_who_then_comes_back_to_what_they_missed() {
    let server = Server::with(&[("--absence", "1")]);
    let [mut ann, mut bob] = people(&server, ["ann", "bob"]);
    let (table, back) = (ann.opens("new ttt"), format!("bob {}", bob.token));
    bob.ask(&format!("join {} {}", &table[..4], &table[4..]), "It is ann's turn");
    drop(bob);
    ann.until("Type standin");
    ann.ask("say where are you?", "You say");
    ann.ask("standin", "a bot plays that hand");
    ann.ask("5", "Your turn");

    let mut bob = TextClient::stranger(&server);
    bob.ask(&back, "ann says: where are you?");
    bob.until("ann marks square 5.");
    bob.until("Bot standing in: You mark square");
    ann.until("bob is back.");
    drop(bob);
    ann.until("Type standin");
    ann.ask("claim bob", "bob has been away too long, and forfeits.");
    ann.ask("history", "1. You mark square 5.");
}

#[test]
fn whoever_resigns_a_match_is_told_so_and_watches_and_talks_into_the_next_deal() {
    let server = Server::start();
    let [mut ann, mut bob] = people(&server, ["ann", "bob"]);
    let first = ann.opens("new eights 3 greedy match_to=500");
    bob.ask(&format!("join {first}"), "deal 1");
    bob.ask("leave", "loses the whole match");
    bob.ask("yes", "You resign, and lose the match.");
    ann.plays_until("deal 2");
    bob.until("deal 2");
    bob.ask("say still here", "You say");
    ann.until("bob says: still here");

    let mut cat = TextClient::named(&server, "cat");
    cat.ask(&format!("watch HTTP://HOST/T/{first}/"), "bob says: still here");
    assert!(!cat.seen.contains("deal 1"), "{}", cat.seen);
}

#[test]
fn a_code_is_taken_by_the_other_kinds_command() {
    let server = Server::start();
    let mut bob = server.player("bob");
    let table = bob.create(json!({"game": "ttt"}));
    let season = bob.ok(json!({"type": "create_season", "name": "Cup", "game": "ttt"}))["season"].take();
    let (season, mut ann) = (season.as_str().unwrap(), TextClient::named(&server, "ann"));
    ann.ask(&format!("join {season}"), "Cup");
    ann.ask(&format!("season join {} {}", &season[..4], &season[4..]), "You have entered");
    ann.ask(&format!("season join {table}"), "It is bob's turn");
    ann.ask("watch AAAA2222", "no table and no season");
}

#[test]
fn a_link_code_asks_before_it_replaces_a_player() {
    let server = Server::start();
    let code = server.player("ann").ok(json!({"type": "link"}))["code"].take();
    let (link, mut laptop) = (format!("link {}", code.as_str().unwrap()), TextClient::named(&server, "laptop"));
    laptop.ask(&link, "Here you are laptop");
    laptop.ask("no\nname", "You are laptop.");
    laptop.ask(&format!("{link}\nyes"), "You are now ann");
}

#[test]
fn telnets_timing_mark_is_answered_before_the_name_and_after_it() {
    let server = Server::start();
    let mut telnet = BufReader::new(TcpStream::connect(server.address("tcp")).unwrap());
    telnet.get_ref().set_read_timeout(Some(TIMEOUT)).unwrap();
    for line in ["", "ann\r\n"] {
        // Ctrl-\ sends BREAK and DO TIMING-MARK.
        telnet.get_mut().write_all(&[line.as_bytes(), b"\xff\xf3\xff\xfd\x06"].concat()).unwrap();
        let mut received = Vec::new();
        telnet.read_until(6, &mut received).unwrap();
        assert!(received.ends_with(b"\xff\xfb\x06"));
    }
}
