//! What the screens and line mode both say of a season.

use protocol::{Season, SheetFormat};

use super::{count, duration, list, safe};

/// `won by ann`, or `shared by ann and bob`. None while nobody has the title.
pub fn title(season: &Season) -> Option<String> {
    let names = list(season.winners.iter().map(|name| safe(name)), "and");
    match season.winners.len() {
        0 => None,
        1 => Some(format!("won by {names}")),
        _ => Some(format!("shared by {names}")),
    }
}

/// Who plays how often, for what, and who loses by staying away.
pub fn terms(season: &Season) -> String {
    let ([win, draw, loss], times) = (season.points, if season.legs == 1 { "once" } else { "twice" });
    let games = if season.games == 1 { String::new() } else { format!(", in {}", count(season.games, "game")) };
    let walkover = match season.walkover_after {
        0 => String::new(),
        seconds => format!(" Whoever stays away from a fixture for {} loses it.", duration(seconds.into())),
    };
    format!("Everyone plays everyone {times}{games}. A win earns {win}, a draw {draw}, a loss {loss}.{walkover}")
}

pub fn file_name(season: &Season, format: SheetFormat) -> String {
    format!("season-{}.{}", season.season, if format == SheetFormat::Csv { "csv" } else { "html" })
}

/// The command that makes the season's table from its CSV, in which there are no points.
pub fn league_command(season: &Season) -> String {
    let [win, draw, loss] = season.points;
    format!("parlor league standings {} --points {win},{draw},{loss}", file_name(season, SheetFormat::Csv))
}
