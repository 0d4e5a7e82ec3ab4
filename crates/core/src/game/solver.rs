//! The contract for a game's own exact solver.

use super::{Action, Evaluator, Game};

/// The outcome of perfect play.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Solution {
    /// A move that achieves `margin`.
    pub best: Action,
    /// The final margin for the player to move.
    pub margin: i32,
}

/// An exact solver that is faster than the general one, with its scratch.
pub trait Solver<G: Game>: Send {
    /// Solves an unfinished position.
    ///
    /// The solver reports the nodes that it visits to `spend`, in batches, all of them by the time
    /// it returns. Once `spend` answers `false` it gives up and returns `None`. The solution and
    /// the node count depend only on the calls made since [`forget`](Self::forget).
    fn solve(&mut self, state: &G::State, spend: &mut dyn FnMut(u64) -> bool) -> Option<Solution>;

    /// Offers an evaluation of the final margin to order moves by. It changes the work, and which
    /// of equal moves is chosen, but never the margin.
    fn order_by(&mut self, _evaluator: Box<dyn Evaluator<G>>) {}

    /// Drops what earlier calls have left in the scratch.
    fn forget(&mut self) {}

    /// Keeps the memory of later calls within about this many bytes.
    fn limit_memory(&mut self, _bytes: usize) {}

    /// Another solver that shares this one's memory. When both solve a position at the same time, they
    /// divide the work. Node counts, and which of equal moves is chosen, then vary.
    fn fork(&mut self) -> Option<Box<dyn Solver<G>>> {
        None
    }

    /// A selective solve, if the solver has one and an evaluation. It drops the lines where `slope` times
    /// the evaluation is off by more than `error`, which is in the unit of the margin and for a position
    /// 12 plies from the end. The answer is no proof, but it speeds up a later solve of the position.
    #[doc(hidden)]
    fn estimate(
        &mut self,
        _state: &G::State,
        _slope: f32,
        _error: f32,
        _spend: &mut dyn FnMut(u64) -> bool,
    ) -> Option<Solution> {
        None
    }
}
