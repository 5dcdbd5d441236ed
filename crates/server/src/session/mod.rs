//! One connection, as the doors see it: requests go in, and answers and messages come out.

mod accounts;
mod chat;
mod connection;
mod dispatch;
mod documents;
mod greeting;
mod identity;
mod matchmaking;
mod ratings;
mod run_to_end;
mod seasons;
mod tables;
mod watching;

use std::pin::Pin;
use std::sync::Arc;
use std::time::Duration;

use async_trait::async_trait;
use client::{Event, Link};
use futures_util::FutureExt;
use futures_util::future::BoxFuture;
use parking_lot::Mutex;
use protocol::{Answer, ErrorCode, Incoming, Refusal, Reply, Request, Welcome};
use tokio::time::{Instant, Sleep, sleep, sleep_until, timeout};

pub use connection::Response;

use crate::addresses::Admission;
use crate::app::App;
use crate::documents::SMALL;
use crate::outbox::Outbox;
use crate::refusals::{busy, fault, too_slow};
use crate::table::Action;
use connection::Connection;
use run_to_end::RunToEnd;

/// The protocol promises an answer within five seconds, however slow the store is.
const REQUEST_TIMEOUT: Duration = Duration::from_millis(4500);
/// Requests of one connection that are still running after their time was up. With so many, it can begin no more.
const MAX_UNFINISHED: usize = 16;
/// A request beyond the rate waits this long for its refusal, so that a flood costs the server next to nothing.
const PENALTY: Duration = Duration::from_millis(1);
/// Large answers come at this many bytes a second, so that asking for them again and again takes little CPU.
const DOCUMENT_RATE: f64 = 5e6;

/// Dropping a session is losing the connection: the player is gone at once, and keeps every seat.
pub struct Session {
    connection: Arc<Connection>,
    /// Kept between moves, since putting a timer off costs far less than setting one and taking it down. Other requests
    /// do not use it, because it goes off once for nothing, which idle crowds should not pay for.
    move_timer: Mutex<Option<Pin<Box<Sleep>>>>,
}

impl Session {
    pub(crate) fn new(app: Arc<App>, admission: Option<Admission>) -> Session {
        Session { connection: Arc::new(Connection::new(app, admission)), move_timer: Mutex::default() }
    }

    /// Answers a request. By then, the states that it caused are waiting in [`Session::outbox`].
    pub async fn respond(&self, request: Request) -> Result<Response, Refusal> {
        if request == Request::Ping && self.connection.pings.allows(1) {
            return Ok(Response::Reply(Reply::Done {}));
        }
        let connection = self.admit().await?;
        match request {
            Request::Move { table, seq, name } => {
                self.time_move(connection.make_move(table, Action::Move { seq, name })).await
            }
            _ => self.dispatch(connection, request).await,
        }
    }

    /// Nearly every request is a move. The others wait in a box, which keeps a door's future small, and their code out
    /// of the door's crate.
    fn dispatch(&self, connection: Arc<Connection>, request: Request) -> BoxFuture<'_, Result<Response, Refusal>> {
        let is_greeting = matches!(request, Request::Hello(_) | Request::Redeem { .. });
        let response = async move { connection.dispatch(request).await };
        // What a greeting stores is of no use without its answer, so one whose time is up is undone.
        if is_greeting { self.in_time(response).boxed() } else { self.paced(RunToEnd::new(response)).boxed() }
    }

    /// Answers someone who has not greeted, as over HTTP. Knowing a code is what entitles to what it names.
    pub fn respond_to_visitor(&self, request: Request) -> BoxFuture<'_, Result<Response, Refusal>> {
        let connection = self.connection.clone();
        self.paced(RunToEnd::new(async move { connection.dispatch_for_visitor(request).await })).boxed()
    }

    /// Greets with an SSH key whose signature has been verified. A known key is its player, whatever the name; a new
    /// one becomes a player called `name`.
    pub fn hello_with_key<'a>(
        &'a self,
        key: &'a [u8],
        name: &'a str,
        invitation: Option<&'a str>,
    ) -> BoxFuture<'a, Result<Welcome, Refusal>> {
        Box::pin(async move { self.in_time(self.admit().await?.hello_with_key(key, name, invitation)).await })
    }

    /// Counts an HTTP request, before [`Session::respond_to_visitor`] or whatever else answers it. The address has a rate
    /// too, since a new connection for each request would escape the connection's. One for a file of the browser client
    /// counts against that alone.
    pub async fn check_visit(&self, is_asset: bool) -> Result<(), Refusal> {
        if !is_asset {
            self.admit().await?;
        }
        self.connection.admission.may_fetch(is_asset).map_err(|refusal| self.refused(refusal))
    }

    /// For a line that is no request. It counts against the rate like one.
    pub async fn refuse(&self, refusal: Refusal) -> Refusal {
        self.admit().await.map_or_else(|limit| limit, |_| self.refused(refusal))
    }

    /// The messages that wait for the client.
    pub fn outbox(&self) -> &Outbox {
        &self.connection.outbox
    }

    /// Applies the connection's limits to a request, which holds the reference that this returns until it has ended.
    async fn admit(&self) -> Result<Arc<Connection>, Refusal> {
        let refusal = if !self.connection.requests.allows(1) {
            let limit = self.connection.services.config.rate_limit;
            ErrorCode::Limit.because(format!("more than {limit} requests a second: slow down"))
        } else if Arc::strong_count(&self.connection) > MAX_UNFINISHED {
            too_slow()
        } else {
            return Ok(self.connection.clone());
        };
        Box::pin(sleep(PENALTY)).await;
        Err(self.refused(refusal))
    }

    async fn time_move(&self, made: RunToEnd<Result<(), Refusal>>) -> Result<Response, Refusal> {
        let began = Instant::now();
        let mut timer = self.move_timer.lock().take().unwrap_or_else(|| Box::pin(sleep_until(began)));
        timer.as_mut().reset(began + REQUEST_TIMEOUT);
        let made = tokio::select! {
            biased;
            made = made => made,
            () = &mut timer => Err(too_slow()),
        };
        *self.move_timer.lock() = Some(timer);
        self.connection.services.metrics.move_seconds.observe(began.elapsed().as_secs_f64());
        made.map(|()| Response::Reply(Reply::Done {})).map_err(|refusal| self.refused(refusal))
    }

    async fn in_time<T>(&self, request: impl Future<Output = Result<T, Refusal>>) -> Result<T, Refusal> {
        timeout(REQUEST_TIMEOUT, request).await.unwrap_or_else(|_| Err(too_slow())).map_err(|it| self.refused(it))
    }

    async fn paced(&self, request: RunToEnd<Result<Response, Refusal>>) -> Result<Response, Refusal> {
        let response = self.in_time(request).await?;
        if let Response::Encoded(encoded) = &response
            && encoded.size() > SMALL
        {
            if self.connection.has_rates() {
                sleep(Duration::from_secs_f64(encoded.size() as f64 / DOCUMENT_RATE)).await;
            }
            // One part may have been discarded while another was being made.
            if !encoded.note_use() {
                return Err(self.refused(busy()));
            }
        }
        Ok(response)
    }

    fn refused(&self, refusal: Refusal) -> Refusal {
        self.connection.services.metrics.refused(refusal.code);
        refusal
    }
}

impl Drop for Session {
    fn drop(&mut self) {
        self.outbox().close();
        _ = self.connection.me().map(|me| me.disconnect());
    }
}

#[async_trait]
impl Link for Session {
    async fn ask(&self, request: Request) -> Answer {
        let encoded = match self.respond(request).await? {
            Response::Reply(reply) => return Ok(reply),
            Response::Encoded(encoded) => encoded.into_answer(None),
        };
        let documents = &self.connection.services.documents;
        let (is_slow, chunks) = (encoded.size() > SMALL, || encoded.collect::<Result<Vec<_>, _>>());
        let decode = || chunks().map(|chunks| Incoming::from_json(&chunks.concat()));
        match documents.work(is_slow, decode).await?.map_err(|_discarded| busy())? {
            Ok(Incoming::Answer { answer, .. }) => answer,
            _ => Err(fault()),
        }
    }

    async fn event(&self) -> Option<Event> {
        self.outbox().next().await.map(Event::Push)
    }

    fn try_event(&self) -> Option<Event> {
        self.outbox().take_one().map(Event::Push)
    }
}
