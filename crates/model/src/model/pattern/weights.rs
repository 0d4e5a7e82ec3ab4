//! Quantised weights, as searches read them.

use crate::game::{Feature, HIDDEN, Layout, Row};

/// A whole pattern model.
#[derive(Clone, Debug, PartialEq)]
pub struct Weights {
    pub stages: Vec<Stage>,
    /// One weight for each move feature. A move's logit is their sum.
    pub prior: WeightTable,
}

/// The value weights of one stage of the game.
#[derive(Clone, Debug, PartialEq)]
pub struct Stage {
    /// One weight for each feature, or with a head a row of [`HIDDEN`].
    pub table: WeightTable,
    pub head: Option<Head>,
}

/// Integers that stand for multiples of `step`.
#[derive(Clone, Debug, PartialEq)]
pub struct WeightTable {
    pub weights: Vec<i16>,
    pub step: f32,
}

/// `output · relu(accumulator + hidden_bias) + output_bias`.
#[derive(Clone, Debug, PartialEq)]
pub struct Head {
    pub hidden_bias: [f32; HIDDEN],
    pub output: [f32; HIDDEN],
    pub output_bias: f32,
}

impl Weights {
    pub fn fits(&self, layout: &Layout) -> bool {
        let width = if layout.dense_head { HIDDEN } else { 1 };
        let fits = |stage: &Stage| {
            stage.head.is_some() == layout.dense_head && stage.table.weights.len() == layout.features * width
        };
        self.stages.len() == layout.stages
            && self.stages.iter().all(fits)
            && self.prior.weights.len() == layout.move_features
    }
}

impl WeightTable {
    #[inline(always)]
    pub fn sum(&self, features: &[Feature]) -> i32 {
        let term = |feature: &Feature| i32::from(self.weights[feature.index()]) * i32::from(feature.count());
        features.iter().map(term).fold(0, i32::wrapping_add)
    }

    #[inline(always)]
    pub fn rows(&self) -> &[Row] {
        self.weights.as_chunks().0
    }

    #[inline(always)]
    pub fn accumulate(&self, features: &[Feature]) -> [i32; HIDDEN] {
        #[cfg(target_arch = "x86_64")]
        if crate::simd::available() {
            // SAFETY: the processor has AVX2.
            #[allow(unsafe_code)]
            return unsafe { self.accumulate_kernel(features) };
        }
        self.portable_accumulate(features)
    }

    /// Two rows at a time: interleaved, one instruction multiplies both by their counts and adds them.
    #[cfg(target_arch = "x86_64")]
    #[target_feature(enable = "avx2")]
    fn accumulate_kernel(&self, features: &[Feature]) -> [i32; HIDDEN] {
        use std::arch::x86_64::*;

        use bytemuck::cast;

        let (rows, mut sums) = (self.rows(), [_mm256_setzero_si256(); 4]);
        let mut add = |first: Feature, second: Feature| {
            let (a, b): ([__m256i; 2], [__m256i; 2]) = (cast(rows[first.index()]), cast(rows[second.index()]));
            let counts = _mm256_set1_epi32(i32::from(first.count()) | i32::from(second.count()) << 16);
            sums[0] = _mm256_add_epi32(sums[0], _mm256_madd_epi16(_mm256_unpacklo_epi16(a[0], b[0]), counts));
            sums[1] = _mm256_add_epi32(sums[1], _mm256_madd_epi16(_mm256_unpackhi_epi16(a[0], b[0]), counts));
            sums[2] = _mm256_add_epi32(sums[2], _mm256_madd_epi16(_mm256_unpacklo_epi16(a[1], b[1]), counts));
            sums[3] = _mm256_add_epi32(sums[3], _mm256_madd_epi16(_mm256_unpackhi_epi16(a[1], b[1]), counts));
        };
        let (pairs, odd) = features.as_chunks();
        for &[first, second] in pairs {
            add(first, second);
        }
        if let &[last] = odd {
            add(last, Feature::times(0, 0));
        }
        cast([
            _mm256_permute2x128_si256::<0x20>(sums[0], sums[1]),
            _mm256_permute2x128_si256::<0x31>(sums[0], sums[1]),
            _mm256_permute2x128_si256::<0x20>(sums[2], sums[3]),
            _mm256_permute2x128_si256::<0x31>(sums[2], sums[3]),
        ])
    }

    fn portable_accumulate(&self, features: &[Feature]) -> [i32; HIDDEN] {
        let (rows, mut sums) = (self.rows(), [0i32; HIDDEN]);
        for feature in features {
            let (row, count) = (&rows[feature.index()], i32::from(feature.count()));
            for lane in 0..HIDDEN {
                sums[lane] = sums[lane].wrapping_add(i32::from(row[lane]).wrapping_mul(count));
            }
        }
        sums
    }
}

impl Head {
    /// The output for an accumulator that counts in units of `step`.
    #[inline(always)]
    pub fn apply(&self, accumulator: &[i32; HIDDEN], step: f32) -> f32 {
        // Eight running sums, since the compiler may not reorder one to vectorise it.
        let mut sums = [0.0; 8];
        for lane in 0..HIDDEN {
            let hidden = accumulator[lane] as f32 * step + self.hidden_bias[lane];
            sums[lane % 8] += if hidden > 0.0 { hidden } else { 0.0 } * self.output[lane];
        }
        sums.iter().sum::<f32>() + self.output_bias
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::game::Random;

    #[test]
    fn the_kernel_accumulates_as_its_twin_does() {
        let mut random = Random::new(1);
        let table = WeightTable { weights: (0..50 * HIDDEN).map(|_| random.bits() as i16).collect(), step: 1.0 };
        for length in 0..100 {
            let features: Vec<_> = (0..length).map(|_| Feature::times(random.below(50), random.bits() as u8)).collect();
            assert_eq!(table.accumulate(&features), table.portable_accumulate(&features));
        }
    }
}
