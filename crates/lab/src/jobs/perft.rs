//! Counting the lines of play of a given length, to check a move generator.

use std::time::Instant;

use serde::Serialize;

use super::{Games, Setup};
use crate::{Error, Result, Stop};

const DEEPEST: usize = 128;

/// The leaves of a game tree.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Perft {
    /// The game's spec, with its defaults filled in.
    pub game: String,
    /// The depth in plies. A pass is a ply, and so is an outcome of chance.
    pub depth: usize,
    /// The leaves. A game that ends early is one.
    pub nodes: u64,
    /// Wall-clock time.
    pub seconds: f64,
    /// The leaves below each first move.
    pub moves: Vec<PerftBranch>,
}

/// The leaves below one first move.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct PerftBranch {
    /// The move.
    #[serde(rename = "move")]
    pub name: String,
    /// The leaves.
    pub nodes: u64,
}

/// Counts the leaves `depth` plies below the position of `setup`, on one thread.
///
/// # Errors
/// A bad setup, a depth above 128, or an interruption.
pub fn perft(games: &Games, setup: &Setup, depth: usize, stop: &Stop) -> Result<Perft> {
    if depth > DEEPEST {
        return Err(Error::input(format!("depth {depth} is out of range; use 0 to {DEEPEST}")));
    }
    let (state, started) = (setup.play(games)?, Instant::now());
    let game = state.game();
    let branch = |action| PerftBranch { name: game.move_name(action), nodes: state.leaves(action, depth - 1, stop) };
    let moves: Vec<_> = state.moves_or_outcomes().into_iter().filter(|_| depth > 0).map(branch).collect();
    stop.check()?;
    let nodes = moves.iter().map(|branch| branch.nodes).sum::<u64>().max(1);
    Ok(Perft { game: game.spec(), depth, nodes, seconds: started.elapsed().as_secs_f64(), moves })
}
