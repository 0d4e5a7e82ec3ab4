//! What a kind of model supplies to the training loop: its inputs, its gradient step, and its
//! frozen form for search.

use super::config::Config;
use super::examples::{Examples, Limits};
use super::replay::ReplayBuffer;
use super::state::{Saver, State};
use super::targets::LabelledGame;
use crate::game::{Game, Guide, Plan, Unit};
use crate::model::{Body, Model};
use crate::{Error, Result};

/// A batch is shared among the threads in shards of this many examples.
pub const SHARD: usize = 128;

/// The half that sees positions. Each thread has its own.
pub trait Inputs<G: Game>: Send + Sync {
    /// A copy with fresh scratch.
    fn fork(&self) -> Box<dyn Inputs<G>>;

    /// The plan to store with the model, and the unit of its value.
    fn describe(&self) -> (Plan, Unit);

    /// Appends one game's samples to `examples`.
    fn encode(&mut self, samples: &LabelledGame<G>, examples: &mut Examples);

    /// What guides self-play with these weights.
    fn guide(&self, model: &Model) -> Result<Box<dyn Guide<G>>>;

    /// The other half, with untrained weights.
    fn learner(&self, config: &Config) -> Result<Box<dyn Learner>>;
}

/// The half that holds the weights. It names no game's type, so it is compiled once. It runs in
/// the trainer's thread pool, and its results must not depend on the number of threads.
pub trait Learner: Send {
    /// The steps that a round with this many new examples pays for.
    fn steps_for(&self, examples: usize) -> u64;

    /// Takes one of those steps, when this share of the budget is spent.
    fn step(&mut self, replay: &ReplayBuffer, spent: f64) -> Result<Losses>;

    /// The weights for searches and files. Without `with_prior`, the prior may be left out.
    fn freeze(&mut self, with_prior: bool) -> Result<Body>;

    /// Hands every weight to `visit`, some at a time and always in the same order, and keeps what it changes.
    fn visit_weights(&mut self, visit: &mut dyn FnMut(&mut [f32]));

    /// Takes what fits of a model's weights in place of untrained ones, and says whether that was all of its value.
    /// The model is known to play the game.
    fn start_from(&mut self, model: &Model) -> bool;

    /// What its examples may hold.
    fn limits(&self) -> Limits;

    /// Writes all that later steps depend on.
    fn save(&self, state: &mut Saver<'_>) -> Result<()>;

    /// Reads what `save` wrote, into a learner that is new and has the same settings.
    fn restore(&mut self, state: &State) -> Result<()>;
}

/// For the value and then the prior, a sum of losses and the number of its terms.
pub type Losses = [(f64, usize); 2];

/// How the message of [`diverged`] begins.
pub const DIVERGED: &str = "training diverged";

/// The error for a loss or weights that are no longer finite. `keys` are the step sizes in use.
pub fn diverged(keys: &str) -> Error {
    Error::failed(format!("{DIVERGED}: the loss or the weights are no longer finite; lower {keys}"))
}
