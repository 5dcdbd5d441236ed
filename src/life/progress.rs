//! Long work on the command line: its progress, and Ctrl-C.

use std::io::{self, IsTerminal, Write};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::{Duration, Instant};

use anyhow::Context;
use indicatif::{ProgressBar, ProgressStyle};
use life::{BigUint, Universe};
use signal_hook::consts::SIGINT;
use ui::life::abbreviated;

use super::hint::with_hint;

/// A bar on a terminal, and a line now and then in a log. Short work shows neither.
pub struct Progress {
    interrupted: Arc<AtomicBool>,
    next: Instant,
    bar: Option<ProgressBar>,
}

impl Progress {
    const STEPS: u64 = 1000;

    /// From now on the first Ctrl-C stops the work between two steps. A second one ends the process at once.
    pub fn start() -> io::Result<Self> {
        let interrupted = Arc::new(AtomicBool::new(false));
        signal_hook::flag::register_conditional_default(SIGINT, interrupted.clone())?;
        signal_hook::flag::register(SIGINT, interrupted.clone())?;
        Ok(Self { interrupted, next: Instant::now() + Duration::from_secs(1), bar: None })
    }

    pub fn is_interrupted(&self) -> bool {
        self.interrupted.load(Ordering::Relaxed)
    }

    /// Takes the universe to `generation`, on its way to `last`. Stopping short of it is an error.
    pub fn advance(&mut self, universe: &mut Universe, generation: &BigUint, last: &BigUint) -> anyhow::Result<()> {
        let place = |reached: &BigUint| format!("generation {} of {}", abbreviated(reached), abbreviated(last));
        let outcome = universe.advance_while(&(generation - universe.generation()), |reached| {
            self.show(reached, last, || place(reached));
            !self.is_interrupted()
        });
        let stopped = || format!("stopped at {}", place(universe.generation()));
        outcome.map_err(with_hint).with_context(stopped)?;
        anyhow::ensure!(
            !self.is_interrupted() || universe.generation() == last,
            "{}, with {} cells alive",
            stopped(),
            abbreviated(&universe.pattern().population())
        );
        Ok(())
    }

    /// `all` is not 0.
    pub fn show(&mut self, done: &BigUint, all: &BigUint, message: impl FnOnce() -> String) {
        if Instant::now() < self.next {
            return;
        }
        if !io::stderr().is_terminal() {
            // Progress that cannot be written is no reason to stop.
            let _ = writeln!(io::stderr(), "{}", message());
            self.next = Instant::now() + Duration::from_secs(10);
            return;
        }
        let bar = self.bar.get_or_insert_with(|| {
            let style = ProgressStyle::with_template("{bar:24} {msg}, {elapsed}").expect("the template is valid");
            ProgressBar::new(Self::STEPS).with_style(style.progress_chars("=> ")).with_elapsed(Duration::from_secs(1))
        });
        bar.set_message(message());
        bar.set_position(u64::try_from(done * Self::STEPS / all).unwrap_or(Self::STEPS));
        self.next = Instant::now() + Duration::from_millis(100);
    }
}

impl Drop for Progress {
    fn drop(&mut self) {
        self.bar.take().inspect(ProgressBar::finish_and_clear);
    }
}
