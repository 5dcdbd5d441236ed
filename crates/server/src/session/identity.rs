//! The player whom a connection has proved to be.

use std::sync::Arc;

use protocol::{OnlinePlayer, SmolStr, Welcome};
use store::{Credential, PlayerId};

use crate::app::App;
use crate::presence::Viewer;
use crate::runtime::Message;
use crate::season::SeasonMessage;
use crate::table::{Occupant, TableMessage};

/// Until it is disconnected or dropped, the player counts as connected.
pub(super) struct Identity {
    pub viewer: Viewer,
    pub login: Login,
    pub app: Arc<App>,
}

/// The token or SSH key that a connection came with.
#[derive(Clone)]
pub(super) struct Login {
    pub credential: Credential,
    /// Empty for an SSH key.
    pub token: SmolStr,
}

impl Login {
    pub fn token(token: SmolStr) -> Login {
        Login { credential: Credential::token(&token), token }
    }

    pub fn key(credential: Credential) -> Login {
        Login { credential, token: SmolStr::default() }
    }
}

impl Identity {
    pub fn player(&self) -> PlayerId {
        self.viewer.presence.player
    }

    pub fn name(&self) -> SmolStr {
        self.viewer.presence.name()
    }

    pub fn occupant(&self) -> Occupant {
        let OnlinePlayer { name, bot, .. } = self.viewer.presence.describe();
        Occupant::player(self.player(), name, bot)
    }

    pub fn welcome(&self) -> Welcome {
        Welcome { name: self.name(), token: self.login.token.clone(), new: false, ended: Vec::new(), muted: Vec::new() }
    }

    /// The connection has ended, though its requests may run on.
    pub fn disconnect(&self) {
        let Viewer { presence, outbox } = &self.viewer;
        if presence.detach(outbox) {
            presence.seats().iter().for_each(|seat| self.app.tables.notify(seat.table, TableMessage::PresenceChanged));
            for season in presence.seasons().into_iter().filter(|_| !self.app.services.is_stopping()) {
                self.app.seasons.open_and_send(season, Message::ToCurrentActor(SeasonMessage::PresenceChanged, None));
            }
        }
    }
}

impl Drop for Identity {
    fn drop(&mut self) {
        self.disconnect();
    }
}
