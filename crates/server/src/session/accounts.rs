//! What players can change about themselves: the name, the devices, and whom they hear.

use std::time::Duration;

use protocol::{Answer, Code, ErrorCode, Refusal, Reply, SmolStr, Welcome, limits};
use store::{Credential, Topic};

use super::connection::Connection;
use super::identity::Identity;
use crate::addresses::Resource;
use crate::names::Name;
use crate::peer_message::PeerMessage;
use crate::players;
use crate::refusals::unavailable;

const LINK_LIFETIME: Duration = Duration::from_secs(5 * 60);

impl Connection {
    pub(super) async fn rename(&self, name: &str) -> Result<Welcome, Refusal> {
        let (me, name) = (self.me()?, Name::new(name)?);
        self.check_free(&name, Some(me.player())).await?;
        self.may_make(Resource::Name)?;
        if !players::rename(&self.app, me.player(), &name).await? {
            return Err(self.name_taken(&name).await);
        }
        Ok(Welcome { muted: self.load_muted(&me).await?, ..me.welcome() })
    }

    pub(super) async fn offer_link(&self) -> Answer {
        let (code, expires) = (Code::random(), self.services.now() + LINK_LIFETIME);
        let offer = Credential::link_code(code.as_str());
        self.services.store.offer_link(self.player()?, &offer, expires).await.map_err(unavailable)?;
        Ok(Reply::LinkCode { code: code.into(), seconds: LINK_LIFETIME.as_secs() as u32 })
    }

    pub(super) async fn mute(&self, name: &str, on: bool) -> Answer {
        let me = self.me()?;
        let other = players::find(&self.services, name).await?;
        if other.id == me.player() {
            return Err(ErrorCode::BadRequest.because("you cannot mute yourself"));
        }
        if on && self.load_muted(&me).await?.len() >= limits::MUTED {
            return Err(ErrorCode::Limit.because(format!("you can mute {} players: unmute someone", limits::MUTED)));
        }
        self.services.store.set_muted(me.player(), other.id, on).await.map_err(unavailable)?;
        self.services.send_to_peers(Topic::Player(me.player()), || PeerMessage::AccountChanged);
        Ok(Reply::Muted { muted: self.load_muted(&me).await? })
    }

    /// Puts the stored list into effect, and returns its names.
    pub(super) async fn load_muted(&self, me: &Identity) -> Result<Vec<SmolStr>, Refusal> {
        let muted = self.services.store.muted_by(me.player()).await.map_err(unavailable)?;
        me.viewer.presence.set_muted(muted.iter().map(|account| account.id).collect());
        Ok(muted.into_iter().map(|account| account.name).collect())
    }
}
