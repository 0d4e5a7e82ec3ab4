//! The sparse model: tables of weights for a game's features, an efficiently updatable net, or both.
//! `docs/export.md` specifies it.
//!
//! ```text
//! inputs ──▶ accumulator ──▶ dense layer, by stage ──▶ value
//!    │            └────────────────────────────────▶ prior, by action
//!    └─────▶ tables, by stage ─────────────────────▶ + value
//! ```
//!
//! Files and configs call it `nnue` if it has the net, and else `pattern`. Without the net, the prior is a table over
//! the features of moves, and each stage may have a small head.

mod encoder;
mod guide;
mod kernels;
mod net;
mod pass;
mod shape;
mod tables;
mod tensors;

use std::sync::Arc;

pub use encoder::{BitReader, Encoder};
pub use guide::SparseGuide;
pub use net::{Layer, Nnue, Rows};
pub use shape::{Design, Input, Shape};
pub use tables::{Head, Stage, WeightTable, largest_magnitude, multiples};

use crate::game::{Game, HIDDEN};

/// Quantised weights, as searches read them.
#[derive(Debug)]
pub struct Sparse {
    /// Empty in a net with no table.
    pub stages: Vec<Stage>,
    /// One weight for each move feature. A move's logit is their sum. Empty beside a net.
    pub prior: WeightTable,
    pub net: Option<Arc<Nnue>>,
}

impl Sparse {
    pub fn shape(&self) -> Option<&Shape> {
        self.net.as_ref().map(|net| &net.shape)
    }

    /// Whether its value has the sizes that these inputs need. Self-play may have no use for the prior, and leave it out.
    pub fn fits<G: Game>(&self, encoder: &Encoder<G>) -> bool {
        match (&self.net, encoder.shape(), encoder.layout()) {
            (None, None, Some(layout)) => {
                let weights = layout.features * if layout.dense_head { HIDDEN } else { 1 };
                let fits =
                    |stage: &Stage| stage.head.is_some() == layout.dense_head && stage.table.weights.len() == weights;
                self.stages.len() == layout.stages && self.stages.iter().all(fits)
            }
            (_, shape, _) => self.shape() == shape,
        }
    }
}
