//! Changes to a player that reach beyond the account, whether the player or an operator asks for them.

use std::sync::Arc;

use protocol::{ErrorCode, Refusal};
use store::{Account, JournalKind, PlayerId, Topic};

use crate::cluster::{self, Word};
use crate::names::{self, Name};
use crate::world::{World, unavailable};
use crate::{season, table};

pub(crate) async fn find(world: &World, name: &str) -> Result<Account, Refusal> {
    let found = world.store.account_named(&names::key(name)).await.map_err(unavailable)?;
    found.ok_or_else(|| ErrorCode::NotFound.because("there is no player of that name"))
}

/// Renames the player here and in their unfinished tables and seasons. False if the name is another's.
pub(crate) async fn rename(world: &Arc<World>, player: PlayerId, name: &Name) -> Result<bool, Refusal> {
    if !world.store.rename(player, &name.shown, &name.key).await.map_err(unavailable)? {
        return Ok(false);
    }
    let name = &name.shown;
    world.people.of(player).set_name(name.clone());
    cluster::account_changed(world, player);
    // One that misses this only goes on showing the old name.
    _ = everywhere(world, player, table::Action::Rename(name.clone()), season::Action::Rename(name.clone())).await;
    Ok(true)
}

/// Ends the player's connections, on every server.
pub(crate) fn dismiss(world: &World, player: PlayerId, why: &str) {
    world.people.of(player).dismiss(why);
    cluster::post(world, Topic::Player(player), || Word::Dismissed(why.into()));
}

/// Ends the player's connections, and takes them from every table and out of every season.
pub(crate) async fn expel(world: &Arc<World>, player: PlayerId, why: &str) -> Result<(), Refusal> {
    dismiss(world, player, why);
    everywhere(world, player, table::Action::Leave { resign: true }, season::Action::Withdraw(None)).await
}

/// Acts for the player wherever they are a member. Only a failure of the store counts as one.
async fn everywhere(
    world: &Arc<World>,
    player: PlayerId,
    at_tables: table::Action,
    in_seasons: season::Action,
) -> Result<(), Refusal> {
    let mut outcome = Ok(());
    for membership in world.store.memberships(player).await.map_err(unavailable)? {
        let code = membership.code;
        let answer = match membership.kind {
            JournalKind::Table => table::ask(world, code, table::Ask::Act(player, at_tables.clone())).await,
            JournalKind::Season => season::ask(world, code, season::Ask::Act(player, in_seasons.clone())).await,
        };
        if let Err(refusal @ Refusal { code: ErrorCode::Unavailable, .. }) = answer {
            outcome = Err(refusal);
        }
    }
    outcome
}
