//! The JSON conversation, whatever carries it.
//!
//! A request is answered before the next is begun, so a client that does not read is soon not read from. An answer and
//! the states that it caused leave in one write.

use std::collections::VecDeque;
use std::io;
use std::time::Duration;

use futures_util::FutureExt;
use protocol::{ErrorCode, Hello, Refusal, Request, RequestId, limits, write_answer};
use server::{Encoded, Response, Session};

use crate::closing::{SLOW_REQUEST, or_ended};
use crate::lines::Received;

/// Room for an answer and a state.
const USUAL_WRITE: usize = 1000;
/// For each chunk of a large answer.
const CHUNK_TIMEOUT: Duration = Duration::from_secs(30);
/// Messages that are read while a slow request waits, to see whether the connection ends behind them.
const READ_AHEAD: usize = 8;

/// A framing of messages on a connection.
pub trait Transport: Send {
    /// What follows each message.
    const TRAILER: &[u8];

    /// Appends what goes before a message of this length.
    fn write_header(out: &mut Vec<u8>, length: usize);

    /// Cancelling the wait must lose nothing.
    fn receive(&mut self) -> impl Future<Output = Received> + Send;

    /// For a connection that was found closed while an answer is owed. Returns once nobody can be listening for that.
    fn confirm_hang_up(&mut self) -> impl Future<Output = ()> + Send {
        std::future::ready(())
    }

    /// The bytes that wait for [`Transport::flush`].
    fn unsent(&mut self) -> &mut Vec<u8>;

    fn flush(&mut self) -> impl Future<Output = io::Result<()>> + Send;

    fn queue(&mut self, message: &[u8]) {
        let out = self.unsent();
        out.reserve(USUAL_WRITE.saturating_sub(out.len()));
        Self::write_header(out, message.len());
        out.extend_from_slice(message);
        out.extend_from_slice(Self::TRAILER);
    }
}

/// Talks until either side ends it. `ahead` is what has been received already. The caller closes the connection.
pub(crate) async fn converse(
    session: &Session,
    transport: &mut impl Transport,
    mut ahead: VecDeque<Received>,
) -> io::Result<()> {
    loop {
        let received = match ahead.pop_front().filter(|_| !session.outbox().is_closed()) {
            Some(received) => received,
            None => tokio::select! {
                biased;
                is_open = session.outbox().readable() => {
                    if !is_open {
                        return Ok(());
                    }
                    send_waiting(session, transport).await?;
                    // Whoever is sent a steady stream must still be heard.
                    match (!session.outbox().is_empty()).then(|| transport.receive().now_or_never()).flatten() {
                        Some(received) => received,
                        None => continue,
                    }
                }
                received = transport.receive() => received,
            },
        };
        let (id, request) = match received {
            Received::Message(line) => Request::from_json(&line),
            Received::TooLong => {
                let refusal = ErrorCode::Limit.because(format!("a message has {} bytes at most", limits::LINE));
                queue_response(transport, None, Err(refusal));
                return or_ended(session, transport.flush()).await;
            }
            Received::Closed => return Ok(()),
        };
        let response = match request {
            // These are nearly all requests, and watching would add a timer to each.
            Ok(request @ (Request::Move { .. } | Request::Ping)) => session.respond(request).await,
            Ok(request) => match Box::pin(respond_unless_gone(session, transport, request, &mut ahead)).await {
                Some(response) => response,
                None => return Ok(()),
            },
            Err(refusal) => Err(session.refuse(refusal).await),
        };
        if let Some(large) = queue_response(transport, id, response) {
            Box::pin(or_ended(session, send_in_chunks(session, transport, large))).await?;
        }
        send_waiting(session, transport).await?;
    }
}

/// None if the client hangs up meanwhile. One that has sent further requests is not given up before they are carried
/// out, unless it would never learn its token.
async fn respond_unless_gone(
    session: &Session,
    transport: &mut impl Transport,
    request: Request,
    ahead: &mut VecDeque<Received>,
) -> Option<Result<Response, Refusal>> {
    let is_newcomer = matches!(request, Request::Hello(Hello { token: None, .. }) | Request::Redeem { .. });
    let can_be_dropped = |received: &Received| match received {
        Received::Message(line) => is_newcomer || Request::from_json(line).1 == Ok(Request::Ping),
        Received::TooLong | Received::Closed => false,
    };
    let hang_up = async {
        tokio::time::sleep(SLOW_REQUEST).await;
        while ahead.len() < READ_AHEAD && ahead.iter().all(can_be_dropped) {
            match transport.receive().await {
                Received::Closed => return transport.confirm_hang_up().await,
                received => ahead.push_back(received),
            }
        }
        std::future::pending().await
    };
    tokio::select! {
        biased;
        response = session.respond(request) => Some(response),
        () = hang_up => None,
    }
}

/// Returns an answer that is encoded already, which may be too large to queue.
fn queue_response(
    transport: &mut impl Transport,
    id: Option<RequestId>,
    response: Result<Response, Refusal>,
) -> Option<Encoded> {
    let answer = match response {
        Ok(Response::Encoded(encoded)) => return Some(encoded.into_answer(id)),
        Ok(Response::Reply(reply)) => Ok(reply),
        Err(refusal) => Err(refusal),
    };
    let mut message = Vec::with_capacity(64);
    write_answer(&mut message, id, &answer);
    transport.queue(&message);
    None
}

/// Leaves the last chunk queued.
async fn send_in_chunks<T: Transport>(session: &Session, transport: &mut T, mut message: Encoded) -> io::Result<()> {
    T::write_header(transport.unsent(), message.size());
    while let Some(chunk) = message.next() {
        transport.unsent().extend(chunk?);
        if message.size() > 0 {
            tokio::time::timeout(CHUNK_TIMEOUT, transport.flush()).await??;
            session.outbox().note_progress();
            // A crowd that reads quickly must not keep moves waiting.
            tokio::task::yield_now().await;
        }
    }
    transport.unsent().extend_from_slice(T::TRAILER);
    Ok(())
}

/// Sends what is queued, and every message that waits in the session.
async fn send_waiting(session: &Session, transport: &mut impl Transport) -> io::Result<()> {
    let (lines, mut start) = (session.outbox().take_ready(), 0);
    for end in memchr::memchr_iter(b'\n', &lines) {
        transport.queue(&lines[start..end]);
        start = end + 1;
    }
    drop(lines);
    or_ended(session, transport.flush()).await
}
