//! The message `state`, encoded in parts: what seldom changes once, what all viewers share once for each move, and only
//! the rest for each seat. Together the parts have the fields of [`protocol::State`].

use protocol::{
    Absence, Code, GameResult, MatchScore, Move, Offer, Options, Player, SeasonTag, Seat, SmolStr, Status, View,
};
use serde::Serialize;

use super::state::TableState;

/// Room for nearly any state.
const USUAL_SIZE: usize = 1000;

#[derive(Serialize)]
#[serde(tag = "type", rename = "state")]
struct HeaderFields<'a> {
    table: Code,
    game: &'a str,
    options: &'a Options,
    seats: usize,
    status: Status,
    players: &'a [Player],
    seal: Option<&'a str>,
    result: Option<GameResult>,
    #[serde(skip_serializing_if = "Option::is_none")]
    next: Option<Code>,
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    private: bool,
    #[serde(rename = "match", skip_serializing_if = "Option::is_none")]
    score: Option<&'a MatchScore>,
    #[serde(skip_serializing_if = "Option::is_none")]
    season: Option<&'a SeasonTag>,
    rated: bool,
    #[serde(skip_serializing_if = "Option::is_none")]
    origin: Option<Code>,
    #[serde(skip_serializing_if = "Option::is_none")]
    offer: Option<Offer>,
    #[serde(skip_serializing_if = "<[_]>::is_empty")]
    declined: &'a [SmolStr],
}

/// What changes with time alone.
#[derive(Default)]
pub(super) struct Times {
    pub clock_ms: Option<u64>,
    pub absent: Vec<Absence>,
}

#[derive(Serialize)]
struct TurnFields<'a> {
    seq: u64,
    turn: Option<Seat>,
    clock_ms: Option<u64>,
    last: Option<&'a Move>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    absent: Vec<Absence>,
}

#[derive(Serialize)]
struct SeatFields {
    you: Option<Seat>,
    view: Option<View>,
    legal: Vec<SmolStr>,
}

/// The beginning of every state until the players, the status or the next table change.
pub(super) fn header(table: &TableState, players: &[Player]) -> Vec<u8> {
    let fields = HeaderFields {
        table: table.code,
        game: table.kind.name(),
        options: &table.options,
        seats: table.seats,
        status: table.status(),
        players,
        seal: table.seal.as_deref(),
        result: table.result(),
        next: table.next,
        private: table.private,
        score: table.score.as_ref(),
        season: table.season.as_ref(),
        rated: table.is_rated(),
        origin: table.origin,
        offer: table.offer,
        declined: &table.declined,
    };
    let mut header = serde_json::to_vec(&fields).expect("a state is plain data");
    header.pop();
    header
}

pub(super) struct StateEncoder<'a> {
    table: &'a TableState,
    line: Vec<u8>,
    /// The length of the part that all viewers share.
    shared: usize,
    /// Whose state the line is now. All watchers get the same.
    viewer: Option<Option<Seat>>,
}

impl<'a> StateEncoder<'a> {
    pub fn new(header: &[u8], table: &'a TableState, Times { clock_ms, absent }: Times) -> StateEncoder<'a> {
        let mut line = Vec::with_capacity(USUAL_SIZE);
        line.extend_from_slice(header);
        append_fields(
            &mut line,
            &TurnFields { seq: table.seq(), turn: table.turn(), clock_ms, last: table.moves.last(), absent },
        );
        StateEncoder { table, shared: line.len(), line, viewer: None }
    }

    pub fn line_for(&mut self, you: Option<Seat>) -> &[u8] {
        if self.viewer.replace(you) != Some(you) {
            let play = self.table.play.as_ref();
            let in_turn = play.filter(|_| you.is_some() && self.table.turn() == you);
            let (view, legal) = (play.map(|play| play.view(you)), in_turn.map(|play| play.legal()).unwrap_or_default());
            self.line.truncate(self.shared);
            append_fields(&mut self.line, &SeatFields { you, view, legal });
            self.line.extend_from_slice(b"}\n");
        }
        &self.line
    }
}

/// Adds a struct's fields to a JSON object that is still open.
fn append_fields(object: &mut Vec<u8>, fields: &impl Serialize) {
    let brace = object.len();
    serde_json::to_writer(&mut *object, fields).expect("a state is plain data");
    object[brace] = b',';
    object.pop();
}
