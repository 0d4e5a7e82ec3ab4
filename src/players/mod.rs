//! Players, one file each, and the way from a spec to a player.

mod alphabeta;
mod beam;
mod catalog;
mod epsilon;
mod expectimax;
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
mod profile;
mod random;
mod reader;
#[cfg(test)]
mod time_tests;
mod timing;

pub use catalog::{Catalog, Entrant};
pub use guest::{GameSoFar, Guests, View};
pub use player::{Player, Turn};
pub use plyground_core::input::{Setting, SettingKind};
pub use plyground_core::players::{Clock, Decision, MoveReport};
pub(crate) use plyground_core::players::{MOST_THREADS, network_guide};
pub use plyground_core::players::{Network, NetworkInputs, NetworkOutputs};
