//! Each house rule and each of its corners, as `docs/rules.md` settles them.

use super::*;

const FAMILY: &str = "twos=stack queens_skip=true aces_reverse=true reshuffle=true";

#[test]
fn twos_queens_and_aces_are_ordinary_unless_a_rule_says_otherwise() {
    let game = table("9H", &["2H KS", "QH KD", "AH KC"]).stock("3C 4C").after("2H QH AH");
    assert_eq!((game.mover(), game.view(None).counts), (0, vec![1, 1, 1]));
}

#[test]
fn the_largest_deal_leaves_a_starter_and_a_stock() {
    let view = Eights::new(4, &options("hand=10"), &Secret::derive(0, 0)).view(None);
    assert_eq!((view.counts, view.stock), (vec![10; 4], 11));
}

#[test]
fn a_special_starter_does_nothing() {
    for rank in [Rank::Ace, Rank::Two, Rank::Queen] {
        let mut deals = (0..).map(|number| Eights::new(3, &options(FAMILY), &Secret::derive(0, number)));
        let game = deals.find(|game| game.view(None).top.rank() == rank).unwrap();
        let view = game.view(None);
        assert_eq!((game.mover(), view.debt, view.reversed, view.counts), (0, 0, false, vec![5; 3]));
    }
}

#[test]
fn a_special_last_card_wins_and_does_nothing_else() {
    for (last, twos) in [("2H", "draw"), ("2H", "stack"), ("QH", "off"), ("AH", "off")] {
        let game = table("9H", &[last, "KD", "KC"]).stock("3C 4C").rules(&format!("{FAMILY} twos={twos}")).after(last);
        let view = game.view(None);
        assert_eq!(game.ending(), (vec![0], OUT));
        assert_eq!((view.counts, view.debt, view.effects), (vec![0, 1, 1], 0, MoveEffects::default()));
    }
}

#[test]
fn a_queen_skips_the_next_player() {
    let game = table("9H", &["QH KS", "KD", "KC"]).rules("queens_skip=true").after("QH");
    assert_eq!((game.mover(), game.view(None).effects.skipped), (2, Some(seat(1))));
}

#[test]
fn with_two_players_a_queen_gives_another_turn() {
    assert_eq!(table("9H", &["QH KS", "KD"]).rules("queens_skip=true").after("QH").mover(), 0);
}

#[test]
fn a_queen_skips_a_player_and_not_an_empty_seat() {
    assert_eq!(table("9H", &["QH KS", "KH", "KD", "KC"]).rules("queens_skip=true").without(1).after("QH").mover(), 3);
}

#[test]
fn a_skipped_turn_is_no_pass() {
    let game = table("9H", &["QH KS", "3H", "KC"]).rules("queens_skip=true").after("QH pass pass");
    assert_eq!(game.moves(), "3H");
}

#[test]
fn an_ace_turns_play_round_until_the_next_ace() {
    let game = table("9H", &["AH KS", "KD", "AS KC", "3H 4D"]).rules("aces_reverse=true").after("AH");
    assert!(game.view(None).reversed && game.view(None).effects.reversed);
    let game = game.after("3H");
    assert!(game.mover() == 2 && game.view(None).reversed && !game.view(None).effects.reversed);
    let game = game.after("pass pass pass");
    assert_eq!(game.mover(), 3);
    assert_eq!(table("9H", &["AH KS", "KD", "AS KC"]).rules("aces_reverse=true").after("AH AS").mover(), 0);
}

#[test]
fn with_two_players_an_ace_changes_nothing() {
    assert_eq!(table("9H", &["AH KS", "KD"]).rules("aces_reverse=true").after("AH").mover(), 1);
}

#[test]
fn a_two_costs_the_next_player_two_cards_and_the_turn() {
    let game = table("9H", &["2H KS", "2D", "KC"]).stock("3C 4C 5C").rules("twos=draw").after("2H");
    assert_eq!((game.held(1), game.mover(), game.view(None).effects.took), (cards("2D 3C 4C"), 2, took(1, 2)));
}

#[test]
fn stacked_twos_grow_a_debt_that_one_draw_pays() {
    let game = table("9H", &["2H KS", "2D KD", "KC"]).stock("3C 4C 5C 6C 7C").rules("twos=stack").after("2H 2D");
    assert_eq!((game.view(None).debt, game.moves().as_str()), (4, "draw"));
    let game = game.after("draw");
    assert_eq!((game.held(2), game.mover(), game.view(None).debt), (cards("KC 3C 4C 5C 6C"), 0, 0));
    assert!(!game.turn_goes_on(Move::Draw));
}

#[test]
fn an_eight_does_not_answer_a_stacked_two() {
    let game = table("9H", &["2H KS", "8D 3H 2C"]).stock("3C 4C").rules("twos=stack").after("2H");
    assert_eq!(game.moves(), "2C draw");
    assert_eq!(game.refusal("8D:S"), "you owe 2 from the stock: only a two passes that on");
}

#[test]
fn a_debt_larger_than_the_stock_is_forgiven() {
    let game = table("9H", &["2H KS", "2D KD", "KC"]).stock("3C").rules("twos=stack").after("2H 2D draw");
    assert_eq!((game.held(2), game.view(None).effects.took, game.view(None).debt), (cards("KC 3C"), took(2, 1), 0));
}

#[test]
fn a_debt_larger_than_the_stock_is_paid_from_the_reshuffled_pile() {
    let game = table("9H", &["2H KS", "2D KD", "KC"]).stock("3C").buried("4S 5S").rules(FAMILY).after("2H 2D draw");
    let view = game.view(None);
    assert_eq!((view.effects.took, view.effects.reshuffled, view.stock), (took(2, 4), true, 1));
}

#[test]
fn a_debt_on_an_empty_stock_costs_the_turn_and_blocks_nothing() {
    let game = table("9H", &["2H KS", "3H KD"]).rules("twos=stack").after("2H");
    assert_eq!(game.moves(), "pass");
    assert_eq!(game.after("pass pass").moves(), "3H");
}

#[test]
fn a_debt_is_paid_in_full_whatever_the_draw_limit() {
    let game = table("9H", &["2H KS", "KD"]).stock("3C 4C 5C").rules("twos=stack draw_limit=1").after("2H draw");
    assert_eq!(game.held(1), cards("KD 3C 4C"));
}

#[test]
fn a_debt_leaves_with_the_player_who_owes_it() {
    let owing = table("9H", &["2H KS", "KD", "3H KC"]).stock("3C 4C").rules("twos=stack").after("2H");
    assert_eq!(owing.clone().without(1).moves(), "3H draw");
    assert_eq!(owing.without(2).view(None).debt, 2);
}

#[test]
fn at_the_draw_limit_a_player_plays_if_possible_and_else_passes() {
    let game = table("9H", &["KS", "KD"]).stock("3C 4C 5C 6H 7C").rules("draw_limit=2").after("draw");
    assert_eq!(game.view(None).draws_left, Some(1));
    let game = game.after("draw");
    assert_eq!((game.moves(), game.refusal("draw")), ("pass".into(), "you may draw only 2 in a turn".into()));
    assert_eq!(game.after("pass draw draw").moves(), "6H");
}

#[test]
fn a_pass_does_not_count_toward_blocked_while_the_stock_lasts() {
    let game =
        table("9H", &["KS", "QD"]).stock("3C 4C 5C").rules("draw_limit=1").after("draw pass draw pass draw pass");
    assert_eq!(game.outcome(), None);
    assert_eq!(game.after("pass").ending(), (vec![1], BLOCKED));
}

#[test]
fn the_pile_under_its_top_card_becomes_the_stock() {
    let game = table("9H", &["KS", "KD"]).stock("3C").buried("4S 5S").rules("reshuffle=true").after("draw");
    assert_eq!(Cards::from(game.stock_cards()), cards("4S 5S"));
    assert!(game.view(None).effects.reshuffled && game.view(None).top.name() == "9H");
}

#[test]
fn a_reshuffle_keeps_the_named_suit() {
    let game = table("9H", &["8S KS", "KD"]).rules("reshuffle=true").after("8S:D");
    assert_eq!((game.stock_cards(), game.moves()), (listed("9H").collect(), "KD draw".into()));
}

#[test]
fn with_nothing_to_reshuffle_the_game_can_block() {
    let game = table("9H", &["KS", "AD"]).rules("reshuffle=true").after("pass pass");
    assert_eq!(game.ending(), (vec![1], BLOCKED));
}

#[test]
fn players_who_pass_the_same_cards_round_for_ever_run_out_of_reshuffles() {
    let mut game = table("9H", &["2H 3H 4H", "5H 6H 7H"]).rules("reshuffle=true");
    let mut reshuffles = 0;
    while game.turn().is_some() {
        game.apply(game.legal().last().unwrap()).unwrap();
        reshuffles += u8::from(game.view(None).effects.reshuffled);
    }
    assert_eq!(reshuffles, MAX_RESHUFFLES);
}
