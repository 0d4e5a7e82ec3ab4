//! The nnue: an efficiently updatable neural network, with an optional linear table beside it.
//! `docs/nnue.md` specifies it.
//!
//! ```text
//! inputs ──▶ accumulator ──▶ dense layer, by stage ──▶ value
//!    │            └────────────────────────────────▶ prior
//!    └─────▶ linear table ─────────────────────────▶ + value
//! ```

mod encoder;
mod inference;
mod kernels;
mod shape;
mod tensors;
mod weights;

pub use encoder::Encoder;
pub use inference::NnueGuide;
pub use shape::{Design, Input, Shape};
pub use weights::{Layer, Nnue, Rows};
