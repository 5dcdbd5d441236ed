//! The fixture has the sheets Notes, Teams and Results, and the hidden Dates and Times. Results has a title, merged
//! cells, typed dates and times, a team whose name is a number, and one stray cell in the farthest corner. The last of
//! the teams is stored as a formula without a value.

use league::Rules;
use league::read::{self, Options};

use crate::sheets::matches;

const WORKBOOK: &[u8] = include_bytes!("../fixtures/riverside.xlsx");

fn refusal(bytes: &[u8], sheet: &str) -> String {
    let mut options = Options::default();
    options.sheet = Some(sheet.to_owned());
    read::results(bytes, &Rules::default(), &options).unwrap_err().to_string()
}

#[test]
fn the_teams_and_the_results_are_each_found_on_their_sheet() {
    assert_eq!(read::teams(WORKBOOK, &Options::default()).unwrap().teams.names(), ["Otters", "1860", "=SUM(A1)"]);
    let sheet = read::fixtures(WORKBOOK, &Rules::default(), &Options::default()).unwrap();
    assert_eq!(matches(&sheet), "Otters 2-1 1860; Voles 0-0 Newts; 1860 v Voles");
    let when: Vec<_> =
        sheet.season.matches().map(|each| format!("{} {}", each.round.unwrap(), each.kickoff.unwrap())).collect();
    assert_eq!(when, ["1 2027-04-03 15:00", "1 2027-04-03 17:30", "2 2027-04-10"]);
}

#[test]
fn a_score_stored_as_a_date_or_a_time_is_refused() {
    assert!(
        refusal(WORKBOOK, "dates")
            .starts_with("line 3: Voles against Otters: the score \"2027-01-02\" looks like a date")
    );
    assert!(refusal(WORKBOOK, "Times").contains("\"21:15:00\" looks like a date or a time"));
}

#[test]
fn a_missing_sheet_and_a_damaged_file_are_refused() {
    assert!(refusal(WORKBOOK, "Cup").contains("only \"Notes\", \"Teams\", \"Results\""));
    assert!(refusal(&WORKBOOK[..WORKBOOK.len() / 2], "Results").contains("damaged"));
}
