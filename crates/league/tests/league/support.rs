//! A league as an organiser has it: a sheet, and settings written as `league.toml` would have them.

use league::read::{self, ParsedSheet};
use league::settings::Settings;
use league::{Rules, Season, Teams, write};

use crate::output::written;

pub fn settings(file: &str) -> Settings {
    Settings::parse(file.as_bytes()).unwrap()
}

pub fn read(sheet: impl AsRef<[u8]>, options: &str) -> Result<ParsedSheet, String> {
    let settings = settings(options);
    read::results(sheet.as_ref(), &settings.rules(), &settings.read_options()).map_err(|why| why.to_string())
}

/// Each team's points from the top of the table, and the warnings.
pub fn table(sheet: &str, options: &str) -> Result<(String, String), String> {
    let ParsedSheet { season, warnings, .. } = read(sheet, options)?;
    let rows = season.standings(&settings(options).rules()).map_err(|why| why.to_string())?.rows;
    let points: Vec<_> = rows.iter().map(|row| format!("{} {}", row.team, row.points)).collect();
    Ok((points.join(", "), warnings.iter().map(|warning| format!("{warning}\n")).collect()))
}

/// The table of a sheet that draws no message.
#[track_caller]
pub fn points(sheet: &str, options: &str) -> String {
    let (points, warnings) = table(sheet, options).unwrap_or_else(|why| panic!("{why}\n{sheet}"));
    assert_eq!(warnings, "", "{sheet}");
    points
}

#[track_caller]
pub fn assert_warned(sheet: &str, options: &str, words: &str) {
    let (_, warnings) = table(sheet, options).unwrap_or_else(|why| panic!("{why}\n{sheet}"));
    assert!(warnings.contains(words), "no {words:?} in {warnings:?}\n{sheet}");
}

#[track_caller]
pub fn assert_refused(sheet: &str, options: &str, words: &str) {
    let read = table(sheet, options);
    assert!(read.as_ref().is_err_and(|why| why.contains(words)), "no {words:?} in {read:?}\n{sheet}");
}

/// Divisions A, B and so on of these sizes, whose teams are A1, A2 and so on.
pub fn club(sizes: &[usize]) -> Teams {
    let division =
        |(name, &size): (char, &usize)| (1..=size).map(move |number| (format!("{name}{number}"), name.to_string()));
    Teams::in_divisions(('A'..).zip(sizes).flat_map(division)).unwrap()
}

/// A schedule from 4 September 2027.
pub fn schedule(teams: &Teams, options: &str) -> Result<Season, String> {
    let plan = settings(&format!("steps = 0\nstart = 2027-09-04\n{options}")).plan(teams);
    plan.and_then(|plan| plan.schedule(teams)).map(|schedule| schedule.season).map_err(|why| why.to_string())
}

pub fn csv(season: &Season) -> String {
    written(|out| write::fixtures_csv(out, season, &Rules::default()))
}

pub fn clashes_in(season: &Season, options: &str) -> Vec<String> {
    let availability = settings(options).availability(season.teams()).unwrap();
    season.clashes(&availability).unwrap().iter().map(ToString::to_string).collect()
}
