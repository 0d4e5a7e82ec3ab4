//! Tables of quantised weights.

use super::{Head, Pages};
use crate::game::{Feature, HIDDEN, NARROW, Row};
use crate::simd::{
    Bytes, Simd, SimdBase, SimdCombine, SimdIntWiden, i16x16, i16x32, i32x16, rounded, swap_middle_quarters,
};

/// Weights past this have diverged.
const LARGEST_WEIGHT: f32 = 1e6;
/// The largest weight in a narrow row, so that 32 such rows add up in 16 bits.
pub const NARROW_STEPS: i16 = 1023;

/// A table of the value, with the heads that read it.
#[derive(Debug)]
pub struct Stage {
    /// One weight for each feature, or below heads a row.
    pub table: WeightTable,
    /// None or one. A model's only table may instead have one for each stage of the game.
    pub heads: Vec<Head>,
}

/// Integers that stand for multiples of `step`.
#[derive(Debug, Default)]
pub struct WeightTable {
    pub weights: Pages<i16>,
    pub step: f32,
}

/// `None` if the weights have diverged.
#[inline(always)]
pub fn largest_magnitude(weights: impl Iterator<Item = f32>) -> Option<f32> {
    // The bits of a float's magnitude order like the magnitude, with NaN above all.
    let largest = weights.map(|weight| weight.abs().to_bits()).max().unwrap_or(0);
    Some(f32::from_bits(largest)).filter(|&largest| largest < LARGEST_WEIGHT)
}

/// The multiples of `step` that are nearest to `floats`.
#[inline(always)]
pub fn multiples<const N: usize>(floats: [f32; N], step: f32) -> [i16; N] {
    let (mut multiples, inverse) = ([0; N], 1.0 / step);
    for (multiple, float) in multiples.iter_mut().zip(floats) {
        *multiple = rounded(float * inverse) as i16;
    }
    multiples
}

impl WeightTable {
    #[inline(always)]
    pub fn sum(&self, features: &[Feature]) -> i32 {
        let weights = &*self.weights;
        let term = |feature: &Feature| i32::from(weights[feature.index()]) * i32::from(feature.count());
        features.iter().map(term).fold(0, i32::wrapping_add)
    }

    #[inline(always)]
    pub fn rows(&self) -> &[Row] {
        self.weights.as_chunks().0
    }

    /// The sum of the features' rows, each times its count.
    #[inline(always)]
    pub fn accumulate<S: Simd>(&self, simd: S, features: &[Feature]) -> [i32; HIDDEN] {
        let (rows, mut sums) = (self.rows(), [i32x16::splat(simd, 0); HIDDEN / 16]);
        let (pairs, odd) = features.as_chunks();
        for &pair in pairs {
            add_two_rows(&mut sums, rows, pair);
        }
        if let &[last] = odd {
            add_two_rows(&mut sums, rows, [last, Feature::times(0, 0)]);
        }
        bytemuck::cast([swap_middle_quarters(sums[0]).to_array(), swap_middle_quarters(sums[1]).to_array()])
    }

    /// The same for narrow rows.
    #[inline(always)]
    pub fn accumulate_narrow(&self, features: &[Feature]) -> [i32; NARROW] {
        let (rows, mut sums) = (self.weights.as_chunks::<NARROW>().0, [0i32; NARROW]);
        for feature in features {
            let (row, count) = (&rows[feature.index()], i32::from(feature.count()));
            (0..NARROW).for_each(|unit| sums[unit] = sums[unit].wrapping_add(i32::from(row[unit]) * count));
        }
        sums
    }
}

/// The sums have their middle quarters swapped, which is how AVX2 zips two vectors.
#[inline(always)]
fn add_two_rows<S: Simd>(sums: &mut [i32x16<S>; HIDDEN / 16], rows: &[Row], [first, second]: [Feature; 2]) {
    for (at, sums) in sums.iter_mut().enumerate() {
        let a = i16x16::from_slice(sums.simd, &rows[first.index()][16 * at..][..16]);
        let b = i16x16::from_slice(sums.simd, &rows[second.index()][16 * at..][..16]);
        *sums += if cfg!(target_arch = "x86_64") {
            // One instruction multiplies two neighbouring lanes by their counts and adds them.
            let counts = i32x16::splat(sums.simd, i32::from(first.count()) | i32::from(second.count()) << 16);
            let zipped = swap_middle_quarters(a.zip_low(b).combine(a.zip_high(b)).bitcast());
            zipped.bitcast::<i16x32<S>>().pairwise_dot_product(counts.bitcast::<i16x32<S>>())
        } else {
            let (a, b) = (a.widening_mul(i16::from(first.count())), b.widening_mul(i16::from(second.count())));
            swap_middle_quarters((a.0 + b.0).combine(a.1 + b.1))
        };
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::game::Random;
    use crate::simd::{Level, with_simd};

    #[test]
    fn every_level_adds_up_each_row_times_its_count() {
        let mut random = Random::new(1);
        let weights: Vec<i16> = (0..50 * HIDDEN).map(|_| random.bits() as i16).collect();
        let table = WeightTable { weights: Pages::new(&weights), step: 1.0 };
        for length in 0..100 {
            let features: Vec<_> = (0..length).map(|_| Feature::times(random.below(50), random.bits() as u8)).collect();
            let term = |one: &Feature, lane: usize| i32::from(table.rows()[one.index()][lane]) * i32::from(one.count());
            let expected = std::array::from_fn(|lane| features.iter().map(|one| term(one, lane)).sum::<i32>());
            for level in Level::available() {
                assert_eq!(with_simd!(level, |simd| table.accumulate(simd, &features)), expected);
            }
        }
    }
}
