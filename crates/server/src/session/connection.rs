//! What the requests of one connection share: who it is, what it follows, and its limits.

use std::sync::Arc;
use std::time::Duration;

use parking_lot::Mutex;
use protocol::{Code, ErrorCode, Refusal, Reply};
use store::{Credential, PlayerId};
use tokio::task::AbortHandle;

use super::identity::Identity;
use crate::addresses::{Admission, Resource};
use crate::app::App;
use crate::encoded::Encoded;
use crate::limiter::{Limiter, Rate};
use crate::outbox::Outbox;
use crate::presence::Viewer;
use crate::refusals::Failure;
use crate::runtime::{Actor, Aggregate, Replayed, Runtime};
use crate::services::Services;

/// A connection has this long to say who it is.
const GREETING_TIMEOUT: Duration = Duration::from_secs(60);
/// With this many tables in memory, nobody can open another.
const MAX_TABLES: i64 = 100_000;
/// Lines of chat and challenges.
const TALK_RATE: Rate = (20, Duration::from_millis(500));
/// Histories, of a table or of a rating.
const HISTORY_RATE: Rate = (20, Duration::from_millis(500));

/// The contents of an `ok`.
pub enum Response {
    Reply(Reply),
    Encoded(Encoded),
}

pub(super) struct Connection {
    pub app: Arc<App>,
    pub services: Arc<Services>,
    pub outbox: Arc<Outbox>,
    /// Whether it is the person's who runs the process.
    pub is_local: bool,
    pub admission: Admission,
    pub requests: Limiter,
    /// A client may send one behind each request, so they have an allowance of their own.
    pub pings: Limiter,
    talk: Limiter,
    histories: Limiter,
    pub state: Mutex<SessionState>,
}

#[derive(Default)]
pub(super) struct SessionState {
    /// The id is beside the rest so that a move, which needs no more, follows no pointer for it.
    pub identity: Option<(PlayerId, Arc<Identity>)>,
    /// An SSH key that was verified and has no player yet. A link code gives it one.
    pub key: Option<Credential>,
    pub greeting_deadline: Option<AbortHandle>,
    /// The oldest first.
    pub watched: Vec<(Code, Arc<Viewer>)>,
    pub lobby: Option<Arc<Viewer>>,
}

impl Connection {
    pub fn new(app: Arc<App>, admission: Option<Admission>) -> Connection {
        let (services, outbox) = (app.services.clone(), Arc::new(Outbox::default()));
        services.metrics.connections.inc();
        let greeting_deadline = admission.is_some().then(|| {
            let outbox = outbox.clone();
            let dismiss = async move {
                tokio::time::sleep(GREETING_TIMEOUT).await;
                outbox.dismiss("No name was given within a minute. Connect again when you are ready.");
            };
            tokio::spawn(dismiss).abort_handle()
        });
        let rate = if admission.is_some() { services.config.rate_limit } else { 0 };
        let allowance = || Limiter::new((rate.saturating_mul(2), Duration::from_secs(1) / rate.max(1)), rate > 0);
        Connection {
            requests: allowance(),
            pings: allowance(),
            talk: Limiter::new(TALK_RATE, rate > 0),
            histories: Limiter::new(HISTORY_RATE, rate > 0),
            state: Mutex::new(SessionState { greeting_deadline, ..SessionState::default() }),
            app,
            services,
            outbox,
            is_local: admission.is_none(),
            admission: admission.unwrap_or_default(),
        }
    }

    pub fn me(&self) -> Result<Arc<Identity>, Refusal> {
        self.state.lock().identity.as_ref().map(|(_, me)| me.clone()).ok_or_else(hello_first)
    }

    /// Like [`Connection::me`], and cheaper.
    pub fn player(&self) -> Result<PlayerId, Refusal> {
        let player = self.state.lock().identity.as_ref().map(|(player, _)| *player);
        player.ok_or_else(hello_first)
    }

    pub fn has_rates(&self) -> bool {
        !self.is_local && self.services.config.rate_limit > 0
    }

    /// Counts a wrong guess against the address.
    pub fn note_guess<T>(&self, outcome: Result<T, impl Into<Refusal>>) -> Result<T, Refusal> {
        outcome.map_err(Into::into).inspect_err(|refusal| {
            if matches!(refusal.code, ErrorCode::NotFound | ErrorCode::BadToken | ErrorCode::BadInvitation) {
                self.admission.guessed_wrong();
            }
        })
    }

    /// A table at which the player sits is no guess, so a neighbour who guesses cannot lock anyone out of a game.
    pub fn guess_code<S: Aggregate>(&self, text: &str) -> Result<Code, Refusal> {
        let has_seat =
            || self.me().is_ok_and(|me| me.viewer.presence.seats().iter().any(|it| text.parse() == Ok(it.table)));
        self.admission.may_guess().or_else(|refusal| has_seat().then_some(()).ok_or(refusal))?;
        self.note_guess(text.parse().map_err(|_| Failure::Missing(S::NOUN)))
    }

    /// [`Runtime::with`], for a code that a client has sent.
    pub async fn look_up<A: Actor, T>(
        &self,
        runtime: &Arc<Runtime<A>>,
        code: &str,
        request: impl FnOnce(&mut A, &Replayed<A::State>) -> T,
    ) -> Result<T, Refusal> {
        self.note_guess(runtime.with(self.guess_code::<A::State>(code)?, request).await)
    }

    pub fn may_talk(&self) -> Result<(), Refusal> {
        self.talk.spend("that is too much talk at once: wait a moment")
    }

    pub fn may_read_history(&self) -> Result<(), Refusal> {
        self.histories.spend("that is too many histories at once: wait a moment")
    }

    pub fn may_make(&self, resource: Resource) -> Result<(), Refusal> {
        if matches!(resource, Resource::Table | Resource::Season) && self.services.metrics.tables.get() >= MAX_TABLES {
            return Err(ErrorCode::Limit.because("the server has as many tables as it can hold: try again later"));
        }
        self.admission.may_make(resource)
    }
}

fn hello_first() -> Refusal {
    ErrorCode::HelloFirst.because("say who you are with `hello` first")
}

impl Drop for Connection {
    fn drop(&mut self) {
        self.stop_watching(|_| true);
        self.state.get_mut().greeting_deadline.take().inspect(AbortHandle::abort);
        self.services.metrics.connections.dec();
        self.services.metrics.slow_readers.inc_by(self.outbox.overflowed().into());
    }
}
