//! One open journal: stored, then shown.
//!
//! In a cluster each server may have a copy, which can lag but cannot be wrong: whatever it writes, it writes at the
//! position that it knows, and the journal refuses that if another has written first.

use std::sync::Arc;
use std::time::Duration;

use protocol::{Code, ErrorCode, Status};
use store::{Commit, Error, Subscription, Topic, Written};
use tokio::time::Instant;

use super::actor::{Actor, Alarm, Command, Event, PublishReason};
use super::aggregate::{Aggregate, ApplyError, Change};
use super::replayed::{Outcome, Replayed};
use crate::outages::Epoch;
use crate::outbox::Outbox;
use crate::refusals::{self, Failure, set_aside, unavailable};
use crate::services::Services;

/// After a failure, before it acts by itself again.
const RETRY_DELAY: Duration = Duration::from_millis(500);
/// A damaged journal is read, and logged, at most this often, however many ask for it.
const DAMAGE_DELAY: Duration = Duration::from_secs(5);
/// After this many faults with no commit between them, it waits to be asked for again.
const MAX_FAULTS: u8 = 3;
/// A longer journal, in bytes, is replayed off the I/O threads.
const LONG_JOURNAL: usize = 16 * 1024;
/// For each event that was replayed it stays in memory this long, so that a crowd does not have it replayed for each.
const STAY_PER_EVENT: Duration = Duration::from_millis(2);

pub(crate) enum Message<M> {
    /// The next alarm may have moved.
    Wake,
    /// An outage has ended.
    Resume,
    /// Another server has brought the journal to this length. It ends in `last`, which may be empty.
    Appended {
        length: usize,
        last: String,
    },
    /// Viewers have yet to be shown what came after this many events.
    Announce(usize, PublishReason),
    ToActor(M),
    /// The journal is caught up with first. The sender, if there is one, is told when the journal is damaged.
    ToCurrentActor(M, Option<Arc<Outbox>>),
}

pub(super) struct Instance<A: Actor> {
    services: Arc<Services>,
    code: Code,
    actor: A,
    /// None until it is read, while it is ahead of the journal, and so after a conflict, a failed commit or a panic.
    replayed: Option<Box<Replayed<A::State>>>,
    /// How many events have been published.
    shown: Option<usize>,
    /// Before anything has been published: the events that viewers are taken to know, if they wait for more.
    announced: Option<usize>,
    epoch: Epoch,
    /// When the last read of the journal began.
    read_at: Instant,
    paused_until: Instant,
    stay_until: Instant,
    damaged_until: Instant,
    faults: u8,
    /// Set for a journal that does not exist or is damaged.
    is_unreadable: bool,
    _subscription: Option<Subscription>,
}

impl<A: Actor> Instance<A> {
    pub fn new(services: Arc<Services>, code: Code, actor: A) -> Self {
        let now = Instant::now();
        Instance {
            _subscription: services.cluster.as_ref().map(|cluster| cluster.subscribe(Topic::Journal(code))),
            epoch: services.epoch(),
            services,
            code,
            actor,
            replayed: None,
            shown: None,
            announced: None,
            read_at: now,
            paused_until: now,
            stay_until: now,
            damaged_until: now,
            faults: 0,
            is_unreadable: false,
        }
    }

    /// A conflict means that the code has been used before.
    pub async fn create(&mut self, first: Event<A>, rest: Change<A::State>) -> Result<Written, Failure> {
        let created = Replayed::create(self.code, first, rest, &*self.services);
        let (replayed, commit) = created.map_err(|why| ErrorCode::BadRequest.because(why))?;
        // A commit that failed may yet prove stored, and then its players have to be told.
        self.commit(Box::new(replayed), commit).await.inspect_err(|_| self.announced = Some(0))
    }

    /// Decides the commands in their order, and stores them in one commit.
    /// A commit proves that the state was up to date; all else is decided again once that is known.
    pub async fn execute(&mut self, commands: &[Command<A>], asked: Instant) -> Result<Vec<Outcome>, Failure> {
        loop {
            self.prepare().await?;
            match self.try_execute(commands).await? {
                (_, Some(Written::Conflict)) => {}
                (_, None) if self.may_lag(asked) => Box::pin(self.catch_up()).await?,
                (outcomes, Some(Written::Stored) | None) => return Ok(outcomes),
            }
        }
    }

    /// The actor, and a state that has all that was stored when it was `asked` for.
    pub async fn latest(&mut self, asked: Instant) -> Result<(&mut A, &Replayed<A::State>), Failure> {
        self.prepare().await?;
        if self.may_lag(asked) {
            Box::pin(self.catch_up()).await?;
        }
        self.loaded()
    }

    pub async fn handle(&mut self, message: Message<A::Message>) -> Result<(), Failure> {
        match message {
            Message::Wake => {}
            Message::Resume => self.prepare().await?,
            Message::Appended { length, last } => self.receive(length, &last).await?,
            Message::Announce(from, reason) if self.shown.is_none() => {
                self.announced = Some(from);
                self.load(reason).await?;
            }
            Message::Announce(_, reason) => {
                let (actor, state) = self.latest(Instant::now()).await?;
                actor.publish(state, reason);
            }
            Message::ToActor(message) => {
                self.prepare().await?;
                self.loaded().map(|(actor, state)| actor.on_message(state, message))?;
            }
            Message::ToCurrentActor(message, sender) => {
                // Should the store be away, it is loaded when that is back.
                self.announced.get_or_insert(usize::MAX);
                let handled = self.latest(Instant::now()).await.map(|(actor, state)| actor.on_message(state, message));
                if let (Err(Failure::Damaged), Some(sender)) = (handled, sender) {
                    sender.notify(None, &set_aside(&format!("{} {}", A::State::NOUN, self.code)));
                }
            }
        }
        Ok(())
    }

    pub fn next_alarm(&self) -> (Alarm<A::Timer>, Instant) {
        let is_given_up = self.is_unreadable || self.faults >= MAX_FAULTS;
        match self.replayed.as_ref().filter(|_| !is_given_up).map(|replayed| self.actor.next_alarm(replayed)) {
            Some((Alarm::Unload, when)) => (Alarm::Unload, when.max(self.stay_until)),
            Some((alarm, when)) => (alarm, when.max(self.paused_until)),
            None if !is_given_up && self.shown.or(self.announced).is_some() => (Alarm::Load, self.paused_until),
            None => (Alarm::Unload, self.read_at.max(self.damaged_until)),
        }
    }

    /// Fires the next alarm if it is due and `wanted`, and returns whether it did. A failure leaves the journal to be
    /// read again, and what is due to be found then.
    pub async fn fire_alarm(&mut self, wanted: impl Fn(&Alarm<A::Timer>) -> bool) -> bool {
        let (alarm, when) = self.next_alarm();
        if when > Instant::now() || matches!(alarm, Alarm::Unload) || !wanted(&alarm) {
            return false;
        }
        if let Err(failure) = Box::pin(self.run_alarm(alarm)).await {
            tracing::debug!(code = %self.code, ?failure, "an alarm came to nothing");
            self.paused_until = Instant::now() + RETRY_DELAY;
        }
        true
    }

    /// Takes the outcome of some work, which is None if that panicked.
    pub fn or_fault<T>(&mut self, outcome: Option<Result<T, Failure>>) -> Result<T, Failure> {
        outcome.unwrap_or_else(|| Err(self.fault("it panicked")))
    }

    /// For a panic, or anything else that only a bug explains.
    fn fault(&mut self, why: &str) -> Failure {
        let noun = A::State::NOUN;
        tracing::error!(code = %self.code, why, "a {noun} had a fault, and starts again from its journal");
        self.services.metrics.panics.inc();
        self.actor.notify(&format!("This {noun} had a fault and starts again from its last move. Nothing is lost."));
        self.faults = self.faults.saturating_add(1);
        self.reset();
        refusals::fault().into()
    }

    async fn run_alarm(&mut self, alarm: Alarm<A::Timer>) -> Result<(), Failure> {
        match alarm {
            Alarm::Load | Alarm::Unload => self.prepare().await?,
            Alarm::Postpone(due) => {
                let mut replayed = self.take()?;
                let commit = replayed.postpone(due, self.services.now());
                _ = self.commit(replayed, commit).await?;
            }
            Alarm::Deadline(_) if !self.services.was_up_since(self.epoch).await => self.reset(),
            Alarm::Work(timer) | Alarm::Deadline(timer) => {
                let (actor, state) = self.loaded()?;
                if let Some(command) = actor.on_alarm(state, timer).await.map_err(|error| self.fail(error))? {
                    self.try_execute(&[command]).await?.0.remove(0)?;
                }
            }
        }
        Ok(())
    }

    /// Nothing is written if nothing changes.
    async fn try_execute(&mut self, commands: &[Command<A>]) -> Result<(Vec<Outcome>, Option<Written>), Failure> {
        let mut replayed = self.take()?;
        let mut draft = replayed.draft();
        let executed = commands.iter().map(|command| replayed.execute(&mut draft, command, &*self.services));
        let outcomes = executed.collect::<Result<_, _>>().map_err(|why| self.fault(&why.to_string()))?;
        if replayed.length == draft.position {
            self.replayed = Some(replayed);
            return Ok((outcomes, None));
        }
        let commit = replayed.finish(draft, &*self.services);
        Ok((outcomes, Some(self.commit(replayed, commit).await?)))
    }

    async fn commit(&mut self, replayed: Box<Replayed<A::State>>, commit: Commit) -> Result<Written, Failure> {
        let children: Vec<_> = commit[1..].iter().map(|append| append.code).collect();
        let written = self.services.store.append(commit).await;
        if written == Ok(Written::Stored) {
            if self.shown.replace(replayed.length) != Some(replayed.length) {
                self.actor.publish(&replayed, PublishReason::Local);
            }
            (self.replayed, self.faults) = (Some(replayed), 0);
        }
        if written != Ok(Written::Conflict) {
            children.into_iter().for_each(|child| self.actor.on_opened(child));
        }
        written.map_err(|error| self.fail(error))
    }

    /// Sees to it that there is a state, and that the actor knows of any outage.
    async fn prepare(&mut self) -> Result<(), Failure> {
        let before = std::mem::replace(&mut self.epoch, self.services.epoch());
        if before != self.epoch {
            self.actor.on_outage();
            self.replayed.take_if(|_| before.cluster != self.epoch.cluster);
        }
        if self.replayed.is_none() {
            Box::pin(self.load(PublishReason::Remote)).await?;
        }
        if before != self.epoch {
            let (actor, state) = self.loaded()?;
            actor.publish(state, PublishReason::Resumed);
        }
        Ok(())
    }

    /// Reads the whole journal, and publishes what has not been shown, for this `reason`.
    async fn load(&mut self, reason: PublishReason) -> Result<(), Failure> {
        (self.replayed, self.read_at) = (None, Instant::now());
        if self.read_at < self.damaged_until {
            return Err(Failure::Damaged);
        }
        let journal = self.services.store.read(self.code, 0).await.map_err(|error| self.fail(error))?;
        let journal = journal.filter(|journal| journal.kind == A::State::KIND);
        self.is_unreadable = journal.is_none();
        let journal = journal.ok_or(Failure::Missing(A::State::NOUN))?;

        let (code, length, status) = (self.code, journal.length, journal.status);
        // An announcement can come so late that its viewers have seen the game to its end on another server.
        let at_least = if journal.due.is_none() { length.saturating_sub(1) } else { 0 };
        self.shown = self.shown.or(self.announced.map(|from| from.max(at_least)));
        let known = self.shown.map_or(length, |shown| shown.max(1));
        let is_long = journal.events.len() > LONG_JOURNAL;
        let replay = move || -> Result<_, ApplyError> {
            Ok((Replayed::replay(code, &journal, known)?, parse::<A>(journal.events.lines().skip(known))?))
        };
        let replayed = if is_long { run_blocking(replay).await } else { replay() };
        let loaded = async {
            let (replayed, unseen) = replayed?;
            self.advance(Box::new(replayed), unseen, reason, Some(status)).await
        };
        loaded.await.map_err(|why| self.fail(Error::Damaged(format!("{} {code}: {why}", A::State::NOUN))))?;
        self.stay_until = Instant::now() + STAY_PER_EVENT * length as u32;
        Ok(())
    }

    fn may_lag(&self, asked: Instant) -> bool {
        self.services.cluster.is_some() && self.read_at < asked
    }

    /// Reads and publishes what other servers have stored.
    async fn catch_up(&mut self) -> Result<(), Failure> {
        let (began, length) = (Instant::now(), self.loaded()?.1.length);
        let tail = self.services.store.read(self.code, length).await.map_err(|error| self.fail(error))?;
        let mut replayed = self.take()?;
        self.read_at = began;
        if let Some(tail) = tail
            && let Ok(events) = parse::<A>(tail.events.lines())
        {
            (replayed.touched, replayed.due) = (tail.touched, tail.due);
            _ = self.advance(replayed, events, PublishReason::Remote, None).await;
        }
        // If the tail did not apply, reading all of it finds out whether the journal is at fault.
        self.prepare().await
    }

    /// Events that come with a notification spare a read, unless they may have changed what only the store can say.
    async fn receive(&mut self, length: usize, last: &str) -> Result<(), Failure> {
        self.prepare().await?;
        let missing = length.saturating_sub(self.loaded()?.1.length);
        match parse::<A>(last.lines()) {
            _ if missing == 0 => Ok(()),
            Ok(events) if events.len() == missing && events.iter().all(A::State::keeps_summary) => {
                let mut replayed = self.take()?;
                replayed.touched = self.services.now();
                _ = self.advance(replayed, events, PublishReason::Remote, None).await;
                self.prepare().await
            }
            _ => self.catch_up().await,
        }
    }

    /// Applies stored events, publishes the state before each move and after the last event, and keeps it. After
    /// a read of the whole journal, `loaded` is the status that was stored with it.
    async fn advance(
        &mut self,
        mut replayed: Box<Replayed<A::State>>,
        events: Vec<Event<A>>,
        reason: PublishReason,
        loaded: Option<Status>,
    ) -> Result<(), ApplyError> {
        for event in events.into_iter().map(Some).chain([None]) {
            if event.as_ref().is_none_or(A::State::is_move) && self.shown.is_some_and(|it| it < replayed.length) {
                self.publish_stored(&replayed, reason).await;
            }
            event.map_or(Ok(()), |event| replayed.apply(&event))?;
        }
        if let Some(stored) = loaded {
            let status = replayed.summary(replayed.touched).status;
            if status != stored {
                return Err(format!("it is marked {stored:?}, and by its events it is {status:?}").into());
            }
            self.publish_stored(&replayed, PublishReason::Loaded).await;
        }
        self.replayed = Some(replayed);
        Ok(())
    }

    /// The state's players may be new to this server, and connected to another.
    async fn publish_stored(&mut self, replayed: &Replayed<A::State>, reason: PublishReason) {
        let _presences = self.services.people.look_up(replayed.players()).await;
        self.shown = Some(replayed.length);
        self.actor.publish(replayed, reason);
    }

    fn loaded(&mut self) -> Result<(&mut A, &Replayed<A::State>), Failure> {
        Ok((&mut self.actor, self.replayed.as_ref().ok_or_else(refusals::fault)?))
    }

    fn take(&mut self) -> Result<Box<Replayed<A::State>>, Failure> {
        Ok(self.replayed.take().ok_or_else(refusals::fault)?)
    }

    fn fail(&mut self, error: Error) -> Failure {
        self.reset();
        let Error::Damaged(_) = error else { return unavailable(error).into() };
        tracing::error!(%error, "refusing a request");
        (self.is_unreadable, self.damaged_until) = (true, Instant::now() + DAMAGE_DELAY);
        self.services.metrics.damaged.inc();
        Failure::Damaged
    }

    fn reset(&mut self) {
        (self.replayed, self.paused_until) = (None, Instant::now() + RETRY_DELAY);
        self.actor.on_outage();
    }
}

fn parse<'a, A: Actor>(lines: impl Iterator<Item = &'a str>) -> serde_json::Result<Vec<Event<A>>> {
    lines.map(serde_json::from_str).collect()
}

async fn run_blocking<T: Send + 'static>(work: impl FnOnce() -> T + Send + 'static) -> T {
    tokio::task::spawn_blocking(work).await.unwrap_or_else(|error| std::panic::resume_unwind(Box::new(error)))
}
