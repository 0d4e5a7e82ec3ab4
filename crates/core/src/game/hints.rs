//! What some games know that makes a search against time stronger. These may change in any release.

use super::{Action, Game};

/// A search for wins in which every move of the winner's is a threat.
pub trait ThreatSearch<G: Game> {
    /// The most plies that the mover needs to win by force, if it finds such a win. `quiet` threats may
    /// leave the opponent a choice of answers; all the others leave one. `nodes` counts down, and it
    /// gives up at 0. The opponent must not be one move from winning.
    fn forced_win(&self, state: &G::State, quiet: u32, nodes: &mut u32) -> Option<u32>;
}

/// What lets a search vary its plans for a one-player game whose moves remove pieces from a grid.
pub trait Puzzle<G: Game> {
    /// How many goals a plan can choose among, such as the colours that it can gather.
    fn goals(&self) -> usize;

    /// Tells evaluations of this position, and of those after it, to work towards two goals. They are
    /// numbered from the most promising. The rules take no notice.
    fn aim(&self, state: &mut G::State, goals: [usize; 2]);

    /// A key that positions share if they differ only in where their pieces are.
    fn family(&self, state: &G::State) -> u64;

    /// `labels` has one for each cell. Moves them as `action` moves the pieces.
    fn move_labels(&self, state: &G::State, action: Action, labels: &mut [Action]);
}
