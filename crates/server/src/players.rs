//! Changes to a player that reach beyond the account, whether the player or an operator asks for them.

use std::sync::Arc;

use protocol::Refusal;
use store::{JournalKind, PlayerId};

use crate::names::Name;
use crate::table::{self, Action, Ask};
use crate::world::{World, unavailable};

/// Renames the player here and at their unfinished tables. False if the name is another's.
pub(crate) async fn rename(world: &Arc<World>, player: PlayerId, name: &Name) -> Result<bool, Refusal> {
    if !world.store.rename(player, &name.shown, &name.key).await.map_err(unavailable)? {
        return Ok(false);
    }
    world.people.of(player).set_name(name.shown.clone());
    for membership in world.store.memberships(player).await.map_err(unavailable)? {
        if membership.kind == JournalKind::Table {
            // A table that misses this only goes on showing the old name.
            _ = table::ask(world, membership.code, Ask::Act(player, Action::Rename(name.shown.clone()))).await;
        }
    }
    Ok(true)
}
