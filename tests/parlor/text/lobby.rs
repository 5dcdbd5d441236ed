//! Names, tables and company in text.

use serde_json::json;

use super::text_client::{TextClient, all_play_until, last_word};
use crate::support::Server;

#[test]
fn a_taken_name_is_answered_with_the_way_back_and_a_free_one() {
    let server = Server::start();
    let token = TextClient::named(&server, "ann").token.clone();
    let mut other = TextClient::stranger(&server);
    other.ask("ann", "ann TOKEN");
    other.until("such as ann2");
    other.ask("Mary Ann", "one word");
    other.ask(&format!("ann {token}"), "Welcome back, ann");
}

#[test]
fn whoever_returns_is_told_how_their_games_ended() {
    let server = Server::start();
    let (mut ann, mut bob) = (TextClient::named(&server, "ann"), TextClient::named(&server, "bob"));
    let table = ann.opens("new ttt");
    bob.ask("join", "It is ann's turn");
    ann.ask("quit", "Your seat is kept");
    bob.until("ann has lost the connection");
    bob.types("leave");
    bob.ask("yes", "ann wins");
    let mut back = TextClient::stranger(&server);
    back.ask(&format!("ann {}", ann.token), &format!("Tic-tac-toe against bob: won by forfeit (replay {table})"));
}

#[test]
fn a_script_may_begin_with_a_byte_order_mark() {
    TextClient::stranger(&Server::start()).ask("\u{feff}ann", "Hello, ann.");
}

#[test]
fn an_invitation_is_asked_for() {
    let server = Server::with(&[("--invitation", "sesame")]);
    let mut ann = TextClient::stranger(&server);
    ann.ask("ann", "need an invitation");
    ann.ask("barley", "invitation again");
    ann.ask("sesame", "Hello, ann");
}

#[test]
fn a_link_code_brings_a_renamed_player_to_another_device() {
    let server = Server::start();
    let mut ann = TextClient::named(&server, "ann");
    ann.ask("name Anna", "You are Anna");
    ann.ask("link", "other device");
    let line = ann.until("link ");
    TextClient::stranger(&server).ask(&line, "Anna");
}

#[test]
fn the_lobby_shows_rules_and_hides_private_tables() {
    let server = Server::start();
    let mut ann = TextClient::named(&server, "ann");
    let (private, public) = (ann.opens("new ttt private"), ann.opens("new crazy eights 3 family"));
    let mut bob = TextClient::named(&server, "bob");
    bob.ask("tables", &format!("1. {public} Crazy Eights (family rules) with ann: 2 seats free."));
    bob.ask("join 1", "Waiting for 1 more player");
    bob.ask("rules", "After a queen");
    assert!(!bob.seen.contains(&private));
    bob.ask("start", "Sorry");
    ann.until("bob sits down");
    ann.ask("remove BOB", "bob leaves");
    bob.until("no longer at table");
    ann.ask("bot random", "random sits down");
    ann.ask("start", "Your turn");
}

#[test]
fn the_last_house_rules_are_kept_until_others_are_named() {
    let server = Server::start();
    let mut ann = TextClient::named(&server, "ann");
    let options = |ann: &mut TextClient, line: &str| {
        let (table, mut watcher) = (ann.opens(line), server.player(&format!("w{}", ann.seen.len())));
        watcher.ok(json!({"type": "watch", "table": table}));
        json!(watcher.state(&table, |_| true).options)
    };
    assert_eq!(options(&mut ann, "new eights hand=7 clock=5"), json!({"hand": 7, "clock": 5}));
    assert_eq!(options(&mut ann, "new eights"), json!({"hand": 7}));
    assert_eq!(options(&mut ann, "new eights plain"), json!({}));
}

#[test]
fn no_control_character_reaches_another_terminal() {
    let server = Server::start();
    let mut mallory = TextClient::stranger(&server);
    mallory.ask("mal\x1b[2J", "Sorry");
    mallory.ask("mal", "Hello");
    let table = mallory.opens("new ttt");
    let mut ann = TextClient::named(&server, "ann");
    ann.ask(&format!("join {table}"), "turn");
    mallory.ask("\x1b[2J\x07", "is no command");
    mallory.ask("say a\x1b]0;title\x07 \u{202e}b\u{9b}2J", "You say");
    ann.until("mal says: a");
    for screen in [&ann.seen, &mallory.seen] {
        assert!(!screen.contains(|c: char| c != '\n' && c.is_control() || c == '\u{202e}'), "{screen:?}");
    }
}

#[test]
fn a_muted_player_is_not_heard() {
    let server = Server::start();
    let (mut ann, mut bob) = (TextClient::named(&server, "ann"), TextClient::named(&server, "bob"));
    let table = ann.opens("new ttt");
    bob.ask(&format!("join {table}"), "turn");
    ann.ask("mute bob", "Muted: bob");
    bob.ask("say first", "You say");
    ann.ask("unmute bob", "Nobody is muted");
    bob.types("say second");
    assert_eq!(last_word(&ann.until("bob says")), "second");
}

#[test]
fn a_game_between_people_shows_in_the_leaderboard_and_the_profile() {
    let server = Server::start();
    let mut clients = [TextClient::named(&server, "ann"), TextClient::named(&server, "bob")];
    let table = clients[0].opens("new ttt");
    clients[1].types(&format!("join {table}"));
    all_play_until(&mut clients, "Type again");
    let [ann, _] = &mut clients;
    assert!(ann.ask("leaderboard", "1. ann").contains("(provisional); won 1, drawn 0, lost 0"));
    assert!(ann.ask("profile bob", "against ann: lost").contains(&table));
}
