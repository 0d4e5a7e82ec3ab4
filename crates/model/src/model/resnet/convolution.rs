//! A 3×3 convolution with its bias, residual and ReLU in one pass, over one position.
//!
//! A map is `[rows + 2, cols + 2, channels]` with a border of zeros, so that each of a window's
//! three rows is one run of numbers, and no cell is a special case.

use crate::simd::{Level, Simd, SimdBase, SimdFloat, f32x16, with_simd};

/// Channels come in multiples of this.
pub(super) const LANES: usize = 16;

/// On a cache line of its own, so that no load of weights straddles two.
#[derive(Clone, Copy, Debug)]
#[repr(C, align(64))]
struct Lanes([f32; LANES]);

/// Where a board's cells lie in a map.
#[derive(Debug)]
pub(super) struct Frame {
    /// `cols + 2`.
    width: usize,
    /// The places in a map, the border's included.
    places: usize,
    /// Each cell's place, in reading order.
    cells: Vec<usize>,
}

#[derive(Debug)]
pub(super) struct Convolution {
    /// `[outputs / LANES, 3, 3, inputs]`.
    weights: Vec<Lanes>,
    bias: Vec<f32>,
    inputs: usize,
}

impl Frame {
    pub fn new(rows: usize, cols: usize) -> Self {
        let width = cols + 2;
        let cells = (0..rows * cols).map(|cell| (cell / cols + 1) * width + cell % cols + 1).collect();
        Self { width, places: (rows + 2) * width, cells }
    }

    pub fn places(&self) -> usize {
        self.places
    }

    pub fn cells(&self) -> &[usize] {
        &self.cells
    }
}

impl Convolution {
    /// `weights` is `[outputs, inputs, 3, 3]`, and the outputs are a multiple of [`LANES`].
    pub fn new(weights: &[f32], bias: &[f32]) -> Self {
        assert!(bias.len().is_multiple_of(LANES));
        let (inputs, groups) = (weights.len() / bias.len() / 9, bias.len() / LANES);
        let lanes = |index: usize| {
            let (tap, input, group) = (index / inputs % 9, index % inputs, index / inputs / 9);
            Lanes(std::array::from_fn(|lane| weights[((group * LANES + lane) * inputs + input) * 9 + tap]))
        };
        Self { weights: (0..9 * inputs * groups).map(lanes).collect(), bias: bias.into(), inputs }
    }

    /// Sets the cells of `output` to `relu(convolution)`, or with `residual` to
    /// `relu(output + convolution)`.
    pub fn apply(&self, frame: &Frame, input: &[f32], output: &mut [f32], residual: bool) {
        with_simd!(Level::best(), |simd| self.apply_with(simd, frame, input, output, residual));
    }

    /// Takes as many cells and channels at once as the registers can hold the sums of.
    #[inline(always)]
    fn apply_with<S: Simd>(&self, simd: S, frame: &Frame, input: &[f32], output: &mut [f32], residual: bool) {
        if const { S::f32s::LEN == LANES } && self.bias.len().is_multiple_of(2 * LANES) {
            self.in_tiles::<S, 6, 2>(simd, frame, input, output, residual);
        } else if const { S::f32s::LEN == 4 && cfg!(target_arch = "x86_64") } {
            self.in_tiles::<S, 2, 1>(simd, frame, input, output, residual);
        } else {
            self.in_tiles::<S, 6, 1>(simd, frame, input, output, residual);
        }
    }

    /// Computes `CELLS` cells by `GROUPS × LANES` channels at a time. Each sum takes its terms in one order, so
    /// every processor that fuses a multiplication with an addition gives the same bits.
    #[inline(always)]
    fn in_tiles<S: Simd, const CELLS: usize, const GROUPS: usize>(
        &self,
        simd: S,
        frame: &Frame,
        input: &[f32],
        output: &mut [f32],
        residual: bool,
    ) {
        let (outputs, run, zero) = (self.bias.len(), 3 * self.inputs, f32x16::splat(simd, 0.0));
        for first in (0..outputs / LANES).step_by(GROUPS) {
            let mut bias = [zero; GROUPS];
            for (group, bias) in bias.iter_mut().enumerate() {
                *bias = f32x16::from_slice(simd, &self.bias[(first + group) * LANES..][..LANES]);
            }
            for tile in frame.cells.chunks(CELLS) {
                let mut sums = [bias; CELLS];
                for row in 0..3 {
                    let (mut numbers, mut weights) = ([&input[..run]; CELLS], [&self.weights[..run]; GROUPS]);
                    for (at, numbers) in numbers.iter_mut().enumerate() {
                        // A short tile computes its last cell more than once.
                        let corner = tile[at.min(tile.len() - 1)] - frame.width - 1;
                        *numbers = &input[(corner + row * frame.width) * self.inputs..][..run];
                    }
                    for (group, weights) in weights.iter_mut().enumerate() {
                        *weights = &self.weights[(3 * (first + group) + row) * run..][..run];
                    }
                    for term in 0..run {
                        for at in 0..CELLS {
                            let number = f32x16::splat(simd, numbers[at][term]);
                            for group in 0..GROUPS {
                                sums[at][group] = number.mul_add(weights[group][term].0, sums[at][group]);
                            }
                        }
                    }
                }
                for (&place, sums) in tile.iter().zip(sums) {
                    let outs = output[place * outputs + first * LANES..].as_chunks_mut::<LANES>().0;
                    for (out, sum) in outs.iter_mut().zip(sums) {
                        (if residual { sum + f32x16::load_array(simd, *out) } else { sum }).max(zero).store_array(out);
                    }
                }
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::game::Random;

    #[test]
    fn every_level_gives_the_sums_of_the_definition() {
        let mut random = Random::new(1);
        let mut numbers = |count: usize| (0..count).map(|_| random.unit() - 0.5).collect::<Vec<f32>>();
        for (rows, cols, inputs, outputs) in
            [(1, 1, 1, 16), (6, 6, 3, 32), (5, 7, 32, 32), (2, 4, 48, 48), (3, 1, 5, 64)]
        {
            let (frame, weights, bias) = (Frame::new(rows, cols), numbers(9 * inputs * outputs), numbers(outputs));
            let (input, before) = (numbers(frame.places * inputs), numbers(frame.places * outputs));
            let layer = Convolution::new(&weights, &bias);
            for (level, residual) in Level::available().into_iter().flat_map(|level| [(level, false), (level, true)]) {
                // Only SSE2 rounds twice.
                let is_fused = cfg!(target_arch = "aarch64") || !matches!(level, Level::Baseline);
                let mut expected = before.clone();
                for (&place, channel) in frame.cells.iter().flat_map(|place| (0..outputs).map(move |at| (place, at))) {
                    let mut sum = bias[channel];
                    for (tap, from) in (0..9 * inputs).map(|term| (term / inputs, term % inputs)) {
                        let number = input[(place + tap / 3 * frame.width + tap % 3 - frame.width - 1) * inputs + from];
                        let weight = weights[(channel * inputs + from) * 9 + tap];
                        sum = if is_fused { number.mul_add(weight, sum) } else { number * weight + sum };
                    }
                    let out = &mut expected[place * outputs + channel];
                    *out = (if residual { sum + *out } else { sum }).max(0.0);
                }
                let mut output = before.clone();
                with_simd!(level, |simd| layer.apply_with(simd, &frame, &input, &mut output, residual));
                assert_eq!(output, expected, "{level:?}");
            }
        }
    }
}
