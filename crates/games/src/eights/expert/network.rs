//! The learned part of `expert`: a small network that rates each choice.
//!
//! The rows that describe a choice are summed and rectified. Two weighted sums of the result give the choice's appeal,
//! which ranks it among the others, and its chance of winning.

use std::sync::LazyLock;

use super::super::{Cards, Move, Position, Suit};
use super::features::{self, Outlook, Rows};
use super::scene::Scene;
use crate::cpu::at_full_speed;

pub const WIDTH: usize = 32;
pub type Row = [f32; WIDTH];

/// The two rows after the features' hold the weights of the outputs.
pub const APPEAL: usize = features::ROWS;
pub const CHANCE: usize = features::ROWS + 1;
pub const ROWS: usize = features::ROWS + 2;

/// Stored weights are multiples of this.
const GRAIN: f32 = 1.0 / 4096.0;

static DUEL: LazyLock<Network> = LazyLock::new(|| Network::from_bytes(include_bytes!("duel.weights")));
static CROWD: LazyLock<Network> = LazyLock::new(|| Network::from_bytes(include_bytes!("crowd.weights")));

pub struct Network {
    pub rows: Vec<Row>,
}

/// A choice as the network sees it.
#[derive(Clone, Copy)]
pub struct Rated {
    pub choice: Move,
    pub appeal: f32,
    /// Of winning.
    pub chance: f32,
    pub rows: Rows,
    pub hidden: Row,
}

impl Network {
    pub fn for_table(position: &Position) -> &'static Network {
        if position.playing.len() == 2 { &DUEL } else { &CROWD }
    }

    /// Reads little-endian 16-bit weights, row by row.
    fn from_bytes(bytes: &[u8]) -> Network {
        let weights: Vec<_> =
            bytes.as_chunks().0.iter().map(|&two| f32::from(i16::from_le_bytes(two)) * GRAIN).collect();
        assert_eq!(weights.len(), ROWS * WIDTH, "the weights were trained for other features");
        Network { rows: weights.as_chunks().0.to_vec() }
    }

    pub fn to_bytes(&self) -> Vec<u8> {
        self.rows.as_flattened().iter().flat_map(|weight| ((weight / GRAIN).round() as i16).to_le_bytes()).collect()
    }

    /// Appends a rating of each choice of the player in turn, and returns the rows that they all share.
    pub fn rate(&self, scene: &Scene, rated: &mut Vec<Rated>) -> Rows {
        at_full_speed(
            #[inline(always)]
            || {
                let outlook = Outlook::of(scene);
                let shared = self.sum([0.0; WIDTH], &outlook.table);
                for choice in choices(&scene.position) {
                    let rows = outlook.describe(&scene.position, choice);
                    let mut hidden = self.sum(shared, &rows);
                    hidden.iter_mut().for_each(|sum| *sum = if *sum > 0.0 { *sum } else { 0.0 });
                    let (appeal, odds) = (dot(&hidden, &self.rows[APPEAL]), dot(&hidden, &self.rows[CHANCE]));
                    rated.push(Rated { choice, appeal, chance: 1.0 / (1.0 + libm::expf(-odds)), rows, hidden });
                }
                outlook.table
            },
        )
    }

    #[inline(always)]
    fn sum(&self, mut sum: Row, rows: &Rows) -> Row {
        for row in rows.iter() {
            add_scaled(&mut sum, &self.rows[row], 1.0);
        }
        sum
    }
}

/// The legal moves that differ in effect: one eight is as good as another.
#[inline(always)]
pub fn choices(position: &Position) -> impl Iterator<Item = Move> + use<> {
    let playable = position.playable();
    let last_card = position.hand().len() == 1;
    let mut plain = if last_card { playable } else { playable - Cards::EIGHTS }.iter();
    let eight = (playable & Cards::EIGHTS).iter().next().filter(|_| !last_card);
    let mut suits = Suit::ALL.into_iter();
    let mut other = (playable.is_empty() || position.may_draw()).then(|| position.draw_or_pass());
    std::iter::from_fn(move || {
        let play = plain.next().map(|card| Move::Play(card, None));
        play.or_else(|| Some(Move::Play(eight?, Some(suits.next()?)))).or_else(|| other.take())
    })
}

/// The move that takes no thought: the only one, or the last card.
#[inline(always)]
pub fn obvious(position: &Position) -> Option<Move> {
    let mut choices = choices(position);
    choices.next().filter(|_| position.hand().len() == 1 || choices.next().is_none())
}

pub fn most_appealing(rated: &[Rated]) -> &Rated {
    rated.iter().max_by(|a, b| a.appeal.total_cmp(&b.appeal)).expect("the player in turn has a move")
}

#[inline(always)]
pub fn add_scaled(sum: &mut Row, row: &Row, scale: f32) {
    for lane in 0..WIDTH {
        sum[lane] += row[lane] * scale;
    }
}

/// Summed in eight lanes, in an order that is the same on every processor.
#[inline(always)]
fn dot(a: &Row, b: &Row) -> f32 {
    let mut lanes = [0.0; 8];
    for (a, b) in a.as_chunks::<8>().0.iter().zip(b.as_chunks::<8>().0) {
        for lane in 0..8 {
            lanes[lane] += a[lane] * b[lane];
        }
    }
    lanes.iter().sum()
}
