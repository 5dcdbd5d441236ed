//! Large tables on huge pages. HashLife touches fresh memory quickly and at random, so with small pages it spends
//! much of its time on page faults and address translation.

/// A table of this size is likely to go on growing.
const LARGE: usize = 1 << 18;

/// Makes room for one more element. A table that has become large moves, once, into address space for all of `limit`
/// bytes, which costs no memory until it is used.
#[cold]
pub(super) fn make_room<T: Copy>(table: &mut Vec<T>, limit: usize) {
    let mut larger = Vec::new();
    let wanted = (limit / size_of::<T>()).max(2 * table.len());
    if size_of_val(&**table) >= LARGE && larger.try_reserve_exact(wanted).is_ok() {
        advise(&larger);
        larger.extend_from_slice(table);
        *table = larger;
    }
}

pub(super) fn zeroed(length: usize) -> Vec<u32> {
    let table = vec![0; length];
    advise(&table);
    table
}

#[cfg(target_os = "linux")]
#[allow(unsafe_code)]
fn advise<T>(table: &Vec<T>) {
    const HUGE_PAGE: usize = 2 << 20;
    let start = table.as_ptr().addr();
    let (first, end) = (start.next_multiple_of(HUGE_PAGE), start + table.capacity() * size_of::<T>());
    if first + HUGE_PAGE <= end {
        // SAFETY: the range lies inside the vector's allocation, and this advice changes no contents. If the system
        // declines it, the table merely stays on small pages.
        unsafe { libc::madvise(table.as_ptr().with_addr(first).cast_mut().cast(), end - first, libc::MADV_HUGEPAGE) };
    }
}

#[cfg(not(target_os = "linux"))]
fn advise<T>(_: &[T]) {}

/// Starts to bring `item` into the cache.
#[inline(always)]
#[allow(unsafe_code)]
pub(super) fn prefetch<T>(item: &T) {
    let address = std::ptr::from_ref(item);
    #[cfg(target_arch = "x86_64")]
    // SAFETY: every x86-64 processor has this instruction, and it has no effect but on timing.
    unsafe {
        std::arch::x86_64::_mm_prefetch::<{ std::arch::x86_64::_MM_HINT_T0 }>(address.cast());
    }
    #[cfg(not(target_arch = "x86_64"))]
    let _ = address;
}
