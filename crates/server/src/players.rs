//! Changes to a player that reach beyond the account, whether the player or an operator asks for them.

use protocol::{ErrorCode, Refusal, SmolStr, random_letters};
use store::{Account, JournalKind, Membership, PlayerId, Topic};

use crate::app::App;
use crate::names::{self, Name};
use crate::peer_message::PeerMessage;
use crate::refusals::{Failure, unavailable};
use crate::services::Services;
use crate::{season, table};

/// Sixteen letters and digits: 79 bits, and short enough to type.
pub(crate) fn new_token() -> SmolStr {
    random_letters::<16>().iter().map(|letter| char::from(letter.to_ascii_lowercase())).collect()
}

pub(crate) async fn find(services: &Services, name: &str) -> Result<Account, Refusal> {
    let found = services.store.account_named(&names::key(name)).await.map_err(unavailable)?;
    found.ok_or_else(|| ErrorCode::NotFound.because("there is no player of that name"))
}

/// Renames the player here and in their unfinished tables and seasons. False if the name is another's.
pub(crate) async fn rename(app: &App, player: PlayerId, name: &Name) -> Result<bool, Refusal> {
    if !app.services.store.rename(player, &name.shown, &name.key).await.map_err(unavailable)? {
        return Ok(false);
    }
    let name = &name.shown;
    app.services.people.of(player).set_name(name.clone());
    app.services.send_to_peers(Topic::Player(player), || PeerMessage::AccountChanged);
    // One that misses this only goes on showing the old name.
    _ = everywhere(app, player, table::Action::Rename(name.clone()), season::Action::Rename(name.clone())).await;
    Ok(true)
}

/// Ends the player's connections, on every server.
pub(crate) fn dismiss(services: &Services, player: PlayerId, why: &str) {
    services.people.of(player).dismiss(why);
    services.send_to_peers(Topic::Player(player), || PeerMessage::Dismissed(why.into()));
}

/// Ends the player's connections, and takes them from every table and out of every season.
pub(crate) async fn expel(app: &App, player: PlayerId, why: &str) -> Result<(), Refusal> {
    dismiss(&app.services, player, why);
    everywhere(app, player, table::Action::Leave { resign: true }, season::Action::Withdraw(None)).await
}

/// Acts for the player wherever they are a member. Only a failure that may pass counts as one.
async fn everywhere(
    app: &App,
    player: PlayerId,
    at_tables: table::Action,
    in_seasons: season::Action,
) -> Result<(), Refusal> {
    let mut outcome = Ok(());
    for Membership { code, kind } in app.services.store.memberships(player).await.map_err(unavailable)? {
        let done = match kind {
            JournalKind::Table => app.tables.execute(code, table::Command::Act(player, at_tables.clone())).await,
            JournalKind::Season => {
                let done = app.seasons.execute(code, season::Command::Act(player, in_seasons.clone())).await;
                app.seasons.run_due(code).await;
                done
            }
        };
        if let Err(Failure::Refused(refusal @ Refusal { code: ErrorCode::Unavailable, .. })) = done {
            outcome = Err(refusal);
        }
    }
    outcome
}
