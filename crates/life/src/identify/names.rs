//! What people call the common objects. A name is only a label for an apgcode that has been worked out.

use crate::{Pattern, Rule, Universe};

const NAMES: &[(&str, &str)] = &[
    ("xs4_33", "block"),
    ("xs4_252", "tub"),
    ("xs5_253", "boat"),
    ("xs6_696", "beehive"),
    ("xs6_356", "ship"),
    ("xs6_25a4", "barge"),
    ("xs6_39c", "aircraft carrier"),
    ("xs6_bd", "snake"),
    ("xs7_2596", "loaf"),
    ("xs7_25ac", "long boat"),
    ("xs7_178c", "eater 1"),
    ("xs7_3lo", "long snake"),
    ("xs8_6996", "pond"),
    ("xs8_69ic", "mango"),
    ("xs8_25ak8", "long barge"),
    ("xs8_35ac", "long ship"),
    ("xs8_3pm", "shillelagh"),
    ("xs8_178k8", "tub with tail"),
    ("xs8_312ko", "canoe"),
    ("xs9_31ego", "integral sign"),
    ("xs9_4aar", "hat"),
    ("xs9_178ko", "trans-boat with tail"),
    ("xs9_178kc", "cis-boat with tail"),
    ("xs9_25ako", "very long boat"),
    ("xs10_g8o652z01", "boat-tie"),
    ("xs10_35ako", "very long ship"),
    ("xs10_69ar", "loop"),
    ("xs10_32qr", "block on table"),
    ("xs10_178kk8", "beehive with tail"),
    ("xs11_g0s453z11", "elevener"),
    ("xs11_g8o652z11", "boat tie ship"),
    ("xs12_g8o653z11", "ship-tie"),
    ("xs12_raar", "table on table"),
    ("xs12_330f96", "block on cap"),
    ("xs14_g88m952z121", "half-bakery"),
    ("xs14_69bqic", "paperclip"),
    ("xs14_g88b96z123", "big S"),
    ("xs14_6970796", "cis-mirrored bun"),
    ("xs14_j1u066z11", "block on dock"),
    ("xs14_69bo8a6", "fourteener"),
    ("xs15_354cgc453", "moose antlers"),
    ("xs16_g88m996z1221", "bipond"),
    ("xs16_j1u0696z11", "beehive on dock"),
    ("xs16_69egmiczx1", "scorpion"),
    ("xs17_2ege1ege2", "twin hat"),
    ("xs18_rhe0ehr", "dead spark coil"),
    ("xp2_7", "blinker"),
    ("xp2_7e", "toad"),
    ("xp2_318c", "beacon"),
    ("xp2_2a54", "clock"),
    ("xp2_31ago", "bipole"),
    ("xp2_rhewehr", "spark coil"),
    ("xp3_co9nas0san9oczgoldlo0oldlogz1047210127401", "pulsar"),
    ("xp4_37bkic", "mold"),
    ("xp5_idiidiz01w1", "octagon 2"),
    ("xp8_gk2gb3z11", "figure eight"),
    ("xp14_j9d0d9j", "tumbler"),
    ("xp15_4r4z4r4", "pentadecathlon"),
    ("xq4_153", "glider"),
    ("xq4_6frc", "lightweight spaceship"),
    ("xq4_27dee6", "middleweight spaceship"),
    ("xq4_27deee6", "heavyweight spaceship"),
    ("xq7_3nw17862z6952", "loafer"),
    ("xq10_o5995ozes88sezw33", "copperhead"),
];

/// The names are Life's. Under another rule an object has its name if its next generation is as in Life.
pub(super) fn common_name(apgcode: &str, rule: Rule) -> Option<&'static str> {
    let (_, name) = NAMES.iter().find(|(known, _)| *known == apgcode)?;
    let next = |rule| {
        let mut universe = Universe::new(&apgcode.parse::<Pattern>().ok()?.with_rule(rule).ok()?);
        universe.advance(&1u8.into()).ok().map(|()| universe.pattern().tree.cells())
    };
    (rule == Rule::LIFE || next(rule) == next(Rule::LIFE)).then_some(name)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_named_code_is_that_of_one_object() {
        for &(apgcode, name) in NAMES {
            let identity = apgcode.parse::<Pattern>().unwrap().identify(1 << 10, Default::default(), |_| true);
            assert_eq!(identity.apgcode.as_deref(), Some(apgcode), "{name}");
            let census = identity.census.unwrap();
            assert_eq!(Vec::from_iter(census.iter().map(|tally| (tally.name, tally.count))), [(Some(name), 1)]);
        }
    }
}
