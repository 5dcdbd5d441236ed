use life::Rule;

#[test]
fn rules_are_read_in_either_notation() {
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
        ("B3/S23:t20", "B3/S23:T20,20"),
        ("B3/S23:P0,68", "B3/S23:P0,68"),
        ("B3/S23:T0,0", "B3/S23"),
    ] {
        assert_eq!(written.parse::<Rule>().unwrap().to_string(), meant);
    }
}

#[test]
fn every_other_rule_is_refused_by_name() {
    let counts =
        ["", "B03/S23", "23/03", "345/2/4", "B2a/S12", "B2/S34H", "B2/S013V", "B39/S23", "B3/B3", "S2/S3", "23"];
    let names = ["LifeHistory", "WireWorld", "Banks-I", "Star", "R5,C0,M1,S34..58,B34..45,NM", "W30", "Bé"];
    let worlds = [":K40*,20", ":C4,4", ":S30", ":T30+7,20", ":T", ":", ":T-4,4", ":T2000000001,4", ":é"];
    let worlds = worlds.map(|world| format!("B3/S23{world}"));
    for rule in counts.into_iter().chain(names).chain(worlds.iter().map(String::as_str)) {
        let message = rule.parse::<Rule>().unwrap_err().to_string();
        assert!(message.contains(&format!("the rule \"{rule}\" is not supported")), "{message}");
    }
}
