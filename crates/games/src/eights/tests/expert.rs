//! What `strong` and `expert` know, and that they are as good as their names.

use sha2::{Digest, Sha256};

use super::*;
use crate::dyn_game::GameAdapter;
use crate::{DynGame, GameKind};

fn ask_bot(play: &dyn DynGame, bot: &str, seed: u64) -> smol_str::SmolStr {
    play.ask_bot(bot, &mut Rng::with_seed(seed)).unwrap().make()
}

/// A bot's score in paired deals against `greedy` in every other seat, and the median length of the games.
fn against_greedy(bot: &str, seats: usize, rules: &str, deals: u64) -> (f32, usize) {
    let (mut score, mut lengths) = (0.0, Vec::new());
    for (deal, own) in (0..deals).flat_map(|deal| Seat::all(seats).map(move |own| (deal, own))) {
        let mut play =
            GameKind::named("eights").unwrap().start(seats, &options(rules), &Secret::derive(2, deal)).unwrap();
        let moves = std::iter::from_fn(|| {
            let turn = play.turn()?;
            Some(play.play(turn, &ask_bot(&*play, if turn == own { bot } else { "greedy" }, deal)).unwrap())
        });
        lengths.push(moves.count());
        score += play.outcome().unwrap().share(own);
    }
    lengths.sort();
    (score / lengths.len() as f32, lengths[lengths.len() / 2])
}

#[test]
fn its_move_does_not_change_when_the_hidden_cards_do() {
    let rng = &mut Rng::with_seed(1);
    for deal in 0..40 {
        let seats = 2 + deal as usize % 3;
        let opening = Eights::new(seats, &Options::default(), &Secret::derive(3, deal));
        let (mut game, mut moves) = (opening.clone(), Vec::new());
        while game.turn().is_some() && (moves.len() < 12 || game.position.playable().is_empty()) {
            moves.push((game.position.turn, game.apply(game.position.random_move(rng)).unwrap()));
        }
        let Some(own) = game.turn() else { continue };

        // The same deal, with the cards that are still unseen in other places.
        let unseen: Vec<_> = game.position.unseen().iter().collect();
        let mut mixed = unseen.clone();
        rng.shuffle(&mut mixed);
        let swap = |card| unseen.binary_search(&card).map_or(card, |place| mixed[place]);
        let mut twin = opening.clone();
        twin.position.hands = opening.position.hands.map(|hand| hand.iter().map(swap).collect());
        twin.position.stock = Stock::of(opening.stock_cards().into_iter().map(swap));

        let [one, other] = [opening, twin].map(|opening| {
            let mut play = GameAdapter::new(opening, seats);
            moves.iter().for_each(|(seat, made)| drop(play.play(*seat, &made.to_string()).unwrap()));
            play
        });
        let rival = Some(game.position.playing.after(own, false));
        assert!(one.view(Some(own)) == other.view(Some(own)) && one.view(rival) != other.view(rival));
        for bot in ["strong", "expert"] {
            assert_eq!(ask_bot(&one, bot, deal), ask_bot(&other, bot, deal));
        }
    }
}

#[test]
fn an_imagined_position_agrees_with_the_real_one_in_all_that_is_known() {
    let rng = &mut Rng::with_seed(1);
    for deal in 0..200 {
        let rules = [
            "",
            "twos=stack draw_limit=2 aces_reverse=true",
            "reshuffle=true twos=draw hand=10",
            "mau-mau",
            "switch packs=2",
        ][deal % 5];
        let mut game = Eights::new(4, &options(rules), &Secret::derive(4, deal as u64));
        let mut play = GameAdapter::new(game.clone(), 4);
        while let Some(turn) = game.turn() {
            let known =
                |at: &Position| (at.view(Some(turn)), at.buried, at.playing, at.draws, at.passes, at.reshuffles);
            let imagined = Position::determinize(&play.history_of(turn), rng);
            assert_eq!(known(&imagined), known(&game.position));
            assert!(imagined.legal().eq(game.legal()));
            if rng.u8(..60) == 0 {
                game.resign(turn);
                play.resign(turn).unwrap();
            } else {
                let made = game.apply(game.position.random_move(rng)).unwrap();
                play.play(turn, &made.to_string()).unwrap();
            }
        }
    }
}

#[test]
fn it_beats_greedy_clearly() {
    assert!(against_greedy("expert", 2, "", 25).0 > 0.65);
}

#[test]
fn it_beats_greedy_under_the_family_rules() {
    assert!(against_greedy("expert", 2, "family", 8).0 > 0.6);
}

#[test]
fn strong_beats_greedy_in_short_games() {
    let (score, moves) = against_greedy("strong", 2, "", 150);
    assert!(score > 0.6 && moves < 40, "{score} in {moves} moves");
    for rules in ["mau-mau", "switch packs=2"] {
        assert!(against_greedy("strong", 2, rules, 150).0 > 0.5, "{rules}");
    }
}

/// A change that alters this fingerprint, even one to how random numbers are used, means that the training command no
/// longer gives the stored weights: train the networks again, and measure them.
#[test]
fn training_learns_and_is_what_it_was_for_the_stored_weights() {
    let mut trainer = Trainer::new(NetworkKind::Duel);
    let scores = [0; 4].map(|_| trainer.train(1024, 1.0));
    assert!(scores[3] > scores[0] + 0.1, "{scores:?}");
    assert_eq!(hex::encode(&Sha256::digest(trainer.weights())[..8]), "90a3bd4f06e759cb");
}
