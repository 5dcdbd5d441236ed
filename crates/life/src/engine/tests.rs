//! Holds every engine, on every kernel that this processor can run, to the naive one.

#[path = "../../tests/life/naive.rs"]
mod naive;

use fastrand::Rng;
use naive::{Cells, Naive, Shape};

use super::{dense::Dense, tiles::Tiles, *};
use crate::kernel::Kernel;
use crate::tree::Root;

#[derive(Clone, Copy, Debug)]
enum Kind {
    Dense,
    Tiles,
    HashLife,
    StreamLife,
}

const ON_THE_PLANE: [Kind; 3] = [Kind::Tiles, Kind::HashLife, Kind::StreamLife];

impl Runner {
    /// Advances on one engine, whatever the chooser would say.
    fn advance_on(&mut self, kind: Kind, generations: u64) {
        let mut remaining = BigUint::from(generations);
        self.switch_to(kind);
        while !remaining.is_zero() {
            if let Kind::StreamLife = kind {
                self.hashlife.layers.get_or_insert([self.hashlife.root, Root::EMPTY]);
            }
            remaining -= self.run_slice(&remaining).unwrap();
        }
    }

    fn switch_to(&mut self, kind: Kind) {
        let tree = self.pattern().tree;
        match (kind, &self.engine, &self.context.world) {
            (Kind::Tiles, Engine::Tiles(_), _) | (Kind::Dense, Engine::Dense(_), _) => {}
            (Kind::Tiles, ..) => self.engine = Engine::Tiles(Tiles::new(&tree)),
            (Kind::Dense, _, Some(world)) if let Some(area) = Dense::area(&tree, world) => {
                self.engine = Engine::Dense(Dense::new(&tree, world, area, &self.context));
            }
            _ => self.start_hashlife(&tree),
        }
    }
}

fn pattern(naive: &Naive, cells: &Cells) -> Pattern {
    Pattern::from_cells(naive.rule().parse().unwrap(), cells.iter().copied()).unwrap()
}

/// Its threads share even the least work.
fn runner(start: &Pattern, kernel: &Kernel, threads: usize) -> Runner {
    let mut runner = Runner::new(start, Limits::default().with_threads(threads));
    (runner.context.kernel, runner.context.min_shared_work) = (kernel.clone(), 0);
    runner
}

/// Runs each of `kinds` on one thread, and all of them in a random order on three, through a few random advances.
fn agree_with_naive(seed: u64, naive: &Naive, mut cells: Cells, kinds: &[Kind], longest: u64) {
    let (mut rng, start) = (Rng::with_seed(seed), pattern(naive, &cells));
    let (mut stages, mut now) = (Vec::new(), 0);
    while stages.len() < 4 && (stages.is_empty() || cells.len() < 600) {
        let generations = rng.u64(1..=if stages.is_empty() || cells.len() > 100 { 20 } else { longest });
        cells = (now..now + generations).fold(cells, |cells, generation| naive.step(&cells, generation));
        now += generations;
        stages.push((generations, pattern(naive, &cells)));
    }
    for kernel in Kernel::available(start.rule()) {
        for (kinds, threads) in kinds.chunks(1).map(|kind| (kind, 1)).chain([(kinds, 3)]) {
            let mut universe = runner(&start, &kernel, threads);
            for (generations, expected) in &stages {
                let kind = kinds[rng.usize(..kinds.len())];
                universe.advance_on(kind, *generations);
                assert_eq!(universe.pattern(), *expected, "seed {seed}, {kind:?} of {kinds:?}, {}", kernel.name);
            }
        }
    }
}

const TORUS: Shape = Shape::Torus(0, 0);

fn random_in(rng: &mut Rng, shape: Shape, sides: [i64; 2]) -> Naive {
    let mut naive = Naive::random(rng, sides);
    naive.shape = shape;
    naive
}

/// Each with sides that suit it.
fn irregular_worlds(width: i64, height: i64) -> [(Shape, [i64; 2]); 8] {
    [
        (Shape::Torus(width - 1, 0), [width, height]),
        (Shape::Torus(0, -height / 3), [width, height]),
        (Shape::Klein(true, 0), [width, height]),
        (Shape::Klein(false, 0), [width, height]),
        (Shape::Klein(true, 1), [width + width % 2, height]),
        (Shape::Klein(false, 1), [width, height + height % 2]),
        (Shape::Cross, [width, height]),
        (Shape::Sphere, [height, height]),
    ]
}

/// In all four corners, which the seams bring together in many ways.
fn corner_soups(naive: &Naive, rng: &mut Rng) -> Cells {
    let [xs, ys] = naive.sides.map(|side| [-side / 2 + 2, side / 2 - 2]);
    let plane = Naive::conway(Shape::Plane, naive.sides);
    (0..4).flat_map(|at| plane.soup(rng, xs[at % 2], ys[at / 2], 6)).collect()
}

#[test]
fn shifted_and_twisted_worlds() {
    let worlds =
        [[1, 1], [2, 3], [13, 9], [63, 17]].into_iter().flat_map(|[width, height]| irregular_worlds(width, height));
    for (seed, (shape, sides)) in (0..).zip(worlds) {
        let mut rng = Rng::with_seed(seed);
        let naive = random_in(&mut rng, shape, sides);
        agree_with_naive(seed, &naive, corner_soups(&naive, &mut rng), &[Kind::Dense, Kind::HashLife], 40);
    }
}

#[test]
fn the_plane() {
    for seed in 0..16 {
        let mut rng = Rng::with_seed(seed);
        let naive = Naive::random(&mut rng, [0, 0]);
        let (x, y) = (rng.i64(-70..70), rng.i64(-70..70));
        agree_with_naive(seed, &naive, naive.soup(&mut rng, x, y, 12), &ON_THE_PLANE, 70);
    }
}

#[test]
fn bounded_worlds_of_odd_sizes() {
    let sizes =
        [[1, 1], [1, 9], [2, 3], [5, 5], [7, 17], [63, 8], [64, 9], [65, 23], [128, 2], [131, 41], [0, 7], [33, 0]];
    for (seed, sides) in (0..).zip(sizes.into_iter().flat_map(|sides| [sides; 2])) {
        let mut rng = Rng::with_seed(seed);
        let naive = random_in(&mut rng, [Shape::Plane, TORUS][seed as usize % 2], sides);
        let mut cells = naive.soup(&mut rng, -sides[0] / 2, -sides[1] / 2, 9);
        cells.extend(naive.soup(&mut rng, sides[0] / 2, sides[1] / 2, 9));
        agree_with_naive(seed, &naive, cells, &[Kind::Dense, Kind::HashLife], 70);
    }
}

#[test]
fn the_corners_of_a_vast_world() {
    let [width, height] = [1_999_999_999, 1_000_003];
    let worlds = [Shape::Plane, TORUS].map(|shape| (shape, [width, height])).into_iter();
    for (seed, (shape, sides)) in (0..).zip(worlds.chain(irregular_worlds(width, height))) {
        let mut rng = Rng::with_seed(seed);
        let naive = random_in(&mut rng, shape, sides);
        agree_with_naive(seed, &naive, corner_soups(&naive, &mut rng), &[Kind::HashLife], 40);
    }
}

/// Too large for the naive engine, which has checked HashLife above.
fn agree_with_hashlife(naive: &Naive, cells: &Cells, kind: Kind, limits: Limits, generations: u64) -> Runner {
    let start = pattern(naive, cells);
    let (mut tested, mut reference) =
        (Runner::new(&start, limits), Runner::new(&start, Limits::default().with_threads(1)));
    tested.context.min_shared_work = 0;
    tested.advance_on(kind, generations);
    reference.advance_on(Kind::HashLife, generations);
    assert_eq!(tested.pattern(), reference.pattern(), "{kind:?} under {}", naive.rule());
    tested
}

#[test]
fn threads_share_the_strips_of_a_dense_world() {
    for shape in [Shape::Plane, TORUS, Shape::Klein(true, 0)] {
        let (naive, mut rng) = (Naive::conway(shape, [1001, 700]), Rng::with_seed(1));
        let cells = (-500..=500).step_by(25).flat_map(|x| naive.soup(&mut rng, x, 340, 20)).collect();
        let universe = agree_with_hashlife(&naive, &cells, Kind::Dense, Limits::default().with_threads(3), 130);
        assert!(universe.context.pool.get().is_some_and(Option::is_some));
    }
}

#[test]
fn threads_share_the_tiles() {
    let (naive, mut rng) = (Naive::conway(Shape::Plane, [0, 0]), Rng::with_seed(2));
    for threads in [1, 3] {
        let cells = (0..1500).flat_map(|at| naive.soup(&mut rng, at % 15 * 70, at / 15 * 70, 8)).collect();
        let universe = agree_with_hashlife(&naive, &cells, Kind::Tiles, Limits::default().with_threads(threads), 70);
        assert_eq!(universe.context.pool.get().is_some_and(Option::is_some), threads > 1);
    }
}

#[test]
fn rows_that_are_skipped_are_those_that_do_not_change() {
    for seed in 0..12 {
        // The dense engine computes every cell, and the edges of its world are out of reach.
        let [plane, bounded] = [[0, 0], [420, 420]].map(|sides| match seed % 2 {
            0 => Naive::conway(Shape::Plane, sides),
            _ => random_in(&mut Rng::with_seed(seed), Shape::Plane, sides),
        });
        let mut rng = Rng::with_seed(seed);
        let cells = (0..9).flat_map(|at| plane.soup(&mut rng, at % 3 * 37 - 37, at / 3 * 41 - 41, 14)).collect();
        let (start, limits) = (pattern(&plane, &cells), Limits::default().with_threads(1));
        let mut dense = Runner::new(&pattern(&bounded, &cells), limits);
        dense.advance_on(Kind::Dense, 128);
        let expected = dense.pattern().tree.cells();
        for kernel in Kernel::available(start.rule()) {
            for (kind, threads) in ON_THE_PLANE.into_iter().flat_map(|kind| [(kind, 1), (kind, 3)]) {
                let mut universe = runner(&start, &kernel, threads);
                universe.advance_on(kind, 128);
                assert_eq!(
                    universe.pattern().tree.cells(),
                    expected,
                    "seed {seed}, {kind:?} on {threads}, {}",
                    kernel.name
                );
            }
        }
    }
}

#[test]
fn tiles_drop_the_trail_of_a_glider() {
    let glider = Cells::from([(1, 0), (2, 1), (0, 2), (1, 2), (2, 2)]);
    let universe =
        agree_with_hashlife(&Naive::conway(Shape::Plane, [0, 0]), &glider, Kind::Tiles, Limits::default(), 20_000);
    assert!(matches!(&universe.engine, Engine::Tiles(tiles) if tiles.len() < 270));
}

#[test]
fn hashlife_collects_garbage_to_stay_within_its_memory() {
    for naive in [Naive::conway(Shape::Plane, [0, 0]), Naive::conway(TORUS, [150, 150])] {
        let (cells, memory) = (naive.soup(&mut Rng::with_seed(3), 0, 0, 100), 40_000);
        let universe = agree_with_hashlife(&naive, &cells, Kind::HashLife, Limits::default().with_memory(memory), 700);
        assert!(universe.hashlife.store.bytes() < memory + 4096);
    }
}

#[test]
fn threads_share_hashlife_and_its_memory() {
    let (naive, memory) = (Naive::conway(Shape::Plane, [0, 0]), 3 << 20);
    let cells = naive.soup(&mut Rng::with_seed(4), 0, 0, 640);
    let limits = Limits::default().with_threads(3).with_memory(memory);
    let universe = agree_with_hashlife(&naive, &cells, Kind::HashLife, limits, 2048);
    assert!(universe.context.pool.get().is_some_and(Option::is_some));
    assert!(universe.hashlife.counters.block_work / 16 / universe.context.kernel.work_per_square * 128 > memory as u64);
    assert!(universe.hashlife.store.bytes() < memory + 4096);
}

/// Two streams of `count` gliders or lightweight spaceships at random gaps, which meet on lanes so far `apart`.
fn opposed_streams(rng: &mut Rng, is_diagonal: bool, count: usize, apart: i64) -> Cells {
    let ship: &[_] = match is_diagonal {
        true => &[(1, 0), (2, 1), (0, 2), (1, 2), (2, 2)],
        false => &[(0, 0), (3, 0), (4, 1), (0, 2), (4, 2), (1, 3), (2, 3), (3, 3), (4, 3)],
    };
    let mut cells = Cells::new();
    for (sign, lane) in [(1, 0), (-1, apart)] {
        let mut behind = 0;
        for _ in 0..count {
            behind += rng.i64(3..8) * 4;
            let below = if is_diagonal { behind } else { 0 };
            cells.extend(ship.iter().map(|&(x, y)| (sign * (x - behind), sign * (y - below) + lane)));
        }
    }
    cells
}

#[test]
fn streams_pass_or_collide_as_they_do_in_one_layer() {
    let (naive, mut rng, mut separated) = (Naive::conway(Shape::Plane, [0, 0]), Rng::with_seed(5), 0);
    for (is_diagonal, apart) in
        [false, true].into_iter().flat_map(|kind| [-9, 0, 7, 9, 11, 14, 40, 512].map(|apart| (kind, apart)))
    {
        let limits = Limits::default().with_threads(rng.usize(1..4)).with_memory([1 << 17, 1 << 30][rng.usize(..2)]);
        let cells = opposed_streams(&mut rng, is_diagonal, 8, apart);
        separated += agree_with_hashlife(&naive, &cells, Kind::StreamLife, limits, 640).hashlife.counters.separated;
    }
    assert!(separated > 0);
}

/// Random soups hardly ever hold opposed streams, so there StreamLife separates nothing.
#[test]
fn separated_streams_agree_with_the_naive_engine_under_other_rules() {
    let mut rng = Rng::with_seed(7);
    for (is_diagonal, apart) in [false, true].into_iter().flat_map(|kind| [7, 14, 40].map(|apart| (kind, apart))) {
        // Conway's rule but for the squares that are too crowded for a spaceship.
        let lives = |square: u32| match square.count_ones() {
            8.. => rng.bool(),
            count => count == 3 || count == 4 && square & 0o020 != 0,
        };
        let naive = Naive::mapping((0..512).map(lives).collect());
        let mut cells = opposed_streams(&mut rng, is_diagonal, 4, apart);
        let start = pattern(&naive, &cells);
        cells = (0..128).fold(cells, |cells, generation| naive.step(&cells, generation));
        for kernel in Kernel::available(start.rule()) {
            for threads in [1, 3] {
                let mut universe = runner(&start, &kernel, threads);
                universe.advance_on(Kind::StreamLife, 128);
                assert_eq!(universe.pattern(), pattern(&naive, &cells), "{apart} apart on {threads}, {}", kernel.name);
                assert!(apart < 40 || universe.hashlife.counters.separated > 0);
            }
        }
    }
}

#[test]
fn opposed_streams_are_split_unasked() {
    let cells = opposed_streams(&mut Rng::with_seed(6), false, 300, 40);
    let mut universe = Universe::with_limits(
        &pattern(&Naive::conway(Shape::Plane, [0, 0]), &cells),
        Limits::default().with_threads(1),
    );
    universe.advance(&8192u32.into()).unwrap();
    assert_eq!((universe.engine(), universe.pattern().population()), (Some("StreamLife"), cells.len().into()));
    universe.advance(&(BigUint::from(1u8) << 1000)).unwrap();
    assert_eq!(universe.pattern().population(), cells.len().into());
}
