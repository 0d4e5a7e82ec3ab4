//! Weights in a checkpoint, and their start from a model.

use super::dense::Dense;
use super::linear::Linear;
use super::table::{Entry, SparseTable};
use crate::Result;
use crate::model::pattern::{Stage, WeightTable};
use crate::train::state::{Number, Saver, State, unfit};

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

    pub fn visit_weights(&mut self, visit: &mut dyn FnMut(&mut [f32])) {
        visit_in_chunks(&mut self.entries, |entry| &mut entry.weights, visit);
    }
}

/// The weights lie between the optimiser's numbers, so `visit` gets copies, a cacheful at a time.
pub(super) fn visit_in_chunks<E, const WIDTH: usize>(
    entries: &mut [E],
    weights: impl Fn(&mut E) -> &mut [f32; WIDTH],
    visit: &mut dyn FnMut(&mut [f32]),
) {
    let mut rows = Vec::new();
    for entries in entries.chunks_mut(2048 / WIDTH) {
        rows.clear();
        rows.extend(entries.iter_mut().map(|entry| *weights(entry)));
        visit(rows.as_flattened_mut());
        entries.iter_mut().zip(&rows).for_each(|(entry, &row)| *weights(entry) = row);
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
        state.put(&format!("{name}.head.values"), self.head.parameters);
        state.put(&format!("{name}.head.moments"), self.head.moments.into_iter().flatten());
        state.put_value(&format!("{name}.head.steps"), &self.head.steps);
        Ok(())
    }

    fn restore(&mut self, name: &str, state: &State) -> Result<()> {
        self.table.restore(name, state)?;
        let started: Vec<u8> = state.get_exactly(&format!("{name}.started"), self.started.len())?;
        self.started = started.into_iter().map(|started| started != 0).collect();
        let (head, entry) = (&mut self.head, |part: &str| format!("{name}.head.{part}"));
        let size = head.parameters.len();
        head.parameters.copy_from_slice(&state.get_exactly(&entry("values"), size)?);
        let (moments, steps) = if state.has(&entry("optimiser")) {
            let burns = moments_of_burn(&state.get(&entry("ids"))?, state.bytes(&entry("optimiser"))?, size);
            burns.ok_or_else(|| unfit(entry("optimiser")))?
        } else {
            (state.get_exactly(&entry("moments"), 2 * size)?, state.value(&entry("steps"))?)
        };
        head.moments.as_flattened_mut().copy_from_slice(&moments);
        head.steps = steps;
        Ok(())
    }

    fn start_from(&mut self, stage: &Stage) {
        self.table.start_from(&stage.table);
        self.started =
            self.table.entries.iter().map(|entry| entry.weights.iter().any(|&weight| weight != 0.0)).collect();
        let Some(head) = &stage.head else { return };
        self.head.parameters.copy_from_slice(&[&head.hidden_bias[..], &head.output, &[head.output_bias]].concat());
    }

    fn visit_weights(&mut self, visit: &mut dyn FnMut(&mut [f32])) {
        self.table.visit_weights(visit);
        visit(&mut self.head.parameters);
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
