//! The forward pass that searches use: one position at a time, in buffers that stay in the cache.

use super::ResnetShape;
use super::convolution::{Convolution, Frame, LANES};
use crate::simd;

/// A net's weights, in the order in which the pass reads them.
#[derive(Debug)]
pub(super) struct Fused {
    shape: ResnetShape,
    frame: Frame,
    convolutions: Vec<Convolution>,
    value_hidden: Dense,
    value_output: Dense,
    prior_cells: Option<Dense>,
    /// It reads `[cells, channels]`, where the stored layer reads `[channels, cells]`.
    prior_dense: Option<Dense>,
}

#[derive(Debug)]
struct Dense {
    /// `[outputs, inputs]`, with inputs a multiple of [`LANES`].
    weights: Vec<f32>,
    bias: Vec<f32>,
}

/// One thread's buffers, for nets of one shape.
pub struct Scratch {
    input: Vec<f32>,
    trunk: Vec<f32>,
    inner: Vec<f32>,
    /// The trunk's cells without the border.
    features: Vec<f32>,
    /// Each channel's mean, and then each one's largest.
    pooled: Vec<f32>,
}

impl Scratch {
    pub fn new(shape: &ResnetShape) -> Self {
        let [planes, rows, cols] = shape.observation;
        let places = Frame::new(rows, cols).places();
        Self {
            input: vec![0.0; places * planes],
            trunk: vec![0.0; places * shape.channels],
            inner: vec![0.0; places * shape.channels],
            features: vec![0.0; shape.cells() * shape.channels],
            pooled: vec![0.0; 2 * shape.channels],
        }
    }
}

impl Fused {
    pub fn new(shape: ResnetShape, parameters: &[f32]) -> Self {
        let mut layers = shape.layers().into_iter().map(|layer| (&parameters[layer.weight], &parameters[layer.bias]));
        let convolutions = layers.by_ref().take(shape.convolutions());
        let convolutions = convolutions.map(|(weights, bias)| Convolution::new(weights, bias)).collect();
        let mut dense = || layers.next().map(|(weights, bias)| Dense { weights: weights.into(), bias: bias.into() });
        let (cells, channels) = (shape.cells(), shape.channels);
        let by_cell = |Dense { weights, bias }| {
            let weight = |at: usize| {
                let (start, within) = (at - at % (cells * channels), at % (cells * channels));
                weights[start + within % channels * cells + within / channels]
            };
            Dense { weights: (0..weights.len()).map(weight).collect(), bias }
        };
        Self {
            frame: Frame::new(shape.observation[1], shape.observation[2]),
            value_hidden: dense().expect("every net has a value head"),
            value_output: dense().expect("every net has a value head"),
            prior_cells: if shape.cell_actions { dense() } else { None },
            prior_dense: dense().map(by_cell),
            convolutions,
            shape,
        }
    }

    pub fn forward(&self, observation: &[f32], logits: &mut [f32], scratch: &mut Scratch) -> f32 {
        let (frame, planes) = (&self.frame, self.shape.observation[0]);
        for (plane, numbers) in observation.chunks_exact(frame.cells().len()).enumerate() {
            for (&place, &number) in frame.cells().iter().zip(numbers) {
                scratch.input[place * planes + plane] = number;
            }
        }
        self.convolutions[0].apply(frame, &scratch.input, &mut scratch.trunk, false);
        for [first, second] in self.convolutions[1..].as_chunks().0 {
            first.apply(frame, &scratch.trunk, &mut scratch.inner, false);
            second.apply(frame, &scratch.inner, &mut scratch.trunk, true);
        }
        simd::widest(
            #[inline(always)]
            || self.heads(logits, scratch),
        )
    }

    #[inline(always)]
    fn heads(&self, logits: &mut [f32], Scratch { trunk, features, pooled, .. }: &mut Scratch) -> f32 {
        let (channels, share) = (self.shape.channels, 1.0 / self.shape.cells() as f32);
        // The trunk ends in a ReLU, so no largest is below zero.
        pooled.fill(0.0);
        let (means, largest) = pooled.split_at_mut(channels);
        for (cell, &place) in features.chunks_exact_mut(channels).zip(self.frame.cells()) {
            cell.copy_from_slice(&trunk[place * channels..][..channels]);
            for ((mean, largest), &number) in means.iter_mut().zip(largest.iter_mut()).zip(&*cell) {
                *mean += number * share;
                *largest = if number > *largest { number } else { *largest };
            }
        }
        let (by_cell, others) = logits.split_at_mut(self.shape.cell_logits());
        if let Some(layer) = &self.prior_cells {
            for (logit, cell) in by_cell.iter_mut().zip(features.chunks_exact(channels)) {
                *logit = layer.output(0, cell);
            }
        }
        if let Some(layer) = &self.prior_dense {
            for (index, logit) in others.iter_mut().enumerate() {
                *logit = layer.output(index, features);
            }
        }
        let mut hidden = [0.0; ResnetShape::VALUE_HIDDEN];
        for (index, unit) in hidden.iter_mut().enumerate() {
            *unit = self.value_hidden.output(index, pooled).max(0.0);
        }
        self.value_output.output(0, &hidden)
    }
}

impl Dense {
    #[inline(always)]
    fn output(&self, index: usize, inputs: &[f32]) -> f32 {
        let weights = &self.weights[index * inputs.len()..][..inputs.len()];
        // Running sums side by side, since the compiler may not reorder one to vectorise it.
        let mut sums = [0.0; LANES];
        for (weights, inputs) in weights.as_chunks::<LANES>().0.iter().zip(inputs.as_chunks::<LANES>().0) {
            for lane in 0..LANES {
                sums[lane] += weights[lane] * inputs[lane];
            }
        }
        simd::total(sums) + self.bias[index]
    }
}
