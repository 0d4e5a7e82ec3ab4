//! The features of a board of one word, added up a byte of discs at a time.
//!
//! A lane holds one look-up's cells as a balanced ternary number: +1 for the mover, −1 for the opponent.
//!
//! Following only the discs that changed is less work, but their number is a branch that the
//! processor cannot predict. This has no branch, and measures faster.

use crate::game::tuples::TupleSet;

/// The default 8×8 tuples have 46 lanes, and this is three AVX2 registers.
const LANES: usize = 48;
/// Ten cells have 3^10 values, the most that fit a lane.
const LONGEST_TUPLE: usize = 10;

#[derive(Clone, Copy)]
#[repr(align(32))]
struct Sums([i16; LANES]);

pub(super) struct ByteSums {
    /// What each value of each byte of the mover's discs adds to the lanes.
    by_byte: Box<[[Sums; 256]; 8]>,
    /// Spare lanes stay at feature 0.
    centres: [i32; LANES],
    spare: i32,
    features: usize,
}

impl ByteSums {
    /// `None` if the board, the look-ups or their cells are too many.
    pub fn new(tuples: &TupleSet) -> Option<Self> {
        let (lookups, cells) = (&tuples.lookups, tuples.board.grid.cells());
        let fits = cells <= 64 && lookups.iter().all(|lookup| lookup.cells.len() <= LONGEST_TUPLE);
        let spare = LANES.checked_sub(lookups.len()).filter(|_| fits)? as i32;
        let mut by_byte = vec![[Sums([0; LANES]); 256]; 8];
        for (cell, readers) in tuples.readers.iter().enumerate() {
            let (table, bit) = (&mut by_byte[cell / 8], 1 << (cell % 8));
            for lower in 0..bit {
                table[bit + lower] = table[lower];
                readers.iter().for_each(|&(lane, power)| table[bit + lower].0[lane as usize] += power as i16);
            }
        }
        let centre = |lane: usize| {
            lookups.get(lane).map_or(0, |lookup| lookup.start as i32 + 3i32.pow(lookup.cells.len() as u32) / 2)
        };
        Some(Self {
            by_byte: by_byte.try_into().ok()?,
            centres: std::array::from_fn(centre),
            spare,
            features: tuples.features,
        })
    }

    /// Each lane's feature, and then a 0 for each spare lane.
    #[inline(always)]
    pub fn features(&self, own: u64, opponent: u64) -> [u32; LANES] {
        #[cfg(target_arch = "x86_64")]
        if crate::simd::available() {
            // SAFETY: the processor has AVX2.
            #[allow(unsafe_code)]
            return unsafe { self.features_kernel(own, opponent) };
        }
        self.portable_features(own, opponent)
    }

    #[cfg(target_arch = "x86_64")]
    #[inline]
    #[target_feature(enable = "avx2")]
    fn features_kernel(&self, own: u64, opponent: u64) -> [u32; LANES] {
        use std::arch::x86_64::*;

        use bytemuck::cast;

        let mut lanes = [_mm256_setzero_si256(); 3];
        macro_rules! add {
            ($($byte:literal)*) => {$(
                let [a, b, c]: [__m256i; 3] = cast(self.by_byte[$byte][usize::from((own >> (8 * $byte)) as u8)].0);
                let [d, e, f]: [__m256i; 3] = cast(self.by_byte[$byte][usize::from((opponent >> (8 * $byte)) as u8)].0);
                lanes[0] = _mm256_sub_epi16(_mm256_add_epi16(lanes[0], a), d);
                lanes[1] = _mm256_sub_epi16(_mm256_add_epi16(lanes[1], b), e);
                lanes[2] = _mm256_sub_epi16(_mm256_add_epi16(lanes[2], c), f);
            )*};
        }
        add!(0 1 2 3 4 5 6 7);
        let (halves, centres): ([__m128i; 6], [__m256i; 6]) = (cast(lanes), cast(self.centres));
        let widened = |half: usize| _mm256_add_epi32(_mm256_cvtepi16_epi32(halves[half]), centres[half]);
        cast([widened(0), widened(1), widened(2), widened(3), widened(4), widened(5)])
    }

    fn portable_features(&self, own: u64, opponent: u64) -> [u32; LANES] {
        let mut lanes = [0i16; LANES];
        for ((table, own), opponent) in self.by_byte.iter().zip(own.to_le_bytes()).zip(opponent.to_le_bytes()) {
            let (own, opponent) = (&table[usize::from(own)].0, &table[usize::from(opponent)].0);
            for lane in 0..LANES {
                lanes[lane] = lanes[lane].wrapping_add(own[lane]).wrapping_sub(opponent[lane]);
            }
        }
        let mut features = [0; LANES];
        for lane in 0..LANES {
            features[lane] = self.centres[lane].wrapping_add(lanes[lane].into()) as u32;
        }
        features
    }

    /// The sum of `weights` over the lanes' features.
    #[inline(always)]
    pub fn sum(&self, own: u64, opponent: u64, weights: &[i16]) -> i32 {
        let weights = &weights[..self.features];
        let spare = self.spare.wrapping_mul(weights[0].into());
        #[cfg(target_arch = "x86_64")]
        if crate::simd::available() {
            // SAFETY: the processor has AVX2, and there is a weight for each feature.
            #[allow(unsafe_code)]
            return unsafe { self.sum_kernel(own, opponent, weights) }.wrapping_sub(spare);
        }
        let features = self.portable_features(own, opponent);
        features.iter().map(|&feature| i32::from(weights[feature as usize])).sum::<i32>() - spare
    }

    /// Plain loads measure faster than gathers, but checking each index would double their cost.
    ///
    /// # Safety
    /// `weights` has an entry for each feature.
    #[cfg(target_arch = "x86_64")]
    #[inline]
    #[target_feature(enable = "avx2")]
    #[allow(unsafe_code)]
    unsafe fn sum_kernel(&self, own: u64, opponent: u64, weights: &[i16]) -> i32 {
        // Through memory, since taking lanes out of registers one by one is slower.
        let features = self.features_kernel(own, opponent);
        let mut sums = [0i32; 2];
        for (lane, &feature) in std::hint::black_box(&features).iter().enumerate() {
            // SAFETY: whatever the discs, each digit of a lane is −1, 0 or 1, which is within its table.
            sums[lane % 2] += i32::from(unsafe { *weights.get_unchecked(feature as usize) });
        }
        sums[0] + sums[1]
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::game::{Grid, Plan, Random};
    use crate::othello::tuples::lay_out;

    #[test]
    fn the_kernel_and_its_twin_give_each_look_up_s_ternary_number() {
        let (grid, mut random) = (Grid { rows: 8, cols: 8 }, Random::new(1));
        let tuples = lay_out(grid, &Plan::new("othello")).unwrap();
        let sums = ByteSums::new(&tuples).unwrap();
        let weights: Vec<i16> = (0..tuples.features).map(|_| random.bits() as i16).collect();
        for _ in 0..500 {
            let own = random.bits() & random.bits();
            let opponent = random.bits() & !own;
            assert_eq!(sums.features(own, opponent), sums.portable_features(own, opponent));
            let features = sums.portable_features(own, opponent);
            let terms = features[..tuples.lookups.len()].iter().map(|&feature| i32::from(weights[feature as usize]));
            assert_eq!(sums.sum(own, opponent, &weights), terms.sum::<i32>());
            for (lookup, feature) in tuples.lookups.iter().zip(features) {
                let digit = |cell: usize| (1 + (own >> cell & 1) - (opponent >> cell & 1)) as usize;
                assert_eq!(
                    feature as usize,
                    lookup.start + lookup.cells.iter().rev().fold(0, |sum, &cell| 3 * sum + digit(cell))
                );
            }
        }
    }
}
