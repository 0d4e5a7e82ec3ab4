//! Temporal coherence learning (Beal and Smith, 1999), for a value that is the plain sum of its features' weights.
//!
//! A weight's step is scaled by the size of the sum of its errors, over the sum of their sizes. So it stays large
//! while the errors agree, and dies away once they are only noise.

use super::learner::{Example, StageLearner};
use super::linear::{error, steps};
use super::mirrors::Folding;
use super::stored::{Stored, visit_in_chunks};
use super::table::{Rule, quantise};
use crate::Result;
use crate::game::{Feature, Layout, Unit};
use crate::model::pattern::Stage;
use crate::train::state::{Saver, State};

#[derive(Clone, Copy, Default)]
struct Entry {
    weight: f32,
    errors: f32,
    sizes: f32,
}

pub(super) struct Coherence {
    entries: Vec<Entry>,
    unit: Unit,
}

impl Coherence {
    pub fn new(layout: &Layout) -> Self {
        Self { entries: vec![Entry::default(); layout.features], unit: layout.unit }
    }

    #[inline(always)]
    fn sum(&self, features: &[Feature]) -> f32 {
        features.iter().map(|feature| self.entries[feature.index()].weight * f32::from(feature.count())).sum()
    }
}

impl StageLearner for Coherence {
    fn learn(&mut self, examples: &[Example<'_>], rule: Rule, _: f64) -> f64 {
        let mut loss = 0.0;
        for &(features, target) in examples {
            let error = error(self.sum(features), target, self.unit);
            for feature in features {
                let Entry { weight, errors, sizes } = &mut self.entries[feature.index()];
                let coherence = if *sizes > 0.0 { (errors.abs() / *sizes).min(1.0) } else { 1.0 };
                *weight -= rule.step * coherence * error * f32::from(feature.count());
                (*errors, *sizes) = (*errors + error, *sizes + error.abs());
            }
            loss += f64::from(error * error);
        }
        loss
    }

    fn output(&self, features: &[Feature]) -> Option<f32> {
        Some(self.sum(features))
    }

    fn quantise(&self, mirrors: &Folding) -> Option<Stage> {
        Some(Stage { table: quantise(&self.entries, |entry| [entry.weight], mirrors, steps(self.unit))?, head: None })
    }
}

impl Stored for Coherence {
    fn save(&self, name: &str, state: &mut Saver<'_>) -> Result<()> {
        state.put(name, self.entries.iter().flat_map(|entry| [entry.weight, entry.errors, entry.sizes]));
        Ok(())
    }

    fn restore(&mut self, name: &str, state: &State) -> Result<()> {
        let numbers: Vec<f32> = state.get_exactly(name, 3 * self.entries.len())?;
        for (entry, &[weight, errors, sizes]) in self.entries.iter_mut().zip(numbers.as_chunks().0) {
            *entry = Entry { weight, errors, sizes };
        }
        Ok(())
    }

    fn start_from(&mut self, Stage { table, .. }: &Stage) {
        self.entries
            .iter_mut()
            .zip(&table.weights)
            .for_each(|(entry, &weight)| entry.weight = f32::from(weight) * table.step);
    }

    fn visit_weights(&mut self, visit: &mut dyn FnMut(&mut [f32])) {
        visit_in_chunks(&mut self.entries, |entry| std::array::from_mut(&mut entry.weight), visit);
    }
}
