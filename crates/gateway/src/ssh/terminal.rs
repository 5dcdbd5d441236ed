//! An SSH channel as the device of a full screen.

use std::io;
use std::time::Duration;

use async_trait::async_trait;
use russh::server::Msg;
use russh::{ChannelMsg, ChannelReadHalf, ChannelWriteHalf};
use tokio::time::{Instant, sleep_until, timeout};
use ui::shell::{MAX_PASTE_BYTES, Size, TerminalDevice, TerminalEvent};

/// How long a frame may wait for a client that does not read.
const WRITE_TIMEOUT: Duration = Duration::from_secs(30);
/// The bytes of one reading. While so many wait, the client is held up.
const MAX_READ: usize = 4096;
/// While a frame is being sent the client cannot be held up, and so many bytes may wait. More are dropped.
const MAX_PENDING_INPUT: usize = MAX_PASTE_BYTES + 4 * MAX_READ;
/// Between two readings of the input, each of which may cost a frame.
const READ_INTERVAL: Duration = Duration::from_millis(10);

pub struct SshTerminal<'a> {
    incoming: &'a mut ChannelReadHalf,
    outgoing: &'a ChannelWriteHalf<Msg>,
    pending: PendingInput,
    next_read: Instant,
}

#[derive(Default)]
struct PendingInput {
    typed: Vec<u8>,
    size: Option<Size>,
    closed: bool,
}

/// The shell clamps the size.
pub fn size(columns: u32, rows: u32) -> Size {
    Size::new(columns.try_into().unwrap_or(u16::MAX), rows.try_into().unwrap_or(u16::MAX))
}

impl PendingInput {
    fn push(&mut self, message: Option<ChannelMsg>) {
        match message {
            Some(ChannelMsg::Data { data }) => {
                self.typed.extend(data.iter().take(MAX_PENDING_INPUT - self.typed.len()))
            }
            Some(ChannelMsg::WindowChange { col_width, row_height, .. }) => {
                self.size = Some(size(col_width, row_height))
            }
            Some(ChannelMsg::Eof | ChannelMsg::Close) | None => self.closed = true,
            Some(_) => {}
        }
    }

    fn wants_more(&self) -> bool {
        !self.closed && self.typed.len() < MAX_READ
    }

    fn take_event(&mut self) -> TerminalEvent {
        if let Some(size) = self.size.take() {
            return TerminalEvent::Resized(size);
        }
        let rest = self.typed.split_off(self.typed.len().min(MAX_READ));
        TerminalEvent::Bytes(std::mem::replace(&mut self.typed, rest))
    }
}

impl<'a> SshTerminal<'a> {
    pub fn new(incoming: &'a mut ChannelReadHalf, outgoing: &'a ChannelWriteHalf<Msg>) -> SshTerminal<'a> {
        SshTerminal { incoming, outgoing, pending: PendingInput::default(), next_read: Instant::now() }
    }
}

#[async_trait]
impl TerminalDevice for SshTerminal<'_> {
    async fn read(&mut self) -> Option<TerminalEvent> {
        while self.pending.typed.is_empty() && self.pending.size.is_none() {
            if self.pending.closed {
                return None;
            }
            self.pending.push(self.incoming.wait().await);
        }
        while Instant::now() < self.next_read {
            tokio::select! {
                () = sleep_until(self.next_read) => {}
                message = self.incoming.wait(), if self.pending.wants_more() => self.pending.push(message),
            }
        }
        self.next_read = Instant::now() + READ_INTERVAL;
        Some(self.pending.take_event())
    }

    /// Input is read meanwhile, since the client's window adjustment may be queued behind it.
    async fn write(&mut self, bytes: &[u8]) -> io::Result<()> {
        let mut sending = std::pin::pin!(timeout(WRITE_TIMEOUT, self.outgoing.data(bytes)));
        loop {
            tokio::select! {
                sent = &mut sending => return sent?.map_err(io::Error::other),
                message = self.incoming.wait(), if !self.pending.closed => self.pending.push(message),
            }
        }
    }

    /// Long enough for the halves of a sequence that a network has pulled apart.
    fn escape_time(&self) -> Duration {
        Duration::from_millis(250)
    }
}
