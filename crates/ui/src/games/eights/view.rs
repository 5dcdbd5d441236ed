//! The cards in a snapshot.

use games::cards::{CardSet, Cards};
use games::eights::{Move, View};
use protocol::Seat;

use crate::games::snapshot::GameSnapshot;

pub fn view<'a>(snapshot: &GameSnapshot<'a>) -> Option<&'a View> {
    snapshot.view.as_any().downcast_ref()
}

/// One's own, or anyone's in a replay.
pub fn hand_of(snapshot: &GameSnapshot, seat: Seat) -> Option<Cards> {
    let view = if snapshot.you == Some(seat) { snapshot.view } else { snapshot.all_views.get(seat.index())? };
    view.as_any().downcast_ref::<View>()?.hand
}

/// Whom the last move skipped, in the order of play. Those who have left hold no cards.
pub fn skipped(view: &View) -> Vec<Seat> {
    let Some(first) = view.effects.skipped else { return Vec::new() };
    let seats = view.counts.len();
    let round = (0..seats).map(|steps| (first.index() + if view.reversed { seats - steps } else { steps }) % seats);
    let playing = round.filter(|&seat| view.counts[seat] > 0).filter_map(Seat::new);
    playing.take(1 + usize::from(view.effects.also_skipped)).collect()
}

pub fn legal(snapshot: &GameSnapshot) -> impl Iterator<Item = Move> {
    snapshot.legal.iter().filter_map(|name| name.parse().ok())
}

pub fn is_legal(snapshot: &GameSnapshot, chosen: Move) -> bool {
    legal(snapshot).any(|legal| legal == chosen)
}

pub fn playable(snapshot: &GameSnapshot) -> CardSet {
    legal(snapshot).filter_map(Move::played).map(|(card, _)| card).collect()
}

/// The playable cards with which a suit is named.
pub fn naming(snapshot: &GameSnapshot) -> CardSet {
    legal(snapshot).filter_map(|legal| if let Move::Play(card, Some(_)) = legal { Some(card) } else { None }).collect()
}

pub fn may_call(snapshot: &GameSnapshot) -> bool {
    legal(snapshot).any(|legal| matches!(legal, Move::PlayAndCall(..)))
}

/// Whether nothing fits, and more than one card may have to be drawn.
pub fn may_keep_drawing(snapshot: &GameSnapshot) -> bool {
    snapshot.legal == ["draw"] && view(snapshot).is_some_and(|view| view.debt == 0 && view.draws_left != Some(1))
}
