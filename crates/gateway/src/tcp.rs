//! The TCP door: one line that asks for a name, and then text or JSON, as the client's first line decides.

use std::io;
use std::net::SocketAddr;
use std::sync::Arc;

use protocol::{Doors, Push, Refusal, write_answer};
use server::{Server, Session};
use tokio::net::TcpStream;
use transport::{JsonLines, Lines, Received, Transport, hang_up};
use ui::text::{GREETING, Start};

use crate::probing_link::ProbingLink;
use crate::{Door, text};

pub struct TcpDoor(pub Server);

impl Door for TcpDoor {
    fn name(&self) -> &'static str {
        "tcp"
    }

    fn spawn_connection(self: Arc<Self>, stream: TcpStream, peer: SocketAddr) {
        match self.0.connect(peer.ip()) {
            Ok(session) => drop(tokio::spawn(serve(session, stream))),
            Err(refusal) => reject(stream, refusal),
        }
    }

    fn advertise(&self, doors: &mut Doors, at: protocol::Door) {
        doors.tcp = Some(at);
    }
}

/// Says why, in text and in JSON, without waiting to hear which is spoken: a refused connection may hold nothing.
fn reject(stream: TcpStream, refusal: Refusal) {
    let mut words = format!("Sorry: {refusal}.\r\n").into_bytes();
    write_answer(&mut words, None, &Err(refusal));
    words.push(b'\n');
    _ = socket2::SockRef::from(&stream).send(&words);
}

async fn serve(session: Session, stream: TcpStream) {
    let mut transport = JsonLines::new(stream);
    let ending = talk(&session, &mut transport).await;
    if ending.is_ok() {
        Box::pin(hang_up(transport.lines.reader())).await;
    }
}

async fn talk(session: &Session, transport: &mut JsonLines) -> io::Result<()> {
    transport.say(GREETING).await?;
    let first = tokio::select! {
        first = transport.receive() => first,
        Some(Push::Notice { text, .. }) = session.outbox().next() => return transport.say(&text).await,
    };
    match first {
        first if transport.lines.is_json() => transport.converse(session, first).await,
        // A web page can make a browser send this, followed by lines of its own choosing.
        Received::Message(line) if is_another_protocol(&line) => {
            transport
                .say("This is parlor's door for nc, telnet and `parlor join`. Browsers and ssh have other ports.")
                .await
        }
        first => Box::pin(talk_in_text(session, &mut transport.lines, first)).await,
    }
}

async fn talk_in_text(session: &Session, lines: &mut Lines<TcpStream>, first: Received) -> io::Result<()> {
    let (mut lines, writer) = lines.split();
    let (link, start) = (ProbingLink { session, socket: writer.as_ref() }, Start { crlf: true, ..Start::default() });
    text::converse(session, &link, &mut lines, &mut &link, Some(first), start).await
}

fn is_another_protocol(line: &[u8]) -> bool {
    line.starts_with(b"SSH-2.0-") || line.ends_with(b" HTTP/1.1") || line.ends_with(b" HTTP/1.0")
}
