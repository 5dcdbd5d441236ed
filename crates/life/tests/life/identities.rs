use life::{Identity, Kind, Limit, Limits, Pattern, Symmetry, Tally};

use crate::{ACORN, GLIDER, GOSPER_GUN, after, parse, two_to};

const EATER: &str = "2o$obo$2bo$2b2o!";
const BLOCK: &str = "2o$2o!";

fn identify(pattern: &Pattern) -> Identity {
    pattern.identify(1 << 20, Limits::default().with_threads(1), |_| true)
}

fn beside(pattern: &Pattern, other: &Pattern, x: i64, y: i64) -> Pattern {
    pattern.overlaid(&other.translated(&x.into(), &y.into()).unwrap()).unwrap()
}

fn under(rule: &str, cells: &str) -> Pattern {
    parse(&format!("x = 0, y = 0, rule = {rule}\n{cells}"))
}

fn counts(tallies: &Option<Vec<Tally>>) -> String {
    let count = |tally: &Tally| format!("{} {}", tally.count, tally.name.unwrap_or(&tally.apgcode));
    Vec::from_iter(tallies.iter().flatten().map(count)).join(", ")
}

#[test]
fn what_repeats_has_one_apgcode_in_every_phase_and_orientation() {
    for (cells, kind, period, apgcode) in [
        ("b2o$o2bo$b2o!", Kind::StillLife, 1, "xs6_696"),
        ("b3o$3o!", Kind::Oscillator, 2, "xp2_7e"),
        ("2bo4bo$2ob4ob2o$2bo4bo!", Kind::Oscillator, 15, "xp15_4r4z4r4"),
        ("o2bo$4bo$o3bo$b4o!", Kind::Spaceship, 4, "xq4_6frc"),
        ("2o50b2o$2o50b2o!", Kind::StillLife, 1, "xs8_33yzy733"),
    ] {
        for pattern in [parse(cells), after(&parse(cells), 3u8).transformed(Symmetry::CLOCKWISE).unwrap()] {
            let found = identify(&pattern);
            assert_eq!((found.kind, found.period, found.apgcode.as_deref()), (kind, Some(period), Some(apgcode)));
        }
        assert_eq!(identify(&parse(apgcode)).apgcode.as_deref(), Some(apgcode));
    }
    assert_eq!(identify(&after(&parse(GLIDER), two_to(200))).displacement, Some([1, 1]));
}

#[test]
fn a_wrong_apgcode_is_refused() {
    for (code, problem) in [("xs5_33", "has 4 cells"), ("xp2_7y", "cut short")] {
        assert!(code.parse::<Pattern>().unwrap_err().to_string().contains(problem), "{code}");
    }
}

#[test]
fn a_methuselah_has_its_lifespan_and_its_census() {
    let acorn = identify(&parse(ACORN));
    assert_eq!((acorn.kind, acorn.lifespan, acorn.period), (Kind::Settles, Some(5206), Some(2)));
    assert_eq!(
        counts(&acorn.census),
        "41 blinker, 34 block, 30 beehive, 13 glider, 8 boat, 5 loaf, 3 ship, 2 barge, 2 pond, 1 mango"
    );
    for (cells, lifespan) in [("6bo$2o$bo3b3o!", 130), ("o!", 1), ("x = 0, y = 0\n!", 0)] {
        let found = identify(&parse(cells));
        assert_eq!((found.kind, found.lifespan), (Kind::Dies, Some(lifespan)));
    }
}

#[test]
fn objects_are_counted_apart_only_if_they_can_do_without_each_other() {
    for (cells, census) in [
        ("2ob2o$2ob2o!", "2 block"),
        ("2o$o2bo$2b2o!", "1 aircraft carrier"),
        ("2b3o2$o5bo$o5bo$o5bo2$2b3o!", "4 blinker"),
        ("2ob2o$2ob2o2$2ob2o$2ob2o!", "4 block"),
        // The table needs the block above it, but not the one beside that.
        ("2o$2o2$2o$2o2$4o$o2bo!", "1 block on table, 1 block"),
    ] {
        assert_eq!(counts(&identify(&parse(cells)).census), census);
    }
}

#[test]
fn what_is_too_wide_for_an_apgcode_still_has_a_census() {
    let found = identify(&beside(&parse(BLOCK), &parse(BLOCK), 20_000, 0));
    assert_eq!((found.kind, found.apgcode, counts(&found.census)), (Kind::StillLife, None, "2 block".into()));
    assert!(matches!(found.limit, Some((Limit::Side, _))));
}

#[test]
fn a_collision_is_waited_for_however_far_off_it_is() {
    let eaten = identify(&beside(&parse(GLIDER), &parse(EATER), 5004, 5004));
    assert_eq!((eaten.kind, counts(&eaten.census)), (Kind::Settles, "1 eater 1".into()));
    assert!(eaten.lifespan > Some(20_000));
    let missed = identify(&beside(&parse(GLIDER), &parse(BLOCK), 5020, 5000));
    assert_eq!((missed.lifespan, counts(&missed.census)), (Some(0), "1 glider, 1 block".into()));

    // These meet far from where either began.
    let northwards = parse(GLIDER).transformed(Symmetry::TOP_BOTTOM).unwrap();
    assert!(identify(&beside(&parse(GLIDER), &northwards, 0, 4000)).lifespan > Some(7900));
}

#[test]
fn a_gun_is_one_only_while_its_stream_is_free() {
    let gun = parse(GOSPER_GUN);
    let with_stray = beside(&gun, &parse(GLIDER).transformed(Symmetry::LEFT_RIGHT).unwrap(), -20, 40);
    for pattern in [&gun, &after(&gun, 1001u16), &with_stray] {
        let found = identify(pattern);
        assert_eq!((found.kind, found.period, counts(&found.output)), (Kind::Gun, Some(30), "1 glider".into()));
    }
    for distance in [0, 500] {
        let stopped = beside(&gun, &parse(EATER), 32 + distance, 18 + distance);
        assert_eq!(identify(&stopped).kind, Kind::Settles);
        let found = identify(&after(&stopped, 3000u16));
        assert_eq!((found.kind, found.period), (Kind::Oscillator, Some(30)));
    }
}

#[test]
fn a_gun_is_known_even_if_its_ships_are_too_close_to_tell_apart() {
    // A lone cell flies east. An upright domino stays, and sends one off every two generations.
    let rule = "MAPAAAzM/DwMzMAADMz8PAzMwAA///w8P//AAD///Dw//8AADMz8PAzMwAAMzPw8DMzAAD///Dw//8AAP//8PD//w";
    let found = identify(&under(rule, "o$o!"));
    assert_eq!((found.kind, found.period, counts(&found.output)), (Kind::Gun, Some(2), "1 xq1_1".into()));
}

#[test]
fn what_grows_without_being_a_gun_is_unknown() {
    let (switch_engine, replicator) = (parse("3obo$o$3b2o$b2obo$obobo!"), under("B36/S23", "2b3o$bo2bo$o3bo$o2bo$3o!"));
    for pattern in [switch_engine, replicator] {
        let found = pattern.identify(1 << 13, Limits::default(), |_| true);
        assert_eq!((found.kind, found.limit), (Kind::Unknown, Some((Limit::Generations, 1 << 13))));
    }
    let stopped = parse(ACORN).identify(1 << 20, Limits::default(), |generation| generation < 1000);
    assert!(matches!((stopped.kind, stopped.limit), (Kind::Unknown, Some((Limit::Stopped, _)))));
}

#[test]
fn other_rules_and_worlds_have_their_own_answers() {
    assert_eq!(counts(&identify(&under("B36/S23", GLIDER)).census), "1 glider");
    let moon = identify(&under("B2/S", "b2o$o2bo!"));
    assert_eq!((moon.period, moon.displacement, moon.apgcode), (Some(1), Some([0, -1]), Some("xq1_69".into())));
    let on_torus = identify(&under("B3/S23:T8,8", GLIDER));
    assert_eq!((on_torus.kind, on_torus.period, on_torus.apgcode), (Kind::Oscillator, Some(32), None));
    let walled = identify(&under("B3/S23:P20,20", GLIDER));
    assert_eq!((walled.kind, walled.period), (Kind::Settles, Some(1)));
}

#[test]
fn whatever_is_told_of_a_soup_comes_true() {
    let mut told = 0;
    for (seed, rule) in
        (0..).zip(["B3/S23", "B36/S23", "B3-n/S23", "B2/S34H", "B36/S125", "B0123478/S0123467"].repeat(3))
    {
        let mut rng = fastrand::Rng::with_seed(seed);
        let soup =
            Pattern::from_cells(rule.parse().unwrap(), (0..64).map(|at| (at % 8, at / 8)).filter(|_| rng.bool()));
        let soup = soup.unwrap();
        let found = soup.identify(1 << 12, Limits::default(), |_| true);
        let (Some(census), Some(lifespan)) = (found.census, found.lifespan) else { continue };
        // An apgcode opens in one phase of its object, so populations are summed over a period of all the objects.
        let total = |pattern: &Pattern| (0..24u8).map(|step| after(pattern, step).population()).sum::<life::BigUint>();
        let object = |tally: &Tally| parse(&tally.apgcode).with_rule(soup.rule()).unwrap();
        let of_census = census.iter().map(|tally| total(&object(tally)) * tally.count).sum();
        if found.period.is_none_or(|period| 24 % period == 0) {
            let later = total(&after(&soup, 1u32 << 30));
            assert_eq!([total(&after(&soup, lifespan)), of_census], [later.clone(), later], "seed {seed}");
            told += 1;
        }
    }
    assert!(told >= 6, "{told}");
}
