//! Those who ask for a quick game at the same time.
//!
//! They go to the store one at a time, so that two do not each open a table. That takes three commits for a pair, so
//! those who have to wait are paired with each other instead.

use std::collections::HashMap;

use parking_lot::Mutex;
use protocol::Code;
use tokio::sync::{MutexGuard, oneshot};

use crate::table::Occupant;

/// The table that a partner is opening.
type Invitation = oneshot::Receiver<Code>;

#[derive(Default)]
pub(crate) struct QuickQueue {
    store: tokio::sync::Mutex<()>,
    /// For each game, the player who waits without a partner.
    unpaired: Mutex<HashMap<&'static str, (Occupant, oneshot::Sender<Invitation>)>>,
}

pub(crate) enum QuickRole<'a> {
    /// Looks for a table in the store.
    Alone(MutexGuard<'a, ()>),
    /// Opens a table for both, and tells the guest which.
    Host {
        guest: Occupant,
        announce: oneshot::Sender<Code>,
    },
    Guest(Invitation),
}

impl QuickQueue {
    /// `pairable` is None for someone who must not be paired here. Whoever stops waiting has left the queue.
    pub async fn enter(&self, game: &'static str, pairable: Option<Occupant>) -> QuickRole<'_> {
        let (invite, mut invited) = oneshot::channel();
        if let Some(me) = pairable {
            let ((announce, invitation), mut unpaired) = (oneshot::channel(), self.unpaired.lock());
            if let Some((guest, invite)) = unpaired.remove(game)
                && guest.player != me.player
                && invite.send(invitation).is_ok()
            {
                return QuickRole::Host { guest, announce };
            }
            unpaired.insert(game, (me, invite));
        }
        tokio::select! {
            Ok(invitation) = &mut invited => QuickRole::Guest(invitation),
            alone = self.store.lock() => {
                invited.close();
                invited.try_recv().map_or(QuickRole::Alone(alone), QuickRole::Guest)
            }
        }
    }
}
