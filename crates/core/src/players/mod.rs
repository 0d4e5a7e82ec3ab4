//! What players have in common, whatever their game.

mod decision;
mod network;

pub use decision::{Clock, Decision, MoveReport};
pub use network::{Network, NetworkInputs, NetworkOutputs, network_guide};

/// The most threads for one move.
pub const MOST_THREADS: usize = 256;
/// The most plies that a search looks ahead.
pub const DEEPEST: u32 = 250;
/// Searches recurse with a position in each frame, and the largest positions are kilobytes.
pub const STACK_BYTES: usize = 64 << 20;
/// The keys of a player spec that may name a model.
pub const MODEL_KEYS: [&str; 4] = ["eval", "model", "priors", "value"];

/// The spec of `player` with this many threads for each move, unless it has its own number.
pub fn with_threads(player: &str, threads: usize) -> crate::Result<String> {
    let mut spec = crate::Spec::parse("player", player)?;
    if threads == 1 || spec.text("threads").is_some() {
        return Ok(player.into());
    }
    spec.set("threads", threads);
    Ok(spec.to_string())
}
