use life::{BigInt, BigUint, Error, Limits, Pattern, Universe};

use crate::naive::{Naive, Shape};
use crate::{ACORN, GLIDER, GOSPER_GUN, after, corner, parse, two_to};

#[test]
fn whatever_engine_is_chosen_agrees_with_the_naive_one() {
    for (seed, sides) in (0..).zip([[0, 0], [40, 33], [0, 11], [5000, 3001], [24, 24]].repeat(4)) {
        let mut rng = fastrand::Rng::with_seed(seed);
        let mut naive = Naive::random(&mut rng, sides);
        if sides == [24, 24] {
            naive.shape = [Shape::Klein(true, 1), Shape::Cross, Shape::Sphere, Shape::Torus(5, 0)][seed as usize / 5];
        }
        let rule = naive.rule().parse().unwrap();
        let mut cells = naive.soup(&mut rng, sides[0] / 2 - 4, sides[1] / 2 - 4, 10);
        let mut universe = Universe::new(&Pattern::from_cells(rule, cells.clone()).unwrap());
        for generations in [1u64, 2, 17] {
            let now = u64::try_from(universe.generation()).unwrap();
            cells = (now..now + generations).fold(cells, |cells, generation| naive.step(&cells, generation));
            universe.advance(&generations.into()).unwrap();
            assert_eq!(universe.pattern(), Pattern::from_cells(rule, cells.clone()).unwrap(), "seed {seed}");
        }
    }
}

#[test]
fn the_acorn_comes_to_rest() {
    assert_eq!(after(&parse(ACORN), two_to(70)).population(), 633u32.into());
}

#[test]
fn chaos_runs_on_tiles_until_it_has_settled() {
    let (naive, mut rng) = (Naive::conway(Shape::Plane, [0, 0]), fastrand::Rng::with_seed(1));
    let cells = (0..36).flat_map(|at| naive.soup(&mut rng, at % 6 * 64, at / 6 * 64, 30));
    let mut universe = Universe::new(&Pattern::from_cells(life::Rule::LIFE, cells).unwrap());
    universe.advance(&32u8.into()).unwrap();
    assert_eq!(universe.engine(), Some("tiles"));
    universe.advance(&two_to(15)).unwrap();
    assert_eq!(universe.engine(), Some("HashLife"));
}

#[test]
fn figures_beyond_two_to_the_64_are_exact() {
    // The gun adds a glider of five cells every 30 generations.
    let gun = parse(GOSPER_GUN);
    assert_eq!(after(&gun, two_to(80) * 30u8).population(), two_to(80) * 5u8 + 36u8);
    let far = BigInt::from(two_to(1022));
    assert_eq!(corner(&after(&parse(GLIDER), two_to(1024))), (far.clone(), far));
}

#[test]
fn a_glider_goes_round_a_torus_for_ever() {
    for (side, engine) in [(16, "dense"), (2048, "HashLife")] {
        let start = parse(&format!("x = 3, y = 3, rule = B3/S23:T{side},{side}\n{GLIDER}"));
        let mut universe = Universe::new(&start);
        universe.advance(&(two_to(100) + 4u8)).unwrap();
        assert_eq!((universe.engine(), universe.pattern()), (Some(engine), after(&start, 4u8)));
    }
}

#[test]
fn a_spaceship_flies_down_a_tube_beyond_the_first_grid() {
    let start = parse("x = 5, y = 4, rule = B3/S23:T0,12\nbo2bo$o$o3bo$4o!");
    assert_eq!(corner(&after(&start, 2000u32)), ((-1002).into(), (-2).into()));
}

#[test]
fn a_run_can_be_stopped_and_taken_up_again() {
    let (start, goal) = (parse(ACORN), BigUint::from(1500u32));
    let mut universe = Universe::with_limits(&start, Limits::default().with_memory(1 << 15));
    let mut stops = 0;
    while *universe.generation() < goal {
        universe.advance_while(&(&goal - universe.generation()), |_| false).unwrap();
        stops += 1;
    }
    assert!(stops > 1);
    assert_eq!(universe.pattern(), after(&start, goal));
}

#[test]
fn a_run_tells_when_it_is_short_of_memory() {
    for (memory, is_short) in [(1 << 15, true), (1 << 30, false)] {
        let mut universe = Universe::with_limits(&parse(ACORN), Limits::default().with_memory(memory));
        universe.advance(&1500u32.into()).unwrap();
        assert_eq!(universe.is_short_of_memory(), is_short);
    }
}

#[test]
fn limits_are_errors() {
    let growing = parse("x = 2, y = 2, rule = B2/S\n2o$2o$o!");
    let mut universe = Universe::with_limits(&growing, Limits::default().with_memory(1 << 13));
    assert!(matches!(universe.advance(&two_to(20)), Err(Error::Memory { .. })));
    assert_eq!(universe.pattern(), after(&growing, universe.generation().clone()));
    assert!(matches!(universe.advance(&(two_to(1024) + 1u8)), Err(Error::TooLarge(_))));
}

/// A square that grows by a cell a generation each way, in a world of this `kind`.
fn filling(kind: &str) -> Universe {
    let start = parse(&format!("x = 1, y = 1, rule = B12345678/S012345678:{kind}\no!"));
    Universe::with_limits(&start, Limits::default().with_memory(16 << 20))
}

#[test]
fn a_vast_world_without_seams_is_filled_to_its_edges() {
    let mut universe = filling("P1999999999,1999999999");
    universe.advance(&two_to(31)).unwrap();
    assert_eq!(universe.pattern().population(), BigUint::from(1_999_999_999u32).pow(2));
}

#[test]
fn a_seam_that_is_too_long_for_the_memory_is_an_error() {
    for kind in ["T1999999999,1999999999", "K1999999999*,1999999999", "S1999999999"] {
        let mut universe = filling(kind);
        assert!(matches!(universe.advance(&two_to(31)), Err(Error::Memory { .. })), "{kind}");
        assert!(*universe.generation() > 999_999_900u32.into());
    }
}
