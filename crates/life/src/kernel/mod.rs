//! The bit-sliced kernel that every engine runs on. A rule is compiled to one, and the engines know no rule.
//!
//! The arithmetic is written once over a [`register::Register`] of one or more words. This module is the only place that
//! chooses a register type, and it offers one only if the processor has its instructions.

#![allow(unsafe_code)]

mod block;
mod circuit;
mod conway;
#[cfg(target_arch = "x86_64")]
mod jit;
mod logic;
#[cfg(target_arch = "aarch64")]
mod neon;
mod program;
mod register;
mod synthesis;
#[cfg(target_arch = "x86_64")]
mod ternary;
mod tile;
#[cfg(target_arch = "x86_64")]
mod x86;

use std::sync::Arc;

use num_bigint::BigUint;

use crate::Rule;
use crate::tree::Leaf;
use crate::truth_table::TruthTable;
pub(crate) use block::BLOCK_GENERATIONS;
use circuit::Circuit;
use conway::Conway;
use logic::Logic;
pub(crate) use logic::{RowSet, Scratch, Square, span, without_margin};
pub(crate) use register::Vector;
pub(crate) use tile::{Changes, DueTile, Tile};

/// A rule's logic for even and for odd generations, built for one instruction set. The methods may be called only if
/// the processor has that.
trait CompiledLogic: Send + Sync {
    unsafe fn blocks(
        &self,
        phase: usize,
        blocks: &[[&Leaf; 4]],
        generations: u32,
        centres: &mut [Leaf],
        scratch: &mut Scratch,
    ) -> usize;
    unsafe fn tile(
        &self,
        phase: usize,
        tile: DueTile<'_>,
        next: &mut Tile,
        changes: &mut Changes,
        scratch: &mut Scratch,
    );
    unsafe fn square(&self, phase: usize, cells: &Square, next: &mut Square);
    unsafe fn column(&self, phase: usize, left: &mut [Vector], middle: &[Vector], right: &[Vector]);
}

/// A rule, and the code that applies it on this processor.
#[derive(Clone)]
pub(crate) struct Kernel {
    pub name: &'static str,
    code: Arc<dyn CompiledLogic>,
    /// About how many nanoseconds a generation of 64x64 cells takes.
    pub work_per_square: u64,
    /// Whether even and odd generations differ.
    pub alternates: bool,
    /// 1 if they do and the present generation is odd, or else 0.
    pub phase: usize,
}

/// `$logic` on `$register`, compiled with the given target features.
macro_rules! compile {
    ($logic:expr, $register:ty $(, $features:literal)?) => {{
        struct Code<L>([Arc<L>; 2]);
        impl<L: Logic> CompiledLogic for Code<L> {
            $(#[target_feature(enable = $features)])?
            unsafe fn blocks(&self, phase: usize, blocks: &[[&Leaf; 4]], generations: u32, centres: &mut [Leaf], scratch: &mut Scratch) -> usize {
                block::advance::<$register, L>(from_phase(&self.0, phase), blocks, generations, centres, scratch)
            }
            $(#[target_feature(enable = $features)])?
            unsafe fn tile(&self, phase: usize, tile: DueTile<'_>, next: &mut Tile, changes: &mut Changes, scratch: &mut Scratch) {
                *changes = tile::advance::<$register, L>(from_phase(&self.0, phase), tile, next, scratch);
            }
            $(#[target_feature(enable = $features)])?
            unsafe fn square(&self, phase: usize, cells: &Square, next: &mut Square) {
                self.0[phase % 2].step::<$register>(cells, 1..63, next, 1);
            }
            $(#[target_feature(enable = $features)])?
            unsafe fn column(&self, phase: usize, left: &mut [Vector], middle: &[Vector], right: &[Vector]) {
                self.0[phase % 2].column::<$register>(left, middle, right);
            }
        }
        Arc::new(Code($logic.clone()))
    }};
}

/// The logic for the present generation and for the next.
#[inline(always)]
fn from_phase<L>(logic: &[Arc<L>; 2], phase: usize) -> [&L; 2] {
    [&logic[phase % 2], &logic[(phase + 1) % 2]]
}

/// `logic` for every instruction set that this processor has, the fastest first.
fn compile_all<L: Logic>(logic: [Arc<L>; 2]) -> Vec<(&'static str, Arc<dyn CompiledLogic>)> {
    let mut all = Vec::<(_, Arc<dyn CompiledLogic>)>::new();
    #[cfg(target_arch = "x86_64")]
    {
        use std::arch::x86_64::{__m256i, __m512i};
        let counts_bits = is_x86_feature_detected!("bmi2") && is_x86_feature_detected!("lzcnt");
        // VBMI2 has the shift across two words. It also leaves out the first AVX-512 processors, which slow down.
        if counts_bits && is_x86_feature_detected!("avx512f") && is_x86_feature_detected!("avx512vbmi2") {
            all.push(("AVX-512", compile!(logic, __m512i, "avx512f,avx512vbmi2,bmi2,lzcnt")));
        }
        if counts_bits && is_x86_feature_detected!("avx2") {
            all.push(("AVX2", compile!(logic, __m256i, "avx2,bmi2,lzcnt")));
        }
    }
    #[cfg(target_arch = "aarch64")]
    if std::arch::is_aarch64_feature_detected!("neon") {
        all.push(("NEON", compile!(logic, std::arch::aarch64::uint64x2_t, "neon")));
    }
    all.push(("portable", compile!(logic, u64)));
    #[cfg(test)]
    all.push(("eight words", compile!(logic, Vector)));
    all
}

impl Kernel {
    /// The fastest kernel that this processor can run, at generation 0.
    pub fn best(rule: Rule) -> Self {
        Self::available(rule).swap_remove(0)
    }

    /// Every kernel that this processor can run, the fastest first.
    pub fn available(rule: Rule) -> Vec<Self> {
        let [even, odd] = rule.tables_without_b0();
        let alternates = even != odd;
        let (all, work_per_square) = if [even, odd] == [TruthTable::LIFE; 2] {
            (compile_all([Conway, Conway].map(Arc::new)), 35)
        } else {
            let first = Arc::new(Circuit::new(even));
            let second = if alternates { Arc::new(Circuit::new(odd)) } else { first.clone() };
            let work = 5 + 3 * (first.cost() + second.cost()) as u64 / 4;
            (compile_all([first, second]), work)
        };
        all.into_iter().map(|(name, code)| Self { name, code, work_per_square, alternates, phase: 0 }).collect()
    }

    /// Takes note that the pattern has moved on.
    pub fn skip(&mut self, generations: &BigUint) {
        self.phase = self.phase_after(generations.bit(0).into());
    }

    pub fn phase_after(&self, generations: u64) -> usize {
        self.phase ^ usize::from(self.alternates && generations % 2 == 1)
    }

    /// About how many nanoseconds a generation of so many rows of a square takes.
    #[inline]
    pub fn work_for_rows(&self, rows: usize) -> u64 {
        self.work_per_square * rows as u64 / 64
    }

    /// Sets `centres` to the middles of the squares that each four leaves make, after at most [`BLOCK_GENERATIONS`]
    /// generations. Returns an estimate of the rows that it had to compute.
    #[inline]
    pub fn blocks(
        &self,
        blocks: &[[&Leaf; 4]],
        generations: u32,
        centres: &mut [Leaf],
        scratch: &mut Scratch,
    ) -> usize {
        debug_assert!(generations <= BLOCK_GENERATIONS);
        // SAFETY: `compile_all` hands out code only after it has detected the code's target features.
        unsafe { self.code.blocks(self.phase, blocks, generations, centres, scratch) }
    }

    /// Advances a tile. It sets the due rows of `next`, and some around them.
    #[inline]
    pub fn tile(&self, tile: DueTile<'_>, next: &mut Tile, changes: &mut Changes, scratch: &mut Scratch) {
        debug_assert!(tile.generations <= Tile::GENERATIONS);
        // SAFETY: as in `blocks`.
        unsafe { self.code.tile(self.phase, tile, next, changes, scratch) }
    }

    /// Sets `next` to the next generation of `cells`, but for its outermost ring.
    pub fn square(&self, cells: &Square, next: &mut Square) {
        // SAFETY: as in `blocks`.
        unsafe { self.code.square(self.phase, cells, next) }
    }

    /// Overwrites `left` with the next generation of `middle`, given three columns that stand side by side and are
    /// `age` generations beyond the present. Their first and last rows are only read.
    pub fn column(&self, age: u64, left: &mut [Vector], middle: &[Vector], right: &[Vector]) {
        // SAFETY: as in `blocks`.
        unsafe { self.code.column(self.phase_after(age), left, middle, right) }
    }
}
