//! A vector for large tables, on huge pages.
//!
//! The engines touch fresh memory quickly and at random. On small pages, page faults and address translation can take
//! half of their time. `Vec` cannot ask for the alignment that a huge page needs.

#![allow(unsafe_code)]

use std::alloc::{Layout, alloc, dealloc, handle_alloc_error};
use std::ops::{Deref, DerefMut};
use std::ptr::NonNull;

const HUGE_PAGE: usize = 2 << 20;
/// From here on, one huge page is cheaper than the faults of the small ones.
const LARGE: usize = 128 << 10;

pub(crate) struct Slab<T: Copy> {
    /// Allocated with `layout`. The first `len` elements are initialised.
    start: NonNull<T>,
    len: usize,
    layout: Layout,
    /// When the slab outgrows a huge page it takes address space for so many bytes, and never has to move again.
    expected: usize,
}

// SAFETY: a slab owns its elements and lends them out by the usual rules, as a `Vec` does.
unsafe impl<T: Copy + Send> Send for Slab<T> {}
// SAFETY: as above.
unsafe impl<T: Copy + Sync> Sync for Slab<T> {}

impl<T: Copy> Slab<T> {
    /// A slab with one element, which may grow to about `expected` bytes; 0 if that is not known.
    pub fn starting_with(first: T, expected: usize) -> Self {
        let mut slab = Self::with_capacity(8);
        slab.expected = expected;
        slab.push(first);
        slab
    }

    pub fn filled(element: T, len: usize) -> Self {
        let mut slab = Self::with_capacity(len);
        (0..len).for_each(|_| slab.push(element));
        slab
    }

    pub fn with_capacity(capacity: usize) -> Self {
        Self::try_with_capacity(capacity).unwrap_or_else(|layout| handle_alloc_error(layout))
    }

    fn try_with_capacity(capacity: usize) -> Result<Self, Layout> {
        const { assert!(size_of::<T>() > 0) };
        let mut layout = Layout::array::<T>(capacity.max(1)).map_err(|_| Layout::new::<T>())?;
        let is_huge = cfg!(target_os = "linux") && layout.size() >= LARGE;
        if is_huge {
            layout = layout.align_to(HUGE_PAGE).map_err(|_| layout)?.pad_to_align();
        }
        // SAFETY: the layout's size is not zero.
        let start = NonNull::new(unsafe { alloc(layout) }).ok_or(layout)?;
        #[cfg(target_os = "linux")]
        if is_huge {
            // SAFETY: the range is this allocation, and the advice changes no contents. It may be declined.
            unsafe { libc::madvise(start.as_ptr().cast(), layout.size(), libc::MADV_HUGEPAGE) };
        }
        Ok(Self { start: start.cast(), len: 0, layout, expected: 0 })
    }

    #[inline]
    pub fn push(&mut self, element: T) {
        if (self.len + 1) * size_of::<T>() > self.layout.size() {
            let expected = if self.layout.size() >= HUGE_PAGE { self.expected / size_of::<T>() } else { 0 };
            self.move_to(expected.max(self.len * if self.layout.size() < LARGE { 4 } else { 2 }));
        }
        // SAFETY: there is room for element `len`, as was just made sure.
        unsafe { self.start.add(self.len).write(element) };
        self.len += 1;
    }

    /// Keeps the elements at the positions that `keep` picks, and frees the memory of the others.
    pub fn retain_positions(&mut self, keep: impl Fn(usize) -> bool) {
        let mut kept = 0;
        for at in (0..self.len).filter(|&at| keep(at)) {
            self[kept] = self[at];
            kept += 1;
        }
        self.len = kept;
        self.move_to(kept);
    }

    /// Settles for doubling if `capacity` cannot be had.
    #[cold]
    fn move_to(&mut self, capacity: usize) {
        let mut new = Self::try_with_capacity(capacity.max(self.len + 1))
            .unwrap_or_else(|_| Self::with_capacity(2 * self.len + 1));
        // SAFETY: the two allocations are distinct, and the new one has room for more than `len` elements.
        unsafe { new.start.copy_from_nonoverlapping(self.start, self.len) };
        (new.len, new.expected) = (self.len, self.expected);
        *self = new;
    }
}

impl<T: Copy> Default for Slab<T> {
    fn default() -> Self {
        Self::with_capacity(8)
    }
}

impl<T: Copy> Deref for Slab<T> {
    type Target = [T];

    #[inline]
    fn deref(&self) -> &[T] {
        // SAFETY: the first `len` elements are initialised.
        unsafe { std::slice::from_raw_parts(self.start.as_ptr(), self.len) }
    }
}

impl<T: Copy> DerefMut for Slab<T> {
    #[inline]
    fn deref_mut(&mut self) -> &mut [T] {
        // SAFETY: as in `deref`, and the borrow is exclusive.
        unsafe { std::slice::from_raw_parts_mut(self.start.as_ptr(), self.len) }
    }
}

impl<T: Copy> Drop for Slab<T> {
    fn drop(&mut self) {
        // SAFETY: `start` was allocated with this layout, and the elements need no dropping.
        unsafe { dealloc(self.start.as_ptr().cast(), self.layout) };
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn elements_survive_every_move() {
        for expected in [0, 64 << 20, usize::MAX] {
            let mut slab = Slab::starting_with([0u32; 25], expected);
            (1..50_000).for_each(|number| slab.push([number; 25]));
            slab.retain_positions(|at| at % 7 == 0);
            assert!(slab.iter().map(|element| element[24]).eq((0..50_000).step_by(7)));
        }
    }
}
