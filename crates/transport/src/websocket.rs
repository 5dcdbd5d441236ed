//! A connection that has been upgraded to a WebSocket.

use std::sync::Arc;

use server::Session;
use tokio::net::TcpStream;
use tokio_rustls::server::TlsStream;
use tokio_util::either::Either;

use crate::frames::Frames;
use crate::json;

pub type MaybeTlsStream = Either<TcpStream, Box<TlsStream<TcpStream>>>;

/// `early` is what the client sent behind its request.
pub fn spawn_websocket(session: Arc<Session>, stream: MaybeTlsStream, early: Vec<u8>) {
    let mut frames = Frames::new(stream, early);
    tokio::spawn(async move {
        if json::converse(&session, &mut frames, [].into()).await.is_ok() {
            Box::pin(frames.close()).await;
        }
    });
}
