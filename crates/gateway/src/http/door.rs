//! Accepts HTTP connections, and serves each from its handshake until it closes or becomes a WebSocket.

use std::convert::Infallible;
use std::future::poll_fn;
use std::net::{IpAddr, SocketAddr};
use std::pin::{Pin, pin};
use std::sync::{Arc, OnceLock};
use std::time::Duration;

use axum::Router;
use axum::extract::{Request, State};
use axum::http::StatusCode;
use axum::response::{IntoResponse, Response};
use hyper::body::Incoming;
use hyper::server::conn::http1;
use hyper::service::service_fn;
use hyper_util::rt::{TokioIo, TokioTimer};
use protocol::{Doors, Refusal};
use server::{Server, Session};
use tokio::net::TcpStream;
use tokio::sync::Semaphore;
use tokio::time::{sleep, timeout};
use transport::{MaybeTlsStream, hang_up, spawn_websocket};

use super::site::{PublicUrl, SiteConfig};
use super::tls::TlsCertificate;
use super::{api, files, routes};
use crate::Door;

/// For the TLS handshake, and for each request's head, counted from the end of the answer before it.
const HEADER_TIMEOUT: Duration = Duration::from_secs(10);
/// After this long a connection takes no further request, and has [`LAST_RESPONSE_TIMEOUT`] more to finish the current one.
const LIFETIME: Duration = Duration::from_secs(20);
const LAST_RESPONSE_TIMEOUT: Duration = Duration::from_secs(40);
/// A request's line and headers.
const MAX_HEAD_BYTES: usize = 16 * 1024;
/// An address that is at its limit may still ask for `/healthz`: so many such connections at a time, each for so long.
const OVER_LIMIT: (usize, Duration) = (64, Duration::from_secs(3));

pub struct HttpDoor {
    server: Server,
    site: SiteConfig,
    tls: Option<Arc<TlsCertificate>>,
    router: Router,
    over_limit: Arc<Semaphore>,
}

impl HttpDoor {
    pub fn new(server: Server, site: SiteConfig, tls: Option<Arc<TlsCertificate>>) -> HttpDoor {
        let router = routes::all(server.clone(), &site);
        HttpDoor { server, site, tls, router, over_limit: Arc::new(Semaphore::new(OVER_LIMIT.0)) }
    }
}

impl Door for HttpDoor {
    fn name(&self) -> &'static str {
        "http"
    }

    fn spawn_connection(self: Arc<Self>, stream: TcpStream, peer: SocketAddr) {
        accept(self, stream, peer.ip());
    }

    fn advertise(&self, doors: &mut Doors, at: protocol::Door) {
        let scheme = if self.tls.is_some() { "https" } else { "http" };
        let host = if at.host.contains(':') { format!("[{}]", at.host) } else { at.host.clone() };
        doors.url = Some(self.site.url.as_ref().map_or(format!("{scheme}://{host}:{}", at.port), PublicUrl::to_string));
        // Behind a proxy the door listens on loopback, and friends reach it all the same.
        doors.http = Some(protocol::Door { loopback: at.loopback && self.site.url.is_none(), ..at });
    }
}

struct HttpConnection {
    door: Arc<HttpDoor>,
    peer: IpAddr,
    /// None for a named proxy, which forwards requests of many clients.
    session: Option<Result<Arc<Session>, Refusal>>,
    /// The session of the request that was answered with an upgrade.
    upgraded: OnceLock<Arc<Session>>,
}

fn accept(door: Arc<HttpDoor>, stream: TcpStream, peer: IpAddr) {
    let session = (!door.site.is_proxy(peer)).then(|| door.server.connect(peer).map(Arc::new));
    let connection = HttpConnection { door, peer, session, upgraded: OnceLock::new() };
    let Some(Err(refusal)) = &connection.session else {
        return drop(tokio::spawn(connection.handshake_and_serve(stream)));
    };
    match connection.door.over_limit.clone().try_acquire_owned() {
        Ok(place) => drop(tokio::spawn(async move {
            _ = timeout(OVER_LIMIT.1, connection.handshake_and_serve(stream)).await;
            drop(place);
        })),
        Err(_) if connection.door.tls.is_none() => reject(&stream, refusal),
        // A handshake is too much work for someone who is being refused.
        Err(_) => {}
    }
}

/// Answers without waiting for the request: a refused connection may hold nothing.
fn reject(stream: &TcpStream, refusal: &Refusal) {
    let body = serde_json::json!(refusal).to_string();
    let head = "HTTP/1.1 429 Too Many Requests\r\ncontent-type: application/json\r\nconnection: close";
    _ = socket2::SockRef::from(stream)
        .send(format!("{head}\r\ncontent-length: {}\r\n\r\n{body}", body.len()).as_bytes());
}

impl HttpConnection {
    async fn handshake_and_serve(self, stream: TcpStream) {
        let stream = match self.door.tls.as_ref().map(|tls| tls.acceptor()) {
            None => MaybeTlsStream::Left(stream),
            Some(acceptor) => {
                let Ok(Ok(stream)) = timeout(HEADER_TIMEOUT, acceptor.accept(stream)).await else { return };
                MaybeTlsStream::Right(Box::new(stream))
            }
        };
        self.serve(stream).await;
    }

    async fn serve(self, stream: MaybeTlsStream) {
        let mut http = http1::Builder::new()
            .timer(TokioTimer::new())
            .header_read_timeout(HEADER_TIMEOUT)
            .max_header_size(MAX_HEAD_BYTES)
            .max_buf_size(MAX_HEAD_BYTES)
            // `printf 'GET …' | nc` closes its side after its request.
            .half_close(true)
            .keep_alive(!matches!(self.session, Some(Err(_))))
            .serve_connection(TokioIo::new(stream), service_fn(|request| Box::pin(self.answer(request))));

        let mut expired = pin!(sleep(LIFETIME));
        let mut is_closing = false;
        let exchanges = poll_fn(|context| {
            if !is_closing && expired.as_mut().poll(context).is_ready() {
                is_closing = true;
                Pin::new(&mut http).graceful_shutdown();
            }
            http.poll_without_shutdown(context)
        });
        // An error has been answered already, if it can be, and the connection ends either way.
        let finished = matches!(timeout(LIFETIME + LAST_RESPONSE_TIMEOUT, exchanges).await, Ok(Ok(())));

        let http1::Parts { io, read_buf, .. } = http.into_parts();
        match self.upgraded.get().filter(|_| finished) {
            // A task of its own, and a copy of the bytes, so that nothing of HTTP stays in memory behind the socket.
            Some(session) => spawn_websocket(session.clone(), io.into_inner(), read_buf.to_vec()),
            None => hang_up(&mut io.into_inner()).await,
        }
    }

    async fn answer(&self, request: Request<Incoming>) -> Result<Response, Infallible> {
        // A probe shares its address with whoever else comes through its node, and its failure restarts the server.
        let is_probe = request.uri().path() == "/healthz";
        let response = match self.admit(&request).await {
            Ok(session) => {
                let response =
                    routes::answer(&self.door.router, &self.door.site, self.peer, session.clone(), request).await;
                if response.status() == StatusCode::SWITCHING_PROTOCOLS {
                    self.upgraded.get_or_init(|| session);
                }
                response
            }
            Err(_) if is_probe => api::health(State(self.door.server.clone())).await.into_response(),
            Err(refusal) => api::refused(refusal),
        };
        Ok(routes::with_safe_defaults(response))
    }

    /// Applies the rate limits of the connection and of the client's address.
    async fn admit(&self, request: &Request<Incoming>) -> Result<Arc<Session>, Refusal> {
        let session = match &self.session {
            Some(own) => own.clone()?,
            None => Arc::new(self.door.server.connect(self.door.site.client_address(self.peer, request.headers()))?),
        };
        // A first visit fetches dozens of small files on one connection, however low its rate is set.
        session.check_visit(files::is_asset(request.uri().path())).await?;
        Ok(session)
    }
}
