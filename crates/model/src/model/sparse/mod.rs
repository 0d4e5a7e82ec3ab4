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
mod head;
mod kernels;
mod net;
mod pages;
mod pass;
mod shape;
mod tables;
mod tensors;

use std::sync::Arc;

pub use encoder::{BitReader, Encoder, Form};
pub use guide::SparseGuide;
pub use head::Head;
pub use net::{Layer, Nnue, Rows};
pub use pages::Pages;
pub use shape::{Design, Input, NetShape};
pub use tables::{NARROW_STEPS, Stage, WeightTable, largest_magnitude, multiples};

use crate::game::Game;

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
    pub fn shape(&self) -> Option<&NetShape> {
        self.net.as_ref().map(|net| &net.shape)
    }

    /// The sizes of its tables, if it has any.
    pub fn form(&self) -> Option<Form> {
        let Stage { table, heads } = self.stages.first()?;
        let width = heads.first().map_or(1, Head::width);
        Some(Form { tables: self.stages.len(), heads: heads.len(), features: table.weights.len() / width, width })
    }

    /// Whether its value has the sizes that these inputs need. Self-play may have no use for the prior, and leave it out.
    pub fn fits<G: Game>(&self, encoder: &Encoder<G>) -> bool {
        self.shape() == encoder.shape() && self.form() == encoder.form
    }
}
