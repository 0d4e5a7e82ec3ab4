//! Learned models: a value for minimax and a prior for Monte-Carlo search.

use crate::game::{Evaluator, Game, Policy};
use crate::{Error, Result};

/// A trained model. Clones share the weights.
#[derive(Clone, Debug)]
pub struct Model {}

impl Model {
    /// Opens the model that a spec names, and checks that it can play `game`. `reference` is
    /// `learned`, a model file, a run folder, or `RUN@30s` for a snapshot.
    ///
    /// # Errors
    /// A missing or damaged file, or a model for another game or board.
    pub fn open<G: Game>(_game: &G, reference: &str) -> Result<Self> {
        Err(Error::input(format!("cannot read the model {reference}")))
    }

    /// The model's value, with scratch for one thread.
    ///
    /// # Errors
    /// If the model cannot play `game`.
    pub fn evaluator<G: Game>(&self, _game: &G) -> Result<Box<dyn Evaluator<G>>> {
        Err(Error::input("no weights"))
    }

    /// The model's prior, with scratch for one thread.
    ///
    /// # Errors
    /// If the model cannot play `game`.
    pub fn policy<G: Game>(&self, _game: &G) -> Result<Box<dyn Policy<G>>> {
        Err(Error::input("no weights"))
    }
}
