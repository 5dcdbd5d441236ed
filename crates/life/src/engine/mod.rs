//! A pattern in motion, and the three engines behind it.
//!
//! Every engine works in slices of a few milliseconds. Between slices the caller may stop the run, and [`choice`] may
//! hand the cells to another engine, as a [`Tree`].

mod choice;
mod dense;
mod edges;
mod hashlife;
mod recurrence;
#[cfg(test)]
mod tests;
mod tiles;

use std::cell::OnceCell;

use num_bigint::BigUint;
use num_traits::{ToPrimitive, Zero};
use rayon::{ThreadPool, ThreadPoolBuilder};

use crate::kernel::Kernel;
use crate::pattern::Enclosure;
use crate::tree::Tree;
use crate::{Error, Pattern};
use choice::Chooser;
use dense::Dense;
use hashlife::HashLife;
use tiles::Tiles;

/// An estimate of effort, in about nanoseconds. It is counted and not timed, so that runs can be repeated exactly.
type Work = u64;

/// What a [`Universe`] may use.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Limits {
    /// Bytes for the engines' tables, 2 GiB by default and 32 GiB at most. HashLife collects garbage to stay under it.
    pub memory: usize,
    /// Threads to compute on; 0, the default, is one for each core.
    pub threads: usize,
}

impl Limits {
    /// The same limits with another amount of memory.
    pub fn with_memory(self, memory: usize) -> Self {
        Self { memory, ..self }
    }

    /// The same limits with another number of threads.
    pub fn with_threads(self, threads: usize) -> Self {
        Self { threads, ..self }
    }
}

impl Default for Limits {
    fn default() -> Self {
        Self { memory: 2 << 30, threads: 0 }
    }
}

/// What all the engines of a universe share.
struct Setting {
    kernel: Kernel,
    enclosure: Option<Enclosure>,
    limits: Limits,
    pool: OnceCell<Option<ThreadPool>>,
}

impl Setting {
    /// Threads to share work among, started on first use. Without them the work is done on the caller's thread.
    fn pool(&self) -> Option<&ThreadPool> {
        let start = || ThreadPoolBuilder::new().num_threads(self.limits.threads).build().ok();
        let pool = self.pool.get_or_init(|| if self.limits.threads == 1 { None } else { start() });
        pool.as_ref().filter(|pool| pool.current_num_threads() > 1)
    }
}

/// Who has the cells.
enum Engine {
    /// Nobody yet: they are as they were given.
    Start,
    Dense(Dense),
    Tiles(Tiles),
    /// [`Universe::hashlife`], which keeps its memos while another engine has its turn.
    HashLife,
}

/// A pattern in motion. It picks an engine to suit the pattern, and changes it as the pattern develops.
pub struct Universe {
    start: Pattern,
    generation: BigUint,
    setting: Setting,
    engine: Engine,
    hashlife: HashLife,
    chooser: Chooser,
}

impl Universe {
    /// One advance goes at most 2 to this power generations.
    pub const MAX_EXPONENT: u32 = 1024;

    /// Generation 0 of `pattern`, under the default limits.
    pub fn new(pattern: &Pattern) -> Self {
        Self::with_limits(pattern, Limits::default())
    }

    /// Generation 0 of `pattern`.
    pub fn with_limits(pattern: &Pattern, mut limits: Limits) -> Self {
        // Ids have 31 bits.
        limits.memory = limits.memory.min(usize::try_from(32u64 << 30).unwrap_or(usize::MAX));
        let kernel = Kernel::best(pattern.rule());
        Self {
            start: pattern.clone(),
            generation: BigUint::ZERO,
            hashlife: HashLife::new(kernel.clone(), limits.memory),
            setting: Setting { kernel, enclosure: pattern.enclosure(), limits, pool: OnceCell::new() },
            engine: Engine::Start,
            chooser: Chooser::default(),
        }
    }

    /// The generations computed so far.
    pub fn generation(&self) -> &BigUint {
        &self.generation
    }

    /// The cells as they are now.
    pub fn pattern(&self) -> Pattern {
        self.tree().map_or_else(|| self.start.clone(), |tree| self.start.with_tree(tree))
    }

    /// The name of the engine that ran last, for people to read; `None` before the first generation.
    pub fn engine(&self) -> Option<&'static str> {
        match self.engine {
            Engine::Start => None,
            Engine::Dense(_) => Some("dense"),
            Engine::Tiles(_) => Some("tiles"),
            Engine::HashLife => Some("HashLife"),
        }
    }

    /// The name of the vector instructions in use, for people to read.
    pub fn kernel(&self) -> &'static str {
        self.setting.kernel.name
    }

    /// Goes on for so many generations. After an error the universe stands at some generation on the way.
    pub fn advance(&mut self, generations: &BigUint) -> Result<(), Error> {
        self.advance_while(generations, |_| true)
    }

    /// Like [`advance`](Self::advance), but asks `keep_going` every few milliseconds, with the generation reached.
    /// If that says no, the universe stays there, and what it has learnt serves the next advance.
    pub fn advance_while(
        &mut self,
        generations: &BigUint,
        mut keep_going: impl FnMut(&BigUint) -> bool,
    ) -> Result<(), Error> {
        if generations.bits() > u64::from(Self::MAX_EXPONENT) && *generations > BigUint::from(1u8) << Self::MAX_EXPONENT
        {
            return Err(Error::TooLarge(format!("the limit is 2^{} generations at a time", Self::MAX_EXPONENT)));
        }
        let mut remaining = generations.clone();
        while !remaining.is_zero() {
            self.choose_engine();
            remaining -= self.run_slice(&remaining)?;
            if !keep_going(&self.generation) {
                break;
            }
        }
        Ok(())
    }

    /// Returns the number of generations done, which may be none.
    fn run_slice(&mut self, remaining: &BigUint) -> Result<BigUint, Error> {
        let done = match (&mut self.engine, &self.setting.enclosure) {
            (Engine::Start, _) => BigUint::ZERO,
            (Engine::Dense(dense), _) => dense.advance(remaining, &self.setting),
            (Engine::Tiles(tiles), _) => tiles.advance(remaining, &self.setting),
            (Engine::HashLife, None) => self.hashlife.advance(remaining)?,
            (Engine::HashLife, Some(enclosure)) => self.hashlife.advance_within(enclosure, remaining)?,
        };
        self.generation += &done;
        Ok(done)
    }

    fn tree(&self) -> Option<Tree> {
        match &self.engine {
            Engine::Start => None,
            Engine::Dense(dense) => Some(dense.tree()),
            Engine::Tiles(tiles) => Some(tiles.tree()),
            Engine::HashLife => Some(self.hashlife.tree()),
        }
    }
}

fn at_most(number: &BigUint, limit: u64) -> u64 {
    number.to_u64().map_or(limit, |number| number.min(limit))
}
