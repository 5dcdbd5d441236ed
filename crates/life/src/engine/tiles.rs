//! The tiled engine: only the places where something happens, for chaos on the plane.
//!
//! In a round the kernel advances tiles by a few generations, each from its own cells and the nearest of its neighbours'.
//! A row of a tile is computed only if a cell near it changed in the last round, so whatever is the same after a round
//! (still lifes and blinkers above all) costs nothing.

use std::hash::BuildHasher;

use num_bigint::BigUint;
use rayon::prelude::*;
use rustc_hash::{FxBuildHasher, FxHashMap, FxHashSet};

use super::context::{Context, Work};
use crate::geometry::Rect;
use crate::kernel::{BLOCK_GENERATIONS, Changes, DueTile, Kernel, RowSet, Scratch, Tile, span};
use crate::tree::{Canvas, Tree};

const SLICE: Work = 200_000;
/// Stands for every tile that does not exist. It stays empty.
const NO_TILE: u32 = 0;
/// The tiles that a thread takes at once.
const CHUNK: usize = 32;
/// With more than so many tiles for each that has run, the due ones are looked for only around those.
const MAX_SCAN: usize = 32;
/// Besides the kernel's.
const WORK_PER_TILE: Work = 70;

#[derive(Clone, Copy, Default)]
struct TileLinks {
    /// In whole tiles.
    place: [i64; 2],
    /// The tile and its neighbours, in reading order.
    around: [u32; 9],
}

pub(super) struct Tiles {
    links: Vec<TileLinks>,
    cells: Vec<Tile>,
    /// The cells before the last round. They differ only in rows that are due, so the next round can overwrite them.
    previous: Vec<Tile>,
    /// For each tile, the rows to compute in the next round.
    due_rows: Vec<RowSet>,
    places: FxHashMap<[i64; 2], u32>,
    /// The tiles that have such rows, in the order in which they lie in memory.
    due: Vec<u32>,
    /// For each tile, what its last round has changed.
    changes: Vec<Changes>,
    scratch: Box<Scratch>,
    /// The generations in the last round and the kernel's phase. What was skipped is right only for a round like it.
    round: (u32, usize),
    /// The number of tiles at which to drop the empty ones, such as those that gliders leave behind.
    compact_at: usize,
    pub sampler: NoveltySampler,
    pub work: Work,
    generations: u64,
}

/// Estimates how many of the computed tiles have never been seen before. HashLife would have to compute only those.
#[derive(Default)]
pub(super) struct NoveltySampler {
    seen: FxHashSet<u32>,
    pub sampled: u64,
    pub new: u64,
}

impl NoveltySampler {
    const ONE_IN: u64 = 4;

    fn note(&mut self, tile: &Tile, changes: Changes, capacity: usize) {
        // Equal tiles must be picked alike. One row is enough to pick by, and quick to read.
        let is_picked = |y| FxBuildHasher.hash_one((y, tile.row(y))) % Self::ONE_IN == 0;
        if changes.first_row().is_some_and(is_picked) {
            let hash = FxBuildHasher.hash_one(tile.as_bytes());
            self.sampled += 1;
            self.new += u64::from(self.seen.insert((hash >> 32) as u32));
            if self.seen.len() > capacity {
                self.seen.clear();
            }
        }
    }
}

impl Tiles {
    /// With its previous cells, and the spare room of growing tables.
    pub const BYTES_PER_TILE: usize = 2560;

    pub fn new(tree: &Tree) -> Self {
        let mut tiles = Self::blank();
        tree.arena.visit(tree.root, &Rect::ALL, &mut |place, leaf| {
            let (column, x) = (place.x.start.div_euclid(Tile::SIDE), place.x.start.rem_euclid(Tile::SIDE));
            // The tile that was last drawn on in each of the two columns.
            let mut recent = [None; 2];
            for (y, cells) in leaf.live_rows().map(|(y, cells)| (place.y.start + y, u64::from(cells))) {
                let row = y.div_euclid(Tile::SIDE);
                for ((column, cells), recent) in
                    (column..).zip([cells << x, cells >> (Tile::SIDE - x)]).zip(&mut recent)
                {
                    if cells != 0 {
                        recent.take_if(|(last_row, _)| *last_row != row);
                        let (_, id) = *recent.get_or_insert_with(|| (row, tiles.find_or_add([column, row])));
                        tiles.cells[id as usize].draw(y.rem_euclid(Tile::SIDE) as usize, cells);
                    }
                }
            }
        });
        tiles
    }

    fn blank() -> Self {
        Self {
            links: vec![TileLinks::default()],
            cells: vec![Tile::EMPTY],
            previous: vec![Tile::EMPTY],
            due_rows: vec![0],
            places: FxHashMap::default(),
            due: Vec::new(),
            changes: vec![Changes::default()],
            scratch: Box::default(),
            round: (0, 0),
            compact_at: 0,
            sampler: NoveltySampler::default(),
            work: 0,
            generations: 0,
        }
    }

    pub fn len(&self) -> usize {
        self.links.len()
    }

    fn live(&self) -> impl Iterator<Item = ([i64; 2], &Tile)> {
        self.links.iter().map(|links| links.place).zip(&self.cells).filter(|(_, tile)| **tile != Tile::EMPTY)
    }

    pub fn tree(&self) -> Tree {
        let mut canvas = Canvas::default();
        for ([x, y], tile) in self.live() {
            (0..Tile::SIDE).for_each(|row| canvas.draw(x * Tile::SIDE, y * Tile::SIDE + row, tile.row(row as usize)));
        }
        canvas.into_tree(Default::default())
    }

    /// A new tile is empty, and is linked to those around it.
    fn find_or_add(&mut self, place: [i64; 2]) -> u32 {
        let new = self.len() as u32;
        let id = *self.places.entry(place).or_insert(new);
        if id == new {
            self.links.push(TileLinks { place, ..TileLinks::default() });
            self.cells.push(Tile::EMPTY);
            self.previous.push(Tile::EMPTY);
            self.changes.push(Changes::default());
            self.due_rows.push(0);
            for at in 0..9 {
                if let Some(&other) = self.places.get(&neighbour(place, at)) {
                    self.links[id as usize].around[at] = other;
                    self.links[other as usize].around[8 - at] = id;
                }
            }
        }
        id
    }

    /// Has the rows that the changes of the due tiles can reach computed in the next round, and lists that round's tiles.
    fn wake(&mut self) {
        let mut ran = std::mem::take(&mut self.due);
        for &id in &ran {
            // Marking all nine, even with no rows, spares branches that cannot be predicted.
            let due_rows = &mut self.due_rows[..];
            for (&other, rows) in self.links[id as usize].around.iter().zip(self.changes[id as usize].reach()) {
                due_rows[other as usize] |= rows;
            }
            if std::mem::take(&mut due_rows[NO_TILE as usize]) != 0 {
                self.wake_new_neighbours(id);
            }
        }
        if ran.len() * MAX_SCAN < self.len() {
            let around = ran.iter().flat_map(|&id| self.links[id as usize].around);
            self.due.extend(around.filter(|&id| self.due_rows[id as usize] != 0));
            self.due.sort_unstable();
            self.due.dedup();
        } else {
            let mut count = 0;
            ran.resize(self.len(), NO_TILE);
            for (id, &rows) in (0..).zip(&self.due_rows) {
                (ran[count], count) = (id, count + usize::from(rows != 0));
            }
            ran.truncate(count);
            self.due = ran;
        }
    }

    #[cold]
    fn wake_new_neighbours(&mut self, id: u32) {
        let TileLinks { place, around } = self.links[id as usize];
        for (at, rows) in self.changes[id as usize].reach().into_iter().enumerate() {
            if rows != 0 && around[at] == NO_TILE {
                let new = self.find_or_add(neighbour(place, at));
                self.due_rows[new as usize] = rows;
            }
        }
    }

    fn wake_everything(&mut self) {
        self.changes.iter_mut().zip(&self.cells).for_each(|(changes, tile)| *changes = tile.live_rows());
        self.due = (1..self.len() as u32).collect();
        self.wake();
    }

    fn work_due(&self, generations: u32, kernel: &Kernel) -> Work {
        let rows = |&id: &u32| span(self.due_rows[id as usize]).len() + Tile::GENERATIONS as usize;
        let rows: usize = self.due.iter().map(rows).sum();
        kernel.work_for_rows(rows) * Work::from(generations) + self.due.len() as Work * WORK_PER_TILE
    }

    fn compact(&mut self) {
        if self.live().count() * 4 < self.len() {
            let (sampler, work, generations) = (std::mem::take(&mut self.sampler), self.work, self.generations);
            let mut compact = Self { sampler, work, generations, ..Self::blank() };
            for (place, tile) in self.live() {
                let id = compact.find_or_add(place);
                compact.cells[id as usize] = *tile;
            }
            *self = compact;
        }
        self.compact_at = 3 * self.len() + 256;
    }

    fn run_round(&mut self, generations: u32, context: &Context) {
        let (kernel, work) = (&context.kernel, self.work_due(generations, &context.kernel));
        let (links, cells, due_rows) = (&self.links[..], &self.cells[..], &self.due_rows[..]);
        let compute = |id: usize, next: &mut Tile, changes: &mut Changes, scratch: &mut Scratch| {
            let tile = DueTile { tiles: cells, around: &links[id].around, rows: due_rows[id], generations };
            kernel.tile(tile, next, changes, scratch);
        };
        if let Some(pool) = context.pool_for(work) {
            let all = (&mut self.previous, &mut self.changes).into_par_iter().with_min_len(CHUNK).enumerate();
            pool.install(|| {
                // Boxed, since rayon moves it for each tile.
                let due = all.filter(|&(id, _)| due_rows[id] != 0);
                due.for_each_init(Box::<Scratch>::default, |scratch, (id, (next, changes))| {
                    compute(id, next, changes, scratch);
                });
            });
        } else {
            for id in self.due.iter().map(|&id| id as usize) {
                compute(id, &mut self.previous[id], &mut self.changes[id], &mut self.scratch);
            }
        }
        std::mem::swap(&mut self.cells, &mut self.previous);

        // HashLife would see the cells once in so many generations.
        if self.generations % u64::from(BLOCK_GENERATIONS) < generations.into() {
            for id in self.due.iter().map(|&id| id as usize) {
                self.sampler.note(&self.cells[id], self.changes[id], context.limits.memory / 256);
            }
        }
        self.due.iter().for_each(|&id| self.due_rows[id as usize] = 0);
        self.wake();
        self.work += work;
        self.generations += u64::from(generations);
    }

    /// The work for a generation, once what is settled has gone to sleep.
    pub fn trial_rate(mut self, context: &Context) -> Work {
        self.wake_everything();
        self.run_round(Tile::GENERATIONS, context);
        self.work_due(Tile::GENERATIONS, &context.kernel) / Work::from(Tile::GENERATIONS)
    }

    pub fn advance(&mut self, remaining: &BigUint, context: &Context) -> BigUint {
        let (wanted, until, mut done) = (u64::try_from(remaining).unwrap_or(u64::MAX), self.work + SLICE, 0);
        while done < wanted && self.work < until {
            if self.len() >= self.compact_at {
                self.compact();
            }
            let round = (wanted - done).min(Tile::GENERATIONS.into()) as u32;
            let kind = (round, context.kernel.phase);
            if kind != std::mem::replace(&mut self.round, kind) {
                self.wake_everything();
            } else if self.due.is_empty() {
                return remaining - (remaining - done) % round;
            }
            self.run_round(round, context);
            done += u64::from(round);
        }
        done.into()
    }
}

fn neighbour([x, y]: [i64; 2], at: usize) -> [i64; 2] {
    [x + at as i64 % 3 - 1, y + at as i64 / 3 - 1]
}
