//! Learning the small dense heads above a table of rows.

use crate::Result;
use crate::game::Random;
use crate::model::sparse::Head;
use crate::simd::{Select, Simd, SimdBase, f32x16};
use crate::train::adam::Adam;
use crate::train::state::{Number, Saver, State, unfit};

/// Initial output weights lie within ± this, and the skip's within a fifth of it.
const OUTPUT_SPREAD: f32 = 0.25;
/// Initial hidden biases, in usual outputs. The rows start at zero, so these are what sets the units apart.
const HIDDEN_BIAS: f32 = 0.1;
const BIAS_SPREAD: f32 = 0.3;
/// Adam's decays of its two moments, and what it adds to the root of the second.
const DECAYS: [f32; 2] = [0.9, 0.999];
const EPSILON: f64 = 1e-5;

pub(super) struct HeadLearner<const WIDTH: usize> {
    /// Head after head, each in the order of [`Head`].
    pub parameters: Vec<f32>,
    moments: [Vec<f32>; 2],
    pub steps: u64,
}

impl<const WIDTH: usize> HeadLearner<WIDTH> {
    const SIZE: usize = Head::size(WIDTH);

    /// All start as the same head, so that neighbouring stages agree on what a unit means. `gain` is a usual output.
    pub fn new(heads: usize, gain: f32, random: &mut Random) -> Self {
        let mut spread = |most: f32| -> [f32; WIDTH] { std::array::from_fn(|_| most * (2.0 * random.unit() - 1.0)) };
        let biases = spread(BIAS_SPREAD).map(|bias| gain * (HIDDEN_BIAS + bias));
        let parameters =
            [&biases[..], &spread(OUTPUT_SPREAD), &[0.0], &spread(OUTPUT_SPREAD / 5.0)].concat().repeat(heads);
        Self { moments: [(); 2].map(|()| vec![0.0; parameters.len()]), parameters, steps: 0 }
    }

    /// Turns the accumulators into hidden units, and returns the output.
    #[inline(always)]
    pub fn forward(&self, simd: impl Simd, head: usize, groups: &mut [[f32; WIDTH]]) -> f32 {
        let [bias, output, output_bias, skip] = Head::split(&self.parameters[head * Self::SIZE..], WIDTH);
        let mut sums = f32x16::splat(simd, 0.0);
        for (at, units) in groups.as_flattened_mut().as_chunks_mut().0.iter_mut().enumerate() {
            let hidden = f32x16::load_array_ref(simd, units) + Self::lanes(simd, bias, at);
            sums += hidden.max(0.0) * Self::lanes(simd, output, at) + hidden * Self::lanes(simd, skip, at);
            *units = hidden.to_array();
        }
        sums.reduce_sum() + output_bias[0]
    }

    /// Turns the hidden units into the accumulators' gradients, given the output's. Adds the head's own to `gradient`.
    #[inline(always)]
    pub fn backward(
        &self,
        simd: impl Simd,
        head: usize,
        groups: &mut [[f32; WIDTH]],
        error: f32,
        gradient: &mut [f32],
    ) {
        let [_, output, _, skip] = Head::split(&self.parameters[head * Self::SIZE..], WIDTH);
        let (gradient, zero) = (&mut gradient[head * Self::SIZE..][..Self::SIZE], f32x16::splat(simd, 0.0));
        for (at, units) in groups.as_flattened_mut().as_chunks_mut().0.iter_mut().enumerate() {
            let hidden = f32x16::load_array_ref(simd, units);
            let slopes = (hidden.simd_gt(zero).select(Self::lanes(simd, output, at), zero)
                + Self::lanes(simd, skip, at))
                * error;
            for (first, slopes) in [(0, slopes), (WIDTH, hidden.max(0.0) * error), (2 * WIDTH + 1, hidden * error)] {
                let sums = &mut gradient[first + 16 * at % WIDTH..][..16];
                (f32x16::from_slice(simd, sums) + slopes).store_slice(sums);
            }
            *units = slopes.to_array();
        }
        gradient[2 * WIDTH] += error;
    }

    /// The `parameters` of the vector with this place among all groups' units.
    #[inline(always)]
    fn lanes<S: Simd>(simd: S, parameters: &[f32], at: usize) -> f32x16<S> {
        f32x16::from_slice(simd, &parameters[16 * at % WIDTH..][..16])
    }

    #[inline(always)]
    pub fn descend(&mut self, gradient: &[f32], step: f64) {
        self.steps += 1;
        Adam::new(self.steps, step, DECAYS, EPSILON, 0.0).descend_all(
            &mut self.parameters,
            &mut self.moments,
            gradient,
        );
    }

    pub fn save(&self, name: &str, state: &mut Saver<'_>) {
        state.put(&format!("{name}.head.values"), self.parameters.iter().copied());
        state.put(&format!("{name}.head.moments"), self.moments.iter().flatten().copied());
        state.put_value(&format!("{name}.head.steps"), &self.steps);
    }

    /// Up to format 3 there is no skip. It then starts at zero.
    pub fn restore(&mut self, name: &str, state: &State, has_skip: bool) -> Result<()> {
        let (size, entry) = (self.parameters.len(), |part: &str| format!("{name}.head.{part}"));
        let stored = if has_skip { size } else { size - WIDTH };
        let moments;
        (moments, self.steps) = if state.has(&entry("optimiser")) {
            let burns = moments_of_burn(&state.get(&entry("ids"))?, state.bytes(&entry("optimiser"))?, stored);
            burns.ok_or_else(|| unfit(entry("optimiser")))?
        } else {
            (state.get_exactly(&entry("moments"), 2 * stored)?, state.value(&entry("steps"))?)
        };
        let values: Vec<f32> = state.get_exactly(&entry("values"), stored)?;
        let [first, second] = &mut self.moments;
        for (ours, theirs) in
            [(&mut self.parameters, &values[..]), (first, &moments[..stored]), (second, &moments[stored..])]
        {
            *ours = [theirs, &vec![0.0; size - stored]].concat();
        }
        Ok(())
    }

    /// `None` if training has diverged.
    pub fn frozen(&self) -> Option<Vec<Head>> {
        let heads = self.parameters.chunks(Self::SIZE).map(|head| Head(head.into()));
        self.parameters.iter().all(|value| value.is_finite()).then(|| heads.collect())
    }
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
