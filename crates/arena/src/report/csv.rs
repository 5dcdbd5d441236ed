//! The report for a spreadsheet: a row for each player, in the order given, which is that of a class list.

use itertools::Itertools;

use super::{Standing, TournamentReport};

/// Without it, Excel takes the file for a legacy encoding.
const BYTE_ORDER_MARK: &str = "\u{feff}";
const COLUMNS: &str = "name,rank,best_place,worst_place,score,low,high,games,forfeits,dropped,ms_per_move,fault,stderr";

impl TournamentReport {
    pub fn to_csv(&self) -> String {
        let rivals = self.players.iter().map(|player| format!("vs {}", player.name));
        let header = COLUMNS.split(',').map(String::from).chain(rivals).collect();
        let mut sheet = csv::Writer::from_writer(Vec::from(BYTE_ORDER_MARK));
        for record in [header].into_iter().chain(self.players.iter().map(row)) {
            sheet.write_record(record).expect("the rows are of one length");
        }
        String::from_utf8_lossy(&sheet.into_inner().expect("memory can be written")).into_owned()
    }
}

fn row(player: &Standing) -> Vec<String> {
    let place = |place: Option<usize>| place.map(|place| place.to_string()).unwrap_or_default();
    let share = |share: Option<f64>| share.map(|share| format!("{share:.4}")).unwrap_or_default();
    // No games is no mark, and not one of 0.
    let mark = |mark: f64| share(player.rank.and(Some(mark)));
    let faults = player.faults.iter().map(|summary| &summary.fault);
    let cells = [
        as_text(&player.name),
        place(player.rank),
        place(player.places.map(|[best, _]| best)),
        place(player.places.map(|[_, worst]| worst)),
        mark(player.score),
        mark(player.interval[0]),
        mark(player.interval[1]),
        player.games.to_string(),
        player.forfeits.to_string(),
        player.dropped.to_string(),
        format!("{:.3}", player.ms_per_move),
        as_text(&faults.clone().map(|fault| &fault.kind).join("; ")),
        as_text(&faults.filter_map(|fault| error_line(&fault.stderr)).join("; ")),
    ];
    cells.into_iter().chain(player.head_to_head.iter().copied().map(share)).collect()
}

/// The last line that is no part of a stack trace. Python ends with the error; Node and Java go on to say where it was.
fn error_line(stderr: &str) -> Option<&str> {
    let is_trace = |line: &str| line.is_empty() || line.starts_with([' ', '\t', '}']) || line.starts_with("Node.js v");
    stderr.lines().rfind(|line| !is_trace(line)).or(stderr.trim_end().lines().next_back())
}

/// On one line, and with an apostrophe before what a spreadsheet would compute.
fn as_text(text: &str) -> String {
    let text = text.replace(char::is_control, " ");
    if text.trim_start().starts_with(['=', '+', '-', '@']) { format!("'{text}") } else { text }
}
