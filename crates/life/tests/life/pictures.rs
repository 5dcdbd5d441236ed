use life::{BigInt, Error, Pattern, Rule, Window};

use crate::naive::Naive;
use crate::{GLIDER, after, corner, parse, two_to};

#[test]
fn each_pixel_has_the_share_of_its_cells_that_live() {
    let mut rng = fastrand::Rng::with_seed(1);
    let cells = Naive::random(&mut rng, [0, 0]).soup(&mut rng, 9, -20, 90);
    let pattern = Pattern::from_cells(Rule::LIFE, cells.clone()).unwrap();
    for scale in 0..10 {
        let window = Window { x: (-7).into(), y: (-5).into(), width: 13, height: 9, scale };
        for (at, density) in (0..).zip(pattern.densities(&window)) {
            let inside = cells.iter().filter(|&&(x, y)| (x >> scale, y >> scale) == (at % 13 - 7, at / 13 - 5)).count();
            assert_eq!(density * (1 << (2 * scale)) as f32, inside as f32, "pixel {at} at scale {scale}");
        }
    }
}

#[test]
fn a_glider_far_away_shows_at_every_scale() {
    let far = after(&parse(GLIDER), two_to(700));
    let (x, y) = corner(&far);
    for scale in [0, 3, 64, 690, 699, 900] {
        let window = Window { x: (&x >> scale) - 1, y: (&y >> scale) - 1, width: 4, height: 4, scale };
        let lit = far.densities(&window).into_iter().filter(|&density| density > 0.0).count();
        assert_eq!(lit, if scale == 0 { 5 } else { 1 });
    }
}

#[test]
fn cells_can_be_toggled_anywhere_in_the_world() {
    let (glider, x, y) = (parse(GLIDER), -BigInt::from(two_to(90)) - 7, BigInt::from(33));
    let edited = glider.toggled(&x, &y).unwrap();
    assert!(edited.is_alive(&x, &y) && !glider.is_alive(&x, &y));
    assert_eq!(edited.toggled(&x, &y).unwrap(), glider);

    let walled = parse("x = 1, y = 1, rule = B3/S23:P8,8\no!");
    assert!(matches!(walled.toggled(&4.into(), &0.into()), Err(Error::OutsideWorld(_))));
}
