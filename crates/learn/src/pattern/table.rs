//! A table of weights of which each sample touches a few.
//!
//! This is written by hand because burn's gradient of a table look-up is a whole table, which
//! costs far more than the rows in use (`benches/sparse_update.rs` measures it). The learners'
//! tests check their gradients against burn's.

use super::mirrors::Folding;
use crate::game::Feature;
use crate::model::pattern::WeightTable;
use crate::simd::rounded;
use crate::train::config::Optimiser;

/// Weights past this have diverged.
const LARGEST_WEIGHT: f32 = 1e6;
/// The largest weight of a plain sum is this many steps. Finer ones play no better, and compress worse.
pub(super) const LINEAR_STEPS: i16 = 1023;
/// Keeps a step finite when all gradients so far were zero.
const TINY: f32 = 1e-12;

/// How a gradient changes a weight.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Rule {
    optimiser: Optimiser,
    pub step: f32,
    decay: f32,
}

impl Rule {
    /// An adaptive step is divided by the root of the sum of the weight's squared gradients, as in
    /// Adagrad. That sum fades over `memory` updates, since the targets move as play improves.
    pub fn new(optimiser: Optimiser, step: f64, memory: u32) -> Self {
        Self { optimiser, step: step as f32, decay: 1.0 - 1.0 / memory as f32 }
    }

    /// The rule for a feature that occurs this often in an average example. An adaptive step has the same size
    /// whatever the gradient, so with counts in the hundreds it would throw a hidden unit off for good.
    #[inline(always)]
    pub fn for_count(self, count: f32) -> Self {
        if self.optimiser == Optimiser::Adaptive { Self { step: self.step / count.max(1.0), ..self } } else { self }
    }
}

/// A feature's weights beside their sums of squared gradients, so that both come in one cache line.
#[derive(Clone, Copy)]
pub(crate) struct Entry<const WIDTH: usize> {
    pub weights: [f32; WIDTH],
    pub squares: [f32; WIDTH],
}

impl<const WIDTH: usize> Entry<WIDTH> {
    #[inline(always)]
    pub fn descend(&mut self, gradient: [f32; WIDTH], rule: Rule) {
        let lanes = self.weights.iter_mut().zip(&mut self.squares).zip(gradient);
        match rule.optimiser {
            Optimiser::Sgd | Optimiser::Coherence => {
                lanes.for_each(|((weight, _), gradient)| *weight -= rule.step * gradient)
            }
            Optimiser::Adaptive => lanes.for_each(|((weight, squares), gradient)| {
                *squares = *squares * rule.decay + gradient * gradient + TINY;
                *weight -= rule.step * gradient / squares.sqrt();
            }),
        }
    }
}

pub(crate) struct SparseTable<const WIDTH: usize> {
    pub entries: Vec<Entry<WIDTH>>,
}

impl<const WIDTH: usize> SparseTable<WIDTH> {
    /// All zero, so that a feature that training never meets counts for nothing.
    pub fn new(features: usize) -> Self {
        Self { entries: vec![Entry { weights: [0.0; WIDTH], squares: [0.0; WIDTH] }; features] }
    }

    #[inline(always)]
    pub fn sum(&self, features: &[Feature]) -> [f32; WIDTH] {
        let mut sums = [0.0; WIDTH];
        for feature in features {
            let (weights, count) = (&self.entries[feature.index()].weights, f32::from(feature.count()));
            (0..WIDTH).for_each(|lane| sums[lane] += weights[lane] * count);
        }
        sums
    }

    /// See [`quantise`].
    pub fn quantise(&self, mirrors: &Folding) -> Option<WeightTable> {
        quantise(&self.entries, |entry| entry.weights, mirrors, if WIDTH == 1 { LINEAR_STEPS } else { i16::MAX })
    }
}

/// Integer weights, of which the largest is this many `steps`; `None` if the weights have diverged.
pub(super) fn quantise<E, const WIDTH: usize>(
    entries: &[E],
    weights: impl Fn(&E) -> [f32; WIDTH],
    mirrors: &Folding,
    steps: i16,
) -> Option<WeightTable> {
    // The bits of a float's magnitude order like the magnitude, with NaN above all.
    let magnitudes = entries.iter().flat_map(&weights).map(|weight| weight.abs().to_bits());
    let largest = Some(f32::from_bits(magnitudes.max()?)).filter(|&largest| largest < LARGEST_WEIGHT)?;
    let step = largest.max(TINY) / f32::from(steps);
    let per_step = 1.0 / step;
    let row = |entry: &E| weights(entry).map(|weight| rounded(weight * per_step) as i16);
    let rows: Vec<_> = match mirrors.canonical() {
        Some(indices) => indices.iter().map(|&index| row(&entries[index as usize])).collect(),
        None => entries.iter().map(row).collect(),
    };
    Some(WeightTable { weights: rows.into_flattened(), step })
}

impl SparseTable<1> {
    /// Takes a step, given the gradient of the loss with respect to the sum of these features.
    #[inline(always)]
    pub fn descend(&mut self, features: &[Feature], gradient: f32, rule: Rule) {
        for feature in features {
            self.entries[feature.index()].descend([gradient * f32::from(feature.count())], rule);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn quantised_weights_are_within_half_a_step_and_shared_by_mirrors() {
        let mut table = SparseTable::<1>::new(4);
        for (entry, weight) in table.entries.iter_mut().zip([-7.25, 0.123_456, 0.0, 7.25]) {
            entry.weights = [weight];
        }
        let quantised = table.quantise(&Folding::new(vec![0, 1, 1, 3])).unwrap();
        for (&integer, weight) in quantised.weights.iter().zip([-7.25, 0.123_456, 0.123_456, 7.25]) {
            assert!((f32::from(integer) * quantised.step - weight).abs() <= quantised.step / 2.0);
        }
        table.entries[2].weights = [f32::NAN];
        assert!(table.quantise(&Folding::new(vec![0, 1, 1, 3])).is_none());
    }
}
