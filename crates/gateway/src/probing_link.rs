//! A text session on a TCP connection, which looks for a hang-up while a request waits.

use std::io;
use std::pin::Pin;
use std::task::{Context, Poll, ready};

use async_trait::async_trait;
use client::{Event, Link};
use protocol::{Answer, ErrorCode, Request};
use server::Session;
use tokio::io::{AsyncWrite, Interest};
use tokio::net::TcpStream;
use transport::{SLOW_REQUEST, probe_for_reset};

pub(crate) struct ProbingLink<'a> {
    pub session: &'a Session,
    pub socket: &'a TcpStream,
}

#[async_trait]
impl Link for ProbingLink<'_> {
    async fn ask(&self, request: Request) -> Answer {
        let hang_up = async {
            // A socket with unread lines is always ready, so it is looked at only now and then.
            loop {
                tokio::time::sleep(SLOW_REQUEST).await;
                if self.socket.ready(Interest::READABLE).await.is_ok_and(|ready| ready.is_read_closed()) {
                    return probe_for_reset(self.socket, b"\r\n", &mut false).await;
                }
            }
        };
        tokio::select! {
            biased;
            answer = self.session.ask(request) => answer,
            () = hang_up => Err(ErrorCode::Unavailable.because("the connection has ended")),
        }
    }

    async fn event(&self) -> Option<Event> {
        self.session.event().await
    }

    fn try_event(&self) -> Option<Event> {
        self.session.try_event()
    }
}

/// tokio's own writer would have the socket to itself.
impl AsyncWrite for &ProbingLink<'_> {
    fn poll_write(self: Pin<&mut Self>, context: &mut Context, bytes: &[u8]) -> Poll<io::Result<usize>> {
        loop {
            ready!(self.socket.poll_write_ready(context))?;
            match self.socket.try_write(bytes) {
                Err(error) if error.kind() == io::ErrorKind::WouldBlock => {}
                written => return Poll::Ready(written),
            }
        }
    }

    fn poll_flush(self: Pin<&mut Self>, _: &mut Context) -> Poll<io::Result<()>> {
        Poll::Ready(Ok(()))
    }

    fn poll_shutdown(self: Pin<&mut Self>, _: &mut Context) -> Poll<io::Result<()>> {
        Poll::Ready(socket2::SockRef::from(self.socket).shutdown(std::net::Shutdown::Write))
    }
}
