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
mod probcut;
mod random;
mod settings;
#[cfg(test)]
mod time_tests;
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
pub(crate) use settings::MOST_THREADS;

/// The keys of a player spec that may name a model.
pub(crate) const MODEL_KEYS: [&str; 4] = ["eval", "model", "priors", "value"];

/// The spec of `player` with this many threads for each move, unless it has its own number.
pub(crate) fn with_threads(player: &str, threads: usize) -> crate::Result<String> {
    let mut spec = crate::Spec::parse("player", player)?;
    if threads == 1 || spec.text("threads").is_some() {
        return Ok(player.into());
    }
    spec.set("threads", threads);
    Ok(spec.to_string())
}
