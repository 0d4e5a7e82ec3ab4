//! The pattern model: the sum of the weights of a game's active features, taken as the value
//! itself (an n-tuple network) or passed through a dense head (NNUE).

mod inference;
mod tensors;
mod weights;

pub use inference::PatternGuide;
pub use weights::{Head, Stage, WeightTable, Weights};
