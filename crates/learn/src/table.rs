//! A table of weights of which each sample touches a few.
//!
//! This is written by hand because burn's gradient of a table look-up is a whole table, which
//! costs far more than the rows in use (`benches/sparse_update.rs` measures it). The learners'
//! tests check their gradients against burn's.

use crate::Result;
use crate::game::Feature;
use crate::mirrors::Folding;
use crate::model::sparse::{WeightTable, largest_magnitude, multiples};
use crate::train::config::Optimiser;
use crate::train::state::{Saver, State};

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

/// A feature's weights beside the optimiser's sums, so that both come in one cache line. One sum is that of the squared
/// gradients. Two are temporal coherence's (Beal and Smith, 1999): that of the gradients, and that of their sizes.
#[derive(Clone, Copy)]
pub(crate) struct Entry<const WIDTH: usize, const SUMS: usize> {
    pub weights: [f32; WIDTH],
    pub sums: [[f32; WIDTH]; SUMS],
}

impl<const WIDTH: usize, const SUMS: usize> Entry<WIDTH, SUMS> {
    #[inline(always)]
    pub fn descend(&mut self, gradient: [f32; WIDTH], rule: Rule) {
        let weights = &mut self.weights;
        match &mut self.sums[..] {
            [squares] if rule.optimiser == Optimiser::Adaptive => {
                for lane in 0..WIDTH {
                    squares[lane] = squares[lane] * rule.decay + gradient[lane] * gradient[lane] + TINY;
                    weights[lane] -= rule.step * gradient[lane] / squares[lane].sqrt();
                }
            }
            // The step stays large while the gradients agree, and dies away once they are only noise.
            [total, sizes] => {
                for lane in 0..WIDTH {
                    let coherence = if sizes[lane] > 0.0 { (total[lane].abs() / sizes[lane]).min(1.0) } else { 1.0 };
                    weights[lane] -= rule.step * coherence * gradient[lane];
                    (total[lane], sizes[lane]) = (total[lane] + gradient[lane], sizes[lane] + gradient[lane].abs());
                }
            }
            _ => (0..WIDTH).for_each(|lane| weights[lane] -= rule.step * gradient[lane]),
        }
    }
}

pub(crate) struct SparseTable<const WIDTH: usize, const SUMS: usize = 1> {
    pub entries: Vec<Entry<WIDTH, SUMS>>,
}

impl<const WIDTH: usize, const SUMS: usize> SparseTable<WIDTH, SUMS> {
    /// All zero, so that a feature that training never meets counts for nothing.
    pub fn new(features: usize) -> Self {
        Self { entries: vec![Entry { weights: [0.0; WIDTH], sums: [[0.0; WIDTH]; SUMS] }; features] }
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

    /// Integer weights, of which the largest is this many `steps`; `None` if the weights have diverged.
    pub fn quantise(&self, mirrors: &Folding, steps: i16) -> Option<WeightTable> {
        let step = largest_magnitude(self.entries.iter().flat_map(|entry| entry.weights))?.max(TINY) / f32::from(steps);
        let rows: Vec<_> = match mirrors.canonical() {
            Some(indices) => {
                indices.iter().map(|&index| multiples(self.entries[index as usize].weights, step)).collect()
            }
            None => self.entries.iter().map(|entry| multiples(entry.weights, step)).collect(),
        };
        Some(WeightTable { weights: rows.into_flattened(), step })
    }

    pub fn save(&self, name: &str, state: &mut Saver<'_>) {
        state.put(name, self.entries.iter().flat_map(|entry| [entry.weights].into_iter().chain(entry.sums)).flatten());
    }

    pub fn restore(&mut self, name: &str, state: &State) -> Result<()> {
        let numbers: Vec<f32> = state.get_exactly(name, self.entries.len() * (1 + SUMS) * WIDTH)?;
        for (entry, rows) in self.entries.iter_mut().zip(numbers.as_chunks().0.chunks(1 + SUMS)) {
            *entry = Entry { weights: rows[0], sums: std::array::from_fn(|at| rows[1 + at]) };
        }
        Ok(())
    }

    /// Takes a model's weights. Each that has been learned starts with this sum of squared gradients.
    pub fn start_from(&mut self, table: &WeightTable, squares: f32) {
        for (entry, row) in self.entries.iter_mut().zip(table.weights.as_chunks::<WIDTH>().0) {
            entry.weights = row.map(|weight| f32::from(weight) * table.step);
            if let [sums] = &mut entry.sums[..] {
                *sums = row.map(|weight| if weight == 0 { 0.0 } else { squares });
            }
        }
    }

    /// The weights lie between the optimiser's numbers, so `visit` gets copies, a cacheful at a time.
    pub fn visit_weights(&mut self, visit: &mut dyn FnMut(&mut [f32])) {
        let mut rows = Vec::new();
        for entries in self.entries.chunks_mut(2048 / WIDTH) {
            rows.clear();
            rows.extend(entries.iter().map(|entry| entry.weights));
            visit(rows.as_flattened_mut());
            entries.iter_mut().zip(&rows).for_each(|(entry, &row)| entry.weights = row);
        }
    }
}

impl<const SUMS: usize> SparseTable<1, SUMS> {
    /// Takes a step, given the gradient of the loss with respect to the sum of these features.
    #[inline(always)]
    pub fn descend(&mut self, features: &[Feature], gradient: f32, rule: Rule) {
        for feature in features {
            self.entries[feature.index()].descend([gradient * f32::from(feature.count())], rule);
        }
    }
}

impl SparseTable<1> {
    /// Moves the two weights of each feature towards each other, as if by a gradient of `strength` times their gap.
    /// As in an adaptive step, the one that has seen fewer gradients moves further. They never cross.
    pub fn pull_together(&mut self, other: &mut Self, strength: f32) {
        for (first, second) in self.entries.iter_mut().zip(&mut other.entries) {
            let steps = [first.sums, second.sums].map(|[[squares]]| 1.0 / (squares + TINY).sqrt());
            let pull = (second.weights[0] - first.weights[0]) / (1.0 / strength + steps[0] + steps[1]);
            first.weights[0] += pull * steps[0];
            second.weights[0] -= pull * steps[1];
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
        let quantised = table.quantise(&Folding::new(vec![0, 1, 1, 3]), LINEAR_STEPS).unwrap();
        for (&integer, weight) in quantised.weights.iter().zip([-7.25, 0.123_456, 0.123_456, 7.25]) {
            assert!((f32::from(integer) * quantised.step - weight).abs() <= quantised.step / 2.0);
        }
        table.entries[2].weights = [f32::NAN];
        assert!(table.quantise(&Folding::new(vec![0, 1, 1, 3]), LINEAR_STEPS).is_none());
    }

    #[test]
    fn smoothing_moves_a_weight_the_less_the_more_it_has_seen() {
        let table = |entries: [(f32, f32); 3]| SparseTable::<1> {
            entries: entries.map(|(weight, squares)| Entry { weights: [weight], sums: [[squares]] }).into(),
        };
        let (mut first, mut second) = (table([(0.0, 0.0), (0.0, 1.0), (0.0, 1e8)]), table([(3.0, 1.0); 3]));
        first.pull_together(&mut second, 1.0);
        for (table, expected) in [(first, [3.0, 1.0, 0.0]), (second, [3.0, 2.0, 1.5])] {
            assert!(table.entries.iter().zip(expected).all(|(entry, weight)| (entry.weights[0] - weight).abs() < 1e-3));
        }
    }
}
