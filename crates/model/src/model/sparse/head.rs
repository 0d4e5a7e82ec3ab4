//! The dense head above a table of rows.

use crate::simd::{Simd, SimdBase, SimdInt, f32x16, i32x16};

/// With `hidden = accumulator + hidden_bias`, the output is `output · relu(hidden) + skip · hidden + output_bias`.
/// It holds its parameters in the order `hidden_bias`, `output`, `output_bias`, `skip`.
#[derive(Clone, Debug)]
pub struct Head(pub Vec<f32>);

impl Head {
    /// The number of parameters for an accumulator of this width.
    pub const fn size(width: usize) -> usize {
        3 * width + 1
    }

    /// `hidden_bias`, `output`, `output_bias` and `skip`.
    #[inline(always)]
    pub fn split<T>(parameters: &[T], width: usize) -> [&[T]; 4] {
        let all = &parameters[..Self::size(width)];
        [&all[..width], &all[width..2 * width], &all[2 * width..=2 * width], &all[2 * width + 1..]]
    }

    pub fn width(&self) -> usize {
        self.0.len() / 3
    }

    /// The output for the accumulators of all groups, one after another, which count in units of `step`.
    #[inline(always)]
    pub fn apply<S: Simd, const WIDTH: usize>(&self, simd: S, accumulators: &[i32x16<S>], step: f32) -> f32 {
        let [bias, output, output_bias, skip] = Self::split(&self.0, WIDTH);
        let mut sums = f32x16::splat(simd, 0.0);
        for (at, accumulator) in accumulators.iter().enumerate() {
            let units = 16 * at % WIDTH..16 * at % WIDTH + 16;
            let hidden = accumulator.to_float::<f32x16<S>>() * step + f32x16::from_slice(simd, &bias[units.clone()]);
            sums += hidden.max(0.0) * f32x16::from_slice(simd, &output[units.clone()])
                + hidden * f32x16::from_slice(simd, &skip[units]);
        }
        sums.reduce_sum() + output_bias[0]
    }
}
