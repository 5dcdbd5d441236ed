//! One client's session, from its request for a terminal to its exit status.

use std::collections::HashMap;
use std::io;
use std::panic::AssertUnwindSafe;
use std::pin::{Pin, pin};
use std::sync::Arc;

use client::Link;
use futures_util::FutureExt;
use protocol::{ErrorCode, Hello, Reply, Request, limits};
use russh::server::Msg;
use russh::{ChannelMsg, ChannelReadHalf, ChannelWriteHalf, Pty};
use server::Session;
use tokio::io::{AsyncWrite, AsyncWriteExt};
use tokio::time::timeout;
use ui::Destination;
use ui::screens::{App, Environment, HelloResult};
use ui::shell::{self, Size, TerminalDevice, Theme, Window};
use ui::text::{GREETING, Start};
use ui::words::safe;

use super::dumb_terminal::edit_lines;
use super::handler::OpenedChannel;
use super::key_link::SshKeyLink;
use super::terminal::{self, SshTerminal};
use crate::json::{CLOSE_TIMEOUT, or_ended};
use crate::lines::Lines;
use crate::text;

const MAX_VARIABLE_LENGTH: usize = 64;

pub struct SshSession {
    user: String,
    key: Option<Vec<u8>>,
    incoming: ChannelReadHalf,
    outgoing: ChannelWriteHalf<Msg>,
    terminal: ClientTerminal,
}

#[derive(Clone, Copy)]
enum ClientTerminal {
    /// The client edits and echoes the lines itself.
    None,
    /// `TERM=dumb`. An editor's shell has one, and wants no echo.
    Dumb {
        echo: bool,
    },
    Screen(Theme, Size),
}

/// Collects the client's terminal settings until it requests a shell. None if it asks for anything else.
pub async fn negotiate(OpenedChannel { user, key, channel }: OpenedChannel) -> Option<SshSession> {
    let (mut incoming, outgoing) = channel.split();
    // Many clients send no locale, and nearly all of those speak UTF-8.
    let (mut variables, mut pty) = (HashMap::from([("LANG", "C.UTF-8".to_owned())]), None);
    loop {
        let (name, value) = match incoming.wait().await? {
            ChannelMsg::RequestShell { .. } => break,
            ChannelMsg::RequestPty { term, col_width, row_height, terminal_modes, .. } => {
                pty = Some((terminal::size(col_width, row_height), !terminal_modes.contains(&(Pty::ECHO, 0))));
                ("TERM".into(), term)
            }
            ChannelMsg::SetEnv { variable_name, variable_value, .. } => (variable_name, variable_value),
            ChannelMsg::Exec { .. } | ChannelMsg::RequestSubsystem { .. } => {
                _ = outgoing.close().await;
                continue;
            }
            _ => continue,
        };
        let known = Theme::VARIABLES.into_iter().find(|known| *known == name);
        variables.extend(known.map(|name| (name, value.chars().take(MAX_VARIABLE_LENGTH).collect())));
    }
    let terminal = match pty {
        None => ClientTerminal::None,
        Some((_, echo)) if variables.get("TERM").is_some_and(|term| term == "dumb") => ClientTerminal::Dumb { echo },
        Some((size, _)) => ClientTerminal::Screen(Theme::detect(|name| variables.get(name).cloned()), size),
    };
    Some(SshSession { user, key, incoming, outgoing, terminal })
}

/// Over SSH the screens have no files, and no server of their own.
struct SshEnvironment {
    is_guest: bool,
}

impl Environment for SshEnvironment {
    fn is_guest(&self) -> bool {
        self.is_guest
    }
}

impl SshSession {
    pub async fn run(mut self, session: Arc<Session>) {
        let link = SshKeyLink { session: session.clone(), key: self.key.take() };
        let talk = async {
            let arrival = match link.ask(Request::Hello(Hello::new(&self.user, None))).await {
                Ok(Reply::Welcome(welcome)) => HelloResult::Welcomed(*welcome),
                Err(refusal)
                    if matches!(refusal.code, ErrorCode::NameTaken | ErrorCode::BadName | ErrorCode::BadInvitation) =>
                {
                    HelloResult::Refused { name: self.user.as_str().into(), refusal }
                }
                answer => {
                    return self.reject(&answer.err().map(|refusal| refusal.message).unwrap_or_default()).await;
                }
            };
            match self.terminal {
                ClientTerminal::Screen(theme, size) => self.run_full_screen(link, arrival, theme, size).await,
                _ => Box::pin(self.run_text(&link, arrival)).await,
            }
        };
        let status = u32::from(or_ended(&session, talk).await.is_err());
        let close = async {
            self.outgoing.exit_status(status).await?;
            self.outgoing.eof().await?;
            self.outgoing.close().await
        };
        // The client may be gone already. Any further input is discarded.
        let discard_input = async { while self.incoming.wait().await.is_some() {} };
        _ = timeout(CLOSE_TIMEOUT, futures_util::future::join(close, discard_input)).await;
    }

    async fn reject(&self, why: &str) -> io::Result<()> {
        self.outgoing.make_writer().write_all(format!("Sorry: {}.\r\n", safe(why)).as_bytes()).await?;
        Err(io::ErrorKind::PermissionDenied.into())
    }

    async fn run_full_screen(
        &mut self,
        link: SshKeyLink,
        arrival: HelloResult,
        theme: Theme,
        size: Size,
    ) -> io::Result<()> {
        let place = Arc::new(SshEnvironment { is_guest: link.key.is_none() });
        let mut frame = match App::start(Arc::new(link), place, arrival, Destination::Lobby).await {
            Ok(app) => Window::new(app, theme, size),
            Err(refusal) => return self.reject(&refusal.message).await,
        };
        let mut terminal = SshTerminal::new(&mut self.incoming, &self.outgoing);
        terminal.write(shell::ENTER.as_bytes()).await?;
        // Even after a panic the person gets their terminal back.
        let ending = AssertUnwindSafe(shell::run(&mut frame, &mut terminal)).catch_unwind().await;
        let exit_message = match ending {
            Ok(ending) => ending.map(|()| frame.component.exit_message())?,
            Err(_) => Some("Sorry, the screen has failed. Your games are kept: connect again.".into()),
        };
        let exit_message = exit_message.map(|words| words + "\r\n").unwrap_or_default();
        terminal.write(format!("{}{exit_message}", shell::LEAVE).as_bytes()).await
    }

    async fn run_text(&mut self, link: &SshKeyLink, arrival: HelloResult) -> io::Result<()> {
        let (has_key, is_raw) = (link.key.is_some(), matches!(self.terminal, ClientTerminal::Dumb { .. }));
        let mut out = pin!(self.outgoing.make_writer());
        let welcome = match arrival {
            HelloResult::Welcomed(welcome) => Some(welcome),
            HelloResult::Refused { refusal, .. } => {
                let question =
                    if has_key { "What is your name? (With a link code, type link CODE.)" } else { GREETING };
                let end = if is_raw { "\r\n" } else { "\n" };
                out.write_all(format!("Sorry: {}.{end}{question}{end}", safe(&refusal.message)).as_bytes()).await?;
                None
            }
        };
        let start = Start { welcome, token_is_kept: has_key, has_key, crlf: is_raw, ..Start::default() };
        let keys = pin!(self.incoming.make_reader());
        let ClientTerminal::Dumb { echo } = self.terminal else {
            return text::converse(&link.session, link, &mut Lines::of_text(keys), &mut out, None, start).await;
        };
        let echo: Pin<Box<dyn AsyncWrite + Send>> =
            if echo { Box::pin(self.outgoing.make_writer()) } else { Box::pin(tokio::io::sink()) };
        let (typed, edited) = tokio::io::duplex(limits::LINE);
        let mut lines = Lines::of_text(edited);
        tokio::select! {
            // When the editing ends, the conversation still has the last lines to read.
            Err(error) = edit_lines(keys, echo, typed) => Err(error),
            ending = text::converse(&link.session, link, &mut lines, &mut out, None, start) => ending,
        }
    }
}
