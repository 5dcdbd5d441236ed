//! Compares what each client said and was told with the journals. It reads those by itself, and not through a server.

use std::collections::{BTreeMap, BTreeSet};

use protocol::{Code, Move, Seat, SmolStr, State, Status};
use serde_json::{Value, json};
use testbed::psql;

/// All that one player said and heard.
#[derive(Default)]
pub struct ClientLog {
    pub connections: usize,
    pub sent: Vec<SentMove>,
    pub received: Vec<ReceivedState>,
}

pub struct SentMove {
    pub table: Code,
    pub seq: u64,
    pub seat: Seat,
    pub name: SmolStr,
    /// `ok` or an error code, unless the connection was lost first.
    pub answer: Option<String>,
}

pub struct ReceivedState {
    connection: usize,
    table: Code,
    seq: u64,
    last: Option<Move>,
    /// What every viewer must agree on at this `seq`. None before the deal.
    common: Option<String>,
}

impl ReceivedState {
    pub fn new(connection: usize, state: &State) -> ReceivedState {
        let mut view = json!(state.view);
        view.as_object_mut().map(|view| view.remove("hand"));
        let common = json!([state.seal, state.turn, view["top"], view["counts"], view["board"], state.result]);
        let common = (state.status != Status::Waiting).then(|| common.to_string());
        ReceivedState { connection, table: state.table, seq: state.seq, last: state.last.clone(), common }
    }
}

#[derive(Clone, Default)]
pub struct Journal {
    pub moves: Vec<Move>,
    /// For each seat, whether a built-in bot has it.
    pub bots: Vec<bool>,
    pub ended: bool,
    /// The rows that it has left in the table of results.
    pub results: usize,
}

pub type Journals = BTreeMap<Code, Journal>;

pub fn read_journals(url: &str) -> Journals {
    let mut journals = Journals::new();
    let events = "SELECT code, event FROM journals JOIN events USING (code),
                  unnest(string_to_array(rtrim(events, E'\\n'), E'\\n')) WITH ORDINALITY AS line (event, number)
                  WHERE kind = 'table' ORDER BY code, events.length, number";
    let is_bot = |occupant: &Value| occupant["player"].is_null();
    for (code, event) in psql(url, events).lines().filter_map(|row| row.split_once('|')) {
        let journal = journals.entry(code.parse().unwrap()).or_default();
        let event: BTreeMap<String, Value> = serde_json::from_str(event).unwrap();
        let (kind, body) = event.first_key_value().unwrap();
        match kind.as_str() {
            "opened" => journal.bots = body["occupants"].as_array().unwrap().iter().map(is_bot).collect(),
            "sat" => journal.bots.insert(body[0].as_u64().unwrap() as usize, is_bot(&body[1])),
            "move" | "timeout" => {
                let (seat, name): (_, String) = serde_json::from_value(body.clone()).unwrap();
                journal.moves.push(Move { timeout: kind == "timeout", ..Move::new(seat, name) });
            }
            "ended" => journal.ended = true,
            _ => {}
        }
    }
    for code in psql(url, "SELECT code FROM results").lines() {
        journals.entry(code.parse().unwrap()).or_default().results += 1;
    }
    journals
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Violation {
    /// A move was acknowledged, and the journal has none there, or another.
    Lost,
    /// The journal has a player's move at a place for which it was not sent, or one place was acknowledged twice.
    Doubled,
    /// A viewer was told something other than the journal says, or than another viewer was told.
    Diverged,
    /// A player was shown an earlier state after a later one.
    WentBack,
    /// A connection was not shown a move.
    Skipped,
    /// A finished game did not count exactly once for each of its players.
    Miscounted,
}

/// Each violation with its table and `seq`.
pub fn check(logs: &[ClientLog], journals: &Journals) -> BTreeSet<(Violation, Code, u64)> {
    let mut found = BTreeSet::new();
    let stored = |table, seq: u64| journals.get(&table).and_then(|journal| journal.moves.get(seq as usize));
    let (mut offered, mut acknowledged) = (BTreeSet::new(), BTreeSet::new());
    for SentMove { table, seq, seat, name, answer } in logs.iter().flat_map(|log| &log.sent) {
        // Any other refusal promises that nothing was changed.
        if matches!(answer.as_deref(), None | Some("ok" | "unavailable")) {
            offered.insert((*table, *seq, seat.index(), name));
        }
        if answer.as_deref() == Some("ok") {
            let made = Move::new(*seat, name.clone());
            found.extend((stored(*table, *seq) != Some(&made)).then_some((Violation::Lost, *table, *seq)));
            found.extend((!acknowledged.insert((*table, *seq))).then_some((Violation::Doubled, *table, *seq)));
        }
    }

    for (&table, journal) in journals {
        for (seq, made) in (0..).zip(&journal.moves).filter(|(_, it)| !it.timeout && !journal.bots[it.seat.index()]) {
            let was_sent = offered.contains(&(table, seq, made.seat.index(), &made.name));
            found.extend((!was_sent).then_some((Violation::Doubled, table, seq)));
        }
        let people = journal.bots.iter().filter(|bot| !**bot && journal.ended).count();
        found.extend((journal.results != people).then_some((Violation::Miscounted, table, 0)));
    }

    let mut first_seen = BTreeMap::new();
    for log in logs {
        let mut latest = BTreeMap::new();
        for ReceivedState { connection, table, seq, last, common } in &log.received {
            let mut violation = |violation, holds: bool| found.extend(holds.then_some((violation, *table, *seq)));
            violation(Violation::Diverged, last.as_ref() != seq.checked_sub(1).and_then(|seq| stored(*table, seq)));
            if let Some(common) = common {
                violation(Violation::Diverged, *first_seen.entry((table, seq)).or_insert(common) != common);
            }
            if let Some((before_on, before)) = latest.insert(table, (connection, *seq)) {
                violation(Violation::WentBack, *seq < before);
                violation(Violation::Skipped, before_on == connection && *seq > before + 1);
            }
        }
    }
    found
}
