//! How the servers on one PostgreSQL hear of each other. There is no leader, and no server talks to another.
//!
//! Each server keeps a lease, and under it a list of its interests. A hint or a letter goes to the servers that have an
//! interest in its topic, so a server's work follows its own players and not the size of the cluster. Nothing here
//! decides anything about a game: a journal's length does that, so a lost or late message costs time and no more.

mod agenda;
mod exchange;
mod link;
mod lobby;
mod news;

use std::sync::atomic::{AtomicU32, Ordering};
use std::sync::{Arc, OnceLock};

use parking_lot::Mutex;
use tokio::sync::{Notify, oneshot};
use tokio::task::JoinHandle;

pub use news::{News, Topic};

use crate::postgres::{Failure, Pool, random_id};
use crate::{Commit, Membership, PlayerId};
use agenda::Agenda;
use news::Hint;

/// The most bytes of events that a hint carries. It spares whoever hears it a read.
const CARRIED: usize = 512;

/// This server's place among the others.
#[derive(Clone)]
pub struct Cluster(Arc<Member>);

struct Member {
    /// New at each start.
    id: i64,
    pool: Arc<Pool>,
    agenda: Mutex<Agenda>,
    work: Notify,
    listener: OnceLock<Box<dyn Fn(News) + Send + Sync>>,
    epoch: AtomicU32,
    link: Mutex<Option<JoinHandle<()>>>,
}

/// For as long as it lasts, this server hears about a topic, beginning with how that stands now.
pub struct Interest(Arc<Member>, Topic);

impl Cluster {
    pub(crate) async fn join(pool: Arc<Pool>) -> Result<Cluster, Failure> {
        let (agenda, work, listener, epoch, link) = Default::default();
        let member = Arc::new(Member { id: random_id(), pool, agenda, work, listener, epoch, link });
        member.agenda.lock().hold(Topic::Everyone);
        *member.link.lock() = Some(link::start(member.clone()).await?);
        Ok(Cluster(member))
    }

    /// `listener` is called on the tasks that talk to the database, and must not wait. There is only one.
    pub fn listen(&self, listener: impl Fn(News) + Send + Sync + 'static) {
        assert!(self.0.listener.set(Box::new(listener)).is_ok(), "a store serves one server");
    }

    pub fn follow(&self, topic: Topic) -> Interest {
        self.0.plan(|agenda| agenda.hold(topic));
        Interest(self.0.clone(), topic)
    }

    /// Says whether a player whom this server follows is connected to it.
    pub fn set_present(&self, player: PlayerId, present: bool) {
        self.0.plan(|agenda| agenda.set_present(player, present));
    }

    /// Sends a letter to the other servers that follow `topic`. Letters come once and in order, also when a
    /// connection breaks, unless a server stays away for longer than its lease.
    pub fn post(&self, topic: Topic, text: String) {
        self.0.plan(|agenda| agenda.post(topic, text));
    }

    /// Like [`Cluster::post`], for a short text that is better lost than late.
    pub fn mention(&self, topic: Topic, text: String) {
        self.0.plan(|agenda| agenda.hint(topic, Hint::Mention(topic, text)));
    }

    /// Waits until the database has all that was said here so far, and the listener has heard how each new interest
    /// stands. False if the database is away.
    pub async fn settle(&self) -> bool {
        let (waiter, done) = oneshot::channel();
        self.0.plan(|agenda| agenda.errands.waiters.extend(agenda.linked.then_some(waiter)));
        done.await.is_ok()
    }

    /// Changes each time that this server [resumes](News::Resumed).
    pub fn epoch(&self) -> u32 {
        self.0.epoch.load(Ordering::Relaxed)
    }

    /// Whether moves could be stored all the time from `epoch` until now. It asks the database.
    pub async fn is_unbroken_since(&self, epoch: u32) -> bool {
        let (waiter, done) = oneshot::channel();
        self.0.plan(|agenda| {
            agenda.errands.renew = true;
            agenda.errands.waiters.extend(agenda.linked.then_some(waiter));
        });
        done.await.is_ok() && self.epoch() == epoch
    }

    /// Tells those whom it concerns of a commit that has been stored.
    pub(crate) fn announce(&self, commit: &Commit) {
        self.0.plan(|agenda| {
            for append in commit.iter().filter(|append| !append.events.is_empty()) {
                let (code, length) = (append.code, append.end());
                agenda.note_length(code, length);
                // A journal's first event holds its secret, which has no business in a notification.
                if append.position > 0 {
                    let last = if append.events.len() <= CARRIED { append.events.clone() } else { String::new() };
                    agenda.hint(Topic::Journal(code), Hint::Grew(code, length, last));
                }
                let Some(heading) = &append.heading else { continue };
                for &player in &heading.joined {
                    let journal = Membership { code, kind: heading.kind };
                    agenda.hint(Topic::Player(player), Hint::Joined(player, journal, length));
                }
            }
        });
    }

    /// Sends what is waiting and gives up the lease, so that the others need not wait for it to run out.
    pub(crate) async fn leave(&self) {
        self.settle().await;
        let Some(link) = self.0.link.lock().take() else { return };
        link.abort();
        _ = link.await;
        self.0.unlink();
        if let Ok(mut connection) = self.0.pool.lend().await {
            _ = link::resign(&mut connection, self.0.id).await;
        }
    }
}

impl Member {
    fn plan(&self, change: impl FnOnce(&mut Agenda)) {
        change(&mut self.agenda.lock());
        self.work.notify_one();
    }

    fn unlink(&self) {
        let mut agenda = self.agenda.lock();
        (agenda.linked, agenda.errands) = Default::default();
    }

    /// The agenda must not be locked: the listener may well change it.
    fn tell(&self, news: News) {
        if let Some(listener) = self.listener.get() {
            listener(news);
        }
    }

    fn hear(&self, notification: &str) {
        for hint in notification.lines().filter_map(|line| serde_json::from_str(line).ok()) {
            match hint {
                Hint::Grew(code, length, last) => {
                    self.agenda.lock().note_length(code, length);
                    self.tell(News::Grew { code, length, last });
                }
                Hint::Joined(player, journal, length) => {
                    let is_present = self.agenda.lock().is_present(player);
                    if is_present {
                        self.tell(News::Joined { journal, length });
                    }
                }
                Hint::CameOrWent(player) => self.plan(|agenda| agenda.errands.looks.extend([Topic::Player(player)])),
                Hint::Mention(topic, text) => self.tell(News::Message { topic, text }),
                Hint::Post => self.plan(|agenda| agenda.errands.fetch_letters = true),
                Hint::Gap => self.notice_gap(),
            }
        }
    }

    fn notice_gap(&self) {
        self.plan(|agenda| agenda.review(agenda.topics()));
        self.tell(News::Vacancy);
    }
}

impl Interest {
    /// Has the listener told how the topic stands, without waiting for a hint that may be on its way.
    pub fn look_again(&self) {
        self.0.plan(|agenda| agenda.errands.looks.extend([self.1]));
    }
}

impl Drop for Interest {
    fn drop(&mut self) {
        self.0.plan(|agenda| agenda.release(self.1));
    }
}
