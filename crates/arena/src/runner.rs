//! Runs a tournament: hands the deals out to workers, and counts them in order, so that the result does not depend on
//! how many workers there are or which is quicker.

use std::collections::BTreeMap;
use std::fs;
use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::mpsc::{Receiver, SyncSender, sync_channel};
use std::time::Instant;

use games::{CLOCK, MATCH_TO, OptionSpec};
use protocol::Record;

use crate::schedule::DealSchedule;
use crate::worker::{DealResult, DealWorker, runtime};
use crate::{CancellationToken, Error, ExternalBot, Tournament, TournamentProgress, TournamentReport};

/// Finished deals that may wait to be counted before the workers do.
const BACKLOG: usize = 256;

type WorkerResult = Result<(u64, DealResult), Error>;

impl Tournament {
    /// Plays until the games are done, the sequential test has decided, or `stop` is cancelled. No bot outlives it.
    pub fn run(
        &self,
        stop: &CancellationToken,
        progress: impl FnMut(TournamentProgress),
    ) -> Result<TournamentReport, Error> {
        let schedule = self.prepare()?;
        let (next_deal, stop) = (AtomicU64::new(0), stop.child_token());
        std::thread::scope(|scope| {
            let _stop_the_workers = stop.drop_guard_ref();
            let (sender, results) = sync_channel(BACKLOG);
            for _ in 0..schedule.deals().min(self.jobs.get() as u64) {
                let (runtime, work) = (runtime()?, self.work(&schedule, &next_deal, &stop, sender.clone()));
                let thread = std::thread::Builder::new();
                thread.spawn_scoped(scope, move || runtime.block_on(work)).map_err(Error::Thread)?;
            }
            drop(sender);
            self.count(&schedule, results, progress)
        })
    }

    /// Finds what would end the tournament before any of it is played.
    fn prepare(&self) -> Result<DealSchedule, Error> {
        let players = self.entrants.len();
        self.kind.check_seats(self.seats).map_err(|error| match self.seats > *self.kind.spec.all_seats().end() {
            true if self.seats == players => Error::TooManyPlayers(error),
            _ => error.into(),
        })?;
        self.kind.check_table(self.seats, &self.options)?;
        let is_set = |spec: &&OptionSpec| self.options.is_given(spec) && self.options.number(spec) > 0;
        if let Some(spec) = [CLOCK, MATCH_TO].iter().find(is_set) {
            return Err(Error::HostOption(spec.name));
        }
        let schedule = DealSchedule::new(players, self.seats, self.games)?;
        if players > self.seats {
            if self.sprt.is_some() {
                return Err(Error::SprtNeedsOneTable);
            }
            // Some will not play for a long while yet.
            let mut commands = self.entrants.iter().filter_map(|entrant| entrant.command.clone());
            runtime()?
                .block_on(async { commands.try_for_each(|command| ExternalBot::new(command, self.limits).start()) })?;
        }
        if let Some(folder) = &self.records {
            fs::create_dir_all(folder).map_err(|source| Error::Write { path: folder.clone(), source })?;
        }
        Ok(schedule)
    }

    async fn work(
        &self,
        schedule: &DealSchedule,
        next: &AtomicU64,
        stop: &CancellationToken,
        to: SyncSender<WorkerResult>,
    ) {
        let mut worker = DealWorker::new(self);
        loop {
            let deal = next.fetch_add(1, Ordering::Relaxed);
            if deal >= schedule.deals() {
                break;
            }
            let Some(played) = stop.run_until_cancelled(worker.play(schedule, deal)).await else { break };
            if to.send(played.map(|played| (deal, played))).is_err() {
                break;
            }
        }
        worker.shut_down(|_| true).await;
    }

    fn count(
        &self,
        schedule: &DealSchedule,
        results: Receiver<WorkerResult>,
        mut progress: impl FnMut(TournamentProgress),
    ) -> Result<TournamentReport, Error> {
        let (started, planned) = (Instant::now(), schedule.deals() * self.seats as u64);
        let (mut report, mut early) = (TournamentReport::new(self, planned), BTreeMap::new());
        progress(TournamentProgress::Games { played: 0, planned });
        while !report.is_complete()
            && let Ok(result) = results.recv()
        {
            early.extend([result?]);
            while !report.is_complete()
                && let Some(played) = early.remove(&(report.games / self.seats as u64))
            {
                (report.games + 1..)
                    .zip(&played.records)
                    .try_for_each(|(game, record)| self.save_record(game, record))?;
                report.add(played, &mut progress);
                progress(TournamentProgress::Games { played: report.games, planned });
            }
        }
        Ok(report.finish(started.elapsed()))
    }

    /// The table's code is in the name so that a second tournament in the same folder overwrites nothing.
    fn save_record(&self, game: u64, record: &Record) -> Result<(), Error> {
        let Some(folder) = &self.records else { return Ok(()) };
        let path = folder.join(format!("{game:06}-{}.json", record.table));
        let json = serde_json::to_string(record).expect("records are plain data") + "\n";
        fs::write(&path, json).map_err(|source| Error::Write { path, source })
    }
}
