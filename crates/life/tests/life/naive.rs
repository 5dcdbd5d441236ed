//! The oracle: Life one cell at a time, sharing no code with the engines.

use std::collections::BTreeSet;

pub type Cells = BTreeSet<(i64, i64)>;

/// A rule and a world, which is centred on the origin. A side of 0 is unbounded.
#[derive(Clone, Debug)]
pub struct Naive {
    pub birth: Vec<u8>,
    pub survival: Vec<u8>,
    pub wraps: bool,
    pub sides: [i64; 2],
}

impl Naive {
    /// Half of the time Conway's rule, which has a kernel of its own.
    pub fn random(rng: &mut fastrand::Rng, sides: [i64; 2]) -> Self {
        let (birth, survival) = if rng.bool() {
            (vec![3], vec![2, 3])
        } else {
            ((1..=8).filter(|&count| rng.u8(..8) < count.min(4)).collect(), (0..=8).filter(|_| rng.bool()).collect())
        };
        Self { birth, survival, wraps: rng.bool(), sides }
    }

    pub fn rule(&self) -> String {
        let digits = |counts: &[u8]| counts.iter().map(u8::to_string).collect::<String>();
        let (kind, [width, height]) = (if self.wraps { 'T' } else { 'P' }, self.sides);
        format!("B{}/S{}:{kind}{width},{height}", digits(&self.birth), digits(&self.survival))
    }

    /// The cell of the world that (x, y) stands for, if any.
    pub fn locate(&self, x: i64, y: i64) -> Option<(i64, i64)> {
        let along = |at: i64, side: i64| match side {
            0 => Some(at),
            _ => Some((at + side / 2).rem_euclid(side) - side / 2).filter(|&inside| self.wraps || inside == at),
        };
        along(x, self.sides[0]).zip(along(y, self.sides[1]))
    }

    /// A random square of this side about (x, y), as far as it is in the world.
    pub fn soup(&self, rng: &mut fastrand::Rng, x: i64, y: i64, side: i64) -> Cells {
        let square = (0..side * side).map(|at| (x - side / 2 + at % side, y - side / 2 + at / side));
        square.filter(|_| rng.u8(..5) < 2).filter_map(|(x, y)| self.locate(x, y)).collect()
    }

    pub fn step(&self, cells: &Cells) -> Cells {
        // Each live cell leaves a mark on itself and on its neighbours, and sorting brings a cell's marks together.
        let mut marks = Vec::new();
        for &(x, y) in cells {
            for at in 0..9 {
                marks.extend(self.locate(x + at % 3 - 1, y + at / 3 - 1).map(|cell| (cell, at == 4)));
            }
        }
        marks.sort_unstable();
        let lives = |marks: &&[((i64, i64), bool)]| match marks[marks.len() - 1].1 {
            true => self.survival.contains(&(marks.len() as u8 - 1)),
            false => self.birth.contains(&(marks.len() as u8)),
        };
        marks.chunk_by(|a, b| a.0 == b.0).filter(lives).map(|marks| marks[0].0).collect()
    }
}
