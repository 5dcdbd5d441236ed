//! One season: the task that makes its fixtures, opens their tables and takes down their results.
//!
//! Like a table, a season is its journal. A table tells its season when it has ended, but that is only a hint: the
//! season also inspects its open tables whenever it has been read, and on a slow timer.

mod event;
mod journal;
mod judge;
mod ledger;
mod peers;
mod progress;
mod standings;

use std::collections::HashMap;
use std::panic::AssertUnwindSafe;
use std::sync::Arc;
use std::time::Duration;

use futures_util::FutureExt;
use futures_util::future::join_all;
use protocol::{Answer, Code, Push, Refusal, Reply, SheetFormat, Status};
use store::{PlayerId, Time, Written};
use tokio::sync::{mpsc, oneshot};
use tokio::time::{Instant, timeout_at};

pub(crate) use event::Terms;
pub(crate) use journal::{no_such_season, opening};
pub(crate) use judge::{Action, check_deadline};
pub(crate) use peers::Tidings;

use crate::outbox::Outbox;
use crate::registry::Actor;
use crate::table::{self, Report};
use crate::world::{World, unavailable};
use event::Event;
use journal::ABANDONED;
use ledger::Ledger;
use peers::Peers;
use progress::Circumstances;

/// After a failure, before the season acts by itself again.
const RETRY: Duration = Duration::from_millis(500);
const INSPECTIONS: Duration = Duration::from_secs(20);
/// The least time between two `season_changed`.
const NEWS_PAUSE: Duration = Duration::from_millis(500);
/// After a restart or an outage nobody loses by walkover for this long, or for a round's time if that is less.
const GRACE: Duration = Duration::from_secs(5 * 60);

pub(crate) enum Ask {
    Act(PlayerId, Action),
    /// Opens the season, which then sees for itself what is due.
    Rouse,
    /// One of its players has connected.
    Arrived,
    TableEnded(Code, Report),
    /// With an outbox, that connection follows the season from now on.
    Describe(Option<Arc<Outbox>>),
    Unfollow(Arc<Outbox>),
    Export(SheetFormat),
    /// From another server.
    Hear(Tidings),
}

pub(crate) struct Message(Ask, Option<oneshot::Sender<Answer>>);

impl From<Ask> for Message {
    fn from(ask: Ask) -> Message {
        Message(ask, None)
    }
}

pub(crate) fn ask(world: &Arc<World>, code: Code, ask: Ask) -> impl Future<Output = Answer> {
    world.seasons.ask(world, code, |reply| Message(ask, Some(reply)))
}

pub(crate) struct Season {
    world: Arc<World>,
    code: Code,
    /// None until it is read, and again after a failed commit or a panic, when only the journal can be trusted.
    ledger: Option<Ledger>,
    /// The time of the last event.
    touched: Time,
    reports: HashMap<Code, Report>,
    followers: Vec<Arc<Outbox>>,
    /// Whether something has happened that may let the season go on.
    stirred: bool,
    unannounced: bool,
    next_news: Instant,
    inspection: Instant,
    /// Whether the round's deadline had passed when the season last looked.
    overdue: bool,
    failed: Option<Instant>,
    resting_until: Instant,
    /// Set for a season that does not exist, is damaged, or has panicked.
    lost: bool,
    /// None unless the server is one of a cluster.
    peers: Option<Peers>,
}

impl Actor for Season {
    type Message = Message;

    async fn run(world: Arc<World>, code: Code, mut inbox: mpsc::Receiver<Message>) {
        let now = Instant::now();
        let mut season = Season {
            peers: Peers::of(&world, code),
            world,
            code,
            ledger: None,
            touched: Time::default(),
            reports: HashMap::new(),
            followers: Vec::new(),
            stirred: false,
            unannounced: false,
            next_news: now,
            inspection: now,
            overdue: false,
            failed: None,
            resting_until: now,
            lost: false,
        };
        while AssertUnwindSafe(season.serve(&mut inbox)).catch_unwind().await.is_err() {
            tracing::error!(season = %code, "a season panicked, and starts again when it is next wanted");
            season.world.metrics.panics.inc();
            (season.ledger, season.lost) = (None, true);
        }
    }
}

impl Season {
    async fn serve(&mut self, inbox: &mut mpsc::Receiver<Message>) {
        loop {
            // Only those that are waiting now, so that a stream of questions cannot keep the season from going on.
            for _ in 0..inbox.len() {
                if let Ok(message) = inbox.try_recv() {
                    self.answer(message).await;
                }
            }
            if !self.lost && self.resting_until <= Instant::now() && self.go_on().await.is_err() {
                self.resting_until = Instant::now() + RETRY;
            }
            self.spread_news();
            if (self.lost || self.can_rest()) && self.world.seasons.retire(self.code, inbox) {
                return;
            }
            if let Ok(Some(message)) = timeout_at(self.next_alarm(), inbox.recv()).await {
                self.answer(message).await;
            }
        }
    }

    async fn answer(&mut self, Message(ask, reply): Message) {
        let answer = self.handle(ask).await;
        if let Some(reply) = reply {
            _ = reply.send(answer);
        }
    }

    async fn handle(&mut self, ask: Ask) -> Answer {
        self.read_for(&ask).await?;
        let damaged = |why: table::Misfit| unavailable(store::Error::Damaged(why.to_string()));
        match ask {
            Ask::Act(player, action) => {
                while let Some(event) = self.ledger().judge(player, &action, self.world.now())? {
                    if self.commit(event.into()).await? == Written::Stored {
                        break;
                    }
                }
                // So that the tables which a start or a withdrawal opens or ends are there before the answer.
                self.inspection = Instant::now();
                _ = self.go_on().await;
            }
            Ask::Rouse => {}
            Ask::Arrived => {
                self.stirred = true;
                self.announce();
            }
            Ask::Hear(Tidings::Grew(_)) => {}
            Ask::Hear(Tidings::Changed) => self.unannounced = true,
            Ask::Hear(Tidings::Gap) => self.inspection = Instant::now(),
            Ask::TableEnded(table, report) => {
                self.reports.insert(table, report);
                self.stirred = true;
            }
            Ask::Describe(follower) => {
                if let Some(outbox) = follower {
                    self.unfollow(&outbox);
                    self.followers.push(outbox);
                }
                self.call_the_roll().await;
                let left = self.deadline().map(|deadline| deadline.duration_since(Instant::now()).as_millis() as u64);
                let season = self.ledger().describe(left, |player| self.is_connected(player)).map_err(damaged)?;
                return Ok(Reply::Season(Box::new(season)));
            }
            Ask::Unfollow(outbox) => self.unfollow(&outbox),
            Ask::Export(format) => {
                return self.ledger().export(format).map(|sheet| Reply::Sheet { sheet }).map_err(damaged);
            }
        }
        Ok(Reply::Done {})
    }

    fn unfollow(&mut self, outbox: &Arc<Outbox>) {
        self.followers.retain(|other| !Arc::ptr_eq(other, outbox));
    }

    fn is_connected(&self, player: PlayerId) -> bool {
        self.world.people.of(player).is_online()
    }

    /// Takes every step that can be taken now.
    async fn go_on(&mut self) -> Result<(), Refusal> {
        loop {
            self.ensure_read().await?;
            let overdue = self.deadline().is_some_and(|deadline| deadline <= Instant::now());
            let newly_overdue = overdue && !self.overdue;
            if newly_overdue {
                self.check_in_touch().await?;
            }
            self.overdue = overdue;
            if newly_overdue || self.inspection <= Instant::now() {
                self.inspect_tables().await;
            }
            if !std::mem::take(&mut self.stirred) {
                return Ok(());
            }
            if !self.call_the_roll().await {
                return Err(self.out_of_touch());
            }
            let (ledger, now) = (self.ledger(), self.world.now());
            let is_connected = &|player| self.is_connected(player);
            let step = match ledger.next_step(&Circumstances { now, overdue, is_connected, reports: &self.reports }) {
                step if !step.events.is_empty() => step,
                _ if !ledger.ended && self.touched + ABANDONED <= now => Event::Ended(now).into(),
                _ => {
                    self.reports.clear();
                    return Ok(());
                }
            };
            _ = self.commit(step).await?;
        }
    }

    /// Ends the tables that a deadline or a withdrawal has overtaken, and collects the reports of all that have ended.
    async fn inspect_tables(&mut self) {
        let (ledger, world, overdue) = (self.ledger(), &self.world, self.overdue);
        let inspections = ledger.undecided().filter_map(|(_, fixture)| {
            let (table, sides) = (fixture.table?, ledger.sides(fixture));
            Some(async move {
                let withdrawn = sides.into_iter().filter(|side| side.withdrawn);
                if overdue || withdrawn.clone().next().is_some() {
                    table::ask(world, table, table::Ask::Close { running_too: false }).await.ok()?;
                }
                for player in withdrawn.filter_map(|side| side.occupant.player) {
                    table::ask(world, table, table::Ask::Act(player, table::Action::Leave { resign: true }))
                        .await
                        .ok()?;
                }
                Some((table, table::report(world, table).await?))
            })
        });
        let reports = join_all(inspections).await;
        self.reports.extend(reports.into_iter().flatten());
        (self.inspection, self.stirred) = (Instant::now() + INSPECTIONS, true);
    }

    fn deadline(&self) -> Option<Instant> {
        let ledger = self.ledger.as_ref()?;
        let back_since = *self.world.back_since.lock();
        let grace = self.failed.map_or(back_since, |failed| failed.max(back_since)) + ledger.allowance()?.min(GRACE);
        Some(self.world.instant_of(ledger.deadline()?).max(grace))
    }

    fn spread_news(&mut self) {
        self.followers.retain(|outbox| !outbox.is_closed());
        let Some(ledger) = self.ledger.as_ref().filter(|_| self.unannounced && self.next_news <= Instant::now()) else {
            return;
        };
        let news = Push::SeasonChanged { season: self.code };
        let members: Vec<_> = ledger.members().into_iter().map(|player| self.world.people.of(player)).collect();
        members.iter().for_each(|member| member.push(&news));
        let outsiders =
            self.followers.iter().filter(|outbox| !members.iter().any(|member| member.has_connection(outbox)));
        outsiders.for_each(|outbox| outbox.push(news.clone()));
        self.pass_on_news(&members);
        (self.unannounced, self.next_news) = (false, Instant::now() + NEWS_PAUSE);
    }

    /// A running season stays in memory while it has a table open or a deadline near. The store wakes it for a far one.
    fn can_rest(&self) -> bool {
        let Some(ledger) = &self.ledger else { return false };
        let now = Instant::now();
        let busy = ledger.undecided().any(|(_, fixture)| fixture.table.is_some())
            || self.deadline().is_some_and(|deadline| deadline < now + GRACE);
        let followed = !self.followers.is_empty() && ledger.status() != Status::Over;
        !(busy || followed || self.stirred || self.unannounced || now < self.next_news)
    }

    fn next_alarm(&self) -> Instant {
        if self.ledger.is_none() || self.stirred || Instant::now() < self.resting_until {
            return self.resting_until;
        }
        let news = Some(self.next_news).filter(|&next| self.unannounced || Instant::now() < next);
        [news, self.deadline().filter(|_| !self.overdue)].into_iter().flatten().fold(self.inspection, Instant::min)
    }
}
