//! The patterns that need no file.

use life::Pattern;

pub struct Classic {
    pub name: &'static str,
    pub about: &'static str,
    /// None for a soup, which is different each time.
    rle: Option<&'static str>,
}

const fn classic(name: &'static str, about: &'static str, rle: &'static str) -> Classic {
    Classic { name, about, rle: Some(rle) }
}

pub const CLASSICS: [Classic; 13] = [
    Classic {
        name: "Random soup",
        about: "Chaos on a torus, which slowly settles into still lifes and blinkers.",
        rle: None,
    },
    classic("Glider", "The smallest spaceship: one cell diagonally every four generations.", "bo$2bo$3o!"),
    classic(
        "Gosper glider gun",
        "The first pattern known to grow for ever. It fires every 30 generations.",
        "24bo$22bobo$12b2o6b2o12b2o$11bo3bo4b2o12b2o$2o8bo5bo3b2o$2o8bo3bob2o4bobo$10bo5bo7bo$11bo3bo$12b2o!",
    ),
    classic(
        "Pulsar",
        "An oscillator of period 3.",
        "2b3o3b3o2$o4bobo4bo$o4bobo4bo$o4bobo4bo$2b3o3b3o2$2b3o3b3o$o4bobo4bo$o4bobo4bo$o4bobo4bo2$2b3o3b3o!",
    ),
    classic("Pentadecathlon", "An oscillator of period 15.", "2bo4bo$2ob4ob2o$2bo4bo!"),
    classic("R-pentomino", "Five cells that take 1,103 generations to calm down.", "b2o$2o$bo!"),
    classic("Acorn", "Seven cells that grow to 633 in 5,206 generations.", "bo$3bo$2o2b3o!"),
    classic("Diehard", "Vanishes without a trace in generation 130.", "6bo$2o$bo3b3o!"),
    classic("Switch engine", "Lays a trail of blocks for ever. Try F, and + many times.", "3obo$o$3b2o$b2obo$obobo!"),
    classic(
        "Replicator",
        "In the rule HighLife, it copies itself every 12 generations.",
        "x = 5, y = 5, rule = B36/S23\n2b3o$bo2bo$o3bo$o2bo$3o!",
    ),
    classic(
        "Spaceship",
        "The lightweight spaceship: two cells straight on every four generations.",
        "o2bo$4bo$o3bo$b4o!",
    ),
    classic("Eater", "A still life that swallows gliders from the north-west, and is whole again.", "2o$obo$2bo$2b2o!"),
    EMPTY_PLANE,
];

pub const EMPTY_PLANE: Classic =
    classic("Empty plane", "For a pattern of your own: paste one, or draw with d.", "x = 0, y = 0\n!");

/// Those that can be laid on another pattern: all but the soup and the empty plane.
pub fn stamps() -> &'static [Classic] {
    &CLASSICS[1..CLASSICS.len() - 1]
}

impl Classic {
    pub fn pattern(&self) -> Pattern {
        self.rle.map_or_else(soup, str::parse).expect("the classics are well formed")
    }
}

/// It fills a window of 80x24.
fn soup() -> Result<Pattern, life::Error> {
    let cells = (-20..20).flat_map(|y| (-40..40).map(move |x| (x, y)));
    Pattern::from_cells("B3/S23:T80,40".parse()?, cells.filter(|_| fastrand::u8(..8) < 3))
}
