//! Training a pattern model.

#[cfg(test)]
mod against_burn;
mod coherence;
mod dense;
mod head;
mod inputs;
mod learner;
mod linear;
mod mirrors;
mod prior;
mod stored;
mod table;

pub use inputs::inputs;
pub(super) use mirrors::Folding;
pub(super) use table::{Rule, SparseTable};
