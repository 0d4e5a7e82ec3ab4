//! Players, one file each, and the way from a spec to a player.

mod alphabeta;
mod beam;
mod catalog;
mod epsilon;
mod external;
mod greedy;
mod guest;
mod guides;
mod human;
mod kind;
mod line;
mod mcts;
mod minimax;
mod montecarlo;
mod nrpa;
mod perfect;
mod planner;
mod player;
mod policy;
mod random;
mod settings;
mod timing;

pub use catalog::{Catalog, Entrant};
pub use guest::{Guests, View};

pub use player::{Clock, Decision, MoveReport, Player, Turn};

/// The keys of a player spec that may name a model.
pub(crate) const MODEL_KEYS: [&str; 4] = ["eval", "model", "priors", "value"];
