//! Random numbers for the draw and the searches.
//!
//! A seed must give the same schedule on every platform and after every update of a dependency, so the generator
//! (SplitMix64) lives here and nothing uses floating point.

#[derive(Clone)]
pub(crate) struct Rng(u64);

impl Rng {
    pub fn new(seed: u64) -> Self {
        Self(seed)
    }

    fn next_u64(&mut self) -> u64 {
        self.0 = self.0.wrapping_add(0x9e37_79b9_7f4a_7c15);
        let mixed = (self.0 ^ (self.0 >> 30)).wrapping_mul(0xbf58_476d_1ce4_e5b9);
        let mixed = (mixed ^ (mixed >> 27)).wrapping_mul(0x94d0_49bb_1331_11eb);
        mixed ^ (mixed >> 31)
    }

    pub fn below(&mut self, limit: usize) -> usize {
        (((self.next_u64() >> 32) * limit as u64) >> 32) as usize
    }

    pub fn permutation(&mut self, len: usize) -> Vec<usize> {
        let mut order: Vec<usize> = (0..len).collect();
        for last in (1..len).rev() {
            order.swap(last, self.below(last + 1));
        }
        order
    }

    /// How much worse a move may be, as in simulated annealing: the chance halves with every `temperature` 256ths.
    pub fn tolerance(&mut self, temperature: u64) -> i64 {
        let next_u64 = self.next_u64();
        let halvings = u64::from(next_u64.leading_zeros()) << 8 | next_u64 & 0xff;
        ((halvings * temperature) >> 16) as i64
    }
}
