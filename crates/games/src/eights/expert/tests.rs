//! The parts of `expert` that can be right or wrong, and not just stronger or weaker.

use super::super::{Cards, House, Position, Suit, Twos};
use super::endgame::{self, Against};
use super::network::choices;
use super::scene::Scene;
use super::tells::Style;
use super::*;

const FAMILY: House =
    House { twos: Twos::Stack, queens_skip: true, aces_reverse: true, reshuffle: true, ..House::PLAIN };

/// Visits each moment of some games in which `bot` plays every seat.
fn watch(seats: usize, house: House, bot: fn(&Position, &mut Rng) -> Move, mut visit: impl FnMut(&Scene, &mut Rng)) {
    let rng = &mut Rng::with_seed(1);
    for _ in 0..100 {
        let mut scene = Scene::at_the_deal(Position::deal(seats, house, rng));
        while scene.position.outcome.is_none() {
            visit(&scene, rng);
            scene.make(bot(&scene.position, rng), rng);
        }
    }
}

/// The next player's style as the player in turn reads it, and whether the real hand fits what is read.
fn reading(scene: &Scene) -> (Style, bool) {
    let position = &scene.position;
    let rival = position.playing.after(position.turn, false);
    let (style, sketch) = scene.tells.of(rival).read(position.unseen());
    let (hand, mut needed) = (position.hands[rival.index()], 0);
    let fits = sketch.batches().iter().all(|batch| {
        needed += usize::from(batch.count);
        (hand & batch.among).len() >= needed
    });
    (style, fits && needed == hand.len())
}

#[test]
fn what_is_read_of_a_tidy_player_is_always_true() {
    let drawing = House { twos: Twos::Draw, draw_limit: 1, reshuffle: true, ..House::PLAIN };
    for (seats, house) in [(2, House::PLAIN), (4, House::PLAIN), (3, FAMILY), (2, drawing)] {
        watch(
            seats,
            house,
            |position, _| position.greedy_move(),
            |scene, _| assert_eq!(reading(scene), (Style::Tidy, true)),
        );
    }
}

#[test]
fn a_broken_habit_is_noticed() {
    let styles = |bot| {
        let mut seen = [false; 3];
        watch(2, House::PLAIN, bot, |scene, _| seen[reading(scene).0 as usize] = true);
        seen
    };
    assert_eq!(styles(Position::random_move), [false, true, true], "random is not tidy, but it is never wily");
    assert!(styles(|position, rng| rng.choice(position.legal().collect::<Vec<_>>()).unwrap())[Style::Wily as usize]);
}

#[test]
fn a_redeal_changes_nothing_in_sight_and_keeps_to_the_tells() {
    watch(2, FAMILY, Position::random_move, |scene, rng| {
        let (mut redealt, viewer) = (*scene, scene.position.turn());
        redealt.redeal(rng);
        assert_eq!(redealt.position.view(viewer), scene.position.view(viewer));
        assert!(reading(&redealt).1 || scene.position.reshuffles > 0);
    });
}

#[test]
fn the_chance_that_a_rival_can_follow_is_borne_out() {
    let (mut foretold, mut happened) = ([0.0; 2], [0.0; 2]);
    watch(
        2,
        House::PLAIN,
        |position, _| position.greedy_move(),
        |scene, _| {
            let position = &scene.position;
            let rival = position.playing.after(position.turn, false);
            let (_, sketch) = scene.tells.of(rival).read(position.unseen());
            for suit in Suit::ALL.map(Cards::of_suit) {
                let chance = sketch.chance_of_any(suit);
                foretold[usize::from(chance > 0.6)] += chance;
                happened[usize::from(chance > 0.6)] += f32::from(!(position.hands[rival.index()] & suit).is_empty());
            }
        },
    );
    assert!(
        foretold.iter().zip(happened).all(|(sum, count)| (sum / count - 1.0).abs() < 0.15),
        "{foretold:?} {happened:?}"
    );
}

#[test]
fn a_proved_win_is_won_whatever_the_rival_does() {
    let mut proofs = 0;
    watch(2, House::PLAIN, Position::random_move, |scene, rng| {
        let (mut position, prover) = (scene.position, scene.position.turn);
        let proved =
            |at: &Position, rng: &mut Rng| choices(at).find(|&it| endgame::wins(at, it, Against::Anything, rng));
        if !endgame::is_open(&position) || proved(&position, rng).is_none() {
            return;
        }
        while let Some(turn) = position.turn() {
            let chosen = if turn == prover { proved(&position, rng).unwrap() } else { position.random_move(rng) };
            position.make(chosen, rng);
        }
        assert_eq!(position.outcome.unwrap().winners, prover.into());
        proofs += 1;
    });
    assert!(proofs > 50, "{proofs}");
}
