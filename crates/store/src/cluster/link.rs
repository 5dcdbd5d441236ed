//! The task that keeps a server in the cluster: its connection, its lease, and its rounds.

use std::convert::Infallible;
use std::sync::Arc;
use std::sync::atomic::Ordering;
use std::time::Duration;

use tokio::task::JoinHandle;
use tokio::time::{Instant, sleep, sleep_until};

use super::Member;
use super::exchange::{Delivered, Exchange, send_hints};
use super::news::{Hint, News, Topic};
use crate::postgres::{Connection, Failure};

/// How often the lease is renewed, and a part of the interests looked at for what no hint has said.
const BEAT: Duration = Duration::from_secs(1);
/// The interests that are looked at in one beat.
const LOOKS: usize = 1000;
/// A server that has not renewed its lease for this long must assume that it has missed something.
const SILENCE: Duration = Duration::from_secs(4);
/// After this long the others take it for dead.
const LEASE: Duration = Duration::from_secs(6);
const REDIAL: Duration = Duration::from_millis(100);
const TIDYING: Duration = Duration::from_secs(60);

/// Returns once the server has its lease.
pub(super) async fn start(member: Arc<Member>) -> Result<JoinHandle<()>, Failure> {
    let mut link = Link::open(&member).await?;
    Ok(tokio::spawn(async move {
        let mut delivered = Delivered::new();
        loop {
            let Err(failure) = link.serve(&member, &mut delivered).await;
            tracing::warn!(%failure, "lost the database");
            drop(link);
            member.unlink();
            member.pool.forget_idle();
            link = reopen(&member).await;
            tracing::info!("the database is back");
            member.tell(News::Resumed);
        }
    }))
}

async fn reopen(member: &Arc<Member>) -> Link {
    let mut logged = String::new();
    loop {
        match Link::open(member).await {
            Ok(link) => return link,
            Err(failure) if failure.to_string() == logged => {}
            Err(failure) => {
                tracing::warn!(%failure, "cannot reach the database");
                logged = failure.to_string();
            }
        }
        sleep(REDIAL).await;
    }
}

struct Link {
    connection: Connection,
    opened: Instant,
    renewed: Instant,
    next_beat: Instant,
    tidied: Instant,
    /// The interests that this round has yet to look at.
    round: Vec<Topic>,
}

impl Link {
    async fn open(member: &Arc<Member>) -> Result<Link, Failure> {
        let hearer = member.clone();
        let mut connection = member.pool.dialer.dial_to_listen(move |payload| hearer.hear(payload)).await?;
        // All that is written here can be written again, so only the lease waits for the disk.
        connection.run_script(&format!("SET synchronous_commit = off; LISTEN parlor_{}", member.id)).await?;
        let enrol = "INSERT INTO servers SELECT $1, now() + make_interval(secs => $2)
                     WHERE set_config('synchronous_commit', 'on', true) = 'on'
                     ON CONFLICT (id) DO UPDATE SET expires = excluded.expires";
        connection.run(enrol, &[&member.id, &LEASE.as_secs_f64()]).await?;

        let stored = "SELECT ARRAY(SELECT topic FROM interests WHERE server = $1),
                             ARRAY(SELECT code FROM lobby WHERE server = $1)";
        let stored = connection.run(stored, &[&member.id]).await?.remove(0);
        let topics = stored.get::<_, Vec<&str>>(0).into_iter().filter_map(Topic::parse).collect();
        let rows = stored.get::<_, Vec<&str>>(1).into_iter().filter_map(|code| code.parse().ok()).collect();
        member.epoch.fetch_add(1, Ordering::Relaxed);
        member.plan(|agenda| agenda.start_over(topics, rows));
        let now = Instant::now();
        Ok(Link { connection, opened: now, renewed: now, next_beat: now + BEAT, tidied: now, round: Vec::new() })
    }

    async fn serve(&mut self, member: &Member, delivered: &mut Delivered) -> Result<Infallible, Failure> {
        loop {
            tokio::select! {
                () = member.work.notified() => {}
                () = sleep_until(self.next_beat) => {}
                () = self.connection.closed() => return Err(Failure::Broken("it closed the connection".into())),
            }
            self.check_unbroken()?;
            if self.next_beat <= Instant::now() {
                self.beat(member).await?;
            }
            let mut errands = std::mem::take(&mut member.agenda.lock().errands);
            if errands.renew {
                self.renew(member).await?;
            }
            Exchange { member, connection: &mut self.connection, delivered }.run(&mut errands).await?;
            self.check_unbroken()?;
            for waiter in errands.waiters {
                _ = waiter.send(());
            }
        }
    }

    fn check_unbroken(&self) -> Result<(), Failure> {
        match self.renewed.elapsed() {
            silence if silence > SILENCE => Err(Failure::Broken(format!("out of touch for {} s", silence.as_secs()))),
            _ => Ok(()),
        }
    }

    /// This is as durable as a move, so it stalls or fails when moves do.
    async fn renew(&mut self, member: &Member) -> Result<(), Failure> {
        let text = "UPDATE servers SET expires = now() + make_interval(secs => $2) WHERE id = $1
                    RETURNING set_config('synchronous_commit', 'on', true)";
        if self.connection.run(text, &[&member.id, &LEASE.as_secs_f64()]).await?.is_empty() {
            return Err(Failure::Broken("the other servers took this one for dead".into()));
        }
        self.check_unbroken()?;
        self.renewed = Instant::now();
        Ok(())
    }

    async fn beat(&mut self, member: &Member) -> Result<(), Failure> {
        self.next_beat = Instant::now() + BEAT;
        self.renew(member).await?;
        // After an outage every lease has run out, and the others need their time to come back.
        if self.opened.elapsed() > LEASE {
            self.bury_the_dead(member).await?;
        }
        if self.tidied.elapsed() > TIDYING {
            self.tidied = Instant::now();
            let text = "DELETE FROM receipts WHERE writer = ANY (ARRAY(
                            SELECT writer FROM receipts WHERE at < now() - INTERVAL '10 minutes' FOR UPDATE SKIP LOCKED))";
            self.connection.run(text, &[]).await?;
        }
        let mut agenda = member.agenda.lock();
        if self.round.is_empty() {
            self.round = agenda.topics();
        }
        agenda.review(self.round.drain(self.round.len().saturating_sub(LOOKS)..));
        agenda.errands.fetch_letters = true;
        Ok(())
    }

    async fn bury_the_dead(&mut self, member: &Member) -> Result<(), Failure> {
        let text = "DELETE FROM servers WHERE id = ANY (ARRAY(
                        SELECT id FROM servers WHERE expires < now() FOR UPDATE SKIP LOCKED)) RETURNING id";
        let dead = self.connection.run(text, &[]).await?.len();
        if dead > 0 {
            tracing::info!(servers = dead, "taking over from servers that have fallen silent");
            member.agenda.lock().hint(Topic::Everyone, Hint::Gap);
            member.notice_gap();
        }
        Ok(())
    }
}

pub(super) async fn resign(connection: &mut Connection, server: i64) -> Result<(), Failure> {
    connection.run("DELETE FROM servers WHERE id = $1", &[&server]).await?;
    send_hints(connection, server, &[(Topic::Everyone, Hint::Gap)]).await
}
