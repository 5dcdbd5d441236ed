use life::{Edges, Error, Format, Rule};

use crate::naive::Naive;
use crate::{after, corner, parse};

const LIFE_AS_MAP: &str = "MAPARYXfhZofugWaH7oaIDogBZofuhogOiAaIDogIAAgAAWaH7oaIDogGiA6ICAAIAAaIDogIAAgACAAIAAAAAAAA";

#[test]
fn rules_are_read_in_any_notation_and_written_as_golly_writes_them() {
    for (written, meant) in [
        ("b3/s23", "B3/S23"),
        ("23/36", "B36/S23"),
        ("S245/B368", "B368/S245"),
        ("B63S32", "B36/S23"),
        ("B2/S", "B2/S"),
        ("/2", "B2/S"),
        ("B234", "B234/S"),
        (" B3 / S23 ", "B3/S23"),
        ("Life", "B3/S23"),
        ("23/03", "B03/S23"),
        ("B2nic/S", "B2cin/S"),
        ("B2ceikn_S12", "B2-a/S12"),
        ("B4-qjrtwz/S", "B4aceikny/S"),
        ("B2aceikn3/S", "B23/S"),
        ("B2-3/S", "B23/S"),
        ("B2-aceikn3/S7c", "B3/S7c"),
        ("34/2h", "B2/S34H"),
        ("b2/s013v", "B2/S013V"),
        ("w110", "W110"),
        (&format!("{LIFE_AS_MAP}=="), LIFE_AS_MAP),
        ("MAPeHh4eA:T9", "MAPeHh4eA:T9,9"),
        ("LifeHistory", "B3/S23"),
        ("B36/S23History:S30", "B36/S23:S30"),
        ("B2-a/S12super", "B2-a/S12"),
        ("B3/S23:t20", "B3/S23:T20,20"),
        ("B3/S23:P0,68", "B3/S23:P0,68"),
        ("B3/S23:T0,0", "B3/S23"),
        ("B3/S23:T30+37,20", "B3/S23:T30+7,20"),
        ("B3/S23:T30,20-2", "B3/S23:T30,20-2"),
        ("B3/S23:K10,20", "B3/S23:K10,20*"),
        ("B3/S23:K30*-5,20", "B3/S23:K30*+1,20"),
        ("B3/S23:K30,21*+1", "B3/S23:K30,21*"),
        ("B3/S23:c4", "B3/S23:C4,4"),
    ] {
        assert_eq!(written.parse::<Rule>().unwrap().to_string(), meant);
        assert_eq!(written.parse::<Rule>().unwrap(), meant.parse().unwrap());
    }
}

#[test]
fn every_other_rule_is_refused_by_name() {
    let counts =
        ["", "345/2/4", "B1a/S", "B5z/S", "B2a/S1H", "B7/SH", "B5/SV", "Ba/S", "B39/S23", "B3/B3", "S2/S3", "23"];
    let names =
        ["History", "WireWorld", "Banks-I", "Star", "R5,C0,M1,S34..58,B34..45,NM", "W31", "W256", "MAPAB", "Bé"];
    let sizes = [":T", ":", ":T-4,4", ":T2000000001,4", ":é", ":K0,4", ":S4,5"];
    let seams = [":T4*,4", ":T4+1,4+1", ":T4+1,0", ":P4+1,4", ":K4*,4*", ":K4+1,4*", ":C4+1,4", ":T4+,4"];
    let worlds: Vec<_> = sizes.iter().chain(&seams).map(|world| format!("B3/S23{world}")).collect();
    for rule in counts.into_iter().chain(names).chain(worlds.iter().map(String::as_str)) {
        let message = rule.parse::<Rule>().unwrap_err().to_string();
        assert!(message.contains(&format!("the rule \"{rule}\" is not supported")), "{message}");
    }
    let of_a_table = "Turmite_0N21".parse::<Rule>().unwrap_err().to_string();
    assert!(of_a_table.contains("only rules of two states"), "{of_a_table}");
}

#[test]
fn a_count_gives_life_only_if_all_of_its_arrangements_do() {
    let rule: Rule = "B2a3/S12:K9,8".parse().unwrap();
    assert_eq!([2, 3, 9].map(|count| rule.lives(false, count)), [false, true, false]);
    assert_eq!(rule.edges(), Some(Edges::KleinBottle));
}

/// The populations are those of bgolly 3.3.
#[test]
fn a_soup_goes_as_it_does_in_golly() {
    for (rule, population) in [
        ("B2ce3aijr4cekqt5ajk6a/S1e2ak3-cnq4inwz5ry6ein7c", 120u32),
        ("B2ak3cenqy4aijrw5-ajk6ci7e/S2-ak3cq4ay5ci6ck", 1500),
        ("B3/S234t", 27),
        ("B245/S3H", 7),
        ("B2/S013V", 19),
        ("MAPeHh4eA", 1050),
        ("MAPFgFoF2gXgH5oF4B+gH4A6A", 4),
        ("W30", 2089),
        ("B013568/S01", 117),
        ("B0123478/S01234678", 30),
        ("B0124-k/S1c25:P20,9", 0),
        ("B35/S23:T12+5,9", 14),
        ("B35/S23:T12,9-2", 33),
        ("B35/S23:K12*+1,9", 31),
        ("B35/S23:K12,9*", 16),
        ("B35/S23:C12,9", 0),
        ("B35/S23:S11", 1),
    ] {
        let soup = parse(&format!("x = 8, y = 6, rule = {rule}\nob2o2b2o$b3obo$2o2b3o$obobo2bo$b2o3b2o$3obob2o!"));
        assert_eq!(after(&soup, 51u8).population(), population.into(), "{rule}");
    }
}

/// A rule that copies one of its inputs moves a lone cell. The moves are those of bgolly 3.3, from the first input on.
#[test]
fn a_map_rule_has_its_inputs_in_the_order_of_golly() {
    let moore = [(1, 1), (0, 1), (-1, 1), (1, 0), (0, 0), (-1, 0), (1, -1), (0, -1), (-1, -1)];
    let hexagonal = [(0, -1), (-1, -1), (1, 0), (0, 0), (-1, 0), (1, 1), (0, 1)];
    let von_neumann = [(0, 1), (1, 0), (0, 0), (-1, 0), (0, -1)];
    for moves in [&moore[..], &hexagonal, &von_neumann] {
        for (bit, &(x, y)) in moves.iter().rev().enumerate() {
            let name = Naive::mapping((0..1 << moves.len()).map(|inputs| inputs >> bit & 1 == 1).collect()).rule();
            let cell = parse(&format!("x = 1, y = 1, rule = {name}\no!"));
            assert_eq!(corner(&after(&cell, 1u8)), (x.into(), y.into()), "{name}");
            assert_eq!(format!("{}:P0,0", cell.rule()), name);
        }
    }
}

#[test]
fn a_strobing_pattern_goes_on_from_the_generation_in_its_file() {
    let glider = |generation| parse(&format!("#CXRLE Gen={generation}\nx = 3, y = 3, rule = B03/S23\nbo$2bo$3o!"));
    assert_eq!([0, 1].map(|generation| after(&glider(generation), 2u8).population()), [6u8.into(), 9u8.into()]);

    let [even, odd] = [2, 3].map(|generation| glider(generation).write(Format::Grid, Vec::new()));
    assert!(even.is_ok() && matches!(odd, Err(Error::OddGeneration(_))), "a grid has no place for the generation");
}
