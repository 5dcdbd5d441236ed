//! Exact figures of a tree, in time that grows with its nodes and not with its cells.

use num_bigint::{BigInt, BigUint};

use super::arena::{Arena, EMPTY, Root, Tree};
use super::leaf::Leaf;
use crate::Bounds;
use crate::geometry::Rect;

impl Tree {
    pub fn population(&self) -> BigUint {
        if self.root.level < 64 {
            return self.fold(|leaf| u128::from(leaf.population()), |four| four.into_iter().sum())[self.root.id].into();
        }
        self.fold(|leaf| BigUint::from(leaf.population()), |four| four.into_iter().sum())[self.root.id].clone()
    }

    /// How many leaves the pattern would take if none were shared.
    pub fn leaf_count(&self) -> u64 {
        self.fold(|_| 1, |four| four.into_iter().fold(0, |sum: u64, count| sum.saturating_add(*count)))[self.root.id]
    }

    pub fn distinct_leaves(&self) -> u64 {
        self.arena.leaves.len() as u64 - 1
    }

    pub fn bounds(&self) -> Option<Bounds> {
        self.arena.bounds(self.root)
    }

    /// Whether every live cell is inside `area`.
    pub fn is_within(&self, area: &Rect) -> bool {
        self.bounds().is_none_or(|bounds| area.covers(&bounds.clamped()))
    }
}

impl Arena {
    pub fn bounds(&self, root: Root) -> Option<Bounds> {
        if root.id == EMPTY {
            return None;
        }
        let west = self.margin(root, [0, 2], [1, 3], |leaf| leaf.live_columns().trailing_zeros());
        let east = self.margin(root, [1, 3], [0, 2], |leaf| leaf.live_columns().leading_zeros());
        let north = self.margin(root, [0, 1], [2, 3], |leaf| leaf.live_rows().next().map_or(32, |(y, _)| y as u32));
        let south =
            self.margin(root, [2, 3], [0, 1], |leaf| leaf.live_rows().next_back().map_or(32, |(y, _)| 31 - y as u32));
        let side = BigUint::from(1u8) << root.level;
        let half = BigInt::from(1u8) << (root.level - 1);
        Some(Bounds {
            width: &side - &west - east,
            height: &side - &north - south,
            x: BigInt::from(west) - &half,
            y: BigInt::from(north) - &half,
        })
    }

    /// The distance from one side of the root to the nearest live cell. `outer` names the children on that side.
    fn margin(&self, root: Root, outer: [usize; 2], inner: [usize; 2], in_leaf: impl Fn(&Leaf) -> u32) -> BigUint {
        let mut margin = BigUint::ZERO;
        let (mut nearest, mut next) = (vec![root.id], Vec::new());
        for level in (Leaf::LEVEL..root.level).rev() {
            let children = |side: [usize; 2]| {
                nearest.iter().flat_map(move |&id| side.map(|child| self.children(id)[child])).filter(|&id| id != EMPTY)
            };
            next.clear();
            next.extend(children(outer));
            if next.is_empty() {
                margin.set_bit(level.into(), true);
                next.extend(children(inner));
            }
            next.sort_unstable();
            next.dedup();
            std::mem::swap(&mut nearest, &mut next);
        }
        margin + nearest.into_iter().map(|id| in_leaf(self.leaf(id))).min().unwrap_or(0)
    }
}
