//! Learning a value that is the plain sum of its features' weights.

use super::learner::{Example, StageLearner};
use super::mirrors::Folding;
use super::table::{Rule, SparseTable};
use crate::game::{Layout, Unit};
use crate::model::pattern::Stage;
use crate::simd;

pub(super) struct Linear {
    pub(super) table: SparseTable<1>,
    logit: bool,
}

impl Linear {
    pub fn new(layout: &Layout) -> Self {
        Self { table: SparseTable::new(layout.features), logit: layout.unit == Unit::Logit }
    }
}

impl StageLearner for Linear {
    fn learn(&mut self, examples: &[Example<'_>], rule: Rule, _: f64) -> f64 {
        let mut loss = 0.0;
        for &(features, target) in examples {
            let [output] = self.table.sum(features);
            // The gradient of half the squared error, and for a logit that of the cross-entropy.
            let error = if self.logit { simd::tanh(output) } else { output } - target;
            self.table.descend(features, error, rule);
            loss += f64::from(error * error);
        }
        loss
    }

    fn quantise(&self, mirrors: &Folding) -> Option<Stage> {
        Some(Stage { table: self.table.quantise(mirrors)?, head: None })
    }
}
