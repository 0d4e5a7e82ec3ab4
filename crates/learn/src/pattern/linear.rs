//! Learning a value that is the plain sum of its features' weights.

use super::learner::{Example, StageLearner};
use super::mirrors::Folding;
use super::table::{LINEAR_STEPS, Rule, SparseTable, quantise};
use crate::game::{Feature, Layout, Unit};
use crate::model::pattern::Stage;
use crate::simd;

pub(super) struct Linear {
    pub(super) table: SparseTable<1>,
    unit: Unit,
}

impl Linear {
    pub fn new(layout: &Layout) -> Self {
        Self { table: SparseTable::new(layout.features), unit: layout.unit }
    }
}

/// The gradient of half the squared error, and for a logit that of the cross-entropy.
#[inline(always)]
pub(super) fn error(output: f32, target: f32, unit: Unit) -> f32 {
    (if unit == Unit::Logit { simd::tanh(output) } else { output }) - target
}

/// The steps of the largest weight. Points to come can be thousands of times the difference between two moves.
pub(super) fn steps(unit: Unit) -> i16 {
    if unit == Unit::Points { 4 * LINEAR_STEPS } else { LINEAR_STEPS }
}

impl StageLearner for Linear {
    fn learn(&mut self, examples: &[Example<'_>], rule: Rule, _: f64) -> f64 {
        let mut loss = 0.0;
        for &(features, target) in examples {
            let [output] = self.table.sum(features);
            let error = error(output, target, self.unit);
            self.table.descend(features, error, rule);
            loss += f64::from(error * error);
        }
        loss
    }

    fn output(&self, features: &[Feature]) -> Option<f32> {
        Some(self.table.sum(features)[0])
    }

    fn quantise(&self, mirrors: &Folding) -> Option<Stage> {
        let table = quantise(&self.table.entries, |entry| entry.weights, mirrors, steps(self.unit))?;
        Some(Stage { table, head: None })
    }
}
