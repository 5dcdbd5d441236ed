//! Lines on a TCP connection as a [`Transport`].

use std::io;

use futures_util::future::BoxFuture;
use server::Session;
use tokio::io::AsyncWriteExt;
use tokio::net::TcpStream;

use crate::closing::probe_for_reset;
use crate::json::{self, Transport};
use crate::lines::{Lines, Received};

pub struct JsonLines {
    pub lines: Lines<TcpStream>,
    out: Vec<u8>,
    /// Whether the first byte of the next message has left already.
    has_probed: bool,
}

impl JsonLines {
    pub fn new(stream: TcpStream) -> JsonLines {
        JsonLines { lines: Lines::new(stream), out: Vec::new(), has_probed: false }
    }

    /// Talks until either side ends it. `first` is the line that has been received already.
    pub fn converse<'a>(&'a mut self, session: &'a Session, first: Received) -> BoxFuture<'a, io::Result<()>> {
        Box::pin(json::converse(session, self, [first].into()))
    }

    /// Sends a line of plain text.
    pub async fn say(&mut self, sentence: &str) -> io::Result<()> {
        self.out = format!("{sentence}\r\n").into_bytes();
        self.flush().await
    }
}

impl Transport for JsonLines {
    const TRAILER: &[u8] = b"\n";

    fn write_header(_: &mut Vec<u8>, _: usize) {}

    fn receive(&mut self) -> impl Future<Output = Received> {
        self.lines.next()
    }

    /// Every answer begins with a brace, so the client reads just what it would have read anyway.
    async fn confirm_hang_up(&mut self) {
        probe_for_reset(self.lines.reader(), b"{", &mut self.has_probed).await;
    }

    fn unsent(&mut self) -> &mut Vec<u8> {
        &mut self.out
    }

    async fn flush(&mut self) -> io::Result<()> {
        // The buffer goes with the write, so an idle connection has none.
        let (out, sent) = (std::mem::take(&mut self.out), usize::from(std::mem::take(&mut self.has_probed)));
        self.lines.reader().write_all(&out[sent..]).await
    }
}
