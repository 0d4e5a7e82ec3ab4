//! Learning the prior: cross-entropy over a position's candidate moves.

use crate::table::{Rule, SparseTable};
use crate::train::examples::{Examples, Span};

/// Takes a step on each position in turn, and returns the sum of their cross-entropies.
pub(super) fn learn(table: &mut SparseTable, positions: &[(&Examples, Span)], rule: Rule) -> f64 {
    let (mut loss, mut logits) = (0.0, Vec::new());
    for &(examples, position) in positions {
        let moves = position.of(&examples.moves);
        logits.clear();
        logits.extend(moves.iter().map(|target| table.sum(target.features.of(&examples.features))));
        // Measured from the largest logit, one term is 1, so the total cannot underflow.
        let largest = logits.iter().copied().fold(f32::MIN, f32::max);
        let normaliser = largest + logits.iter().map(|logit| (logit - largest).exp()).sum::<f32>().ln();
        for (target, logit) in moves.iter().zip(&logits) {
            let log_prior = logit - normaliser;
            loss -= f64::from(target.probability * log_prior);
            table.descend(target.features.of(&examples.features), log_prior.exp() - target.probability, rule);
        }
    }
    loss
}
