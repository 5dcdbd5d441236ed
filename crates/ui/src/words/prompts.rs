//! What a person is told before deciding: who is here, what a table offers, and what is at stake.

use protocol::{Offer, OnlinePlayer, State, Status};

use super::{SeatNames, list, safe};

/// What a place is kept for, where `title` is the game's: `bob challenges you to Crazy Eights`.
pub fn offer(state: &State, title: &str) -> String {
    let asker = asker(state);
    match (&state.season, state.offer) {
        (Some(season), _) => format!("Your game with {} in {} is ready", opponents(state), safe(&season.name)),
        (None, Some(Offer::Challenge)) => format!("{asker} challenges you to {}", safe(title)),
        (None, _) => format!("{asker} asks you for a rematch"),
    }
}

/// Who has kept the place.
pub fn asker(state: &State) -> String {
    state.host().map_or("somebody".into(), |host| SeatNames::of(state).name(host).into())
}

/// Everyone at the table but the viewer.
pub fn opponents(state: &State) -> String {
    let names = SeatNames::of(state);
    list(names.seats().filter(|&seat| !names.is_you(seat)).map(|seat| names.name(seat)), "and")
}

/// `rated` or `not rated`. None where the server does not say, and where nobody would wonder.
pub fn rated(state: &State) -> Option<&'static str> {
    let is_obvious = state.status != Status::Waiting && state.is_alone_against_bots();
    state.rated.filter(|_| !is_obvious).map(|rated| if rated { "rated" } else { "not rated" })
}

/// Said before a player resigns. None outside a match.
pub fn match_warning(state: &State) -> Option<&'static str> {
    state.score.as_ref().map(|_| "Resigning loses the whole match, not only this deal.")
}

/// `bob`, or `bob (a bot, playing)`.
pub fn online_player(player: &OnlinePlayer) -> String {
    let notes = match (player.bot, player.playing) {
        (false, false) => "",
        (false, true) => " (playing)",
        (true, false) => " (a bot)",
        (true, true) => " (a bot, playing)",
    };
    format!("{}{notes}", safe(&player.name))
}

/// Said before a link code is used by someone who is a player already.
pub fn linking_removes(name: &str) -> String {
    format!(
        "Here you are {}. A link code makes you the other device's player, and removes this one for good.",
        safe(name)
    )
}
