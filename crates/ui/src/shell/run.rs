//! The event loop.

use std::collections::VecDeque;
use std::io;
use std::time::Duration;

use async_trait::async_trait;
use ratatui::layout::Size;
use tokio::time::{Instant, sleep_until};

use super::painter::{ASK_BACKGROUND, Painter};
use super::{Colors, Component, Flow, Frame, Input, Key, Parsed, Parser};

/// Inputs that may wait while the component is busy. Beyond them the device is not read.
const TYPED_AHEAD: usize = 4096;
/// How long the rest of a sequence or of a paste may take.
const UNFINISHED: Duration = Duration::from_secs(1);
/// How long a component may be busy before Ctrl-C cuts in.
const BUSY: Duration = Duration::from_millis(200);

/// A terminal. Its owner sends it [`super::ENTER`] before [`run`], and [`super::LEAVE`] whatever happens.
#[async_trait]
pub trait Device: Send {
    /// None when the terminal is gone, or the program is to stop. Cancelling the wait loses nothing.
    async fn read(&mut self) -> Option<Signal>;

    /// Returns when the bytes have left, so that frames cannot pile up.
    async fn write(&mut self, bytes: &[u8]) -> io::Result<()>;

    /// How long an ESC waits for the rest of a sequence before it counts as the Escape key.
    fn escape_time(&self) -> Duration;
}

#[derive(Debug)]
pub enum Signal {
    Bytes(Vec<u8>),
    /// Also after anything else that may have spoilt the picture.
    Resized(Size),
}

/// Shows the component until it quits or the device closes.
pub async fn run<C: Component>(frame: &mut Frame<C>, device: &mut dyn Device) -> io::Result<()> {
    if frame.theme.colors == Colors::Many {
        device.write(ASK_BACKGROUND.as_bytes()).await?;
    }
    let mut reader = Reader { device, parser: Parser::default(), queue: VecDeque::new(), resized: None, due: None };
    let mut painter = Painter::default();
    loop {
        if let Some(size) = reader.resized.take() {
            frame.resize(size);
            painter.forget();
        }
        let flow = match reader.queue.pop_front() {
            Some(Parsed::Background(background)) => {
                frame.theme.background = background;
                continue;
            }
            Some(Parsed::Input(Input::Key(Key::Ctrl('l')))) => {
                painter.forget();
                continue;
            }
            Some(Parsed::Input(input)) => reader.beside(frame.input(input)).await,
            None => {
                let bytes = painter.paint(&frame.draw());
                if !bytes.is_empty() {
                    reader.device.write(bytes.as_bytes()).await?;
                }
                drop(bytes);
                tokio::select! {
                    open = reader.read() => if open { Flow::Used } else { Flow::Quit },
                    () = frame.component.wait() => reader.beside(frame.component.update()).await,
                }
            }
        };
        if flow == Flow::Quit {
            return Ok(());
        }
    }
}

struct Reader<'a> {
    device: &'a mut dyn Device,
    parser: Parser,
    queue: VecDeque<Parsed>,
    resized: Option<Size>,
    /// When the parser stops waiting for the rest of what it holds.
    due: Option<Instant>,
}

impl Reader<'_> {
    /// False when the device has closed.
    async fn read(&mut self) -> bool {
        let due = self.due;
        tokio::select! {
            biased;
            signal = self.device.read() => match signal {
                None => return false,
                Some(Signal::Resized(size)) => self.resized = Some(size),
                Some(Signal::Bytes(bytes)) => {
                    self.parser.feed(&bytes, &mut self.queue);
                    let patience = if self.parser.holds_escape() { self.device.escape_time() } else { UNFINISHED };
                    self.due = self.parser.is_waiting().then(|| Instant::now() + patience);
                }
            },
            () = async { sleep_until(due.unwrap_or_else(Instant::now)).await }, if due.is_some() => {
                self.queue.extend(self.parser.give_up());
                self.due = None;
            }
        }
        true
    }

    /// Lets the component work, perhaps on a server that does not answer, and gives that up for Ctrl-C.
    async fn beside(&mut self, work: impl Future<Output = Flow>) -> Flow {
        let interrupted = async {
            tokio::time::sleep(BUSY).await;
            loop {
                let ctrl_c = Parsed::Input(Key::Ctrl('c').into());
                if let Some(position) = self.queue.iter().position(|parsed| *parsed == ctrl_c) {
                    self.queue.drain(..position);
                    return Flow::Used;
                } else if self.queue.len() >= TYPED_AHEAD {
                    std::future::pending::<()>().await;
                } else if !self.read().await {
                    return Flow::Quit;
                }
            }
        };
        tokio::select! {
            biased;
            flow = work => flow,
            flow = interrupted => flow,
        }
    }
}
