//! How a conversation begins.

use std::sync::Arc;

use client::LastTableSettings;
use protocol::{SmolStr, Welcome};

use crate::{Destination, LocalServer};

/// The line that asks for a name. [`super::run`] does not send it, since a door must read the answer first.
pub const GREETING: &str = "Welcome to parlor. What is your name? (Been here before? Type NAME TOKEN.)";

/// The default is a new connection: the first line is `NAME [TOKEN]`, and the lobby follows.
#[derive(Clone, Default)]
pub struct Start {
    /// The answer to `hello`, if the link has been greeted already.
    pub welcome: Option<Welcome>,
    /// For a server that asks new players for one. Without it, the person is asked.
    pub invitation: Option<SmolStr>,
    pub destination: Destination,
    /// The tables that this person opened on earlier visits.
    pub last_tables: LastTableSettings,
    /// Whether a keyring has the token, so that the person need not note it down.
    pub token_is_kept: bool,
    /// Whether an SSH key says who the person is, so that they have no token to be asked for.
    pub has_key: bool,
    /// Ends lines in CR LF, as telnet expects.
    pub crlf: bool,
    /// For the person whose quitting stops the server.
    pub local_server: Option<Arc<dyn LocalServer>>,
}
