//! What HashLife remembers in a node. Several threads may read and write it.

use std::sync::atomic::Ordering::{Acquire, Relaxed, Release};
use std::sync::atomic::{AtomicU16, AtomicU32};

/// The stamp of a memo without a value.
const NONE: u16 = 0;
/// The stamp while a thread is computing the value.
const CLAIMED: u16 = u16::MAX;

/// Which of a node's two memos.
#[derive(Clone, Copy)]
pub(crate) enum MemoKind {
    Result,
    /// Where the square's spaceships go.
    Paths,
}

/// An id, and a stamp that tells which question it answers. Threads that run together ask a node the same question,
/// so whichever of them writes the value, it goes with the stamp.
#[derive(Default)]
pub(crate) struct Memo {
    value: AtomicU32,
    stamp: AtomicU16,
}

impl Memo {
    /// The stamp and the value.
    #[inline(always)]
    pub fn read(&self) -> (u16, u32) {
        (self.stamp.load(Acquire), self.value.load(Relaxed))
    }

    #[inline(always)]
    pub fn set(&self, stamp: u16, value: u32) {
        self.value.store(value, Relaxed);
        self.stamp.store(stamp, Release);
    }

    /// Tells everybody that the value for this stamp is being computed. Fails if it is known or claimed already.
    /// Now and then two threads both succeed, or a late store puts a claim back over a stamp. The value is left alone,
    /// so it is only computed twice, which costs less than a locked instruction would.
    #[inline(always)]
    pub fn claim(&self, wanted: u16) -> bool {
        let stamp = self.stamp.load(Acquire);
        // Writing in any case spares a branch that cannot be predicted. Its readers must see the value too.
        self.stamp.store(stamp | (CLAIMED * u16::from(stamp != wanted)), Release);
        (stamp != wanted) & (stamp != CLAIMED)
    }

    /// Takes back a claim, if there is one.
    pub fn release(&self) {
        _ = self.stamp.compare_exchange(CLAIMED, NONE, Relaxed, Relaxed);
    }
}
