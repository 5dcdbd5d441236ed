//! The AVX2 and AVX-512 registers.

use std::arch::x86_64::*;

use super::register::{Register, intrinsics};
use super::ternary::OPERAND_TABLES;

impl Register for __m256i {
    intrinsics! {
        fn splat(word: u64) -> Self { _mm256_set1_epi64x(word as i64) }
        fn and(self, other: Self) -> Self { _mm256_and_si256(self, other) }
        fn or(self, other: Self) -> Self { _mm256_or_si256(self, other) }
        fn xor(self, other: Self) -> Self { _mm256_xor_si256(self, other) }
        fn west(self, beyond: Self) -> Self { _mm256_slli_epi64::<1>(self).or(_mm256_srli_epi64::<63>(beyond)) }
        fn east(self, beyond: Self) -> Self { _mm256_srli_epi64::<1>(self).or(_mm256_slli_epi64::<63>(beyond)) }
        fn shift_left(self, bits: u32) -> Self { _mm256_sllv_epi64(self, Self::splat(bits.into())) }
        fn shift_right(self, bits: u32) -> Self { _mm256_srlv_epi64(self, Self::splat(bits.into())) }
        fn live_lanes(self) -> u64 {
            _mm256_movemask_pd(_mm256_castsi256_pd(_mm256_cmpeq_epi64(self, Self::splat(0)))) as u64 ^ 0b1111
        }
        fn keep_lanes(self, lanes: u64) -> Self {
            let bits = Self::load(&[1, 2, 4, 8]);
            self.and(_mm256_cmpeq_epi64(Self::splat(lanes).and(bits), bits))
        }
    }
}

const A: i32 = OPERAND_TABLES[0] as i32;
const B: i32 = OPERAND_TABLES[1] as i32;
const C: i32 = OPERAND_TABLES[2] as i32;

impl Register for __m512i {
    intrinsics! {
        fn splat(word: u64) -> Self { _mm512_set1_epi64(word as i64) }
        fn and(self, other: Self) -> Self { _mm512_and_si512(self, other) }
        fn or(self, other: Self) -> Self { _mm512_or_si512(self, other) }
        fn xor(self, other: Self) -> Self { _mm512_xor_si512(self, other) }
        fn west(self, beyond: Self) -> Self { _mm512_shldi_epi64::<1>(self, beyond) }
        fn east(self, beyond: Self) -> Self { _mm512_shrdi_epi64::<1>(self, beyond) }
        fn shift_left(self, bits: u32) -> Self { _mm512_sllv_epi64(self, Self::splat(bits.into())) }
        fn shift_right(self, bits: u32) -> Self { _mm512_srlv_epi64(self, Self::splat(bits.into())) }
        fn live_lanes(self) -> u64 { _mm512_test_epi64_mask(self, self).into() }
        fn keep_lanes(self, lanes: u64) -> Self { _mm512_maskz_mov_epi64(lanes as u8, self) }

        fn load_three(words: &[u64]) -> [Self; 3] {
            let (first, next) = (Self::load(words), Self::load(&words[8..]));
            [first, _mm512_alignr_epi64::<1>(next, first), _mm512_alignr_epi64::<2>(next, first)]
        }
        fn add(a: Self, b: Self, c: Self) -> [Self; 2] {
            [
                _mm512_ternarylogic_epi64::<{ A ^ B ^ C }>(a, b, c),
                _mm512_ternarylogic_epi64::<{ A & B | A & C | B & C }>(a, b, c),
            ]
        }
        fn life(line: [Self; 3], sums: [[Self; 2]; 3]) -> Self {
            let alive = line[1];
            let (low, high) = (Self::add(sums[0][0], sums[1][0], sums[2][0]), Self::add(sums[0][1], sums[1][1], sums[2][1]));
            // With half the count, rounded down, as `half`. A live cell counts itself, so an even count of a live
            // cell is not 0, and a count of 9 belongs to a live cell.
            let half_is_1_or_4 = _mm512_ternarylogic_epi64::<{ !A & (B ^ C) | A & B & C }>(high[1], high[0], low[1]);
            let alive_and_half_even = _mm512_ternarylogic_epi64::<{ A & !(B ^ C) }>(alive, high[0], low[1]);
            _mm512_ternarylogic_epi64::<{ !A & B & C | A & !B & !C }>(alive_and_half_even, half_is_1_or_4, low[0])
        }
    }
}
