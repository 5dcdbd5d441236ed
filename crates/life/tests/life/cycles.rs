use life::{Cycle, CycleFinder, Limits, Pattern, Universe};

use crate::{GLIDER, parse};

/// The generation at which the first repeat is seen, the period, and the displacement.
fn first_cycle(pattern: &Pattern, stride: u32) -> [i64; 4] {
    let (mut universe, mut finder) = (Universe::new(pattern), CycleFinder::default());
    loop {
        if let Some(cycle) = finder.observe(universe.generation(), &universe.pattern()) {
            let Cycle { period, dx, dy, .. } = cycle.shortest(&universe.pattern(), Limits::default(), || true).unwrap();
            return [universe.generation().clone().into(), period.into(), dx, dy].map(|n| n.try_into().unwrap());
        }
        universe.advance(&stride.into()).unwrap();
    }
}

#[test]
fn well_known_patterns_have_their_well_known_periods() {
    assert_eq!(first_cycle(&parse("2o$2o!"), 1), [1, 1, 0, 0]);
    assert_eq!(first_cycle(&parse("3o!"), 1), [2, 2, 0, 0]);
    assert_eq!(first_cycle(&parse(GLIDER), 1), [4, 4, 1, 1]);
    assert_eq!(first_cycle(&parse("bo2bo$o$o3bo$4o!"), 1), [4, 4, -2, 0]);
    assert_eq!(first_cycle(&parse("6bo$2o$bo3b3o!"), 1), [130, 1, 0, 0], "the diehard");
}

#[test]
fn long_strides_still_find_the_shortest_period() {
    assert_eq!(first_cycle(&parse("2bo4bo$2ob4ob2o$2bo4bo!"), 64), [960, 15, 0, 0], "the pentadecathlon");
    assert_eq!(first_cycle(&parse(GLIDER), 3 << 20), [3 << 20, 4, 1, 1]);
}

#[test]
fn a_glider_that_will_hit_a_dead_edge_does_not_repeat() {
    let [_, period, dx, dy] = first_cycle(&parse(&format!("x = 3, y = 3, rule = B3/S23:P20,20\n{GLIDER}")), 1);
    assert_eq!([period, dx, dy], [1, 0, 0]);
}
