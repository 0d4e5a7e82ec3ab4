//! Training an nnue.

#[cfg(test)]
mod against_burn;
mod inputs;
mod learner;
mod net;

pub use inputs::inputs;
