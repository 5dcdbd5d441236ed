//! An SSH channel as the device of a full screen.

use std::io;
use std::time::Duration;

use async_trait::async_trait;
use russh::server::Msg;
use russh::{ChannelMsg, ChannelReadHalf, ChannelWriteHalf};
use tokio::time::{Instant, sleep_until, timeout};
use ui::shell::{Device, Signal, Size};

/// How long a frame may wait for a client that does not read.
const STALLED: Duration = Duration::from_secs(30);
/// Bytes that may be typed ahead of the screen. More are dropped.
const TYPED_AHEAD: usize = 4096;
/// Between two readings of the input, each of which may cost a frame.
const PACE: Duration = Duration::from_millis(10);

pub struct Terminal<'a> {
    incoming: &'a mut ChannelReadHalf,
    outgoing: &'a ChannelWriteHalf<Msg>,
    unread: Unread,
    next_read: Instant,
}

#[derive(Default)]
struct Unread {
    typed: Vec<u8>,
    size: Option<Size>,
    closed: bool,
}

/// The shell cuts down whatever is claimed here.
pub fn size(columns: u32, rows: u32) -> Size {
    Size::new(columns.try_into().unwrap_or(u16::MAX), rows.try_into().unwrap_or(u16::MAX))
}

impl Unread {
    fn take_in(&mut self, message: Option<ChannelMsg>) {
        match message {
            Some(ChannelMsg::Data { data }) => self.typed.extend(data.iter().take(TYPED_AHEAD - self.typed.len())),
            Some(ChannelMsg::WindowChange { col_width, row_height, .. }) => {
                self.size = Some(size(col_width, row_height))
            }
            Some(ChannelMsg::Eof | ChannelMsg::Close) | None => self.closed = true,
            Some(_) => {}
        }
    }
}

impl<'a> Terminal<'a> {
    pub fn new(incoming: &'a mut ChannelReadHalf, outgoing: &'a ChannelWriteHalf<Msg>) -> Terminal<'a> {
        Terminal { incoming, outgoing, unread: Unread::default(), next_read: Instant::now() }
    }
}

#[async_trait]
impl Device for Terminal<'_> {
    async fn read(&mut self) -> Option<Signal> {
        while self.unread.typed.is_empty() && self.unread.size.is_none() {
            if self.unread.closed {
                return None;
            }
            self.unread.take_in(self.incoming.wait().await);
        }
        while Instant::now() < self.next_read {
            tokio::select! {
                () = sleep_until(self.next_read) => {}
                message = self.incoming.wait(), if !self.unread.closed => self.unread.take_in(message),
            }
        }
        self.next_read = Instant::now() + PACE;
        Some(
            self.unread
                .size
                .take()
                .map_or_else(|| Signal::Bytes(std::mem::take(&mut self.unread.typed)), Signal::Resized),
        )
    }

    /// Input is taken in meanwhile, since the client's word that it has room for more may be queued behind it.
    async fn write(&mut self, bytes: &[u8]) -> io::Result<()> {
        let mut sending = std::pin::pin!(timeout(STALLED, self.outgoing.data(bytes)));
        loop {
            tokio::select! {
                sent = &mut sending => return sent?.map_err(io::Error::other),
                message = self.incoming.wait(), if !self.unread.closed => self.unread.take_in(message),
            }
        }
    }

    /// Long enough for the halves of a sequence that a network has pulled apart.
    fn escape_time(&self) -> Duration {
        Duration::from_millis(250)
    }
}
