//! A search that runs by the clock, with a progress bar.

use std::ops::ControlFlow;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Instant;

use indicatif::{ProgressBar, ProgressStyle};
use league::settings::Seconds;
use league::{Plan, Schedule, Teams};
use signal_hook::consts::SIGINT;
use signal_hook::flag;

/// The first Ctrl-C ends the search with its best schedule so far, and a second ends the program.
pub fn search(plan: &Plan, teams: &Teams, Seconds(limit): Seconds) -> anyhow::Result<Schedule> {
    let interrupted = Arc::new(AtomicBool::new(false));
    flag::register_conditional_default(SIGINT, Arc::clone(&interrupted))?;
    flag::register(SIGINT, Arc::clone(&interrupted))?;

    let style = ProgressStyle::with_template("Searching {wide_bar} {elapsed:>3}  {msg}")?;
    let (bar, started) = (ProgressBar::new(limit.as_millis() as u64).with_style(style), Instant::now());
    let schedule = plan.schedule_watched(teams, |progress| {
        bar.set_position(started.elapsed().as_millis() as u64);
        bar.set_message(format!("carry-over {}", progress.carry_over));
        let done = started.elapsed() >= limit || interrupted.load(Ordering::Relaxed);
        if done { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
    });
    bar.finish_and_clear();
    interrupted.store(true, Ordering::Relaxed);
    Ok(schedule?)
}
