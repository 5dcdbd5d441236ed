//! Long work on the command line: its progress, and Ctrl-C.

use std::io::{self, IsTerminal};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::{Duration, Instant};

use anyhow::Context;
use indicatif::{ProgressBar, ProgressStyle};
use life::{BigUint, Universe};
use ui::life::abbreviated;

use super::hint::with_hint;
use crate::output;

/// A bar on a terminal, and a line now and then in a log. Short work shows neither.
pub struct Progress {
    interrupted: Arc<AtomicBool>,
    next: Instant,
    bar: Option<ProgressBar>,
}

impl Progress {
    const STEPS: u64 = 1000;
    const DELAY: Duration = Duration::from_secs(1);

    /// From now on the first Ctrl-C stops the work between two steps. A second one ends the process at once.
    pub fn start() -> io::Result<Self> {
        let interrupted = Arc::new(AtomicBool::new(false));
        platform::signals::flag_interrupt(&interrupted)?;
        Ok(Self { interrupted, next: Instant::now() + Self::DELAY, bar: None })
    }

    pub fn is_interrupted(&self) -> bool {
        self.interrupted.load(Ordering::Relaxed)
    }

    /// Takes the universe to `generation`, on its way to `last`. Stopping short of it is an error.
    pub fn advance(&mut self, universe: &mut Universe, generation: &BigUint, last: &BigUint) -> anyhow::Result<()> {
        let place = |at: &Universe| format!("generation {} of {}", abbreviated(at.generation()), abbreviated(last));
        let stopped = |at: &Universe| format!("stopped at {}", place(at));
        while universe.generation() < generation && !self.is_interrupted() {
            // One slice at a time, since the universe cannot be asked about its memory while it runs.
            let outcome = universe.advance_while(&(generation - universe.generation()), |_| false);
            outcome.map_err(with_hint).with_context(|| stopped(universe))?;
            let hint = if universe.is_short_of_memory() { " (more --memory may help)" } else { "" };
            self.show(universe.generation(), last, || place(universe) + hint);
        }
        anyhow::ensure!(
            !self.is_interrupted() || universe.generation() == last,
            "{}, with {} cells alive",
            stopped(universe),
            abbreviated(&universe.pattern().population())
        );
        Ok(())
    }

    /// For [`life::OutputFile::write`].
    pub fn saving(&mut self, bytes: u64) -> io::Result<()> {
        self.report(|| (None, format!("saving, {} MiB so far", bytes >> 20)));
        // A write that fails as `Interrupted` would be tried again.
        if self.is_interrupted() { Err(io::Error::other("stopped while saving")) } else { Ok(()) }
    }

    /// `all` is not 0.
    pub fn show(&mut self, done: &BigUint, all: &BigUint, message: impl FnOnce() -> String) {
        self.report(|| (Some(u64::try_from(done * Self::STEPS / all).unwrap_or(Self::STEPS)), message()));
    }

    /// `status` gives the steps that are done, if that is known, and a message.
    fn report(&mut self, status: impl FnOnce() -> (Option<u64>, String)) {
        if Instant::now() < self.next {
            return;
        }
        let (steps, message) = status();
        if !io::stderr().is_terminal() {
            output::report(message);
            self.next = Instant::now() + Duration::from_secs(10);
            return;
        }
        let bar = self.bar.get_or_insert_with(|| ProgressBar::new(Self::STEPS).with_elapsed(Self::DELAY));
        let template = if steps.is_some() { "{bar:24} {msg}, {elapsed}" } else { "{msg}, {elapsed}" };
        bar.set_style(ProgressStyle::with_template(template).expect("the template is valid").progress_chars("=> "));
        bar.set_message(message);
        bar.set_position(steps.unwrap_or(0));
        self.next = Instant::now() + Duration::from_millis(100);
    }
}

impl Drop for Progress {
    fn drop(&mut self) {
        self.bar.take().inspect(ProgressBar::finish_and_clear);
        // Nobody looks at the flag any more. With it set, Ctrl-C ends the process as usual.
        self.interrupted.store(true, Ordering::Relaxed);
    }
}
