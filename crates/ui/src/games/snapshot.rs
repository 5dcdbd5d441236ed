//! What a game's board and sentences are made from.

use std::time::Duration;

use protocol::{Frame, MatchScore, Player, Seat, SmolStr, State, View};

use crate::words::SeatNames;

/// A moment of a game, live or replayed.
pub struct GameSnapshot<'a> {
    pub names: SeatNames,
    /// Empty in a replay.
    pub players: &'a [Player],
    pub you: Option<Seat>,
    /// None once the game is over.
    pub turn: Option<Seat>,
    pub view: &'a View,
    /// Every seat's view in a replay, and otherwise empty.
    pub all_views: &'a [View],
    pub legal: &'a [SmolStr],
    /// What is left of the turn.
    pub clock: Option<Duration>,
    pub score: Option<&'a MatchScore>,
    pub winners: &'a [Seat],
}

impl<'a> GameSnapshot<'a> {
    /// None before the deal.
    pub fn of(state: &'a State) -> Option<GameSnapshot<'a>> {
        Some(GameSnapshot {
            names: SeatNames::of(state),
            players: &state.players,
            you: state.you,
            turn: state.turn,
            view: state.view.as_ref()?,
            all_views: &[],
            legal: &state.legal,
            clock: state.clock_ms.map(Duration::from_millis),
            score: state.score.as_deref(),
            winners: state.result.as_ref().map_or(&[], |result| &result.winners),
        })
    }

    pub fn of_frame(names: &SeatNames, frame: &'a Frame) -> Option<GameSnapshot<'a>> {
        Some(GameSnapshot {
            names: names.clone(),
            players: &[],
            you: None,
            turn: frame.turn,
            view: frame.views.first()?,
            all_views: &frame.views,
            legal: &[],
            clock: None,
            score: None,
            winners: &[],
        })
    }

    pub fn is_legal(&self, name: &str) -> bool {
        self.legal.iter().any(|legal| legal == name)
    }

    /// Why a seat is not playing as usual, if it is not.
    pub fn absence_note(&self, seat: Seat) -> Option<&'static str> {
        let player = self.players.get(seat.index())?;
        player.resigned.then_some("out").or((!player.connected).then_some("away"))
    }
}
