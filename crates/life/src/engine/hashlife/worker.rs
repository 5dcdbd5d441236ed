//! How one thread finds the values of a memoised function of squares.
//!
//! It goes down the tree with a batch of squares of one level at a time. Looking up a square means waiting for memory,
//! and the waits of a batch overlap.
//!
//! All threads start at the root. A thread claims the squares that it works on, and the others take what is left first.
//! If the claimed ones are still not done after that they go into them too, and find work further down. So no thread
//! ever waits, and since a square has only one result it does not matter who computes it.

use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering::Relaxed};

use super::stack::{List, Stack};
use crate::engine::context::Work;
use crate::kernel::{Kernel, Scratch};
use crate::tree::{EMPTY, Id, Leaf, MemoKind, StoreHandle};

pub(super) const WORK_PER_NODE: Work = 120;

/// Computes a function of some distinct nodes of a level, and has the worker remember the values. `None` is a pause.
pub(super) type Compute<'a> = fn(&mut Worker<'a>, List, u32) -> Option<()>;

/// Which nodes of a list a thread computes.
#[derive(Clone, Copy, PartialEq)]
enum Pick {
    /// It claims them, which also keeps a node that is listed twice from being computed twice.
    Unclaimed,
    Unknown,
}

#[derive(Clone, Copy, Default)]
pub(crate) struct WorkCounters {
    pub work: Work,
    /// The part of `work` that was done by the kernel.
    pub block_work: Work,
    /// The squares whose two layers could be advanced each by itself.
    pub separated: u64,
}

/// What the threads of one slice of work have in common.
pub(super) struct Task<'a> {
    pub kernel: &'a Kernel,
    /// The jump is of 2^`step` generations.
    pub step: u32,
    pub budget: Work,
    /// The most nodes in a batch.
    pub batch: usize,
    /// Set by the first thread that ends or pauses.
    pub should_stop: AtomicBool,
    /// The threads that are in a batch of another's, looking for work.
    pub followers: AtomicUsize,
}

pub(super) struct Worker<'a> {
    pub store: StoreHandle<'a>,
    pub task: &'a Task<'a>,
    /// Threads that go through a list in opposite orders meet less often.
    goes_backwards: bool,
    /// Whether it is counted in [`Task::followers`], as all threads but the first are at the start.
    is_following: bool,
    /// Where the function that it is computing keeps its values.
    pub memo_kind: MemoKind,
    pub counters: WorkCounters,
    /// What it holds at a pause is still needed, and must not be lost.
    pub stack: Stack,
    /// The places in their lists of the nodes whose values are being computed.
    places: Stack,
    /// The children of the nodes that are about to be looked up.
    pub keys: Vec<[Id; 4]>,
    /// Likewise, leaves.
    pub leaves: Vec<Leaf>,
    /// What the kernel is about to advance.
    pub blocks: Vec<[&'a Leaf; 4]>,
    pub scratch: Scratch,
    /// A leaf that StreamLife needs all the time, or [`EMPTY`] before the first.
    pub paths_of_empty_space: Id,
}

/// Sets `keys` to those that `of` gives for each item.
#[inline(always)]
pub(super) fn set_keys<T, const N: usize>(
    keys: &mut Vec<[Id; 4]>,
    items: impl IntoIterator<Item = T, IntoIter: ExactSizeIterator>,
    of: impl Fn(T) -> [[Id; 4]; N],
) {
    let items = items.into_iter();
    keys.resize(items.len() * N, [EMPTY; 4]);
    keys.as_chunks_mut().0.iter_mut().zip(items).for_each(|(keys, item)| *keys = of(item));
}

impl<'a> Worker<'a> {
    pub fn new(store: StoreHandle<'a>, task: &'a Task<'a>, thread: usize) -> Self {
        let (counters, stack, places, keys, leaves, blocks, scratch) = Default::default();
        Self {
            store,
            task,
            goes_backwards: thread % 2 == 1,
            is_following: thread > 0,
            memo_kind: MemoKind::Result,
            counters,
            stack,
            places,
            keys,
            leaves,
            blocks,
            scratch,
            paths_of_empty_space: EMPTY,
        }
    }

    pub fn list_of(&mut self, id: Id) -> List {
        self.stack.push(1, |_, new| new[0] = id)
    }

    /// What a node's memo is marked with when its value is the one wanted now.
    #[inline(always)]
    fn stamp(&self, level: u32) -> u16 {
        (2 * (self.task.step.min(level - 2) + 1) + self.task.kernel.phase as u32) as u16
    }

    /// The values of a function for some nodes, from their memos, which it fills where need be. That of the empty node
    /// is the empty node.
    pub fn values(&mut self, compute: Compute<'a>, nodes: List, level: u32) -> Option<List> {
        self.keys.clear();
        self.values_of_guesses(compute, nodes, level)
    }

    /// The same for the nodes whose children are in `keys`.
    pub fn values_of_keys(&mut self, compute: Compute<'a>, level: u32) -> Option<List> {
        let guesses = self.guess_keys();
        self.values_of_guesses(compute, guesses, level)
    }

    /// The same for a list that starts with a guess for each of `keys`.
    pub fn values_of_guesses(&mut self, compute: Compute<'a>, ids: List, level: u32) -> Option<List> {
        let (was_following, top) = (self.is_following, self.places.top);
        let (values, places) = self.read_memos(ids, level);
        if !places.is_empty() {
            let guessed = self.places[places].iter().map(|&at| at as usize).take_while(|&at| at < self.keys.len());
            self.store.prepare_to_join(guessed);
            let unknown = self.stack.try_push(places.len(), |older, unknown| {
                for (id, &at) in unknown.iter_mut().zip(&self.places[places]) {
                    *id = match self.keys.get(at as usize) {
                        Some(&children) => self.store.join_guessed(at as usize, children)?,
                        None => older[ids][at as usize],
                    };
                }
                Some(())
            })?;
            self.compute_unclaimed(compute, unknown, level)?;
            if !self.copy_values(unknown, values, places, level) {
                let of_others = self.pick(unknown, level, Pick::Unknown);
                let of_others = self.stack.distinct(of_others);
                self.in_batches(compute, of_others, level, Pick::Unknown)?;
                self.copy_values(unknown, values, places, level);
            }
            self.set_following(was_following);
        }
        self.places.top = top;
        Some(values)
    }

    /// What the memos hold, and the places where that is not the value or the guess was wrong. Nearly all are right, so
    /// they are checked without a branch.
    #[inline(never)]
    fn read_memos(&mut self, ids: List, level: u32) -> (List, List) {
        let (nodes, kind, stamp, keys) = (self.store.nodes(), self.memo_kind, self.stamp(level), &self.keys[..]);
        let values = self.stack.push(ids.len(), |_, _| {});
        let [ids, found] = self.stack.both(ids, values);
        let places = self.places.push_some(ids.len(), |_, places| {
            let (mut at, mut count) = (0, 0);
            let mut check = |id: Id, found: &mut Id, differences: u64| {
                let (found_stamp, value) = nodes.get(id).memo(kind).read();
                (*found, places[count], at) = (value, at, at + 1);
                // The product is 0 for the empty node, whatever its stamp.
                count += usize::from(differences | (u64::from(found_stamp ^ stamp) * u64::from(id)) != 0);
            };
            for ((&id, found), children) in ids.iter().zip(&mut *found).zip(keys) {
                let [[a, b], [c, d]]: [[u64; 2]; 2] = bytemuck::cast([nodes.children(id), *children]);
                check(id, found, (a ^ c) | (b ^ d));
            }
            ids[keys.len()..].iter().zip(&mut found[keys.len()..]).for_each(|(&id, found)| check(id, found, 0));
            count
        });
        (values, places)
    }

    /// Copies what the memos of `ids` hold to these places of `values`, and tells whether all of that is their values.
    #[inline(always)]
    fn copy_values(&mut self, ids: List, values: List, places: List, level: u32) -> bool {
        let (nodes, kind, stamp) = (self.store.nodes(), self.memo_kind, self.stamp(level));
        let [values, ids] = self.stack.both(values, ids);
        let mut are_known = true;
        for (&at, &mut id) in self.places[places].iter().zip(ids) {
            let (found_stamp, value) = nodes.get(id).memo(kind).read();
            values[at as usize] = value;
            are_known &= (found_stamp == stamp) | (id == EMPTY);
        }
        are_known
    }

    #[inline(always)]
    fn compute_unclaimed(&mut self, compute: Compute<'a>, mut ids: List, level: u32) -> Option<()> {
        // A share is left for each thread that is looking for work.
        let followers = self.task.followers.load(Relaxed);
        if followers > 0 {
            let share = ids.split_off(ids.len().div_ceil(1 + followers), self.goes_backwards);
            self.in_batches(compute, share, level, Pick::Unclaimed)?;
        }
        self.in_batches(compute, ids, level, Pick::Unclaimed)
    }

    fn pick(&mut self, ids: List, level: u32, pick: Pick) -> List {
        let (nodes, kind, stamp) = (self.store.nodes(), self.memo_kind, self.stamp(level));
        match pick {
            Pick::Unclaimed => self.stack.filter(ids, |_, id| id != EMPTY && nodes.get(id).memo(kind).claim(stamp)),
            Pick::Unknown => self.stack.filter(ids, |_, id| id != EMPTY && nodes.get(id).memo(kind).read().0 != stamp),
        }
    }

    #[inline(always)]
    fn set_following(&mut self, is_following: bool) {
        match (std::mem::replace(&mut self.is_following, is_following), is_following) {
            (false, true) => _ = self.task.followers.fetch_add(1, Relaxed),
            (true, false) => _ = self.task.followers.fetch_sub(1, Relaxed),
            _ => {}
        }
    }

    /// Nodes are picked only as their batch comes up.
    fn in_batches(&mut self, compute: Compute<'a>, mut ids: List, level: u32, pick: Pick) -> Option<()> {
        let (kind, top) = (self.memo_kind, self.stack.top);
        while !ids.is_empty() {
            if self.counters.work > self.task.budget || self.task.should_stop.load(Relaxed) {
                return None;
            }
            let batch = self.pick(ids.split_off(self.task.batch, self.goes_backwards), level, pick);
            if !batch.is_empty() {
                self.set_following(pick == Pick::Unknown);
                if compute(self, batch, level).is_none() {
                    self.stack[batch].iter().for_each(|&id| self.store.nodes().get(id).memo(kind).release());
                    return None;
                }
            }
            self.stack.top = top;
        }
        Some(())
    }

    /// Work counts only when it is done, so that every slice gets further than the last.
    pub fn remember(&mut self, ids: List, values: List, level: u32) {
        let (nodes, kind, stamp) = (self.store.nodes(), self.memo_kind, self.stamp(level));
        for (&id, &value) in self.stack[ids].iter().zip(&self.stack[values]) {
            nodes.get(id).memo(kind).set(stamp, value);
        }
        self.counters.work += WORK_PER_NODE * ids.len() as Work;
    }

    pub fn guess_keys(&mut self) -> List {
        self.stack.push(self.keys.len(), |_, ids| self.store.guess_all(&self.keys, ids))
    }

    /// The nodes whose children are in `keys`.
    pub fn join_keys(&mut self) -> Option<List> {
        self.stack.try_push(self.keys.len(), |_, ids| self.store.join_all(&self.keys, ids))
    }

    /// A node for each four ids.
    pub fn join_quarters(&mut self, quarters: List) -> Option<List> {
        self.stack.try_push(quarters.len() / 4, |older, ids| self.store.join_all(older[quarters].as_chunks().0, ids))
    }

    /// Takes what is in `leaves` to the store.
    pub fn add_leaves(&mut self) -> Option<List> {
        let ids = self.stack.try_push(self.leaves.len(), |_, ids| self.store.add_leaves(&self.leaves, ids));
        self.leaves.clear();
        ids
    }
}
