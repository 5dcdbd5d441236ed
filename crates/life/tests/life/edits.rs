use std::collections::BTreeSet;

use life::{BigInt, Bounds, Error, Pattern, ReadOptions, Rule, Symmetry};

use crate::{GLIDER, GOSPER_GUN, after, corner, parse, two_to};

type Cells = BTreeSet<(i64, i64)>;

fn pattern(cells: impl IntoIterator<Item = (i64, i64)>) -> Pattern {
    Pattern::from_cells(Rule::LIFE, cells).unwrap()
}

fn area(x: i64, y: i64, width: u64, height: u64) -> Bounds {
    Bounds { x: x.into(), y: y.into(), width: width.into(), height: height.into() }
}

#[test]
fn edits_do_to_a_pattern_what_they_do_to_a_set_of_cells() {
    for seed in 0..60 {
        let mut rng = fastrand::Rng::with_seed(seed);
        let reach = rng.i64(1..150);
        let mut scatter = || Cells::from_iter((0..300).map(|_| (rng.i64(-reach..reach), rng.i64(-reach..reach))));
        let (cells, others) = (scatter(), scatter());
        let (x, y, width, height) = (rng.i64(-160..99), rng.i64(-160..99), rng.i64(0..300), rng.i64(0..300));
        let (whole, area) = (pattern(cells.clone()), area(x, y, width as u64, height as u64));
        let (inside, outside): (Cells, Cells) =
            cells.iter().partition(|cell| (x..x + width).contains(&cell.0) && (y..y + height).contains(&cell.1));
        let full = (x..x + width).flat_map(|x| (y..y + height).map(move |y| (x, y)));
        let image = |map: &dyn Fn(i64, i64) -> (i64, i64)| pattern(cells.iter().map(|&(x, y)| map(x, y)));

        assert_eq!(whole.cropped(&area), pattern(inside), "seed {seed}");
        assert_eq!(whole.filled(&area, || 0).unwrap(), pattern(outside.clone()), "seed {seed}");
        assert_eq!(whole.filled(&area, || u64::MAX).unwrap(), pattern(full.chain(outside.clone())), "seed {seed}");
        assert_eq!(whole.cleared(&area), pattern(outside), "seed {seed}");
        assert_eq!(whole.overlaid(&pattern(others.clone())).unwrap(), pattern(&cells | &others), "seed {seed}");
        assert_eq!(whole.translated(&x.into(), &y.into()).unwrap(), image(&|a, b| (a + x, b + y)), "seed {seed}");
        assert_eq!(whole.transformed(Symmetry::CLOCKWISE).unwrap(), image(&|x, y| (-1 - y, x)), "seed {seed}");
        assert_eq!(whole.transformed(Symmetry::ANTICLOCKWISE).unwrap(), image(&|x, y| (y, -1 - x)), "seed {seed}");
        assert_eq!(whole.transformed(Symmetry::LEFT_RIGHT).unwrap(), image(&|x, y| (-1 - x, y)), "seed {seed}");
        assert_eq!(whole.transformed(Symmetry::TOP_BOTTOM).unwrap(), image(&|x, y| (x, -1 - y)), "seed {seed}");
    }
}

#[test]
fn huge_and_distant_patterns_are_edited_without_being_spelt_out() {
    let far = after(&parse(GLIDER), two_to(200));
    let (x, y) = corner(&far);
    assert_eq!(far.translated(&-x, &-y).unwrap(), parse(GLIDER));

    let stream = after(&parse(GOSPER_GUN), two_to(80));
    let half = Bounds { x: BigInt::from(-9), y: BigInt::from(-9), width: two_to(77), height: two_to(90) };
    let (near, rest) = (stream.cropped(&half), stream.cleared(&half));
    assert!(near.population() > two_to(75) && near.population() + rest.population() == stream.population());
    assert!(matches!(near.translated(&1.into(), &0.into()), Err(Error::TooLarge(_))));
    assert!(matches!(near.overlaid(&rest), Err(Error::TooLarge(_))));
    assert!(matches!(near.filled(&half, || 0), Err(Error::TooLarge(_))));
}

#[test]
fn an_edit_keeps_to_the_world_and_a_piece_leaves_it_behind() {
    let glider = parse(&format!("#N Wanderer\nx = 3, y = 3, rule = B36/S23:T9,9\n{GLIDER}"));
    assert!(matches!(glider.translated(&9.into(), &0.into()), Err(Error::OutsideWorld(_))));
    assert!(matches!(glider.with_rule("B3/S23:T2,2".parse().unwrap()), Err(Error::OutsideWorld(_))));
    assert_eq!(glider.with_rule(Rule::LIFE).unwrap().name(), Some("Wanderer"));
    let piece = glider.cropped(&area(-9, -9, 18, 18));
    assert_eq!((piece.rule().to_string(), piece.name(), piece.population()), ("B36/S23".into(), None, 5u8.into()));
}

#[test]
fn reading_keeps_to_a_lower_limit_in_every_format() {
    let mut options = ReadOptions::default();
    (options.any_size, options.max_blocks) = (true, Some(4));
    let row = |cell: &str| cell.repeat(200);
    let cells: String = (0..9).map(|x| format!("{} 0\n", 99 * x)).collect();
    let nodes: String = (4..99).map(|level| format!("{level} {0} 0 0 {0}\n", level - 3)).collect();
    for text in [
        "99999999o!".into(),
        row("o$"),
        row("#"),
        row(".O"),
        format!("#Life 1.05\n{}", row("*")),
        format!("#Life 1.06\n{cells}"),
        format!("[M2]\n*$\n{nodes}"),
        format!("xp2_{}", row("1")),
    ] {
        let refusal = Pattern::read(text.as_bytes(), &options).unwrap_err().to_string();
        assert!(refusal.contains("the limit is 4 occupied blocks"), "{text}: {refusal}");
    }
}
