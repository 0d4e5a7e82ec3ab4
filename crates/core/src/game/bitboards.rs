//! A game's fast way to an nnue's inputs.

use super::Game;
use crate::portable::PortableMoves;

/// Overwrites the words with a position's planes.
pub type WriteBits<G> = fn(&G, &<G as Game>::State, &mut [u64]);

/// Planes of cells as bits. Each takes a whole number of 64-bit words, with a bit for each cell in reading order.
pub struct Bitboards<G: Game> {
    /// How many of the observation's planes come first. Those left out must add nothing, as one of empty cells does not.
    pub planes: usize,
    /// How many planes of legal moves follow: the mover's, and then those that the opponent would have.
    pub move_planes: usize,
    pub write: WriteBits<G>,
    /// How an export finds the planes of moves, if there are any.
    pub portable: Option<Box<dyn PortableMoves + Send + Sync>>,
}
