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
mod network;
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
pub(crate) use network::network_guide;
// The Python extension needs these, and is built from the same release. They may change in any.
#[doc(hidden)]
pub use {
    guest::GameSoFar,
    network::{Network, NetworkInputs, NetworkOutputs},
};

pub use player::{Clock, Decision, MoveReport, Player, Turn};

/// The keys of a player spec that may name a model.
pub(crate) const MODEL_KEYS: [&str; 4] = ["eval", "model", "priors", "value"];
