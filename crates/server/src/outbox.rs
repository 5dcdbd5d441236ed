//! The messages that wait for one connection, as lines of JSON.
//!
//! Whoever pushes never waits. A connection that falls too far behind is closed, so a slow reader slows no table.

use std::time::Duration;

use parking_lot::Mutex;
use protocol::{Code, Push, limits};
use tokio::sync::Notify;
use tokio::time::Instant;

/// With this many bytes ready to leave, chat and the lobby are held back, so that a state is never far behind.
const CONGESTED: usize = 8 * 1024;
/// Bytes of chat that are held back. More are dropped.
const HELD_CHAT: usize = 64 * 1024;
/// A connection that takes nothing while messages are dropped for this long, or this many bytes of them, reads nothing.
const STALLED: (Duration, usize) = (Duration::from_secs(30), 16 << 20);

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Priority {
    Essential,
    /// May be held back, and dropped.
    Chat,
    /// May be held back, and is then replaced by a newer one.
    Lobby,
}

#[derive(Default)]
pub struct Outbox {
    inner: Mutex<Inner>,
    readable: Notify,
    closing: Notify,
}

#[derive(Default)]
struct Inner {
    /// Has no room while it is empty, which keeps an idle connection small.
    lines: Vec<u8>,
    /// What is held back. There is some only while `lines` has something too.
    backlog: Option<Box<Backlog>>,
    closed: bool,
    overflowed: bool,
}

#[derive(Default)]
struct Backlog {
    lobby: Vec<u8>,
    chat: Vec<u8>,
    /// When the first message was dropped since anything was taken, and the bytes of all that were.
    dropped: Option<(Instant, usize)>,
}

impl Inner {
    /// The connection has taken something. If that was all, the next of what was held back is ready to leave.
    fn advance(&mut self) {
        let Some(backlog) = &mut self.backlog else { return };
        backlog.dropped = None;
        if self.lines.is_empty() {
            let line_end = backlog.chat.iter().skip(CONGESTED).position(|&byte| byte == b'\n');
            let length = line_end.map_or(backlog.chat.len(), |end| CONGESTED + end + 1);
            self.lines = std::mem::take(&mut backlog.lobby);
            self.lines.extend(backlog.chat.drain(..length));
            self.backlog.take_if(|backlog| backlog.chat.is_empty());
        }
    }
}

impl Backlog {
    /// Returns whether the connection has stalled.
    fn hold(&mut self, line: &[u8], priority: Priority) -> bool {
        let lost = match priority {
            Priority::Lobby => std::mem::replace(&mut self.lobby, line.to_vec()).len(),
            _ if self.chat.len() > HELD_CHAT => line.len(),
            _ => {
                self.chat.extend_from_slice(line);
                0
            }
        };
        lost > 0 && {
            let (since, bytes) = self.dropped.get_or_insert_with(|| (Instant::now(), 0));
            *bytes += lost;
            since.elapsed() > STALLED.0 || *bytes > STALLED.1
        }
    }
}

pub(crate) fn encode(push: &Push) -> Vec<u8> {
    let mut line = Vec::new();
    push.write(&mut line);
    line.push(b'\n');
    line
}

fn decode(line: &[u8]) -> Push {
    serde_json::from_slice(line).expect("the server reads what it writes")
}

impl Outbox {
    pub(crate) fn push(&self, line: &[u8], priority: Priority) {
        let mut inner = self.inner.lock();
        let waiting = inner.lines.len();
        let overflows = if inner.closed {
            return;
        } else if priority != Priority::Essential && (waiting > CONGESTED || inner.backlog.is_some()) {
            inner.backlog.get_or_insert_default().hold(line, priority)
        } else {
            inner.lines.extend_from_slice(line);
            inner.lines.len() > limits::UNREAD_BYTES
        };
        if overflows {
            (inner.lines, inner.backlog, inner.overflowed) = (Vec::new(), None, true);
            drop(inner);
            self.close();
        } else if waiting == 0 {
            self.readable.notify_one();
        }
    }

    /// What is waiting can still be read.
    pub(crate) fn close(&self) {
        self.inner.lock().closed = true;
        self.readable.notify_one();
        self.closing.notify_waiters();
    }

    pub(crate) fn notify(&self, table: Option<Code>, text: &str) {
        self.push(&encode(&Push::Notice { table, text: text.into() }), Priority::Essential);
    }

    /// Closes with a notice for the person.
    pub(crate) fn dismiss(&self, why: &str) {
        self.notify(None, why);
        self.close();
    }

    /// Keeps the waiting messages for which `keep` holds. It is given the newest first.
    pub(crate) fn retain(&self, mut keep: impl FnMut(Push) -> bool) {
        let mut inner = self.inner.lock();
        let mut kept: Vec<_> =
            inner.lines.split_inclusive(|&byte| byte == b'\n').rev().filter(|line| keep(decode(line))).collect();
        kept.reverse();
        inner.lines = kept.concat();
        inner.advance();
    }

    /// The connection has read a part of a large answer, and so has not stalled.
    pub fn note_progress(&self) {
        self.inner.lock().advance();
    }

    pub(crate) fn overflowed(&self) -> bool {
        self.inner.lock().overflowed
    }

    pub fn is_empty(&self) -> bool {
        self.inner.lock().lines.is_empty()
    }

    /// All that is ready to leave, as lines of JSON. More may be ready afterwards.
    pub fn take_ready(&self) -> Vec<u8> {
        let mut inner = self.inner.lock();
        let lines = std::mem::take(&mut inner.lines);
        inner.advance();
        lines
    }

    pub fn take_one(&self) -> Option<Push> {
        let mut inner = self.inner.lock();
        let end = inner.lines.iter().position(|&byte| byte == b'\n')? + 1;
        let rest = inner.lines.split_off(end);
        let line = std::mem::replace(&mut inner.lines, rest);
        inner.advance();
        drop(inner);
        Some(decode(&line))
    }

    /// The next message, or None once the outbox is closed and empty. Cancelling the wait loses nothing.
    pub async fn next(&self) -> Option<Push> {
        while self.readable().await {
            if let Some(push) = self.take_one() {
                return Some(push);
            }
        }
        None
    }

    /// Waits for a message. False once the outbox is closed and empty.
    pub async fn readable(&self) -> bool {
        loop {
            match &*self.inner.lock() {
                Inner { lines, closed, .. } if *closed || !lines.is_empty() => return !lines.is_empty(),
                _ => {}
            }
            self.readable.notified().await;
        }
    }

    pub fn is_closed(&self) -> bool {
        self.inner.lock().closed
    }

    /// Returns when the session has ended, for a door whose write may never finish.
    pub async fn closed(&self) {
        let closing = self.closing.notified();
        if !self.is_closed() {
            closing.await;
        }
    }
}
