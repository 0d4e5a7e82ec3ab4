//! Training a pattern model.

#[cfg(test)]
mod against_burn;
mod dense;
mod inputs;
mod learner;
mod linear;
mod mirrors;
mod prior;
mod stored;
mod table;

pub(super) use inputs::inputs;
pub(super) use mirrors::Folding;
pub(super) use table::{Rule, SparseTable};
