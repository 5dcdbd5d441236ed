//! One table: the task that owns a game and puts its moves in order.
//!
//! A move is checked, written to disk, and only then shown to anyone, so a crash cannot take back what a player has
//! seen. This task never waits on a socket and knows no rules; those live in `games`.

mod alarms;
mod audience;
mod chain;
mod clock;
mod draft;
mod event;
mod journal;
mod judge;
mod peers;
mod report;
mod requests;
mod sheet;

use std::panic::AssertUnwindSafe;
use std::pin::pin;
use std::sync::Arc;
use std::time::Duration;

use futures_util::FutureExt;
use games::Rng;
use protocol::{Answer, Code, ErrorCode, Refusal, SmolStr};
use store::{Append, Time};
use tokio::sync::{mpsc, oneshot};
use tokio::time::{Instant, sleep_until};

pub(crate) use audience::Viewer;
pub(crate) use event::{Occupant, Opening, write_event};
pub(crate) use journal::no_such_table;
pub(crate) use judge::Action;
pub(crate) use peers::Tidings;
pub(crate) use report::{Report, report};
pub(crate) use requests::Ask;
pub(crate) use sheet::Misfit;

use crate::registry::Actor;
use crate::world::World;
use audience::Audience;
use clock::Clock;
use peers::Peers;
use sheet::Sheet;

/// After a failure, before the table acts by itself again.
const RETRY: Duration = Duration::from_millis(500);
/// After this many panics with no move between them, the table waits to be asked for again.
const MOST_PANICS: u32 = 3;

pub(crate) struct Message(Ask, Option<oneshot::Sender<Answer>>);

impl From<Ask> for Message {
    fn from(ask: Ask) -> Message {
        Message(ask, None)
    }
}

pub(crate) fn ask(world: &Arc<World>, code: Code, ask: Ask) -> impl Future<Output = Answer> {
    world.tables.ask(world, code, |reply| Message(ask, Some(reply)))
}

/// The append that opens a new table. Once it is stored, [`Ask::Announce`] shows the table to its players.
pub(crate) fn opening(world: &World, code: Code, opening: Opening) -> Result<Append, Refusal> {
    draft::Draft::opening(world, code, opening).map_err(|misfit| ErrorCode::BadRequest.because(misfit))
}

pub(crate) struct Table {
    world: Arc<World>,
    code: Code,
    /// None until it is read, and again after a failed commit or a panic, when only the journal can be trusted.
    sheet: Option<Sheet>,
    /// How many events the audience has been shown. None before the first reading.
    shown: Option<usize>,
    audience: Audience,
    clock: Clock,
    /// The time of the last event.
    touched: Time,
    /// When the store takes the table to be due.
    due: Option<Time>,
    /// When anything was last shown.
    changed: Instant,
    /// When a bot that is in turn may move.
    bot_may_move: Instant,
    thinking: Option<oneshot::Receiver<SmolStr>>,
    resting_until: Instant,
    panics: u32,
    /// Set for a table that does not exist, is damaged, or keeps panicking.
    lost: bool,
    rng: Rng,
    /// None unless the server is one of a cluster.
    peers: Option<Box<Peers>>,
}

impl Actor for Table {
    type Message = Message;

    async fn run(world: Arc<World>, code: Code, mut inbox: mpsc::Receiver<Message>) {
        world.metrics.tables.inc();
        let mut table = Table::new(world, code);
        while AssertUnwindSafe(table.serve(&mut inbox)).catch_unwind().await.is_err() {
            table.recover_from_panic();
        }
        table.audience.leave_lobby(&table.world);
        table.world.metrics.tables.dec();
    }
}

impl Table {
    fn new(world: Arc<World>, code: Code) -> Table {
        let now = Instant::now();
        Table {
            peers: Peers::of(&world, code),
            world,
            code,
            sheet: None,
            shown: None,
            audience: Audience::default(),
            clock: Clock::default(),
            touched: Time::default(),
            due: None,
            changed: now,
            bot_may_move: now,
            thinking: None,
            resting_until: now,
            panics: 0,
            lost: false,
            rng: Rng::with_seed(getrandom::u64().expect("the operating system has a random source")),
        }
    }

    async fn serve(&mut self, inbox: &mut mpsc::Receiver<Message>) {
        let mut timer = pin!(sleep_until(self.changed));
        loop {
            let (alarm, when) = self.next_alarm();
            // Requests go before a bot, but a clock that has run out plays the whole turn without interruption.
            if when <= Instant::now() && (alarm.is_urgent() || inbox.is_empty()) {
                if Box::pin(self.ring(alarm, inbox)).await.is_break() {
                    return;
                }
                continue;
            }
            if timer.deadline() != when {
                timer.as_mut().reset(when);
            }
            let thought = async { self.thinking.as_mut()?.await.ok() };
            let is_thinking = alarm.is_thinking();
            tokio::select! {
                biased;
                Some(message) = inbox.recv() => self.answer(message).await,
                chosen = thought, if is_thinking => Box::pin(self.bot_has_chosen(chosen)).await,
                () = &mut timer => {}
            }
        }
    }

    async fn answer(&mut self, Message(ask, reply): Message) {
        // Whoever has stopped waiting was told `unavailable`, and will ask again.
        if reply.as_ref().is_some_and(oneshot::Sender::is_closed) {
            return;
        }
        let answer = self.handle(ask).await;
        if let Some(reply) = reply {
            _ = reply.send(answer);
        }
    }

    fn recover_from_panic(&mut self) {
        tracing::error!(table = %self.code, "a table panicked, and starts again from its journal");
        self.world.metrics.panics.inc();
        self.audience.notify(self.code, "This table had a fault and starts again from its last move. Nothing is lost.");
        self.panics += 1;
        self.lost = self.panics >= MOST_PANICS;
        self.distrust_sheet();
    }
}
