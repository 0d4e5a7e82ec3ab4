//! Counting the lines of play of a given length, to check a move generator.

use std::time::Instant;

use serde::Serialize;

use super::{Games, Setup};
use crate::game::{Action, Game};
use crate::{Error, Result, Stop};

const DEEPEST: usize = 128;

/// The leaves of a game tree.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Perft {
    /// The game's spec, with its defaults filled in.
    pub game: String,
    /// The depth in plies. A pass is a ply.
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
    let game = setup.open(games)?;
    let started = Instant::now();
    let moves = game.perft(setup, depth, stop)?;
    let nodes = moves.iter().map(|branch| branch.nodes).sum::<u64>().max(1);
    Ok(Perft { game: game.spec(), depth, nodes, seconds: started.elapsed().as_secs_f64(), moves })
}

pub(super) fn run<G: Game>(game: &G, setup: &Setup, depth: usize, stop: &Stop) -> Result<Vec<PerftBranch>> {
    let state = setup.line(game)?.state;
    let mut buffers = vec![Vec::new(); depth];
    let Some((moves, deeper)) = buffers.split_first_mut() else { return Ok(Vec::new()) };
    game.moves(&state, moves);
    let branch =
        |&action| PerftBranch { name: game.move_name(action), nodes: leaves(game, &state, action, deeper, stop) };
    let branches = moves.iter().map(branch).collect();
    stop.check().map(|()| branches)
}

/// The leaves after `action`, one ply deeper for each of `buffers`.
fn leaves<G: Game>(game: &G, parent: &G::State, action: Action, buffers: &mut [Vec<Action>], stop: &Stop) -> u64 {
    let Some((moves, deeper)) = buffers.split_first_mut() else { return 1 };
    let mut state = parent.clone();
    game.play(&mut state, action);
    game.moves(&state, moves);
    // The last ply's moves are counted and not made.
    if deeper.is_empty() || moves.is_empty() || stop.is_raised() {
        return moves.len().max(1) as u64;
    }
    moves.iter().map(|&action| leaves(game, &state, action, deeper, stop)).sum()
}
