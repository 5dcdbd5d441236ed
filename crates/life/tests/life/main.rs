//! The library as its users see it.

mod cycles;
mod edits;
mod formats;
mod identities;
mod naive;
mod pictures;
mod released;
mod rules;
mod runs;

use life::{BigInt, BigUint, Pattern, Universe};

const GLIDER: &str = "bo$2bo$3o!";
const ACORN: &str = "bo$3bo$2o2b3o!";
const GOSPER_GUN: &str =
    "24bo$22bobo$12b2o6b2o12b2o$11bo3bo4b2o12b2o$2o8bo5bo3b2o$2o8bo3bob2o4bobo$10bo5bo7bo$11bo3bo$12b2o!";

fn parse(text: &str) -> Pattern {
    text.parse().unwrap()
}

fn two_to(exponent: u32) -> BigUint {
    BigUint::from(1u8) << exponent
}

fn after(pattern: &Pattern, generations: impl Into<BigUint>) -> Pattern {
    let mut universe = Universe::new(pattern);
    universe.advance(&generations.into()).unwrap();
    universe.pattern()
}

fn corner(pattern: &Pattern) -> (BigInt, BigInt) {
    pattern.bounds().map(|bounds| (bounds.x, bounds.y)).unwrap()
}
