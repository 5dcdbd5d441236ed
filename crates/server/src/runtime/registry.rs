//! The open journals of one kind, by their code. One is opened when it is first wanted, and closed when it is idle.
//!
//! A request locks the instance and runs on its caller's task, so a move wakes nobody but its viewers. Each instance also
//! has a small task of its own, for alarms and for messages whose senders do not wait.

use std::panic::AssertUnwindSafe;
use std::sync::Arc;
use std::time::Duration;

use foldhash::HashMap;
use futures_util::FutureExt;
use protocol::Code;
use store::Written;
use tokio::sync::{Mutex, OwnedMutexGuard, mpsc, oneshot};
use tokio::time::{Instant, timeout_at};

use super::actor::{Actor, Alarm, Command, Event};
use super::aggregate::{Aggregate, Change};
use super::env::Env;
use super::instance::{Instance, Message};
use super::replayed::Replayed;
use crate::refusals::{Failure, fault};
use crate::services::Services;

/// Messages that may wait for one instance. One more is dropped: polling and inspections make up for it.
const INBOX: usize = 1024;
/// The task is not woken for an alarm that has moved forward by less than this.
const TIMER_SLACK: Duration = Duration::from_millis(1);
/// Between attempts to close an instance that a request is still waiting for.
const UNLOAD_RETRY: Duration = Duration::from_millis(10);

type Inbox<A> = mpsc::Sender<Message<<A as Actor>::Message>>;
type Reply = oneshot::Sender<Result<bool, Failure>>;
/// The commands for a shared commit. Their callers wait for the slot, and the first to get it makes the commit.
type Batch<A> = Arc<parking_lot::Mutex<Vec<(Command<A>, Reply)>>>;
type MakeActor<A> = Box<dyn Fn(&Arc<Runtime<A>>, Code) -> A + Send + Sync>;

pub(crate) struct Runtime<A: Actor> {
    pub services: Arc<Services>,
    make_actor: MakeActor<A>,
    open: parking_lot::Mutex<HashMap<Code, Handle<A>>>,
}

struct Handle<A: Actor> {
    slot: Arc<Mutex<Slot<A>>>,
    inbox: Inbox<A>,
    batch: Option<Batch<A>>,
}

struct Slot<A: Actor> {
    instance: Instance<A>,
    inbox: Inbox<A>,
    /// When the task wakes by itself.
    wake_at: Instant,
}

impl<A: Actor> Runtime<A> {
    pub fn new(
        services: Arc<Services>,
        make_actor: impl Fn(&Arc<Self>, Code) -> A + Send + Sync + 'static,
    ) -> Arc<Self> {
        Arc::new(Runtime { services, make_actor: Box::new(make_actor), open: Default::default() })
    }

    /// Opens a journal with the events that `events` gives, under a new code.
    pub async fn create(self: &Arc<Self>, events: impl Fn() -> (Event<A>, Change<A::State>)) -> Result<Code, Failure> {
        loop {
            let (code, (first, rest)) = (self.services.new_code(), events());
            let mut guard = self.lock(code).await;
            let outcome = catch(guard.0.instance.create(first, rest)).await;
            if guard.0.instance.or_fault(outcome)? == Written::Stored {
                return Ok(code);
            }
        }
    }

    /// Decides, stores and publishes. Returns whether anything changed.
    pub async fn execute(self: &Arc<Self>, code: Code, command: Command<A>) -> Result<bool, Failure> {
        if A::State::may_share_commit(&command) {
            return Box::pin(self.execute_with_others(code, command)).await;
        }
        // Later commands begin another batch, and so cannot overtake this one.
        let (slot, _) = self.with_handle(code, |handle| (handle.slot.clone(), handle.batch.take()));
        let (asked, mut guard, commands) = (Instant::now(), SlotGuard(slot.lock_owned().await), [command]);
        let executed = catch(guard.0.instance.execute(&commands, asked)).await;
        Ok(guard.0.instance.or_fault(executed)?.remove(0)?)
    }

    /// A crowd that acts on one journal at once waits for two commits, and not for one each.
    async fn execute_with_others(self: &Arc<Self>, code: Code, command: Command<A>) -> Result<bool, Failure> {
        let ((reply, mut answer), locking) = (oneshot::channel(), self.lock(code));
        let batch = self.with_handle(code, |handle| handle.batch.get_or_insert_default().clone());
        batch.lock().push((command, reply));
        let mut guard = tokio::select! {
            biased;
            answered = &mut answer => return answered.map_err(|_| fault())?,
            guard = locking => guard,
        };
        let (commands, replies): (Vec<_>, Vec<_>) = batch.lock().drain(..).filter(|(_, it)| !it.is_closed()).unzip();
        let executed = catch(guard.0.instance.execute(&commands, Instant::now())).await;
        let outcomes = guard.0.instance.or_fault(executed);
        for (at, reply) in replies.into_iter().enumerate() {
            _ = reply.send(outcomes.as_ref().map_err(Failure::clone).and_then(|all| Ok(all[at].clone()?)));
        }
        answer.await.map_err(|_| fault())?
    }

    /// For a request that stores nothing.
    pub async fn with<T>(
        self: &Arc<Self>,
        code: Code,
        request: impl FnOnce(&mut A, &Replayed<A::State>) -> T,
    ) -> Result<T, Failure> {
        let (asked, mut guard) = (Instant::now(), self.lock(code).await);
        let answer = async { guard.0.instance.latest(asked).await.map(|(actor, state)| request(actor, state)) };
        let outcome = catch(answer).await;
        guard.0.instance.or_fault(outcome)
    }

    /// Returns when no alarm is due.
    pub async fn run_due(self: &Arc<Self>, code: Code) {
        let mut guard = self.lock(code).await;
        let fired = catch(async { while guard.0.instance.fire_alarm(|_| true).await {} }).await;
        _ = guard.0.instance.or_fault(fired.map(Ok));
    }

    pub fn open_and_send(self: &Arc<Self>, code: Code, message: Message<A::Message>) {
        self.with_handle(code, |handle| _ = handle.inbox.try_send(message));
    }

    pub fn send_if_open(&self, code: Code, message: Message<A::Message>) {
        self.open.lock().get(&code).map(|handle| handle.inbox.try_send(message));
    }

    /// For a message that matters only to a journal that is open.
    pub fn notify(&self, code: Code, message: A::Message) {
        self.send_if_open(code, Message::ToActor(message));
    }

    /// For when the next alarm may have moved.
    pub fn wake(&self, code: Code) {
        self.open.lock().get(&code).inspect(|handle| wake(&handle.inbox));
    }

    pub fn send_to_all_open(&self, message: impl Fn() -> Message<A::Message>) {
        self.open.lock().values().for_each(|handle| _ = handle.inbox.try_send(message()));
    }

    fn lock(self: &Arc<Self>, code: Code) -> impl Future<Output = SlotGuard<A>> {
        self.with_handle(code, |handle| handle.slot.clone()).lock_owned().map(SlotGuard)
    }

    /// That a handle is only ever used under this lock is what makes [`Runtime::try_close`] safe.
    fn with_handle<T>(self: &Arc<Self>, code: Code, action: impl FnOnce(&mut Handle<A>) -> T) -> T {
        action(self.open.lock().entry(code).or_insert_with(|| {
            let (inbox, messages) = mpsc::channel(INBOX);
            let instance = Instance::new(self.services.clone(), code, (self.make_actor)(self, code));
            let slot = Arc::new(Mutex::new(Slot { instance, inbox: inbox.clone(), wake_at: Instant::now() }));
            tokio::spawn(self.clone().run(code, slot.clone(), messages));
            Handle { slot, inbox, batch: None }
        }))
    }

    async fn run(
        self: Arc<Self>,
        code: Code,
        shared: Arc<Mutex<Slot<A>>>,
        mut inbox: mpsc::Receiver<Message<A::Message>>,
    ) {
        let mut message = inbox.try_recv().ok();
        loop {
            let mut slot = shared.lock().await;
            let stepped = catch(Box::pin(step(&mut slot.instance, message))).await;
            let (alarm, mut when) =
                slot.instance.or_fault(stepped.map(Ok)).unwrap_or_else(|_| slot.instance.next_alarm());
            if matches!(alarm, Alarm::Unload) && when <= Instant::now() {
                if self.try_close(code, &inbox) {
                    return;
                }
                when = Instant::now() + UNLOAD_RETRY;
            }
            slot.wake_at = when;
            drop(slot);
            // A timer would round up to the next millisecond.
            let is_due = when <= Instant::now();
            message = if is_due { inbox.try_recv().ok() } else { timeout_at(when, inbox.recv()).await.ok().flatten() };
        }
    }

    /// Closes the journal unless a message or a request is waiting for it.
    fn try_close(&self, code: Code, inbox: &mpsc::Receiver<Message<A::Message>>) -> bool {
        let mut open = self.open.lock();
        // One reference is the registry's, and one the task's.
        let is_idle = inbox.is_empty() && open.get(&code).is_some_and(|handle| Arc::strong_count(&handle.slot) == 2);
        is_idle && open.remove(&code).is_some()
    }
}

/// Handles a message and fires an alarm, and returns the next. Requests get their turn between two steps.
async fn step<A: Actor>(
    instance: &mut Instance<A>,
    message: Option<Message<A::Message>>,
) -> (Alarm<A::Timer>, Instant) {
    if let Some(message) = message {
        _ = instance.handle(message).await;
    }
    // A clock that has run out plays the whole turn without interruption.
    if instance.fire_alarm(|_| true).await {
        while instance.fire_alarm(|alarm| matches!(alarm, Alarm::Deadline(_))).await {}
    }
    instance.next_alarm()
}

/// Any message wakes the task, so a crowd that comes and goes adds one at most, and leaves room for those that matter.
fn wake<M>(inbox: &mpsc::Sender<Message<M>>) {
    if inbox.capacity() == INBOX {
        _ = inbox.try_send(Message::Wake);
    }
}

/// None after a panic.
fn catch<F: Future>(work: F) -> impl Future<Output = Option<F::Output>> {
    AssertUnwindSafe(work).catch_unwind().map(Result::ok)
}

/// A request's hold on a journal.
struct SlotGuard<A: Actor>(OwnedMutexGuard<Slot<A>>);

impl<A: Actor> Drop for SlotGuard<A> {
    /// Most requests put the next alarm off, and for those the task sleeps on. One that was cancelled may have left no
    /// state behind, and then the next alarm is to read it again.
    fn drop(&mut self) {
        let (_, when) = self.0.instance.next_alarm();
        if when + TIMER_SLACK < self.0.wake_at {
            self.0.wake_at = when;
            wake(&self.0.inbox);
        }
    }
}
