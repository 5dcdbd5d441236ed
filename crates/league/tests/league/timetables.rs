//! Pitches and times, judged by a referee that shares no code with the search.

use std::collections::HashMap;

use league::{Match, Season};

use crate::support::{clashes_in, club, csv, read, schedule};

struct Demands {
    pitches: usize,
    /// In minutes from midnight.
    times: Vec<i64>,
    length: i64,
    rest: i64,
    groups: Vec<[String; 2]>,
}

impl Demands {
    fn toml(&self) -> String {
        let pitches: Vec<_> = (1..=self.pitches).map(|number| format!("Pitch {number}")).collect();
        let times: Vec<_> = self.times.iter().map(|time| format!("{:02}:{:02}", time / 60, time % 60)).collect();
        let Self { length, rest, groups, .. } = self;
        format!(
            "pitch = {pitches:?}\ntime = {times:?}\nduration = {length}\nrest = {rest}\nnot-together = {groups:?}\n"
        )
    }

    fn referee(&self, season: &Season) {
        let start = |each: &Match| {
            let (kickoff, time) = (each.kickoff.unwrap(), each.kickoff.unwrap().time.unwrap());
            let minute = i64::from(time.hour()) * 60 + i64::from(time.minute());
            assert!(self.times.contains(&minute));
            league::jiff::civil::date(2027, 1, 1).duration_until(kickoff.date).as_mins() + minute
        };
        let matches: Vec<_> = season.matches().map(|each| (each, start(&each))).collect();
        for (place, (one, first)) in matches.iter().enumerate() {
            assert!((1..=self.pitches).any(|number| one.venue == Some(&format!("Pitch {number}"))));
            for (other, second) in &matches[..place] {
                let has = |each: &Match, team: &str| each.home == team || each.away == team;
                let shares_coach = |[a, b]: &[String; 2]| has(one, a) && has(other, b) || has(one, b) && has(other, a);
                let gap = first - second;
                if has(other, one.home) || has(other, one.away) {
                    assert!(gap.abs() >= self.length + self.rest, "no rest: {one:?} {other:?}");
                } else if one.venue == other.venue || self.groups.iter().any(shares_coach) {
                    assert!(gap.abs() >= self.length, "at once: {one:?} {other:?}");
                }
                if one.playoff.is_some() && other.round < one.round {
                    assert!(gap >= self.length + self.rest, "too early: {one:?} {other:?}");
                }
            }
        }
    }

    /// Takes the first remedy that a refusal offers.
    fn follow(&mut self, refusal: &str) {
        let remedy = refusal.split_once("would be enough:").unwrap_or_else(|| panic!("{refusal}")).1;
        let remedy = remedy.trim_start_matches([' ', '\n', '-']).lines().next().unwrap();
        let words: Vec<_> = remedy.split([' ', ',', '.']).collect();
        let before =
            |word: &str| words.iter().position(|each| *each == word).map(|at| words[at - 1].parse().unwrap_or(1));
        self.pitches = before("pitches").unwrap_or(self.pitches);
        let step = self.times.get(1).map_or(self.length, |second| second - self.times[0]);
        (0..before("more").unwrap_or(0)).for_each(|_| self.times.push(self.times.last().unwrap() + step));
    }
}

#[test]
fn random_clubs_get_a_timetable_that_keeps_every_demand_or_a_remedy_that_works() {
    let (mut random, mut refused) = (fastrand::Rng::with_seed(20), 0);
    for seed in 0..40 {
        let sizes: Vec<_> = (0..random.usize(1..4)).map(|_| random.usize(3..7)).collect();
        let (teams, is_one_day, step) = (club(&sizes), random.bool(), random.i64(15..=20));
        let mut pair = || random.choose_multiple(teams.names().to_vec(), 2).try_into().unwrap();
        let groups = (0..seed % 3).map(|_| pair()).collect();
        let mut demands = Demands {
            pitches: random.usize(1..5),
            times: (0..if is_one_day { random.i64(8..24) } else { random.i64(1..6) })
                .map(|place| 360 + place * step)
                .collect(),
            length: random.choice([10, step, step, step + 5]).unwrap(),
            rest: random.choice([0, 5, step]).unwrap(),
            groups,
        };
        let (legs, every) = if is_one_day { (1, 0) } else { (2, 7) };
        let playoffs = random.choice([0, 2, 3]).unwrap();
        let draw = |demands: &Demands| {
            schedule(
                &teams,
                &format!("{}seed = {seed}\nlegs = {legs}\nevery = {every}\nplayoffs = {playoffs}", demands.toml()),
            )
        };
        let season = draw(&demands).unwrap_or_else(|refusal| {
            refused += 1;
            demands.follow(&refusal);
            draw(&demands).unwrap_or_else(|again| panic!("{refusal}\n{again}"))
        });
        let pairs: usize = sizes.iter().map(|size| size * (size - 1) / 2).sum();
        assert_eq!(season.matches().len(), pairs * legs + (playoffs * sizes.len()).saturating_sub(1));
        demands.referee(&season);

        let again = read(csv(&season), "").unwrap();
        assert_eq!((csv(&again.season), again.warnings), (csv(&season), vec![]));
        assert_eq!(clashes_in(&again.season, &demands.toml()), [""; 0], "{}", csv(&season));
    }
    assert!((5..35).contains(&refused), "{refused} were refused");
}

#[test]
fn early_and_late_times_are_shared_out() {
    let options = "pitch = ['1', '2', '3']\ntime = '09:00..12:00/60'\nnot-together = ['A1,B1', 'A2,B2,C2']";
    let season = schedule(&club(&[8, 8, 8]), options).unwrap();
    for hour in [9, 12] {
        let mut counts = HashMap::<&str, u32>::new();
        let at_that_hour = season.matches().filter(|each| each.kickoff.unwrap().time.unwrap().hour() == hour);
        at_that_hour.flat_map(|each| [each.home, each.away]).for_each(|team| *counts.entry(team).or_default() += 1);
        assert!(counts.len() == 24 && counts.values().all(|count| (3..=4).contains(count)), "{counts:?}");
    }
}

#[test]
fn a_tournament_with_no_slot_to_spare_still_rests_every_team() {
    let demands = Demands {
        pitches: 1,
        times: (0..15).map(|place| 540 + 20 * place).collect(),
        length: 20,
        rest: 20,
        groups: vec![],
    };
    demands.referee(&schedule(&club(&[6]), &(demands.toml() + "legs = 1\nevery = 0")).unwrap());
}

#[test]
fn a_refusal_names_the_obstacle_and_what_would_be_enough() {
    let day = "legs = 1\nevery = 0\n";
    for (sizes, options, words) in [
        (
            &[8, 8, 10][..],
            "pitch = ['1', '2', '3']\ntime = '09:00..12:00/60'".to_owned(),
            &["13 matches need 13 slots, and there are 12", "4 pitches", "one more time, at 13:00"][..],
        ),
        (
            &[4, 4],
            "pitch = ['1', '2', '3', '4']\ntime = '09:00'\nduration = 60\nnot-together = 'A1,B1'".to_owned(),
            &["A1 and B1 are not to play together", "at 10:00", "letting A1 and B1 play at the same time"],
        ),
        (
            &[4],
            format!("{day}pitch = ['1', '2']\ntime = '09:00..10:30/30'\nrest = 30"),
            &["has 3 matches of 30 minutes with a rest of 30", "at 11:00", "no rest"],
        ),
        (
            &[4],
            format!("{day}pitch = '1'\ntime = '09:00..11:30/30'\nrest = 30"),
            &["no timetable was found", "2 pitches"],
        ),
        (
            &[4],
            format!("{day}pitch = ['1', '2', '3']\ntime = '09:00..10:00/30'\nplayoffs = 2"),
            &["play-offs", "at 10:30"],
        ),
        (&[4], "pitch = '1'".to_owned(), &["kick-off times"]),
        (&[4, 1], String::new(), &["B1 is the only team"]),
    ] {
        let refusal = schedule(&club(sizes), &options).unwrap_err();
        assert!(words.iter().all(|words| refusal.contains(words)), "{refusal}");
    }
}
