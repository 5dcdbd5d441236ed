//! One connection to the HTTP door, from its handshake until it closes or becomes a WebSocket.

use std::convert::Infallible;
use std::future::poll_fn;
use std::net::IpAddr;
use std::pin::{Pin, pin};
use std::sync::{Arc, OnceLock};
use std::time::Duration;

use axum::extract::Request;
use axum::http::StatusCode;
use axum::response::Response;
use hyper::body::Incoming;
use hyper::server::conn::http1;
use hyper::service::service_fn;
use hyper_util::rt::{TokioIo, TokioTimer};
use protocol::Refusal;
use server::Session;
use tokio::io::{AsyncRead, AsyncWrite};
use tokio::net::TcpStream;
use tokio::time::{sleep, timeout};

use super::{HttpDoor, api, routes, websocket};
use crate::listen::hang_up;

/// For the TLS handshake, and for each request's head, counted from the end of the answer before it.
const PATIENCE: Duration = Duration::from_secs(10);
/// After this long a connection takes no further request, and has [`LAST_ANSWER`] more to finish the one that it is at.
const LIFETIME: Duration = Duration::from_secs(20);
const LAST_ANSWER: Duration = Duration::from_secs(40);
/// A request's line and headers.
const HEAD_BYTES: usize = 16 * 1024;

struct Connection {
    door: Arc<HttpDoor>,
    peer: IpAddr,
    /// None for a named proxy, which speaks for another visitor in each request.
    session: Option<Arc<Session>>,
    /// The session of the request that was answered with an upgrade.
    upgraded: OnceLock<Arc<Session>>,
}

pub fn accept(door: Arc<HttpDoor>, stream: TcpStream, peer: IpAddr) {
    let session = (!door.site.is_proxy(peer)).then(|| door.server.connect(peer).map(Arc::new));
    match session.transpose() {
        Ok(session) => drop(tokio::spawn(Connection { door, peer, session, upgraded: OnceLock::new() }.secure(stream))),
        Err(refusal) if door.tls.is_none() => turn_away(&stream, &refusal),
        // A handshake is too much work for someone who is being refused.
        Err(_) => {}
    }
}

/// Answers without waiting for the request: a refused connection may hold nothing.
fn turn_away(stream: &TcpStream, refusal: &Refusal) {
    let body = serde_json::json!(refusal).to_string();
    let head = "HTTP/1.1 429 Too Many Requests\r\ncontent-type: application/json\r\nconnection: close";
    _ = socket2::SockRef::from(stream)
        .send(format!("{head}\r\ncontent-length: {}\r\n\r\n{body}", body.len()).as_bytes());
}

impl Connection {
    async fn secure(self, stream: TcpStream) {
        match self.door.tls.as_ref().map(|tls| tls.acceptor()) {
            None => self.serve(stream).await,
            Some(acceptor) => {
                if let Ok(Ok(stream)) = timeout(PATIENCE, acceptor.accept(stream)).await {
                    self.serve(Box::new(stream)).await;
                }
            }
        }
    }

    async fn serve(self, stream: impl AsyncRead + AsyncWrite + Unpin + Send + 'static) {
        let mut http = http1::Builder::new()
            .timer(TokioTimer::new())
            .header_read_timeout(PATIENCE)
            .max_header_size(HEAD_BYTES)
            .max_buf_size(HEAD_BYTES)
            // `printf 'GET …' | nc` closes its side once it has asked.
            .half_close(true)
            .serve_connection(TokioIo::new(stream), service_fn(|request| Box::pin(self.answer(request))));

        let mut old = pin!(sleep(LIFETIME));
        let mut retiring = false;
        let exchanges = poll_fn(|context| {
            if !retiring && old.as_mut().poll(context).is_ready() {
                retiring = true;
                Pin::new(&mut http).graceful_shutdown();
            }
            http.poll_without_shutdown(context)
        });
        // An error has been answered already, if it can be, and the connection ends either way.
        let finished = matches!(timeout(LIFETIME + LAST_ANSWER, exchanges).await, Ok(Ok(())));

        let http1::Parts { io, read_buf, .. } = http.into_parts();
        match self.upgraded.get().filter(|_| finished) {
            // A task of its own, and a copy of the bytes, so that nothing of HTTP stays in memory behind the socket.
            Some(session) => drop(tokio::spawn(websocket::serve(session.clone(), io.into_inner(), read_buf.to_vec()))),
            None => hang_up(&mut io.into_inner()).await,
        }
    }

    async fn answer(&self, request: Request<Incoming>) -> Result<Response, Infallible> {
        let response = match self.admit(&request).await {
            Ok(session) => {
                let response = routes::answer(&self.door, self.peer, session.clone(), request).await;
                if response.status() == StatusCode::SWITCHING_PROTOCOLS {
                    self.upgraded.get_or_init(|| session);
                }
                response
            }
            Err(refusal) => api::refused(refusal),
        };
        Ok(routes::with_safe_defaults(response))
    }

    /// Holds a request to the limits on its connection and on its visitor's address.
    async fn admit(&self, request: &Request<Incoming>) -> Result<Arc<Session>, Refusal> {
        let session = match &self.session {
            Some(own) => own.clone(),
            None => Arc::new(self.door.server.connect(self.door.site.visitor(self.peer, request.headers()))?),
        };
        session.check_visit().await?;
        Ok(session)
    }
}
