//! One person's stay, from the request for a terminal to the last word.

use std::collections::HashMap;
use std::io;
use std::panic::AssertUnwindSafe;
use std::sync::Arc;

use client::Link;
use futures_util::FutureExt;
use protocol::{ErrorCode, Hello, Reply, Request};
use russh::server::Msg;
use russh::{ChannelMsg, ChannelReadHalf, ChannelWriteHalf};
use server::Session;
use tokio::io::AsyncWriteExt;
use tokio::time::timeout;
use ui::screens::{App, Arrival, Place, Start};
use ui::shell::{self, Device, Frame, Size, Theme};
use ui::words::safe;

use super::handler::Caller;
use super::keyed::Keyed;
use super::terminal::{self, Terminal};
use crate::json::{FAREWELL, or_ended};
use crate::lines::Lines;
use crate::text;

const LONGEST_VARIABLE: usize = 64;

pub struct Visitor {
    user: String,
    key: Option<Vec<u8>>,
    incoming: ChannelReadHalf,
    outgoing: ChannelWriteHalf<Msg>,
    /// None without a terminal.
    window: Option<(Theme, Size)>,
}

/// Hears what the client's terminal is like, until it asks to begin. None if it asks for anything else.
pub async fn receive(Caller { user, key, channel }: Caller) -> Option<Visitor> {
    let (mut incoming, outgoing) = channel.split();
    // Many clients send no locale, and nearly all of those speak UTF-8.
    let (mut variables, mut size) = (HashMap::from([("LANG", "C.UTF-8".to_owned())]), None);
    loop {
        let (name, value) = match incoming.wait().await? {
            ChannelMsg::RequestShell { .. } => break,
            ChannelMsg::RequestPty { term, col_width, row_height, .. } => {
                size = Some(terminal::size(col_width, row_height));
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
        variables.extend(known.map(|name| (name, value.chars().take(LONGEST_VARIABLE).collect())));
    }
    let window = size.map(|size| (Theme::detect(|name| variables.get(name).cloned()), size));
    Some(Visitor { user, key, incoming, outgoing, window })
}

/// Somebody else's server: no files, and nothing to host.
struct Abroad {
    is_guest: bool,
}

impl Place for Abroad {
    fn is_guest(&self) -> bool {
        self.is_guest
    }
}

impl Visitor {
    pub async fn stay(mut self, session: Arc<Session>) {
        let link = Keyed { session: session.clone(), key: self.key.take() };
        let talk = async {
            let arrival = match link.ask(Request::Hello(Hello::new(&self.user, None))).await {
                Ok(Reply::Welcome(welcome)) => Arrival::Welcomed(*welcome),
                Err(refusal)
                    if matches!(refusal.code, ErrorCode::NameTaken | ErrorCode::BadName | ErrorCode::BadInvitation) =>
                {
                    Arrival::Refused { name: self.user.as_str().into(), refusal }
                }
                answer => {
                    return self.turn_away(&answer.err().map(|refusal| refusal.message).unwrap_or_default()).await;
                }
            };
            match self.window {
                Some((theme, size)) => self.show(link, arrival, theme, size).await,
                None => Box::pin(self.converse(&link, arrival)).await,
            }
        };
        let status = u32::from(or_ended(&session, talk).await.is_err());
        let goodbye = async {
            self.outgoing.exit_status(status).await?;
            self.outgoing.eof().await?;
            self.outgoing.close().await
        };
        // A client that is not there to hear it needs no goodbye. What it still types is passed over.
        let passed_over = async { while self.incoming.wait().await.is_some() {} };
        _ = timeout(FAREWELL, futures_util::future::join(goodbye, passed_over)).await;
    }

    async fn turn_away(&self, why: &str) -> io::Result<()> {
        self.outgoing.make_writer().write_all(format!("Sorry: {}.\r\n", safe(why)).as_bytes()).await?;
        Err(io::ErrorKind::PermissionDenied.into())
    }

    async fn show(&mut self, link: Keyed, arrival: Arrival, theme: Theme, size: Size) -> io::Result<()> {
        let place = Arc::new(Abroad { is_guest: link.key.is_none() });
        let mut frame = match App::start(Arc::new(link), place, arrival, Start::Home).await {
            Ok(app) => Frame::new(app, theme, size),
            Err(refusal) => return self.turn_away(&refusal.message).await,
        };
        let mut terminal = Terminal::new(&mut self.incoming, &self.outgoing);
        terminal.write(shell::ENTER.as_bytes()).await?;
        // Even after a panic the person gets their terminal back.
        let ending = AssertUnwindSafe(shell::run(&mut frame, &mut terminal)).catch_unwind().await;
        let farewell = match ending {
            Ok(ending) => ending.map(|()| frame.component.farewell())?,
            Err(_) => Some("Sorry, the screen has failed. Your games are kept: connect again.".into()),
        };
        let farewell = farewell.map(|words| words + "\r\n").unwrap_or_default();
        terminal.write(format!("{}{farewell}", shell::LEAVE).as_bytes()).await
    }

    async fn converse(&mut self, link: &Keyed, arrival: Arrival) -> io::Result<()> {
        let mut out = std::pin::pin!(self.outgoing.make_writer());
        let welcome = match arrival {
            Arrival::Welcomed(welcome) => Some(welcome),
            Arrival::Refused { refusal, .. } => {
                out.write_all(format!("Sorry: {}.\n{}\n", safe(&refusal.message), ui::text::GREETING).as_bytes())
                    .await?;
                None
            }
        };
        let start = ui::text::Start { welcome, token_is_kept: link.key.is_some(), ..Default::default() };
        let typed = std::pin::pin!(self.incoming.make_reader());
        text::converse(&link.session, link, &mut Lines::of_text(typed), &mut out, None, start).await
    }
}
