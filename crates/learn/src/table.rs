//! A table of weights of which each sample touches a few.
//!
//! This is written by hand because burn's gradient of a table look-up is a whole table, which
//! costs far more than the rows in use (`benches/sparse_update.rs` measures it). The learners'
//! tests check their gradients against burn's.

use rayon::prelude::*;

use crate::Result;
use crate::game::Feature;
use crate::mirrors::Folding;
use crate::model::sparse::{Pages, WeightTable, largest_magnitude, multiples};
use crate::train::config::Optimiser;
use crate::train::state::{Saver, State};

/// The weights that one task quantises.
const CHUNK: usize = 1 << 16;
/// The largest weight of a plain sum is this many steps. Finer ones play no better, and compress worse.
pub(super) const LINEAR_STEPS: i16 = 1023;
/// Keeps a step finite when all gradients so far were zero.
pub(super) const TINY: f32 = 1e-12;

/// How a gradient changes a weight.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Rule {
    optimiser: Optimiser,
    step: f32,
    decay: f32,
}

impl Rule {
    /// An adaptive step is divided by the root of the sum of the weight's squared gradients, as in
    /// Adagrad. That sum fades over `memory` updates, since the targets move as play improves.
    pub fn new(optimiser: Optimiser, step: f64, memory: u32) -> Self {
        Self { optimiser, step: step as f32, decay: 1.0 - 1.0 / memory as f32 }
    }

    pub fn times(self, factor: f32) -> Self {
        Self { step: self.step * factor, ..self }
    }

    /// What to multiply a gradient with this `square` by. It joins `squares`, and `floor` is added to those.
    #[inline(always)]
    pub fn size(self, squares: &mut f32, square: f32, floor: f32) -> f32 {
        if self.optimiser != Optimiser::Adaptive {
            return self.step;
        }
        *squares = *squares * self.decay + square + TINY;
        self.step / (*squares + floor).sqrt()
    }

    /// The rule for a feature that occurs this often in an average example. An adaptive step has the same size
    /// whatever the gradient, so with counts in the hundreds it would throw a hidden unit off for good.
    #[inline(always)]
    pub fn for_count(self, count: f32) -> Self {
        if self.optimiser == Optimiser::Adaptive { Self { step: self.step / count.max(1.0), ..self } } else { self }
    }
}

/// A feature's weight beside the optimiser's sums, so that both come in one cache line. One sum is that of the squared
/// gradients. Two are temporal coherence's (Beal and Smith, 1999): that of the gradients, and that of their sizes.
#[derive(Clone, Copy)]
pub(crate) struct Entry<const SUMS: usize> {
    pub weight: f32,
    pub sums: [f32; SUMS],
}

impl<const SUMS: usize> Entry<SUMS> {
    #[inline(always)]
    fn descend(&mut self, gradient: f32, rule: Rule) {
        self.weight -= match &mut self.sums[..] {
            [squares] if rule.optimiser == Optimiser::Adaptive => {
                *squares = *squares * rule.decay + gradient * gradient + TINY;
                rule.step * gradient / squares.sqrt()
            }
            // The step stays large while the gradients agree, and dies away once they are only noise.
            [total, sizes] => {
                let coherence = if *sizes > 0.0 { (total.abs() / *sizes).min(1.0) } else { 1.0 };
                (*total, *sizes) = (*total + gradient, *sizes + gradient.abs());
                rule.step * coherence * gradient
            }
            _ => rule.step * gradient,
        };
    }
}

pub(crate) struct SparseTable<const SUMS: usize = 1> {
    pub entries: Vec<Entry<SUMS>>,
}

impl<const SUMS: usize> SparseTable<SUMS> {
    /// All zero, so that a feature that training never meets counts for nothing.
    pub fn new(features: usize) -> Self {
        Self { entries: vec![Entry { weight: 0.0, sums: [0.0; SUMS] }; features] }
    }

    #[inline(always)]
    pub fn sum(&self, features: &[Feature]) -> f32 {
        features
            .iter()
            .fold(0.0, |sum, feature| sum + self.entries[feature.index()].weight * f32::from(feature.count()))
    }

    /// Takes a step, given the gradient of the loss with respect to the sum of these features.
    #[inline(always)]
    pub fn descend(&mut self, features: &[Feature], gradient: f32, rule: Rule) {
        for feature in features {
            self.entries[feature.index()].descend(gradient * f32::from(feature.count()), rule);
        }
    }

    /// Integer weights, of which the largest is this many `steps`; `None` if the weights have diverged.
    pub fn quantise(&self, mirrors: &Folding, steps: i16) -> Option<WeightTable> {
        let largest = |entries: &[Entry<SUMS>]| largest_magnitude(entries.iter().map(|entry| entry.weight));
        let largest = self.entries.par_chunks(CHUNK).map(largest).try_reduce(|| TINY, |a, b| Some(a.max(b)))?;
        let (mut weights, step) = (Pages::zeros(self.entries.len()), largest / f32::from(steps));
        let multiple = |of: &Entry<SUMS>| multiples([of.weight], step)[0];
        weights.par_chunks_mut(CHUNK).enumerate().for_each(|(chunk, weights)| {
            let (weights, first) = (weights.iter_mut(), chunk * CHUNK);
            match mirrors.canonical() {
                Some(from) => {
                    weights.zip(&from[first..]).for_each(|(to, &at)| *to = multiple(&self.entries[at as usize]))
                }
                None => weights.zip(&self.entries[first..]).for_each(|(to, entry)| *to = multiple(entry)),
            }
        });
        Some(WeightTable { weights, step })
    }

    pub fn save(&self, name: &str, state: &mut Saver<'_>) {
        state.put(name, self.entries.iter().flat_map(|entry| [entry.weight].into_iter().chain(entry.sums)));
    }

    pub fn restore(&mut self, name: &str, state: &State) -> Result<()> {
        let numbers: Vec<f32> = state.get_exactly(name, self.entries.len() * (1 + SUMS))?;
        for (entry, numbers) in self.entries.iter_mut().zip(numbers.chunks(1 + SUMS)) {
            *entry = Entry { weight: numbers[0], sums: std::array::from_fn(|at| numbers[1 + at]) };
        }
        Ok(())
    }

    /// Takes a model's weights. Each that has been learned starts with this sum of squared gradients.
    pub fn start_from(&mut self, table: &WeightTable, squares: f32) {
        for (entry, &weight) in self.entries.iter_mut().zip(&*table.weights) {
            entry.weight = f32::from(weight) * table.step;
            if let [sums] = &mut entry.sums[..] {
                *sums = if weight == 0 { 0.0 } else { squares };
            }
        }
    }

    /// The weights lie between the optimiser's numbers, so `visit` gets copies, a cacheful at a time.
    pub fn visit_weights(&mut self, visit: &mut dyn FnMut(&mut [f32])) {
        let mut weights = Vec::new();
        for entries in self.entries.chunks_mut(2048) {
            weights.clear();
            weights.extend(entries.iter().map(|entry| entry.weight));
            visit(&mut weights);
            entries.iter_mut().zip(&weights).for_each(|(entry, &weight)| entry.weight = weight);
        }
    }
}

impl SparseTable {
    /// Moves the two weights of each feature towards each other, as if by a gradient of `strength` times their gap.
    /// As in an adaptive step, the one that has seen fewer gradients moves further. They never cross.
    pub fn pull_together(&mut self, other: &mut Self, strength: f32) {
        for (first, second) in self.entries.iter_mut().zip(&mut other.entries) {
            let steps = [first.sums, second.sums].map(|[squares]| 1.0 / (squares + TINY).sqrt());
            let pull = (second.weight - first.weight) / (1.0 / strength + steps[0] + steps[1]);
            first.weight += pull * steps[0];
            second.weight -= pull * steps[1];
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
            entry.weight = weight;
        }
        let quantised = table.quantise(&Folding::new(vec![0, 1, 1, 3]), LINEAR_STEPS).unwrap();
        for (&integer, weight) in quantised.weights.iter().zip([-7.25, 0.123_456, 0.123_456, 7.25]) {
            assert!((f32::from(integer) * quantised.step - weight).abs() <= quantised.step / 2.0);
        }
        table.entries[2].weight = f32::NAN;
        assert!(table.quantise(&Folding::new(vec![0, 1, 1, 3]), LINEAR_STEPS).is_none());
    }

    #[test]
    fn smoothing_moves_a_weight_the_less_the_more_it_has_seen() {
        let table = |entries: [(f32, f32); 3]| SparseTable::<1> {
            entries: entries.map(|(weight, squares)| Entry { weight, sums: [squares] }).into(),
        };
        let (mut first, mut second) = (table([(0.0, 0.0), (0.0, 1.0), (0.0, 1e8)]), table([(3.0, 1.0); 3]));
        first.pull_together(&mut second, 1.0);
        for (table, expected) in [(first, [3.0, 1.0, 0.0]), (second, [3.0, 2.0, 1.5])] {
            assert!(table.entries.iter().zip(expected).all(|(entry, weight)| (entry.weight - weight).abs() < 1e-3));
        }
    }
}
