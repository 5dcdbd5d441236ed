//! `parlor league`, from a list of names to the final table.

use std::fs;
use std::io::Write;
use std::process::{Command, Output, Stdio};

use serde_json::Value;
use tempfile::TempDir;

use crate::support::parlor;

const TEAMS: &str = "Otters\nHerons\nVoles\n=SUM(A1)\n";
const EIGHT_TEAMS: &str = "A\nB\nC\nD\nE\nF\nG\nH\n";
const RESULTS: &str = "home,away,score\nOtters,Herons,2-0\nVoles,Otters,1-1\nHerons,Voles,\n";

/// An organiser's folder. Commands are written with a bar between their words.
struct Folder(TempDir);

impl Folder {
    fn with(files: &[(&str, &str)]) -> Self {
        let folder = Self(tempfile::tempdir().unwrap());
        files.iter().for_each(|(name, text)| folder.write(name, text));
        folder
    }

    fn write(&self, name: &str, text: &str) {
        let path = self.0.path().join(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, text).unwrap();
    }

    fn read(&self, name: &str) -> String {
        fs::read_to_string(self.0.path().join(name)).unwrap()
    }

    fn command(&self, words: &str) -> Command {
        let mut command = parlor();
        command.arg("league").args(words.split('|')).current_dir(self.0.path());
        command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
        command
    }

    /// Standard output and standard error.
    fn ends(&self, words: &str, status: i32) -> (String, String) {
        texts(self.command(words).output().unwrap(), status)
    }

    fn run(&self, words: &str) -> String {
        self.ends(words, 0).0
    }

    fn json(&self, words: &str) -> Value {
        serde_json::from_str(&self.run(&format!("{words}|--format|json"))).unwrap()
    }

    fn refusal(&self, words: &str) -> String {
        let (out, message) = self.ends(words, 1);
        assert_eq!(out, "");
        message
    }
}

fn texts(output: Output, status: i32) -> (String, String) {
    let [out, messages] = [output.stdout, output.stderr].map(|bytes| String::from_utf8(bytes).unwrap());
    assert_eq!(output.status.code(), Some(status), "{messages}");
    (out, messages)
}

fn values<'a>(calendar: &'a str, name: &str) -> Vec<&'a str> {
    calendar.lines().filter_map(|line| line.strip_prefix(name)).collect()
}

#[test]
fn a_season_goes_from_names_to_a_table_a_calendar_and_a_page() {
    let folder = Folder::with(&[("teams.txt", TEAMS)]);
    folder.run("init");
    let settings = folder.read("league.toml").replace("# start", "start").replace("# time", "time");
    folder.write("league.toml", &settings.replace("# zone = \"Europe/London\"", "zone = \"UTC\""));
    let (_, messages) = folder.ends("schedule|teams.txt|--output|season.csv", 0);
    assert!(messages.contains("Using league.toml") && messages.contains("Best possible"), "{messages}");
    let planned = folder.run("schedule|teams.txt|--format|ics");

    let sheet = folder.read("season.csv");
    assert!(sheet.starts_with("\u{feff}round,date,home,away,home_score,away_score\n1,2027-04-03 15:00,"));
    folder.write("season.csv", &sheet.replace(",,\n", ",1,0\n").replacen("2027-04-03 15:00", "30/06/2027 18:30", 1));
    let table = folder.run("standings|season.csv|--deduct|voles=1|--format|csv");
    assert_eq!(
        table,
        "position,team,played,won,drawn,lost,for,against,points\n1,'=SUM(A1),6,3,0,3,3,3,9\n1,Herons,6,3,0,3,3,3,9\n\
         1,Otters,6,3,0,3,3,3,9\n4,Voles,6,3,0,3,3,3,8\n"
    );

    let moved = folder.run("fixtures|season.csv|--format|ics");
    assert_eq!(values(&moved, "UID:"), values(&planned, "UID:"));
    assert_eq!(values(&moved, "DTSTART:")[..2], ["20270630T183000Z", "20270403T150000Z"]);
    let later = folder.run("fixtures|season.csv|--zone|America/New_York|--format|ics");
    let sequence = |calendar| values(calendar, "SEQUENCE:")[0].parse::<u32>().unwrap();
    assert!(sequence(&planned) < sequence(&moved) && sequence(&moved) < sequence(&later));
    assert_eq!(values(&folder.run("fixtures|season.csv|--team|otters|--format|ics"), "UID:").len(), 6);

    folder.run("fixtures|season.csv|--name|Riverside & Co|-o|league.html");
    let page = folder.read("league.html");
    assert!(
        ["<h1>Riverside &amp; Co</h1>", "<polyline", "Wed 30 Jun 2027", "1–0"].iter().all(|part| page.contains(part))
    );
}

#[test]
fn a_calendar_file_changes_only_with_its_matches_and_then_has_a_higher_sequence() {
    let folder = Folder::with(&[("season.csv", "date,home,away\n2027-04-03,Otters,Voles\n")]);
    let at = |time: &str| {
        folder.ends(&format!("fixtures|season.csv|--zone|UTC|--time|{time}|-o|league.ics"), 0);
        folder.read("league.ics")
    };
    let [first, again, moved, back] = ["15:00", "15:00", "16:00", "15:00"].map(at);
    assert_eq!(first, again);
    let sequence = |calendar| values(calendar, "SEQUENCE:")[0].parse::<u32>().unwrap();
    assert!(sequence(&first) < sequence(&moved) && sequence(&moved) < sequence(&back));
}

#[test]
fn a_stated_time_makes_a_calendar_the_same_on_every_run() {
    let folder = Folder::with(&[("season.csv", "date,home,away\n2027-04-03,Otters,Voles\n")]);
    let output = folder.command("fixtures|season.csv|--format|ics").env("SOURCE_DATE_EPOCH", "1800000000").output();
    assert_eq!(values(&texts(output.unwrap(), 0).0, "SEQUENCE:"), ["222163200"]);
}

#[test]
fn a_schedule_states_its_quality_beside_the_best() {
    let folder = Folder::with(&[("teams.txt", EIGHT_TEAMS)]);
    let quality = &folder.json("schedule|teams.txt|--mirrored")["quality"];
    assert_eq!([&quality["breaks"], &quality["best"]["breaks"], &quality["rematch_gap"]], [18, 18, 7]);
    assert!(quality["carry_over"].as_u64().unwrap() < 196);
    let text = folder.run("schedule|teams.txt|--legs|1");
    let breaks = text.lines().find(|line| line.starts_with("Breaks")).unwrap();
    assert_eq!(breaks.split_whitespace().take(3).collect::<Vec<_>>(), ["Breaks", "6", "6"]);
}

#[test]
fn optimize_prints_the_flags_that_repeat_it() {
    let folder = Folder::with(&[("teams.txt", &format!("{EIGHT_TEAMS}I\nJ\n"))]);
    let (found, messages) = folder.ends("schedule|teams.txt|--seed|3|--optimize|0.3", 0);
    let flags = messages.trim_end().rsplit_once(": ").unwrap().1;
    assert!(flags.starts_with("--seed 3 --steps "), "{messages}");
    assert_eq!(folder.run(&format!("schedule|teams.txt|{}", flags.replace(' ', "|"))), found);
}

#[test]
fn constraints_are_met_or_their_conflict_is_named() {
    let folder = Folder::with(&[("teams.txt", EIGHT_TEAMS)]);
    let wishes = "schedule|teams.txt|--start|2027-04-03|--share-ground|A,b|--not-home|A=2027-04-10";
    let second = &folder.json(wishes)["rounds"][1];
    let hosts: Vec<_> =
        second["matches"].as_array().unwrap().iter().map(|each| each["home"].as_str().unwrap()).collect();
    assert!(hosts.contains(&"B") && !hosts.contains(&"A"));

    let message = folder.refusal(&format!("{wishes}|--not-home|B=2|--not-home|C=5"));
    assert!(message.contains("A and B share a ground") && message.contains("B cannot be at home in round 2"));
    assert!(!message.contains("C cannot"), "{message}");
}

#[test]
fn settings_come_from_beside_the_sheet_and_flags_go_first() {
    let folder = Folder::with(&[
        ("cup/results.csv", RESULTS),
        ("cup/league.toml", "points = \"2,1,0\""),
        ("league.toml", "points = \"9,1,0\""),
        ("darts.toml", "[[bonus]]\nwhen = \"score > 0\"\npoints = \"score\""),
    ]);
    let top = |flags: &str| folder.json(&format!("standings|cup/results.csv{flags}"))["standings"][0]["points"].clone();
    let chosen = ["", "|--no-config", "|--config|league.toml", "|--points|5,1,0", "|--rules|darts.toml"].map(top);
    assert_eq!(chosen, [3, 4, 10, 6, 7]);
    assert_eq!(top("|--rules|chess"), 1.5);
    assert_eq!(top("|--withdraw|Herons=forfeit|--walkover|1-0|--award|Voles=2"), 5);
}

#[test]
fn a_refusal_names_the_file_the_line_and_the_cause() {
    let folder = Folder::with(&[
        ("ok.csv", RESULTS),
        ("bad.csv", &RESULTS.replace("1-1", "1-Jan")),
        ("new.toml", "version = 3"),
    ]);
    let message = folder.refusal("standings|bad.csv");
    assert!(
        message.starts_with("parlor: bad.csv: line 3: Voles against Otters: the score \"1-Jan\" looks like a date")
    );
    assert!(folder.refusal("standings|ok.csv|--withdraw|Oters").contains("did you mean \"Otters\"?"));
    assert!(folder.refusal("standings|ok.csv|--config|new.toml").contains("new.toml: the file is of version 3"));
    assert!(folder.refusal("standings|none.csv").contains("none.csv: cannot be read"));
    assert!(folder.refusal("fixtures|ok.csv|--format|ics").contains("no match has a date"));
    assert!(folder.refusal("schedule|ok.csv|--format|ics").contains("--start"));
    for misuse in ["--points|3,1", "--tiebreak|goals", "--format|ics", "--deduct|Otters", "--rules|polo"] {
        folder.ends(&format!("standings|ok.csv|{misuse}"), 2);
    }
}

#[test]
fn nothing_that_the_organiser_wrote_is_overwritten_unasked() {
    let folder = Folder::with(&[("teams.txt", TEAMS), ("season.csv", RESULTS), ("league.toml", "seed = 4")]);
    assert!(folder.refusal("schedule|teams.txt|-o|season.csv").contains("--force"));
    assert!(folder.refusal("standings|season.csv|-o|./season.csv|--force").contains("being read"));
    folder.write("old.csv", RESULTS);
    folder.write("odd.csv", "Us,Them,a,b\nOtters,Voles,1,0\n");
    folder.write("record.txt", &RESULTS.replace("2-0", "2-"));
    for target in ["season.csv", "season.csv|--format|html", "odd.csv|--format|json", "record.txt"] {
        assert!(folder.refusal(&format!("standings|old.csv|-o|{target}")).contains("--force"), "{target}");
    }
    for target in ["table.csv", "table.csv", "page.html", "page.html"] {
        folder.run(&format!("standings|old.csv|-o|{target}"));
    }
    assert!(folder.refusal("init").contains("exists"));
    assert_eq!((folder.read("season.csv").as_str(), folder.read("league.toml").as_str()), (RESULTS, "seed = 4"));
    folder.run("schedule|teams.txt|-o|season.csv|--force");
    assert_eq!(folder.read("season.csv").lines().count(), 13);
}

#[test]
fn standard_input_is_read_and_warnings_stay_out_of_the_result() {
    let folder = Folder::with(&[]);
    let mut child = folder.command("standings|-|--format|csv").spawn().unwrap();
    child.stdin.take().unwrap().write_all(format!("{RESULTS}Voles,\u{1b}[2JOters,0-0\n").as_bytes()).unwrap();
    let (table, messages) = texts(child.wait_with_output().unwrap(), 0);
    assert_eq!((table.lines().count(), table.contains('\u{1b}')), (5, false));
    assert!(messages.starts_with("warning: standard input: line 5: \"Oters\" looks like a misspelling of \"Otters\""));
}

#[test]
fn a_closed_pipe_is_no_failure() {
    let teams: String = (0..101).map(|number| format!("Team {number}\n")).collect();
    let folder = Folder::with(&[("teams.txt", &teams)]);
    for format in ["table", "csv", "json", "ics", "html"] {
        let mut child =
            folder.command(&format!("schedule|teams.txt|--start|2027-04-03|--format|{format}")).spawn().unwrap();
        drop(child.stdout.take());
        let messages = texts(child.wait_with_output().unwrap(), 0).1;
        assert!(!messages.contains("pipe"), "{messages}");
    }
}

#[test]
fn a_sheet_is_read_as_the_flags_say() {
    let sheet = "Year,P,Q,a,b,OT\n2026,Ash,Birch,0,9,\n2027,Ash,Birch,3,2,yes\n2027,Birch,Ash FC,0,1,\n";
    let flags = "--columns|home=P,away=Q,home_score=4,away_score=5|--where|Year=2027|--alias|Ash FC=Ash|--overtime|2,1";
    let table =
        Folder::with(&[("sheet.csv", sheet)]).json(&format!("standings|sheet.csv|{flags}|--rank-by|points-per-game"));
    assert_eq!([0, 1].map(|row| &table["standings"][row]["points_per_game"]), [2.5, 0.5]);
}

#[test]
fn check_fails_on_a_clash_and_repair_says_what_moved() {
    let sheet = "round,date,home,away,score,outcome\n1,2027-05-02,A,B,,postponed\n2,2027-05-09,A,C,,\n";
    let folder = Folder::with(&[("season.csv", sheet), ("edited.csv", &format!("{sheet}3,2027-05-09,B,C,,\n"))]);
    assert_eq!(folder.run("check|season.csv"), "Nothing clashes.\n");
    assert_eq!(folder.ends("check|edited.csv", 1).0, "lines 3, 4: C plays twice on 2027-05-09: A v C, B v C\n");
    let (_, changes) = folder.ends("repair|season.csv|--add|D|--skip|2027-05-16|-o|new.csv", 0);
    assert!(changes.contains("Moved A v B from 2027-05-02 to 2027-05-23.") && changes.contains("Added"), "{changes}");
    assert_eq!(folder.json("check|new.csv")["clashes"], serde_json::json!([]));
    let (_, changes) = folder.ends("repair|season.csv|--withdraw|A|-o|left.csv", 0);
    assert!(changes.contains("of A, 2 in all, are marked withdrawn") && !changes.contains("nothing has"), "{changes}");
    assert!(folder.ends("repair|left.csv|--withdraw|A", 0).1.contains("nothing has moved"));
}

#[test]
fn a_club_goes_from_its_teams_to_a_site_that_replaces_only_its_own_files() {
    let teams = "Team,Age\nAsh,U9\nElm,U9\nFir,U9\nAsh,U11\nOak,U11\n";
    let folder = Folder::with(&[("teams.csv", teams), ("web/index.html", "ours")]);
    let draw = "schedule|teams.csv|--by|Age|--start|2027-09-04|--pitch|Top|--playoffs|1|--time|09:00";
    assert!(folder.refusal(draw).contains("2 matches need 2 slots, and there is 1"));
    folder.run(&format!("{draw},10:00|--not-together|Ash (U9),Oak|-o|season.csv"));
    assert!(folder.ends("check|season.csv", 0).1.contains("A match was taken to last 60 minutes"));
    assert_eq!(folder.run("check|season.csv|--pitch|Top|--time|09:00,10:00"), "Nothing clashes.\n");
    assert_eq!(folder.json("standings|season.csv|--by|Age")["standings"][4]["division"], "U11");
    assert!(folder.run("standings|season.csv").contains("1st in U11 ─┘"));

    assert!(folder.refusal("site|season.csv|-o|web").contains("--force"));
    folder.run("site|season.csv|-o|site");
    let calendar = folder.read("site/teams/ash-u11.ics");
    folder.run("site|season.csv|-o|site");
    assert_eq!((folder.read("site/teams/ash-u11.ics"), folder.read("web/index.html")), (calendar, "ours".into()));
}

#[test]
fn repair_keeps_the_length_of_matches_and_leaves_nothing_for_check_to_find() {
    let folder = Folder::with(&[("teams.txt", "Ash\nElm\nFir\nOak\nPine\nTeak\n")]);
    let run = |words: &str| texts(folder.command(words).output().unwrap(), 0).0;
    run("schedule|teams.txt|--start|2027-04-03|--pitch|Top|--time|09:00,10:00,11:00|--output|pitch.csv");
    let ends =
        |calendar: String| calendar.lines().filter(|it| it.starts_with("DTEND")).map(String::from).collect::<Vec<_>>();
    assert_eq!(ends(run("repair|pitch.csv|--format|ics")), ends(run("fixtures|pitch.csv|--format|ics")));

    run("schedule|teams.txt|--start|2027-04-03|--output|before.csv");
    run("repair|before.csv|--withdraw|Oak|--add|Yew|--output|after.csv");
    run("check|after.csv");
}

#[test]
fn a_postponed_final_that_has_been_played_is_not_scheduled_again() {
    let sheet = "date,home,away,score,playoff\n2027-04-03,Ash,Elm,1-0,\n2027-04-10,Elm,Ash,1-0,\n\
                 2027-05-15,Ash,Elm,postponed,Final\n2027-05-22,Ash,Elm,2-0,Final\n";
    let repaired = Folder::with(&[("sheet.csv", sheet)]).command("repair|sheet.csv").output().unwrap();
    assert!(!texts(repaired, 0).1.contains("Moved"));
}
