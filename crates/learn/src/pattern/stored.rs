//! Weights in a checkpoint, and their start from a model.

use super::stored_head::{get_network, put_network};

use super::dense::{Dense, DenseHead, floats, set};
use super::linear::Linear;
use super::table::{Entry, SparseTable};
use crate::Result;
use crate::model::pattern::{Stage, WeightTable};
use crate::train::state::{Saver, State};

/// What a stage of the value does for the learner's methods of the same names.
pub(super) trait Stored {
    fn save(&self, name: &str, state: &mut Saver<'_>) -> Result<()>;

    fn restore(&mut self, name: &str, state: &State) -> Result<()>;

    fn start_from(&mut self, stage: &Stage);

    fn visit_weights(&mut self, visit: &mut dyn FnMut(&mut [f32]));
}

impl<const WIDTH: usize> SparseTable<WIDTH> {
    pub fn save(&self, name: &str, state: &mut Saver<'_>) {
        state.put(name, self.entries.iter().flat_map(|&Entry { weights, squares }| [weights, squares]).flatten());
    }

    pub fn restore(&mut self, name: &str, state: &State) -> Result<()> {
        let numbers: Vec<f32> = state.get_exactly(name, self.entries.len() * 2 * WIDTH)?;
        for (entry, &[weights, squares]) in self.entries.iter_mut().zip(numbers.as_chunks().0.as_chunks().0) {
            *entry = Entry { weights, squares };
        }
        Ok(())
    }

    pub fn start_from(&mut self, table: &WeightTable) {
        for (entry, row) in self.entries.iter_mut().zip(table.weights.as_chunks::<WIDTH>().0) {
            entry.weights = row.map(|weight| f32::from(weight) * table.step);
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

impl Stored for Linear {
    fn save(&self, name: &str, state: &mut Saver<'_>) -> Result<()> {
        self.table.save(name, state);
        Ok(())
    }

    fn restore(&mut self, name: &str, state: &State) -> Result<()> {
        self.table.restore(name, state)
    }

    fn start_from(&mut self, stage: &Stage) {
        self.table.start_from(&stage.table);
    }

    fn visit_weights(&mut self, visit: &mut dyn FnMut(&mut [f32])) {
        self.table.visit_weights(visit);
    }
}

impl Stored for Dense {
    fn save(&self, name: &str, state: &mut Saver<'_>) -> Result<()> {
        self.table.save(name, state);
        state.put(&format!("{name}.started"), self.started.iter().map(|&started| u8::from(started)));
        put_network(state, &format!("{name}.head"), &self.head, &self.optimiser)
    }

    fn restore(&mut self, name: &str, state: &State) -> Result<()> {
        self.table.restore(name, state)?;
        let started: Vec<u8> = state.get_exactly(&format!("{name}.started"), self.started.len())?;
        self.started = started.into_iter().map(|started| started != 0).collect();
        get_network(state, &format!("{name}.head"), &mut self.head, &mut self.optimiser)
    }

    fn start_from(&mut self, stage: &Stage) {
        self.table.start_from(&stage.table);
        self.started =
            self.table.entries.iter().map(|entry| entry.weights.iter().any(|&weight| weight != 0.0)).collect();
        let Some(head) = &stage.head else { return };
        set(&mut self.head.hidden_bias, head.hidden_bias.into());
        set(&mut self.head.output, head.output.into());
        set(&mut self.head.output_bias, vec![head.output_bias]);
    }

    fn visit_weights(&mut self, visit: &mut dyn FnMut(&mut [f32])) {
        self.table.visit_weights(visit);
        let DenseHead { hidden_bias, output, output_bias } = &mut self.head;
        for param in [hidden_bias, output, output_bias] {
            let mut values = floats(param.val());
            visit(&mut values);
            set(param, values);
        }
    }
}
