//! The tasks that own a journal, found by their code. One starts when it is first wanted, and ends when it is idle.

use std::collections::HashMap;
use std::sync::Arc;

use parking_lot::Mutex;
use protocol::{Code, ErrorCode, Refusal};
use tokio::sync::{mpsc, oneshot};

use crate::world::World;

/// A connection has one request under way at a time, so only a crowd at one table can fill an inbox.
const INBOX: usize = 1024;

pub(crate) trait Actor: 'static {
    type Message: Send + 'static;

    /// Runs until [`Registry::retire`] allows it to stop.
    fn run(world: Arc<World>, code: Code, inbox: mpsc::Receiver<Self::Message>) -> impl Future<Output = ()> + Send;
}

pub(crate) struct Registry<A: Actor>(Mutex<HashMap<Code, mpsc::Sender<A::Message>>>);

impl<A: Actor> Default for Registry<A> {
    fn default() -> Self {
        Registry(Mutex::default())
    }
}

impl<A: Actor> Registry<A> {
    /// Starts the task if it is not running. Sending under the lock is what makes [`Registry::retire`] safe.
    pub fn send(&self, world: &Arc<World>, code: Code, message: A::Message) -> Result<(), Refusal> {
        let mut running = self.0.lock();
        let inbox = running.entry(code).or_insert_with(|| {
            let (sender, inbox) = mpsc::channel(INBOX);
            tokio::spawn(A::run(world.clone(), code, inbox));
            sender
        });
        inbox
            .try_send(message)
            .map_err(|_| ErrorCode::Unavailable.because("the server is too busy just now: try again"))
    }

    /// Sends a message that carries the way back, and waits for the answer.
    pub async fn ask<T>(
        &self,
        world: &Arc<World>,
        code: Code,
        message: impl FnOnce(oneshot::Sender<Result<T, Refusal>>) -> A::Message,
    ) -> Result<T, Refusal> {
        let (reply, answer) = oneshot::channel();
        self.send(world, code, message(reply))?;
        answer.await.unwrap_or_else(|_| Err(ErrorCode::Unavailable.because("the server had a fault: try again")))
    }

    /// For news that matters only to a task that is running, and that it would also find out by itself.
    pub fn nudge(&self, code: Code, message: A::Message) {
        if let Some(inbox) = self.0.lock().get(&code) {
            _ = inbox.try_send(message);
        }
    }

    pub fn nudge_all(&self, message: impl Fn() -> A::Message) {
        for inbox in self.0.lock().values() {
            _ = inbox.try_send(message());
        }
    }

    /// Whether the task may stop. If so, the next message starts another.
    pub fn retire(&self, code: Code, inbox: &mpsc::Receiver<A::Message>) -> bool {
        let mut running = self.0.lock();
        inbox.is_empty() && running.remove(&code).is_some()
    }
}
