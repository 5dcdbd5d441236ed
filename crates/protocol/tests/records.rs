//! `Record::replay` on stored records, whole and tampered with. Those in `records/` were made by a separate
//! implementation of the rules, and must replay for as long as their formats are read.

use games::{GAMES, OptionDomain, Rng, Secret};
use protocol::{Frame, GameResult, Move, Options, Record, RecordError, View};
use serde_json::{Value, json};

fn plain() -> Value {
    serde_json::from_str(include_str!("records/format-1-plain.json")).unwrap()
}

fn ttt() -> Value {
    let moves: Vec<_> = (0..).zip("14253".chars()).map(|(n, square)| json!({"seat": n % 2, "move": square})).collect();
    let result = json!({"winners": [0], "reason": "line", "secret": null});
    changed(plain(), [("/game", json!("ttt")), ("/seal", json!(null)), ("/moves", json!(moves)), ("/result", result)])
}

fn changed<const N: usize>(mut record: Value, changes: [(&str, Value); N]) -> Value {
    for (pointer, value) in changes {
        *record.pointer_mut(pointer).unwrap() = value;
    }
    record
}

fn replay(record: Value) -> Result<Vec<Frame>, RecordError> {
    serde_json::from_value::<Record>(record).unwrap().replay()
}

#[track_caller]
fn flaw(pointer: &str, value: Value) -> String {
    replay(changed(plain(), [(pointer, value)])).unwrap_err().to_string()
}

fn first_moves(count: usize) -> Vec<Value> {
    plain()["moves"].as_array().unwrap()[..count].to_vec()
}

#[test]
fn a_record_gives_the_deal_and_a_frame_for_each_move() {
    let frames = replay(plain()).unwrap();
    assert_eq!(frames.len(), 20);
    assert!(frames[0].last.is_none() && frames[0].turn.is_some() && frames[19].turn.is_none());
    let held = |view: &View| json!(view)["hand"].as_array().unwrap().len();
    let hands = |frame: &Frame| [held(&frame.views[0]), held(&frame.views[1])];
    assert_eq!([hands(&frames[0]), hands(&frames[19])], [[5, 5], [9, 0]]);
    assert_eq!(replay(ttt()).unwrap().len(), 6);
}

#[test]
fn a_record_with_house_rules_replays_from_its_secret_alone() {
    let record: Value = serde_json::from_str(include_str!("records/format-1-house-rules.json")).unwrap();
    let frames = replay(record.clone()).unwrap();
    let seen = |happened: fn(&games::eights::View) -> bool| {
        frames.iter().any(|frame| matches!(&frame.views[0], View::Eights(view) if happened(view)))
    };
    assert!(seen(|view| view.effects.reshuffled) && seen(|view| view.effects.skipped.is_some()));
    assert!(seen(|view| view.reversed) && seen(|view| view.debt == 4) && seen(|view| view.draws_left == Some(0)));
    assert!(matches!(replay(changed(record, [("/options/reshuffle", json!(false))])), Err(RecordError::Move { .. })));
}

#[test]
fn a_record_of_six_with_two_packs_replays_and_needs_the_second_format() {
    let record: Record = serde_json::from_str(include_str!("records/format-2-six-players.json")).unwrap();
    assert_eq!(record.replay().unwrap().len(), record.moves.len() + 1);
    assert_eq!(Record::format_for(&record.options), 2);
    let released: Record = serde_json::from_str(include_str!("records/format-1-house-rules.json")).unwrap();
    assert_eq!(Record::format_for(&released.options), 1);
}

#[test]
fn the_record_of_any_game_under_any_options_verifies() {
    let rng = &mut Rng::with_seed(1);
    let mut verified = 0;
    for (kind, deal) in GAMES.iter().flat_map(|kind| (0..200).map(move |deal| (kind, deal))) {
        let any_value = |spec: &games::OptionSpec| match spec.domain {
            _ if rng.bool() => json!(spec.default),
            OptionDomain::Boolean => json!(rng.bool()),
            OptionDomain::Integer { min, max, .. } => json!(rng.i64(min..=max)),
            OptionDomain::Choice(words) => json!(rng.choice(words)),
        };
        let values = kind.spec.options.iter().map(any_value).map(|value| serde_json::from_value(value).unwrap());
        let options: Options = kind.spec.options.iter().map(|spec| spec.name).zip(values).collect();
        let (seats, secret) = (rng.usize(kind.spec.all_seats()), Secret::derive(1, deal));
        let Ok(mut play) = kind.start(seats, &options, &secret) else { continue };
        let moves = std::iter::from_fn(|| {
            let (seat, name) = (play.turn()?, play.fallback(rng)?);
            Some(Move::new(seat, play.play(seat, &name).unwrap().name))
        });
        let record = Record {
            format: Record::format_for(&options),
            game: kind.name().into(),
            options,
            players: vec!["ann".into(); seats],
            seal: Some(secret.seal()),
            moves: moves.collect(),
            result: GameResult::new(play.outcome().unwrap(), Some(secret.reveal().into())),
            ..serde_json::from_value(plain()).unwrap()
        };
        assert_eq!(replay(json!(record)).err(), None, "{record:?}");
        verified += usize::from(record.format == 2);
    }
    assert!(verified > 20, "{verified}");
}

#[test]
fn a_record_is_written_as_it_was_read() {
    assert_eq!(json!(serde_json::from_value::<Record>(plain()).unwrap()), plain());
}

#[test]
fn a_newer_format_is_refused() {
    assert_eq!(
        flaw("/format", json!(3)),
        "the record has format 3, and this parlor reads formats 1 to 2: use a newer one"
    );
}

#[test]
fn an_unknown_game_option_or_number_of_players_is_refused() {
    assert!(flaw("/game", json!("go")).starts_with("there is no game"));
    assert!(flaw("/options", json!({"jokers": true})).starts_with(r#"there is no option "jokers""#));
    assert!(flaw("/options", json!({"hand": 40})).starts_with("the option hand must be"));
    assert!(flaw("/players", json!(["ann"])).ends_with("2 to 8 players, not 1"));
}

#[test]
fn the_secret_must_be_there_and_match_the_seal() {
    assert!(flaw("/result/secret", json!(null)).ends_with("the result has no secret"));
    assert!(flaw("/result/secret", json!("abc")).ends_with("64 lower-case hex digits"));
    assert!(flaw("/result/secret", json!("0".repeat(64))).starts_with("the seal is not"));
    assert!(flaw("/seal", json!(null)).starts_with("the seal is not"));
}

#[test]
fn a_wrong_move_is_named_with_its_reason() {
    assert_eq!(flaw("/moves/2/move", json!("10S")), r#"move 3 ("10S" by seat 1) is wrong: you do not hold 10♠"#);
    assert!(flaw("/moves/2/seat", json!(0)).ends_with("it is not the turn of seat 0"));
    assert!(flaw("/moves/2/move", json!("\u{1b}[2J")).starts_with(r#"move 3 ("\u{1b}[2J" by seat 1)"#));
    assert!(flaw("/moves/2", json!({"seat": 3, "move": "resign"})).ends_with("seat 3 is not playing"));
    let one_more = [first_moves(19), first_moves(1)].concat();
    assert!(flaw("/moves", json!(one_more)).ends_with("the game is over"));
}

#[test]
fn the_result_must_follow_from_the_moves() {
    assert!(flaw("/moves", json!(first_moves(18))).ends_with("not over after its 18 moves"));
    assert!(flaw("/result/winners", json!([0])).contains(r#"lead to the winners [1] by "out""#));
    assert!(flaw("/result/winners", json!([1, 1])).starts_with("the result is wrong"));
    assert!(flaw("/result/reason", json!("blocked")).ends_with(r#"says the winners [1] by "blocked""#));
}

#[test]
fn a_resignation_out_of_turn_ends_in_a_forfeit() {
    let moves = json!([{"seat": 0, "move": "draw", "timeout": true}, {"seat": 1, "move": "resign"}]);
    let changes = [("/moves", moves), ("/result/winners", json!([0])), ("/result/reason", json!("forfeit"))];
    assert_eq!(replay(changed(plain(), changes)).unwrap().len(), 3);
}

#[test]
fn only_an_unfinished_game_can_have_been_closed() {
    let closed = changed(plain(), [("/result/winners", json!([])), ("/result/reason", json!("closed"))]);
    assert!(matches!(replay(closed.clone()), Err(RecordError::Result { .. })));
    assert_eq!(replay(changed(closed.clone(), [("/moves", json!(first_moves(4)))])).unwrap().len(), 5);
    let undealt = [("/moves", json!([])), ("/started", json!(null)), ("/seal", json!(null))];
    assert_eq!(replay(changed(closed, undealt)), Ok(Vec::new()));
}
