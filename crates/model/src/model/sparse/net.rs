//! A net's quantised weights, and the bounds that keep their sums from overflowing.

use super::kernels::{BLOCK, Block, STRETCH};
use super::shape::HIDDEN_STEP;
use super::{NetShape, multiples};

/// An accumulator's unit is at most `i16::MAX`, so a row whose magnitudes add up to this keeps its sum in an `i32`.
const LARGEST_ROW: i32 = u16::MAX as i32;
/// With sparse features a unit has no bound of its own, and is clamped. Its range is then at least this.
const FEATURES_RANGE: f32 = 16.0;

/// Rows of the accumulator's width.
#[derive(Debug)]
pub struct Rows(pub(super) Vec<Block>);

/// Outputs that are linear in the accumulator's units: `step × (row · units)`.
#[derive(Debug)]
pub struct Layer {
    pub rows: Rows,
    /// One for each row.
    pub steps: Vec<f32>,
}

#[derive(Debug)]
pub struct Nnue {
    pub shape: NetShape,
    /// A row for each bit of input, for each feature, and for each stage.
    pub bits: Rows,
    pub features: Rows,
    pub biases: Rows,
    /// What those count in. The layers' steps already include it.
    pub unit_step: f32,
    /// `[stages, hidden]` rows, with their biases and their weights in the output.
    pub dense: Layer,
    pub dense_biases: Vec<f32>,
    pub output: Vec<f32>,
    /// One for each stage.
    pub output_biases: Vec<f32>,
    /// A row for each part of an action, and a bias for each action.
    pub prior: Layer,
    pub prior_biases: Vec<f32>,
    /// `dense` in the order that the kernels read it; see [`Layer::interleaved`].
    pub interleaved: Rows,
}

impl Rows {
    /// The count of `numbers` is a multiple of the width.
    pub fn new(numbers: &[i16]) -> Self {
        Self(numbers.as_chunks().0.iter().map(|&lanes| Block(lanes)).collect())
    }

    /// The multiples of `step` that are nearest to `floats`.
    pub fn quantised(floats: &[f32], step: f32) -> Self {
        Self(floats.as_chunks().0.iter().map(|&lanes| Block(multiples(lanes, step))).collect())
    }

    pub fn numbers(&self) -> impl Iterator<Item = i16> {
        self.0.iter().flat_map(|block| block.0)
    }
}

/// The largest magnitude that a unit can have, whichever `bits` are set and whichever bias is added.
fn range(bits: impl Iterator<Item = f32>, biases: impl Iterator<Item = f32>, width: usize) -> f32 {
    let (mut sums, mut largest_bias) = (vec![[0.0f32; 2]; width], vec![0.0f32; width]);
    bits.zip((0..width).cycle()).for_each(|(weight, unit)| sums[unit][usize::from(weight < 0.0)] += weight.abs());
    biases.zip((0..width).cycle()).for_each(|(bias, unit)| largest_bias[unit] = largest_bias[unit].max(bias.abs()));
    sums.into_iter().zip(largest_bias).map(|([up, down], bias)| up.max(down) + bias).fold(0.0, f32::max)
}

impl Layer {
    /// For units that count in multiples of `unit_step`.
    pub fn quantised(floats: &[f32], width: usize, unit_step: f32) -> Self {
        let (mut blocks, mut steps) = (Vec::new(), Vec::new());
        for row in floats.chunks(width) {
            // No weight passes `i16::MAX`, and rounding adds less than `width` to the row.
            let (total, largest) = row.iter().fold((0.0, f32::MIN_POSITIVE), |(total, largest), weight| {
                (total + weight.abs(), weight.abs().max(largest))
            });
            let step = (total / (LARGEST_ROW as usize - width) as f32).max(largest / 32_000.0).max(1e-12);
            blocks.extend(Rows::quantised(row, step).0);
            steps.push(step * unit_step);
        }
        Self { rows: Rows(blocks), steps }
    }

    /// For each group of 16 rows and each stretch of units, that stretch of each row in turn.
    pub fn interleaved(&self, width: usize) -> Rows {
        let numbers: Vec<i16> = self.rows.numbers().collect();
        let number = |at: usize| {
            let (group, within) = (at / (HIDDEN_STEP * width), at % (HIDDEN_STEP * width));
            let (stretch, row) = (within / (HIDDEN_STEP * STRETCH), within / STRETCH % HIDDEN_STEP);
            numbers[(group * HIDDEN_STEP + row) * width + stretch * STRETCH + within % STRETCH]
        };
        Rows::new(&(0..numbers.len()).map(number).collect::<Vec<_>>())
    }

    fn cannot_overflow(&self, width: usize) -> bool {
        let magnitude =
            |row: &[Block]| row.iter().flat_map(|block| block.0).map(|weight| i32::from(weight).abs()).sum::<i32>();
        self.rows.0.chunks(width / BLOCK).all(|row| magnitude(row) <= LARGEST_ROW)
    }
}

impl Nnue {
    /// The finest step at which these weights of the accumulator cannot overflow it.
    pub fn finest_step(shape: &NetShape, bits: &[f32], features: &[f32], biases: &[f32]) -> f32 {
        let floor = if features.is_empty() { 1e-6 } else { FEATURES_RANGE };
        let largest = features.iter().fold(floor, |largest, weight| weight.abs().max(largest));
        // Rounding moves each weight by at most half a step, and by no more than its own size.
        let room = 32_000usize.saturating_sub(shape.bits() / 2).max(16_000);
        range(bits.iter().copied(), biases.iter().copied(), shape.design.width).max(largest) / room as f32
    }

    /// Whether every sum stays within its integer type, in any position.
    pub fn cannot_overflow(&self) -> bool {
        let width = self.shape.design.width;
        range(self.bits.numbers().map(f32::from), self.biases.numbers().map(f32::from), width) <= i16::MAX.into()
            && self.dense.cannot_overflow(width)
            && self.prior.cannot_overflow(width)
    }
}
