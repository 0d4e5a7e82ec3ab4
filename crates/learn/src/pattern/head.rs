//! The small dense layer above an accumulator, and Adam (Kingma and Ba, 2015) for it.

use crate::game::{HIDDEN, Random};
use crate::model::pattern::Head;

/// Initial output weights lie within ± this.
const OUTPUT_SPREAD: f32 = 0.2;
/// Every hidden unit starts switched on, so that it gets a gradient.
const HIDDEN_BIAS: f32 = 0.1;
/// Adam's decays of its two moments, and what it adds to the root of the second.
const DECAYS: [f32; 2] = [0.9, 0.999];
const EPSILON: f32 = 1e-5;

/// A number for each hidden bias, then for each output weight, and then for the output's bias.
pub(super) type Parameters = [f32; 2 * HIDDEN + 1];

pub(super) struct HeadLearner {
    pub parameters: Parameters,
    pub moments: [Parameters; 2],
    pub steps: u64,
}

impl HeadLearner {
    pub fn new(random: &mut Random) -> Self {
        let mut head = Self { parameters: [0.0; _], moments: [[0.0; _]; 2], steps: 0 };
        (0..HIDDEN).for_each(|unit| head.reset(unit, random));
        head
    }

    /// Gives a hidden unit new initial weights.
    pub fn reset(&mut self, unit: usize, random: &mut Random) {
        (self.parameters[unit], self.parameters[HIDDEN + unit]) = (HIDDEN_BIAS, spread(random, OUTPUT_SPREAD));
    }

    /// The hidden units and the output.
    #[inline(always)]
    pub fn forward(&self, accumulator: &[f32; HIDDEN]) -> ([f32; HIDDEN], f32) {
        let hidden: [f32; HIDDEN] = std::array::from_fn(|unit| (accumulator[unit] + self.parameters[unit]).max(0.0));
        let sum: f32 = hidden.iter().zip(&self.parameters[HIDDEN..]).map(|(unit, weight)| unit * weight).sum();
        (hidden, sum + self.parameters[2 * HIDDEN])
    }

    /// Adds one example to `gradient`, given the output's own, and returns the accumulator's.
    #[inline(always)]
    pub fn backward(&self, hidden: &[f32; HIDDEN], error: f32, gradient: &mut Parameters) -> [f32; HIDDEN] {
        let mut slopes = [0.0; HIDDEN];
        for unit in 0..HIDDEN {
            slopes[unit] = if hidden[unit] > 0.0 { error * self.parameters[HIDDEN + unit] } else { 0.0 };
            gradient[unit] += slopes[unit];
            gradient[HIDDEN + unit] += error * hidden[unit];
        }
        gradient[2 * HIDDEN] += error;
        slopes
    }

    pub fn descend(&mut self, gradient: &Parameters, step: f32) {
        self.steps += 1;
        let corrections = DECAYS.map(|decay| 1.0 - decay.powi(self.steps.try_into().unwrap_or(i32::MAX)));
        let [first, second] = &mut self.moments;
        for (at, slope) in gradient.iter().enumerate() {
            first[at] = DECAYS[0] * first[at] + (1.0 - DECAYS[0]) * slope;
            second[at] = DECAYS[1] * second[at] + (1.0 - DECAYS[1]) * slope * slope;
            self.parameters[at] -= step * first[at] / corrections[0] / ((second[at] / corrections[1]).sqrt() + EPSILON);
        }
    }

    /// `None` if training has diverged.
    pub fn frozen(&self) -> Option<Head> {
        let ([hidden_bias, output], [output_bias]) = self.parameters.as_chunks() else { return None };
        let head = Head { hidden_bias: *hidden_bias, output: *output, output_bias: *output_bias };
        self.parameters.iter().all(|value| value.is_finite()).then_some(head)
    }
}

/// A uniform number within ± `most`.
pub(super) fn spread(random: &mut Random, most: f32) -> f32 {
    most * (2.0 * random.unit() - 1.0)
}
