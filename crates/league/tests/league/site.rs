//! The site for players and parents.

use std::collections::BTreeMap;

use league::jiff::Timestamp;
use league::{Outcome, Season, Teams};

use crate::support::{club, schedule, settings};

fn files(season: &Season, options: &str) -> BTreeMap<String, String> {
    let (site, _) = settings(options).site(season, Timestamp::UNIX_EPOCH).unwrap();
    let content = |file| String::from_utf8(site.content(file, &[]).unwrap()).unwrap();
    site.files().iter().map(|file| (file.path.clone(), content(file))).collect()
}

#[test]
fn any_names_give_files_of_their_own_and_links_that_lead_to_them() {
    let names = ["Åland", "Aland", "<b>Bold</b>", "../up", "A/B", "A B", "東京", "大阪", "CON", "index"];
    let files = files(&schedule(&Teams::new(names).unwrap(), "playoffs = 2").unwrap(), "");
    assert_eq!(files.len(), 2 + 2 * names.len());
    for (path, content) in &files {
        let name = path.trim_start_matches("teams/");
        assert!(
            name.chars().all(|letter| letter.is_ascii_alphanumeric() || "-_.".contains(letter)) && name != "con.html"
        );
        assert!(path.ends_with(".ics") || !content.contains("<b>"));
        for link in content.split("href=\"").skip(1).map(|rest| rest.split('"').next().unwrap()) {
            let target = format!("{}{link}", &path[..path.len() - name.len()]).replace("teams/../", "");
            assert!(link.starts_with('#') || files.contains_key(&target), "{link} in {path}");
        }
    }
}

#[test]
fn the_pages_show_the_latest_and_the_next_day_and_a_calendar_has_the_slots() {
    let mut season = schedule(&club(&[4, 4]), "pitch = ['Top', 'Low']\ntime = '09:00,09:45'\nplayoffs = 1").unwrap();
    (0..8).for_each(|index| season.record(index, Outcome::played(2, 1)));
    let files = files(&season, "url = 'https://example.org/league/'");
    let (next, latest) =
        files["index.html"].split_once("Next matches").unwrap().1.split_once("Latest results").unwrap();
    for (part, day) in [(next, "Sat 18 Sep 2027"), (latest, "Sat 11 Sep 2027")] {
        assert!(part.contains(day) && part.matches("<li").count() == 4, "{part}");
    }
    assert!(files["teams/a1.html"].contains("href=\"webcal://example.org/league/teams/a1.ics\""));
    assert!(
        files["teams/a1.ics"].contains("T090000\r\nDTEND:2027") && files["teams/a1.ics"].contains("T103000\r\nSUMMARY")
    );
}

#[test]
fn a_rounds_days_are_in_order_after_a_match_has_moved() {
    let sheet = "round,date,home,away,score\n1,2027-10-23,Ash,Elm,\n1,2027-09-04,Fir,Oak,";
    let season = crate::support::read(sheet, "").unwrap().season;
    let page = league::write::Page::new("", &season, &league::Rules::default()).unwrap();
    let page = crate::output::written(|out| page.write_content(out));
    assert!(page.find("4 Sep").unwrap() < page.find("23 Oct").unwrap());
}
