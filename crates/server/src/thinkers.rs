//! The threads on which bots think. They run at the lowest priority, so a thousand bots delay no person's move.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::mpsc::{Receiver, SyncSender, sync_channel};
use std::sync::{Arc, OnceLock};
use std::thread;

use games::Decision;
use parking_lot::Mutex;
use protocol::SmolStr;
use tokio::sync::oneshot;

/// Thoughts that may wait. A table has one at most.
const QUEUE: usize = 4096;

type Job = (Decision, oneshot::Sender<SmolStr>);

#[derive(Default)]
pub(crate) struct Thinkers(OnceLock<SyncSender<Job>>);

impl Thinkers {
    /// The receiver fails if the queue is full or the bot panics. Dropping it calls the thought off.
    pub fn think(&self, decision: Decision) -> oneshot::Receiver<SmolStr> {
        let (reply, chosen) = oneshot::channel();
        match decision {
            Decision::Made(name) => drop(reply.send(name)),
            pending => drop(self.0.get_or_init(start).try_send((pending, reply))),
        }
        chosen
    }
}

fn start() -> SyncSender<Job> {
    let (queue, jobs) = sync_channel(QUEUE);
    let jobs = Arc::new(Mutex::new(jobs));
    for _ in 0..thread::available_parallelism().map_or(1, usize::from) {
        let jobs = jobs.clone();
        if let Err(error) = thread::Builder::new().name("thinker".into()).spawn(move || work(&jobs)) {
            tracing::error!(%error, "cannot start a thread for the bots");
        }
    }
    queue
}

fn work(jobs: &Mutex<Receiver<Job>>) {
    // Only on Linux does a thread have a priority of its own.
    #[cfg(target_os = "linux")]
    if let Err(error) = rustix::process::setpriority_process(Some(rustix::thread::gettid()), 19) {
        tracing::warn!(%error, "bots think at the server's own priority");
    }
    while let Ok((decision, reply)) = { jobs.lock().recv() } {
        if !reply.is_closed()
            && let Ok(chosen) = catch_unwind(AssertUnwindSafe(|| decision.make()))
        {
            _ = reply.send(chosen);
        }
    }
}

#[cfg(test)]
mod tests {
    use std::sync::mpsc::channel;

    use super::*;

    #[tokio::test]
    async fn a_bot_that_thinks_for_ever_holds_up_no_table_and_one_that_panics_only_itself() {
        let (thinkers, (release, released)) = (Thinkers::default(), channel());
        let slow = thinkers.think(Decision::Pending(Box::new(move || released.recv().unwrap())));
        assert_eq!(thinkers.think(Decision::Made("5".into())).await.unwrap(), "5");
        release.send("draw".into()).unwrap();
        assert_eq!(slow.await.unwrap(), "draw");

        assert!(thinkers.think(Decision::Pending(Box::new(|| panic!("a bot's fault")))).await.is_err());
        assert_eq!(thinkers.think(Decision::Pending(Box::new(|| "pass".into()))).await.unwrap(), "pass");
    }

    #[tokio::test]
    #[cfg(target_os = "linux")]
    async fn bots_think_at_the_lowest_priority() {
        let priority =
            || rustix::process::getpriority_process(Some(rustix::thread::gettid())).unwrap().to_string().into();
        assert_eq!(Thinkers::default().think(Decision::Pending(Box::new(priority))).await.unwrap(), "19");
    }
}
