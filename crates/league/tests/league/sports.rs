//! Overtime, points a game, tie-breaks on figures, and walkovers in formulas.

use league::{Rules, Tiebreak, TiebreakChoice};
use serde_json::json;

use crate::support::{assert_refused, points, read, settings};

#[test]
fn a_row_counts_overtime_and_points_a_game() {
    let options = "points = [2, 1, 0]\novertime = [2, 1]\nrank-by = 'points-per-game'";
    let sheet = "home,away,score\nA,B,3-2 OT\nB,C,4-0\nB,C,1-0\nD,A,";
    assert_eq!(points(sheet, options), "A 2, B 5, D 0, C 0");
    let table = read(sheet, options).unwrap().season.standings(&settings(options).rules()).unwrap();
    let row = &json!(table)["standings"][1];
    assert_eq!(json!([row["won"], row["lost"], row["overtime_lost"], row["points_per_game"]]), json!([2, 1, 1, 1.667]));
}

#[test]
fn a_super_over_gives_the_win_and_leaves_the_run_rates_level() {
    let sheet = "home,away,score,home_overs,away_overs,winner\nA,B,150-150,20,20,B";
    assert_eq!(points(sheet, "rules = 'cricket'\novers = 20\novertime = [4, 0]"), "B 4, A 0");
}

#[test]
fn a_tiebreak_can_use_any_pair_of_columns() {
    let rows = [["A,C", "12", "6"], ["B,D", "4", "0"], ["E,F", "13", "10"]];
    let sheet = |header: &str, between: &str| {
        format!(
            "home,away,score,{header}\n{}",
            rows.map(|[teams, won, lost]| format!("{teams},2-1,{won}{between}{lost}\n")).concat()
        )
    };
    for sheet in [sheet("Home Legs,Away Legs", ","), sheet("Legs,Legs", ","), sheet("Legs", "-")] {
        for (tiebreak, wanted) in
            [("difference", "A 3, B 3, E 3"), ("scored", "E 3, A 3, B 3"), ("ratio", "B 3, A 3, E 3")]
        {
            assert!(points(&sheet, &format!("tiebreak = '{tiebreak}:Legs'")).starts_with(wanted), "{tiebreak} {sheet}");
        }
    }
    let named = "tiebreak = 'scored:legs'\ncolumns = 'home_legs=x,away_legs=y'";
    assert!(points(&sheet("x,y", ","), named).starts_with("E 3"));
    assert_refused(&sheet("x,y", ","), "tiebreak = 'ratio:legs'", "home_legs and away_legs");
    assert_refused(
        "home,away,score,home_legs,away_legs\nA,B,2-1,6,",
        "tiebreak = 'ratio:legs'",
        "away_legs is missing",
    );
    assert_eq!("Ratio: Legs won".parse::<TiebreakChoice>().unwrap().figure.unwrap(), "legs_won");
    assert!(["wins:legs", "ratio:", "ratio:<b>"].iter().all(|text| text.parse::<TiebreakChoice>().is_err()));
}

#[test]
fn each_tiebreak_has_its_own_figure_and_is_named_with_it() {
    let options = "tiebreak = 'scored:sets,wins,difference:legs'";
    let season = read("home,away,score,sets,legs\nA,C,1-0,2-1,6-5\nB,D,1-0,2-0,9-1", options).unwrap().season;
    let table = serde_json::to_value(season.standings(&settings(options).rules()).unwrap()).unwrap();
    let reason = |place: usize| ["team", "decided_by"].map(|key| table["standings"][place][key].as_str().unwrap());
    assert_eq!([reason(0), reason(2)], [["B", "difference:legs"], ["C", "scored:sets"]]);
    assert_eq!(settings(options).overlay(settings("tiebreak = 'ratio:ends'")).rules().figures(), ["ends"]);

    let mut unnamed = Rules::default();
    unnamed.tiebreaks = vec![Tiebreak::FigureRatio];
    assert!(season.standings(&unnamed).is_err());
}

#[test]
fn a_walkover_earns_what_its_score_would() {
    let a_leg =
        |name: &str| format!("points = [0, 0, 0]\nwalkover = '5-0'\n[[bonus]]\nwhen = '{name} > 0'\npoints = '{name}'");
    for cells in [",,away forfeit", "5,0,walkover"] {
        assert_eq!(points(&format!("home,away,hg,ag,outcome\nA,B,{cells}"), &a_leg("score")), "A 5, B 0");
        assert_eq!(points(&format!("home,away,home_legs,away_legs,outcome\nA,B,{cells}"), &a_leg("legs")), "A 5, B 0");
    }
    assert_eq!(points("home,away,hg,ag,outcome\nA,B,5,2,away forfeit", &a_leg("score")), "A 5, B 2");
    let apart = "home,away,score,home_legs,away_legs,outcome\nA,B,,15,0,away forfeit\nA,C,,,,away forfeit";
    assert_eq!(points(apart, &a_leg("legs")), "A 15, B 0, C 0");
    let notes = read(apart, &a_leg("legs")).unwrap().season.standings(&settings(&a_leg("legs")).rules()).unwrap().notes;
    assert!(notes.contains(&"No points for legs in walkovers that have none entered (1 match).".to_owned()));
    let rugby = "home,away,score,home_tries,away_tries,home_overs,away_overs,outcome\nA,B,,,,,,away forfeit";
    for preset in ["rugby", "cricket"] {
        assert_eq!(points(rugby, &format!("rules = '{preset}'")), "A 4, B 0");
    }
}
