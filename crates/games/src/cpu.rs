//! Lets hot loops use instructions that not every processor has.

/// Runs `work` compiled for AVX2 and the bit-counting instructions, where the processor has them. That reaches only
/// what is inlined into `work`. The results are the same either way, since no multiplication is fused with an addition.
#[inline(always)]
pub(crate) fn with_avx2<T>(work: impl FnOnce() -> T) -> T {
    #[cfg(target_arch = "x86_64")]
    {
        #[target_feature(enable = "avx2,bmi1,bmi2,popcnt")]
        fn modern<T>(work: impl FnOnce() -> T) -> T {
            work()
        }

        use std::arch::is_x86_feature_detected as has;
        if has!("avx2") && has!("bmi1") && has!("bmi2") && has!("popcnt") {
            #[allow(unsafe_code)]
            // SAFETY: the processor has every feature that `modern` is compiled for.
            return unsafe { modern(work) };
        }
    }
    work()
}

/// The place of the set bit that has `n` others below it.
#[inline(always)]
pub(crate) fn nth_set_bit(bits: u64, n: u32) -> u32 {
    #[cfg(target_arch = "x86_64")]
    if std::arch::is_x86_feature_detected!("bmi2") {
        #[allow(unsafe_code)]
        // SAFETY: the processor has the instruction.
        return unsafe { std::arch::x86_64::_pdep_u64(1 << n, bits) }.trailing_zeros();
    }
    (0..n).fold(bits, |rest, _| rest & rest.wrapping_sub(1)).trailing_zeros()
}
