//! Observations and legal actions as examples: packed into bits for keeping, and spread out for use.

use super::examples::{Examples, Span, ValueExample};
use crate::bits::ones;
use crate::game::{Action, Feature, Symmetry};

/// Adds a position, given the bits of its observation and then of its legal actions. Each byte of them
/// that is not zero becomes a feature, with the byte as its count.
pub fn add_example(examples: &mut Examples, bits: &[u8], target: f32, prior: &[(Action, f32)]) {
    let Examples { values, features, .. } = examples;
    let start = features.len();
    features
        .extend(bits.iter().enumerate().filter(|&(_, &byte)| byte != 0).map(|(at, &byte)| Feature::times(at, byte)));
    values.push(ValueExample { features: Span::new(start, features.len()), stage: 0, target });
    examples.add_actions(prior);
}

/// Examples as dense arrays, a row for each.
#[derive(Default)]
pub struct Batch {
    /// `[n, planes, rows, cols]`.
    pub observations: Vec<f32>,
    /// `[n, actions]`.
    pub masks: Vec<bool>,
    /// `[n, actions]`.
    pub policies: Vec<f32>,
    /// `[n]`.
    pub values: Vec<f32>,
}

impl Batch {
    /// Adds the image of a position, and of its legal actions and policy with it.
    pub fn add(&mut self, examples: &Examples, index: usize, symmetry: &Symmetry) {
        let (row, cells, actions) = (self.values.len(), symmetry.cells.len(), symmetry.actions.len());
        let inputs = symmetry.planes.len() * cells;
        self.values.push(examples.values[index].target);
        self.observations.resize((row + 1) * inputs, 0.0);
        self.masks.resize((row + 1) * actions, false);
        self.policies.resize((row + 1) * actions, 0.0);
        let image = |action: usize| row * actions + usize::from(symmetry.actions[action]);
        let bytes = examples.values[index].features.of(&examples.features).iter();
        for bit in bytes.flat_map(|byte| ones(byte.count().into()).map(|bit| byte.index() * 8 + bit)) {
            if bit < inputs {
                self.observations[row * inputs + symmetry.planes[bit / cells] * cells + symmetry.cells[bit % cells]] =
                    1.0;
            } else if bit < inputs + actions {
                self.masks[image(bit - inputs)] = true;
            }
        }
        examples.actions(index).for_each(|(action, probability)| self.policies[image(action)] = probability);
    }
}
