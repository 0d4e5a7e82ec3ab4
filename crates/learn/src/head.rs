//! The small dense layer above an accumulator.

use crate::Result;
use crate::adam::Adam;
use crate::game::{HIDDEN, Random};
use crate::model::sparse::Head;
use crate::train::state::{Number, Saver, State, unfit};

/// Initial output weights lie within ± this.
const OUTPUT_SPREAD: f32 = 0.2;
/// Every hidden unit starts switched on, so that it gets a gradient.
const HIDDEN_BIAS: f32 = 0.1;
/// Adam's decays of its two moments, and what it adds to the root of the second.
const DECAYS: [f32; 2] = [0.9, 0.999];
const EPSILON: f64 = 1e-5;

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

    pub fn descend(&mut self, gradient: &Parameters, step: f64) {
        self.steps += 1;
        let [first, second] = &mut self.moments;
        Adam::new(self.steps, step, DECAYS, EPSILON, 0.0).descend([&mut self.parameters, first, second], gradient);
    }

    pub fn save(&self, name: &str, state: &mut Saver<'_>) {
        state.put(&format!("{name}.head.values"), self.parameters);
        state.put(&format!("{name}.head.moments"), self.moments.into_iter().flatten());
        state.put_value(&format!("{name}.head.steps"), &self.steps);
    }

    pub fn restore(&mut self, name: &str, state: &State) -> Result<()> {
        let (size, entry) = (self.parameters.len(), |part: &str| format!("{name}.head.{part}"));
        self.parameters.copy_from_slice(&state.get_exactly(&entry("values"), size)?);
        let moments;
        (moments, self.steps) = if state.has(&entry("optimiser")) {
            let burns = moments_of_burn(&state.get(&entry("ids"))?, state.bytes(&entry("optimiser"))?, size);
            burns.ok_or_else(|| unfit(entry("optimiser")))?
        } else {
            (state.get_exactly(&entry("moments"), 2 * size)?, state.value(&entry("steps"))?)
        };
        self.moments.as_flattened_mut().copy_from_slice(&moments);
        Ok(())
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

/// Formats 1 and 2 hold Adam's moments and steps in burn's own file, under the ids of the head's three tensors.
fn moments_of_burn(ids: &[u64], file: &[u8], size: usize) -> Option<(Vec<f32>, u64)> {
    let file = burn_pack::Reader::from_bytes(burn_pack::Bytes::from_bytes_vec(file.into())).ok()?;
    // Before its first step, Adam has stored nothing.
    let Some(&steps) = file.scalars().get(&format!("{}.momentum.time", ids.first()?)) else {
        return file.tensor_names().is_empty().then(|| (vec![0.0; 2 * size], 0));
    };
    let mut moments = Vec::new();
    for moment in [1, 2] {
        for id in ids {
            moments.extend(f32::read_all(&file.tensor_data(&format!("{id}.momentum.moment_{moment}")).ok()?)?);
        }
    }
    (moments.len() == 2 * size).then_some((moments, usize::try_from(steps).ok()? as u64))
}
