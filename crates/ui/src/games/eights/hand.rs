//! A hand of any size in the room that there is: side by side, overlapping, in tiers, and at worst as chips.

use games::cards::{Card, Cards};
use ratatui::layout::{Rect, Size};

use crate::shell::{Canvas, RectExt};
use crate::widgets::cards::{self, CardLook};

/// The columns and rows of a card that show its rank and suit.
const CORNER: u16 = 3;
const CHIP: u16 = 4;

/// Returns where each card lies, the topmost last.
pub fn draw(
    canvas: &mut Canvas,
    area: Rect,
    size: Size,
    hand: Cards,
    look: impl Fn(Card) -> CardLook,
) -> Vec<(Rect, Card)> {
    let mut hand: Vec<_> = hand.iter().map(|card| (card, look(card))).collect();
    // The cursor is on one twin only.
    if let Some((_, twin)) = hand.iter_mut().filter(|(_, look)| *look == CardLook::Selected).nth(1) {
        *twin = CardLook::Playable;
    }
    let abreast = area.width.saturating_sub(size.width) / CORNER + 1;
    let tiers = (hand.len() as u16).div_ceil(abreast);
    if tiers == 0 {
        return Vec::new();
    } else if tiers * CORNER > area.height {
        return draw_chips(canvas, area, &hand);
    }

    let abreast = hand.len().div_ceil(tiers.into());
    let step = (area.width.saturating_sub(size.width) / (abreast as u16 - 1).max(1)).min(size.width + 1);
    let fan = area.middle(step * (abreast as u16 - 1) + size.width, area.height);
    let can_rise = tiers == 1 && area.height > CORNER;
    let mut places = Vec::new();
    for (index, &(card, look)) in hand.iter().enumerate() {
        let lowered = can_rise && !matches!(look, CardLook::Playable | CardLook::Selected);
        let (x, y) = ((index % abreast) as u16 * step, (index / abreast) as u16 * CORNER + u16::from(lowered));
        let place = Rect::new(fan.x + x, fan.y + y, size.width, size.height).intersection(area);
        cards::face(canvas, place, size, card, look);
        places.push((place, card));
    }
    places
}

fn draw_chips(canvas: &mut Canvas, area: Rect, hand: &[(Card, CardLook)]) -> Vec<(Rect, Card)> {
    let fits = |step: u16| usize::from(area.width / step * area.height) >= hand.len();
    let step = if fits(CHIP + 1) { CHIP + 1 } else { CHIP };
    let places =
        area.rows().flat_map(|row| (0..row.width / step).map(move |x| Rect::new(row.x + x * step, row.y, CHIP, 1)));
    let chips = places.zip(hand).map(|(place, &(card, look))| {
        canvas.line(place, cards::chip(canvas.theme, card, look));
        (place, card)
    });
    chips.collect()
}
