//! Two packs, effects on any rank, calling the last card and several cards in a turn, as `docs/rules.md` settles them.

use super::*;
use crate::GameKind;

fn effects(game: &Eights) -> MoveEffects {
    game.view(None).effects
}

#[test]
fn twins_are_listed_once_and_played_one_at_a_time() {
    let game = table("9H", &["3H 3H 8S", "4H KD"]).rules("packs=2").after("8S:H 4H");
    assert_eq!(game.moves(), "3H");
    let game = game.after("3H");
    assert_eq!((game.held(0), game.outcome()), (cards("3H"), None));
}

#[test]
fn a_wild_card_whose_twin_is_still_held_names_a_suit() {
    assert_eq!(table("9H", &["8S 8S", "KD"]).rules("packs=2").moves(), "8S:S 8S:H 8S:D 8S:C");
}

#[test]
fn with_wild_jacks_an_eight_is_an_ordinary_card() {
    let game = table("9H", &["JS 8S 8H", "3H 3C"]).rules("wild=jack");
    assert_eq!(game.moves(), "JS:S JS:H JS:D JS:C 8H");
    assert_eq!(game.refusal("8H:C"), "only a jack names a suit, and 8♥ is none");
    assert_eq!(game.after("JS:C").refusal("3H"), "3♥ is neither of the named suit, ♣, nor a jack");
    assert_eq!(table("9H", &["4H", "JS JS 8S"]).rules("wild=jack packs=2").after("4H").points(), 108);
}

#[test]
fn the_starter_is_never_wild() {
    let starter = |deal| Eights::new(4, &options("mau-mau hand=6"), &Secret::derive(0, deal)).view(None).top.rank();
    assert!((0..200).map(starter).all(|rank| rank != Rank::Jack));
    assert!((0..200).map(starter).any(|rank| rank == Rank::Eight));
}

#[test]
fn any_rank_can_skip_reverse_or_play_again() {
    let after = |rule| table("9H", &["5H KS", "KD", "KC", "QC"]).rules(rule).after("5H");
    assert_eq!(["skip=5", "reverse=5", "again=5", "skip=6"].map(|rule| after(rule).mover()), [2, 3, 0, 1]);
    assert!(effects(&after("again=5")).again && !after("again=5").turn_goes_on("5H".parse().unwrap()));
}

#[test]
fn playing_again_is_a_new_turn_with_its_own_draws() {
    let game = table("9H", &["KS", "KD"]).stock("5H 3C").rules("again=5 draw_limit=1").after("draw 5H");
    assert_eq!(game.moves(), "draw");
}

#[test]
fn a_debt_is_passed_on_only_by_the_rank_that_made_it() {
    let game = table("9H", &["JH KS", "2H JD KD", "KC"]).stock("3C 4C 5C 6C 7C 9C 10C");
    let stacking = game.clone().rules("twos=stack draw=jack draw_count=3 draw_stacks=true").after("JH");
    assert_eq!(stacking.moves(), "JD draw");
    assert_eq!(effects(&stacking.after("JD draw")).took, took(2, 6));
    assert_eq!(effects(&game.rules("twos=stack draw=jack draw_count=3").after("JH")).took, took(1, 3));
}

#[test]
fn the_call_comes_first_among_the_plays_that_leave_one_card() {
    let game = table("9H", &["3H KS", "KD"]).stock("3C 4C 5C").rules("last_card=2");
    assert_eq!(game.moves(), "3H:call:H 3H draw");
    assert_eq!(game.clone().after("3H:call:H").held(0), cards("KS"));
    assert_eq!(game.refusal("3H:call:S"), "only an eight names a suit, and 3♥ is none");
    assert_eq!(
        game.after("draw").refusal("3H:call:H"),
        "the last card is called with the play that leaves you one card"
    );
    assert_eq!(table("9H", &["3H KS", "KD"]).refusal("3H:call:H"), "nobody calls the last card at this table");
    assert_eq!(table("9H", &["8H KS", "KD"]).rules("last_card=2").after("8H:call:S").view(None).suit, Suit::Spades);
}

#[test]
fn forgetting_to_call_is_paid_for_before_the_card_takes_effect() {
    let game = table("9H", &["2H KS", "KD"]).stock("3C 4C 5C").rules("last_card=2 twos=draw").after("2H");
    assert_eq!((effects(&game).forgot, effects(&game).took), (took(0, 2), took(1, 1)));
    assert_eq!(game.held(0), cards("KS 3C 4C"));
}

#[test]
fn a_card_that_promises_more_must_be_followed_by_its_rank() {
    let game = table("9H", &["5S 3H 5H 8D 5C", "KD"]).stock("3C").rules("several=true");
    assert_eq!(game.moves(), "3H 5H 5H:more:H 8D:S 8D:H 8D:D 8D:C draw");
    assert_eq!(game.refusal("3H:more:H"), "you hold no other three");
    assert_eq!(game.refusal("8D:more:D"), "a wild card is played by itself");
    let game = game.after("5H:more:H");
    assert_eq!(game.moves(), "5S 5S:more:S 5C 5C:more:C");
    assert!(["draw", "pass", "3H", "8D:S"].iter().all(|name| game.refusal(name) == "you must go on with another five"));
    assert!(game.turn_goes_on("5H:more:H".parse().unwrap()));
    assert_eq!(game.after("5C").mover(), 1);
}

#[test]
fn going_out_with_a_pair_needs_no_call() {
    assert_eq!(
        table("9H", &["5H 5C", "KD"]).stock("3C").rules("switch").after("5H:more:H 5C").ending(),
        (vec![0], OUT)
    );
}

#[test]
fn the_effects_of_several_cards_add_up() {
    let after = |rule: &str, moves| {
        table("9H", &["5H 5C 5D 5S KS QS", "KD", "KC", "QC"]).rules(&format!("several=true {rule}")).after(moves)
    };
    let (two, four) = ("5H:more:H 5C", "5H:more:H 5C:more:C 5D:more:D 5S");
    assert_eq!((after("skip=5", two).mover(), effects(&after("skip=5", two)).also_skipped), (3, 1));
    assert_eq!(after("skip=5", four).mover(), 0, "nobody is skipped by their own cards");
    assert_eq!((after("reverse=5", two).mover(), effects(&after("reverse=5", two)).reversed), (1, false));
    assert_eq!(after("draw=5 draw_stacks=true", four).view(None).debt, 8);
}

#[test]
fn leaving_in_the_middle_of_several_cards_leaves_an_ordinary_pile() {
    let game = table("9H", &["2H 2C KS", "3H KD", "KC"]).stock("3C").rules("switch").after("2H:more:H").without(0);
    assert_eq!((game.view(None).debt, game.moves().as_str()), (0, "3H:call:H 3H draw"));
}

#[test]
fn rules_that_cannot_be_played_are_refused_with_the_reason() {
    for (seats, rules, reason) in [
        (2, "skip=8", "the options wild and skip are both for the eight: change one"),
        (2, "family reverse=queen", "the options reverse and queens_skip are both for the queen: change one"),
        (2, "family short_pack=true", "the option twos needs a two, and a short pack has none"),
        (
            2,
            "twos=draw draw_count=5",
            "the option draw_count is for the draw card, and there is none: name its rank with draw",
        ),
        (4, "mau-mau hand=7", "with 32 cards, 4 players can be dealt 6 each at most"),
        (8, "mau-mau packs=2 hand=7", "with 64 cards, 8 players can be dealt 6 each at most"),
    ] {
        let refusal = GameKind::named("eights").unwrap().check_table(seats, &options(rules)).unwrap_err();
        assert_eq!(refusal.to_string(), reason);
    }
}

#[test]
fn bots_call_their_last_card_and_shed_a_whole_rank() {
    let rng = &mut Rng::with_seed(1);
    for (hand, expected) in [("3H KS", "3H:call:H"), ("3H 3S KS", "3H:more:H")] {
        let position = table("9H", &[hand, "KD"]).stock("3C").rules("switch").position;
        assert_eq!([position.random_move(rng), position.greedy_move()].map(|made| made.to_string()), [expected; 2]);
    }
}
