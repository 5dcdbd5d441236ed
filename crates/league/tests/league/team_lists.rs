//! Team lists as people save them.

use league::read::{self, Options};

use crate::sheets::utf16;

/// The names joined by bars, and the warnings.
fn list(file: impl AsRef<[u8]>, column: Option<&str>) -> Result<(String, Vec<String>), String> {
    let mut options = Options::default();
    options.column = column.map(str::to_owned);
    let list = read::teams(file.as_ref(), &options).map_err(|why| why.to_string())?;
    Ok((list.teams.names().join("|"), list.warnings.iter().map(ToString::to_string).collect()))
}

#[test]
fn the_same_teams_come_from_a_list_or_a_column() {
    let wanted = Ok(("Otters|Åland, IF|Voles".to_owned(), vec![]));
    for file in [
        "Otters\nÅland, IF\nVoles",
        "\u{feff}\r\n Otters \r\n\r\nA\u{30a}land,\u{a0}IF\r\n\r\nVoles\t\r\n\u{1a}",
        "Otters\r\"Åland, IF\"\rVoles\r",
        "Otters,,\n\"Åland, IF\",,\nVoles,,\n,,\n",
        "Team\nOtters\nÅland, IF\nVoles",
        "Riverside League 2027\n\nTEAMS:\n-----\nOtters\nÅland, IF\nVoles",
        "# Paid up\n1. Otters\n2. Åland, IF\n3. Voles",
        "```\n- Otters\n- Åland, IF\n- Voles\n```",
        "1;Otters\n2;Åland, IF\n3;Voles",
        "Riverside;;\n;;\nName;Team name;Fee\nA;Otters;5\nB;Åland, IF;5\nC;Voles;5\nTotal;;15",
        "sep=,\nNo., Club, Ground\n1, Otters, Park\n2, \"Åland, IF\", Park\n3, Voles, Lane",
        "Timestamp,What is your team name?\n1 May,Otters\n2 May,\"Åland, IF\"\n2 May,Voles",
        "Teams\nid\tteam\n7\tOtters\n8\tÅland, IF\n9\tVoles",
    ] {
        assert_eq!(list(file, None), wanted, "{file}");
        assert_eq!(list(utf16(&format!("\u{feff}{file}"), u16::to_le_bytes), None), wanted, "{file}");
    }
}

#[test]
fn a_name_is_not_mistaken_for_layout() {
    for names in [
        "Smith, A|Jones, B|Brown, C",
        "1. FC Köln|Mainz 05",
        "#1 Fans|\"Lucky\" Strikers|A;B|=SUM(A1)",
        "1|2|3",
        "Otters|Voles|Newts|Players",
    ] {
        assert_eq!(list(names.replace('|', "\n"), None), Ok((names.to_owned(), vec![])));
    }
}

#[test]
fn a_first_line_that_may_be_a_title_draws_a_warning() {
    for (file, names, warning) in [
        ("Riverside League\n\nOtters\nVoles", "Otters|Voles", "taken for a title"),
        ("Our teams\nOtters\nVoles", "Otters|Voles", "taken for a title"),
        ("Riverside\nClub\nOtters", "Riverside|Club|Otters", "if it is a heading"),
        ("Justice League\nOtters\nVoles", "Justice League|Otters|Voles", "counts as a team"),
        ("Riverside\n\nOtters\nVoles", "Riverside|Otters|Voles", "counts as a team"),
        ("Riverside\nTeam\nOtters\nVoles", "Otters|Voles", "taken for a title"),
        ("Otters\nVoles\nOtter", "Otters|Voles|Otter", "misspelling"),
    ] {
        let (read, warnings) = list(file, None).unwrap();
        assert!(read == names && warnings.len() == 1 && warnings[0].contains(warning), "{read} {warnings:?}");
    }
}

#[test]
fn a_column_that_is_not_clear_must_be_named() {
    assert!(list("Otters,Park\nVoles,Lane", None).unwrap_err().contains("--column"));
    assert_eq!(list("Otters,Park\nVoles,Lane", Some("2")).unwrap().0, "Park|Lane");
    assert_eq!(list("Ground,First XI\nPark,Otters\nLane,Voles", Some("first xi")).unwrap().0, "Otters|Voles");
    assert!(list("Otters\nVoles", Some("Side")).unwrap_err().contains("no column"));
}

#[test]
fn a_faulty_list_is_refused_with_its_line_and_cause() {
    let why = list("Otters\nHerons\n\n otters \nVoles", None).unwrap_err();
    assert!(why.starts_with("line 4: \"otters\" is listed twice") && why.ends_with("line 1"), "{why}");
    assert!(list(format!("Otters\n{}", "x".repeat(101)), None).unwrap_err().starts_with("line 2"));
    assert!(list("Otters, Herons, Voles", None).unwrap_err().contains("one line"));
    assert!(list("Otters", None).unwrap_err().contains("only team"));
    assert!(list(" \n", None).unwrap_err().contains("empty"));
    assert!(list("{\\rtf1\\ansi Otters\\\nVoles}", None).unwrap_err().contains("rich text"));
}

#[test]
fn a_bye_in_the_list_is_no_team() {
    let list = read::teams(b"Otters\nVoles\nNewts\nBYE", &Options::default()).unwrap();
    assert_eq!((list.teams.names().len(), list.warnings.len()), (3, 1));
}

#[test]
fn a_list_without_its_column_of_teams_is_refused() {
    for list in ["Captain\nAnn\nBob", "Division\nNorth\nSouth", "Coach,Email\nAnn,a@example.org\nBob,b@example.org"] {
        let refusal = league::read::teams(list.as_bytes(), &Default::default()).unwrap_err();
        assert!(refusal.message.contains("no column of teams"), "{refusal}");
    }
}

#[test]
fn a_first_team_that_is_named_like_a_heading_is_a_team() {
    for list in ["Captains\nRovers\nUnited", "Mobile\nBirmingham\nHuntsville"] {
        assert!(league::read::teams(list.as_bytes(), &Default::default()).is_ok(), "{list}");
    }
}
