//! Noticing that a client has gone, and ending a connection without losing its last words or waiting for ever.

use std::io;
use std::time::Duration;

use server::Session;
use tokio::io::{AsyncRead, AsyncWrite, AsyncWriteExt, Interest};
use tokio::net::TcpStream;

/// How long a last message may take to leave once the session has ended.
pub const CLOSE_TIMEOUT: Duration = Duration::from_secs(1);
/// Once a request has waited this long, its connection is watched for a hang-up.
pub const SLOW_REQUEST: Duration = Duration::from_millis(20);

/// For a client that has closed its side, and may still be listening, as after `printf … | nc`. One that is not answers
/// the `probe` with a reset, and only then does this return. `is_sent` is set when the probe has left.
pub async fn probe_for_reset(socket: &TcpStream, probe: &[u8], is_sent: &mut bool) {
    match socket.try_write(probe) {
        Err(error) if error.kind() != io::ErrorKind::WouldBlock => return,
        written => *is_sent = written.is_ok(),
    }
    _ = socket.ready(Interest::ERROR).await;
}

/// Gives up on a write, which may never finish, soon after the server has ended the session.
pub async fn or_ended(session: &Session, writing: impl Future<Output = io::Result<()>>) -> io::Result<()> {
    let ended = async {
        session.outbox().closed().await;
        Box::pin(tokio::time::sleep(CLOSE_TIMEOUT)).await;
    };
    tokio::select! {
        biased;
        written = writing => written,
        () = ended => Err(io::ErrorKind::TimedOut.into()),
    }
}

/// Closing a socket with unread input resets it, and the client could lose the last words.
pub async fn hang_up(stream: &mut (impl AsyncRead + AsyncWrite + Unpin)) {
    let drain = async {
        stream.shutdown().await?;
        tokio::io::copy(stream, &mut tokio::io::sink()).await
    };
    _ = tokio::time::timeout(CLOSE_TIMEOUT, drain).await;
}
