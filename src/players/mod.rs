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
mod probcut;
mod random;
mod settings;
#[cfg(test)]
mod time_tests;
mod timing;

pub use catalog::{Catalog, Entrant};
pub use guest::{Guests, View};
pub(crate) use plyground_core::players::{MOST_THREADS, network_guide};
// The Python extension needs these, and is built from the same release. They may change in any.
#[doc(hidden)]
pub use {
    guest::GameSoFar,
    plyground_core::players::{Network, NetworkInputs, NetworkOutputs},
};

pub use player::{Player, Turn};
pub use plyground_core::players::{Clock, Decision, MoveReport};
