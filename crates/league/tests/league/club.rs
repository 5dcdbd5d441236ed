//! Divisions in a team list and in a sheet, and on shared pitches when plans change.

use std::ops::ControlFlow;

use league::{CallOff, Error, Outcome, Season, read};

use crate::support::{assert_warned, clashes_in, club, csv, points, read as read_sheet, schedule, settings};

const PITCHES: &str = "pitch = ['Top', 'Low']\ntime = '09:00,10:00'\nnot-together = 'A1,B1'\n";

fn teams(list: &str, options: &str) -> Result<read::TeamList, String> {
    read::teams(list.as_bytes(), &settings(options).read_options()).map_err(|why| why.to_string())
}

fn repaired(season: &Season, options: &str, add: &[&str]) -> Result<(Season, String), String> {
    let options =
        settings(options).repair_options(season.teams(), add.iter().map(|&name| name.into()).collect(), vec![]);
    let (season, changes) = options.and_then(|options| season.repair(&options)).map_err(|why| why.to_string())?;
    Ok((read_sheet(csv(&season), "").unwrap().season, changes.join("\n")))
}

#[test]
fn a_team_list_names_its_divisions_on_every_row_or_once() {
    for list in ["Team,Division\nAsh,U9\nElm,U9\nAsh,U11\nOak,u11", "Division;Club\nU9;Ash\n;Elm\nU11;Ash\n;Oak"] {
        let list = teams(list, "").unwrap();
        assert_eq!(list.teams.names(), ["Ash (U9)", "Elm", "Ash (U11)", "Oak"]);
        assert_eq!((list.teams.divisions().join(" "), list.warnings), ("U9 U11".into(), vec![]));
    }
    assert!(teams("Ash, U9\nElm, U11", "").unwrap().warnings[0].message.contains("Team, Division"));
    let by_age = "Team,Age group\nAsh,9\nElm,9\nFir,11\nOak,11";
    assert!(teams(by_age, "").unwrap().warnings[0].message.contains("--by \"Age group\""));
    assert_eq!(teams(by_age, "by = 'age group'").unwrap().teams.divisions(), ["9", "11"]);
    assert!(teams("Team,Division\nAsh,U9\nash,U9", "").unwrap_err().contains("listed twice"));
    assert!(teams("Team,Division\nAsh,\nElm,U9", "").unwrap_err().contains("no division"));
}

#[test]
fn each_division_has_its_table_and_a_name_in_two_is_two_teams() {
    let rows = ["Ash,Elm,1-0", "Elm,Fir,0-0", "Ash,Elm,0-2", "Elm,Oak,1-0"];
    let sheet = |heading: &str, cells: [&str; 4]| {
        let rows = cells.iter().zip(rows).map(|(cell, row)| format!("{cell},{row}\n"));
        format!("{heading},home,away,score\n{}", rows.collect::<String>())
    };
    let (full, wanted) = (sheet("Division", ["U9", "U9", "U11", "U11"]), "Ash 3, Fir 1, Elm 1, Elm 6, Oak 0, Ash 0");
    assert_eq!(points(&full, ""), wanted);
    assert_eq!(points(&sheet("Division", ["U9", "", "U11", ""]), ""), wanted);
    assert_eq!(points(&sheet("Age", ["9", "9", "11", "11"]), "by = 'Age'"), wanted);
    assert_eq!(points(&sheet("Division", ["U11", "U11", "U9", "U9"]), ""), "Elm 6, Oak 0, Ash 0, Ash 3, Fir 1, Elm 1");
    assert!(points(&full, "deduct = 'Elm (U11)=1'").contains("Elm 1, Elm 5"));
    assert_eq!(points(&full, "where = 'Division=U9'"), "Ash 3, Fir 1, Elm 1");
    assert!(crate::support::table(&full, "deduct = 'Elm=1'").unwrap_err().contains("did you mean \"Elm (U9)\""));
    assert_warned(&format!("{full},Ash,Oak,5-0"), "", "taken for a play-off");
    let slip = csv(&schedule(&club(&[4, 4]), "").unwrap()).replacen(",B\n", ",BB\n", 1);
    assert_warned(&slip, "", "counts in \"BB\", though its teams' other matches are in \"B\"");
}

#[test]
fn teams_of_two_divisions_can_share_a_ground() {
    let options = "share-ground = 'B2,A1'";
    assert_eq!(clashes_in(&schedule(&club(&[6, 6]), options).unwrap(), options), [""; 0]);
}

#[test]
fn check_knows_of_pitches_rests_coaches_and_divisions() {
    let sheet = "date,venue,division,home,away,score\n2027-09-04 09:00,Top,A,A1,A2,\n2027-09-04 09:30,Low,B,B1,B2,\n\
                 2027-09-04 10:00,Top,A,A1,A3,\n2027-09-04 10:00,Low,B,B3,B4,\n2027-09-04 12:00,Tpo,B,B2,B3,";
    let found = clashes_in(&read_sheet(sheet, "").unwrap().season, &format!("{PITCHES}rest = 15")).join("\n");
    for words in
        ["A1 and B1 are not to play together", "A1 rests for 0 minutes", "Low is booked twice", "Tpo is not one"]
    {
        assert!(found.contains(words), "{found}");
    }
    let mut season = schedule(&club(&[6, 6]), "").unwrap();
    season.add(Some(11), "B1", "B2", Outcome::Unplayed).unwrap();
    assert!(matches!(&clashes_in(&season, "")[..], [only] if only.contains("B1 and B2 meet 3 times")));
}

#[test]
fn a_repair_finds_a_free_pitch_and_lets_the_playoffs_wait() {
    let mut season = schedule(&club(&[4, 4]), &format!("{PITCHES}playoffs = 2")).unwrap();
    (0..4).for_each(|index| season.call_off(index, CallOff::Postponed));
    for options in ["", PITCHES] {
        let (season, changes) = repaired(&season, options, &[]).unwrap();
        assert_eq!(clashes_in(&season, options), [""; 0]);
        assert!(changes.contains("Moved Final from 2027-10-23 09:00 to 2027-10-30 09:00"), "{changes}");
    }
    assert!(repaired(&season, "", &["Pine"]).unwrap_err().contains("--add \"Pine=A\""));
    let (grown, _) = repaired(&season, PITCHES, &["Pine=B"]).unwrap();
    let own = grown.of_team("Pine").unwrap();
    assert!(own.matches().len() == 8 && own.matches().all(|each| each.division == Some("B") && each.venue.is_some()));
    assert_eq!(clashes_in(&grown, PITCHES), [""; 0]);
}

#[test]
fn a_drawn_sheet_has_no_clash_without_the_options_that_drew_it() {
    let days = ["time = '09:00,10:00,11:30'", "time = '09:00..14:00/15'\nduration = 45"];
    let tournaments = ["every = 0\ntime = '09:00..20:00/20'", "every = 0\ntime = '08:00..23:00/15'\nrest = 30"];
    let mut drawn = 0;
    for sizes in [&[2, 2][..], &[3], &[4], &[2, 3], &[3, 3], &[2, 2, 2], &[4, 4], &[4, 5, 6]] {
        for pitches in ["", "pitch = ['Top']", "pitch = ['Top', 'Low']", "pitch = ['Top', 'Low', 'Far']"] {
            for times in days.iter().chain(&tournaments) {
                let options = format!("legs = 1\nplayoffs = 2\n{pitches}\n{times}");
                if let Ok(season) = schedule(&club(sizes), &options) {
                    assert_eq!(clashes_in(&season, ""), [""; 0], "{sizes:?}\n{options}");
                    drawn += 1;
                }
            }
        }
    }
    assert!(drawn > 100, "{drawn}");
    let typed = "date,venue,home,away,score\n2027-09-04 09:00,Top,Ash,Elm,\n2027-09-04 10:00,Top,Fir,Oak,";
    assert!(clashes_in(&read_sheet(typed, "").unwrap().season, "")[0].contains("Top is booked twice"));
}

#[test]
fn playoffs_follow_a_new_teams_matches_on_days_and_in_rounds_of_their_own() {
    let options = "pitch = ['Top', 'Low']\ntime = '09:00,10:00,11:00'\nplayoffs = 2";
    let (season, _) = repaired(&schedule(&club(&[4, 4]), options).unwrap(), options, &["Pine=A"]).unwrap();
    let when = |each: league::Match| (each.kickoff.unwrap().date, each.round.unwrap());
    let (last_day, last_round) = season.matches().filter(|each| each.playoff.is_none()).map(when).max().unwrap();
    let playoffs: Vec<_> = season.matches().filter(|each| each.playoff.is_some()).map(when).collect();
    let weeks_later =
        |&(day, round): &(league::jiff::civil::Date, u32)| ((day - last_day).get_days() / 7, round - last_round);
    assert_eq!(playoffs.iter().map(weeks_later).collect::<Vec<_>>(), [(1, 1), (1, 1), (2, 2)]);
}

#[test]
fn byes_that_no_result_decides_are_pointed_out() {
    let notes = |sizes: &[usize], playoffs: u32| {
        let plan = settings(&format!("playoffs = {playoffs}")).plan(&club(sizes)).unwrap();
        plan.schedule(&club(sizes)).unwrap().notes(plan.search).concat()
    };
    assert!(notes(&[4, 4, 4], 2).contains("a bye goes to 1st in A and 1st in B by the order of the team list"));
    assert_eq!([notes(&[4, 4], 3), notes(&[4, 4], 2), notes(&[6], 3)], [""; 3]);
}

#[test]
fn meeting_constraints_can_be_stopped() {
    let (teams, mut calls) = (club(&[6]), 0);
    let plan = settings("not-home = ['A1=1', 'A1=6']").plan(&teams).unwrap();
    let stopped = plan.schedule_with_progress(&teams, |_| {
        calls += 1;
        if calls == 2 { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
    });
    assert_eq!((stopped.unwrap_err(), calls), (Error::Stopped, 2));
}

#[test]
fn only_the_first_unknown_teams_of_the_playoffs_get_a_suggestion() {
    let playoffs: String = (0..30).map(|number| format!("Otters,Herrons,,Tie {number}\n")).collect();
    let sheet = read_sheet(format!("home,away,score,playoff\nOtters,Herons,1-0,\n{playoffs}"), "").unwrap();
    let count = |words: &str| sheet.warnings.iter().filter(|warning| warning.message.contains(words)).count();
    assert_eq!((count("Herrons"), count("did you mean")), (30, 20));
}

#[test]
fn a_tournament_is_repaired_within_its_day() {
    let options = "legs = 1\nevery = 0\npitch = ['Top', 'Low']\ntime = '09:00..17:00/30'\nrest = 30\nplayoffs = 2";
    let mut season = schedule(&club(&[4, 4]), options).unwrap();
    assert_eq!(clashes_in(&season, ""), [""; 0]);
    season.call_off(0, CallOff::Postponed);
    let (season, _) = repaired(&season, options, &[]).unwrap();
    assert!(season.matches().all(|each| each.kickoff.unwrap().date.to_string() == "2027-09-04"));
    assert_eq!(clashes_in(&season, options), [""; 0]);
}

#[test]
fn version_2_of_the_settings_is_read_in_full() {
    let settings = settings(include_str!("../fixtures/league-v2.toml"));
    let plan = settings.plan(&club(&[4, 4])).unwrap();
    let (timetable, dates) = (plan.timetable.unwrap(), plan.dates.unwrap());
    assert_eq!((timetable.pitches.len(), timetable.times.len(), timetable.rest), (2, 5, 30));
    assert_eq!(
        (timetable.not_together, dates.every, plan.playoffs),
        (vec![vec!["A1".to_owned(), "B1".to_owned()]], 0, 2)
    );
    assert_eq!([settings.by.unwrap(), settings.url.unwrap()], ["Age group", "https://example.org/league"]);
}
