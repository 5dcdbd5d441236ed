//! How a game ended, where a match stands, and whether the server kept its promise about the deck.

use protocol::{GameResult, PastGame, Seat, State, Verdict, View, reason};

use super::{Names, list, safe};

/// All that there is to say at the end of a game, a sentence each. Empty until then.
pub fn ending(state: &State) -> Vec<String> {
    let Some(outcome) = &state.result else { return Vec::new() };
    let names = Names::of(state);
    let held = state.view.as_ref().and_then(|view| penalties(&names, view));
    [Some(result(&names, outcome)), held, match_score(state)].into_iter().flatten().collect()
}

/// Who won, and why.
pub fn result(names: &Names, result: &GameResult) -> String {
    let who = match result.winners[..] {
        [] if result.reason == reason::CLOSED => return "The table was closed without a result.".into(),
        [] => return "It is a draw.".into(),
        [winner] => names.does(winner, "win", "wins"),
        _ => format!("The win is shared by {}", together(names, &result.winners)),
    };
    let why = match result.reason.as_str() {
        "out" => ", with no cards left".into(),
        "blocked" => ", with the lowest penalty after everyone passed".into(),
        "line" => ", with three in a row".into(),
        "forfeit" => " by forfeit".into(),
        other => format!(" ({})", safe(other)),
    };
    format!("{who}{why}.")
}

/// What the cards left in each hand count, if any are left.
pub fn penalties(names: &Names, view: &View) -> Option<String> {
    let View::Eights(view) = view else { return None };
    let held = names.seats().zip(view.penalties.as_ref()?).filter(|&(_, &penalty)| penalty > 0);
    let held: Vec<_> = held.map(|(seat, penalty)| format!("{} {penalty}", names.who(seat))).collect();
    (!held.is_empty()).then(|| format!("Penalties in hand: {}.", held.join(", ")))
}

/// The running score, and the winner once there is one. None outside a match.
pub fn match_score(state: &State) -> Option<String> {
    let (score, names) = (state.score.as_ref()?, Names::of(state));
    let points = names.seats().zip(&score.scores).map(|(seat, points)| format!("{} {points}", names.who(seat)));
    let standing = format!("Match to {}, deal {}: {}.", score.to, score.deal, points.collect::<Vec<_>>().join(", "));
    Some(match score.winners[..] {
        [] => standing,
        [winner] => format!("{standing} {} the match.", names.does(winner, "win", "wins")),
        _ => format!("{standing} The match is shared by {}.", together(&names, &score.winners)),
    })
}

fn together(names: &Names, seats: &[Seat]) -> String {
    list(seats.iter().map(|&seat| names.who(seat)), "and")
}

pub fn verdict(verdict: Verdict) -> &'static str {
    match verdict {
        Verdict::Won => "won",
        Verdict::Drawn => "drawn",
        Verdict::Lost => "lost",
        Verdict::Void => "no result",
    }
}

/// `Crazy Eights against bob: lost by forfeit`, where `title` is the game's.
pub fn past_game(game: &PastGame, title: &str) -> String {
    let opponents = Names::new(game.opponents.iter().map(|name| name.as_str()), None);
    let against = match game.opponents.len() {
        0 => String::new(),
        _ => format!(" against {}", list(opponents.seats().map(|seat| opponents.name(seat)), "and")),
    };
    let how = if game.reason == "forfeit" { " by forfeit" } else { "" };
    format!("{}{against}: {}{how}", safe(title), verdict(game.verdict))
}

/// Whether the secret that is shown at the end is the one that was sealed during play.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum SealCheck {
    Kept,
    Broken,
}

impl SealCheck {
    /// `first_seal` is the one in the earliest state that this client saw of the running game, never the one in the
    /// last state, which would prove nothing. None while the game goes on, and for a game without a deck.
    pub fn of(first_seal: Option<&str>, state: &State) -> Option<SealCheck> {
        let kept = state.result.as_ref()?.keeps(first_seal?);
        Some(if kept { SealCheck::Kept } else { SealCheck::Broken })
    }

    pub fn sentence(self) -> &'static str {
        match self {
            SealCheck::Kept => "The deck's secret matches the seal that was shown during play.",
            SealCheck::Broken => "WARNING: the deck's secret does not match its seal. The server changed the deck.",
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_result_names_the_winners_and_the_reason() {
        let names = Names::new(["ann", "bob"], Some(Seat::FIRST));
        let told = |winners: &[usize], reason: &str| {
            let winners = winners.iter().filter_map(|&index| Seat::new(index)).collect();
            result(&names, &GameResult { winners, reason: reason.into(), secret: None })
        };
        assert_eq!(told(&[0], "out"), "You win, with no cards left.");
        assert_eq!(told(&[1], "forfeit"), "bob wins by forfeit.");
        assert_eq!(told(&[], "draw"), "It is a draw.");
        assert_eq!(told(&[3], "new\x1b"), "somebody wins (new\u{fffd}).");
        assert!(told(&[0, 1], "blocked").starts_with("The win is shared by you and bob"));
    }
}
