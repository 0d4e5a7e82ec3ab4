//! Learning a value that is the plain sum of its features' weights.

use std::any::Any;

use crate::Result;
use crate::game::{Feature, Unit};
use crate::learner::{Example, StageLearner, error};
use crate::mirrors::Folding;
use crate::model::sparse::Stage;
use crate::table::{LINEAR_STEPS, Rule, SparseTable};
use crate::train::state::{Saver, State};

/// `SUMS` is as in [`SparseTable`].
pub(crate) struct Linear<const SUMS: usize> {
    pub table: SparseTable<SUMS>,
    unit: Unit,
}

impl<const SUMS: usize> Linear<SUMS> {
    pub fn new(features: usize, unit: Unit) -> Self {
        Self { table: SparseTable::new(features), unit }
    }
}

impl<const SUMS: usize> StageLearner for Linear<SUMS> {
    fn learn(&mut self, examples: &[Example<'_>], rule: Rule, _: f64) -> f64 {
        let mut loss = 0.0;
        for &Example { features, net, target, .. } in examples {
            let error = error(self.table.sum(features) + net, target, self.unit);
            self.table.descend(features, error, rule);
            loss += f64::from(error * error);
        }
        loss
    }

    fn output(&self, features: &[Feature]) -> f32 {
        self.table.sum(features)
    }

    fn plain(&mut self) -> Option<&mut SparseTable> {
        (&mut self.table as &mut dyn Any).downcast_mut()
    }

    fn quantise(&self, mirrors: &Folding) -> Option<Stage> {
        // Points to come can be thousands of times the difference between two moves.
        let steps = if self.unit == Unit::Points { 4 * LINEAR_STEPS } else { LINEAR_STEPS };
        Some(Stage { table: self.table.quantise(mirrors, steps)?, heads: Vec::new() })
    }

    fn save(&self, name: &str, state: &mut Saver<'_>) {
        self.table.save(name, state);
    }

    fn restore(&mut self, name: &str, state: &State) -> Result<()> {
        self.table.restore(name, state)
    }

    fn start_from(&mut self, stage: &Stage, squares: f32) {
        self.table.start_from(&stage.table, squares);
    }

    fn visit_weights(&mut self, visit: &mut dyn FnMut(&mut [f32])) {
        self.table.visit_weights(visit);
    }
}
