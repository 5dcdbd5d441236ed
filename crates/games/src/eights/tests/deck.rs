//! The sealed deck, against values that were worked out with Python's `hashlib`.

use super::*;

const SECRET: &str = "0123456789abcdef0123456789abcdef0123456789abcdef0123456789abcdef";
const PACK: &str = "KS 2C 3H QS QC AH 4H 5H QH 2D 9D 7D JC 5D 2S 7C 8C JD 6D 6C 10H 4C QD 10C 8S 6H AD 2H AS 7H JS JH \
                    KD 3D 5C 3C 3S 10S 9H 7S 9C 4D AC 9S 4S 5S 6S 10D KC KH 8H 8D";

fn secret() -> Secret {
    SECRET.parse().unwrap()
}

#[test]
fn the_seal_is_the_hash_of_the_secrets_digits() {
    assert_eq!(secret().seal(), "a8ae6e6ee929abea3afcfc5258c8ccd6f85273e0d4626d26c7279f3250f77c8e");
}

#[test]
fn a_derived_secret_stays_the_same_so_that_a_seed_names_its_deals() {
    assert_eq!(Secret::derive(1, 2).reveal(), "c9ecc9cde4ee200b1894c73e8ef525d32f1240bc344132ffaca1f0fa775aae70");
}

#[test]
fn a_secret_has_one_spelling_and_stays_out_of_logs() {
    for wrong in [&SECRET.to_uppercase(), &SECRET[1..], &format!("{SECRET}0"), ""] {
        assert!(wrong.parse::<Secret>().is_err(), "{wrong}");
    }
    assert!(!format!("{:?}", Eights::new(2, &Options::default(), &secret())).contains("0123"));
}

#[test]
fn cards_are_dealt_one_at_a_time_from_the_sealed_pack() {
    let game = Eights::new(2, &Options::default(), &secret());
    assert_eq!((game.held(0), game.held(1)), (cards("KS 3H QC 4H QH"), cards("2C QS AH 5H 2D")));
    assert_eq!(game.view(None).top.name(), "9D");
    assert!(listed(PACK).skip(11).eq(game.stock_cards()));
}

#[test]
fn a_reshuffle_is_ordered_by_the_secret_and_its_number() {
    for (time, order) in [(1, "QH 5S AS 3D 10H KC"), (2, "5S AS QH 3D 10H KC"), (12, "KC 3D QH 10H 5S AS")] {
        let mut game = table("9H", &["KS", "KD"]).stock("3C").buried("AS 5S 10H QH 3D KC").rules("reshuffle=true");
        (game.secret, game.position.reshuffles) = (secret(), time - 1);
        assert!(listed(order).eq(game.after("draw").stock_cards()), "reshuffle {time}");
    }
}

#[test]
fn a_twin_has_a_place_of_its_own_in_the_sealed_deck() {
    let game = Eights::new(2, &options("packs=2 short_pack=true"), &secret());
    assert_eq!(game.held(0), cards("KS QC AH 9S 9D"));
    assert!(game.stock_cards().ends_with(&listed("8S AH QS AC 9S QH 10D KC QD KH 8H 7C KC 8D").collect::<Vec<_>>()));

    let mut game = table("9H", &["KS", "KD"]).stock("3C").buried("AS AS 10H QH QH KC").rules("packs=2 reshuffle=true");
    game.secret = secret();
    assert!(listed("QH AS AS 10H QH KC").eq(game.after("draw").stock_cards()));
}

#[test]
fn eights_that_are_turned_up_go_to_the_bottom_of_the_stock() {
    struct EightsAfterTheDeal;
    impl Shuffle for EightsAfterTheDeal {
        fn shuffle(&mut self, pack: &mut [Card], _time: u8) {
            for (place, card) in (10..).zip(listed("8S 8D 4C")) {
                pack.swap(place, pack.iter().position(|&held| held == card).unwrap());
            }
        }
    }
    let game = Eights { position: Position::deal(2, HouseRules::default(), &mut EightsAfterTheDeal), secret: secret() };
    assert_eq!(game.view(None).top.name(), "4C");
    assert!(game.stock_cards().ends_with(&listed("8S 8D").collect::<Vec<_>>()));
    assert!(game.census().into_iter().eq(CardSet::PACK.iter()));
}

#[test]
fn the_fast_shuffle_puts_every_card_in_every_place_equally_often() {
    const EACH: usize = 400;
    let (pack, rng): (Vec<_>, _) = (CardSet::PACK.iter().collect(), &mut Rng::with_seed(1));
    for size in [2, 7, 52] {
        let mut seen = vec![0.0; size * size];
        for _ in 0..EACH * size {
            let mut order = pack[..size].to_vec();
            Shuffle::shuffle(rng, &mut order, 0);
            for (place, card) in order.iter().enumerate() {
                seen[place * size + pack.binary_search(card).unwrap()] += 1.0;
            }
        }
        let chi_square: f64 = seen.iter().map(|count: &f64| (count - EACH as f64).powi(2) / EACH as f64).sum();
        assert!(chi_square < (size * size + 6 * size) as f64, "{chi_square} for {size} cards");
    }
}
