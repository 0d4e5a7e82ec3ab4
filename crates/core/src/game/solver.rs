//! The contract for a game's own exact solver.

use super::{Action, Game, Guide};

/// The outcome of perfect play.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Solution {
    /// A move that achieves `margin`.
    pub best: Action,
    /// The final margin for the player to move.
    pub margin: i32,
}

/// How a selective solve predicts the margin: as `slope` times the evaluation, give or take `error`.
#[derive(Clone, Copy, Debug)]
pub struct Selectivity {
    /// The margin for each unit of the evaluation.
    pub slope: f32,
    /// In the unit of the margin, and for a position 12 plies from the end.
    pub error: f32,
}

crate::settings! {
    /// How a solver uses its evaluation. They change its work and its selective answers, but never an exact margin.
    pub struct SolverSettings {
        /// From this many plies left, the solver orders moves by a short search
        solver_order_from: i32 = 13, 8..=24;
        /// In an exact solve, that search is a ply deeper for each 3 plies left past this
        solver_deepen_from: i32 = 17, 8..=28;
        /// The same in a selective solve
        solver_selective_deepen_from: i32 = 18, 8..=28;
        /// A selective solve drops unlikely lines from this many plies left
        solver_cut_from: i32 = 10, 7..=20;
        /// The search that finds them unlikely is two plies deeper for each 6 plies left past this
        solver_cut_search_after: i32 = 12, 2..=24;
        /// The share by which the evaluation's error grows with each ply left past 12
        solver_error_growth: f32 = 0.02, 0.0..=0.1;
        /// The share of that error that each ply of search takes off
        solver_error_decay: f32 = 0.06, 0.0..=0.15;
    }
}

/// An exact solver that is faster than the general one, with its scratch.
pub trait Solver<G: Game>: Send {
    /// Solves an unfinished position.
    ///
    /// The solver reports the nodes that it visits to `spend`, in batches, all of them by the time
    /// it returns. Once `spend` answers `false` it gives up and returns `None`. The solution and
    /// the node count depend only on the calls made since [`forget`](Self::forget).
    fn solve(&mut self, state: &G::State, spend: &mut dyn FnMut(u64) -> bool) -> Option<Solution>;

    /// Offers a guide that never fails, and that values the final margin, to order moves by. It changes the work,
    /// and which of equal moves is chosen, but never the margin.
    fn order_by(&mut self, _guide: Box<dyn Guide<G>>) {}

    /// Sets how later calls use that guide.
    fn configure(&mut self, _settings: SolverSettings) {}

    /// Drops what earlier calls have left in the scratch.
    fn forget(&mut self) {}

    /// Keeps the memory of later calls within about this many bytes.
    fn limit_memory(&mut self, _bytes: usize) {}

    /// Another solver that shares this one's memory. When both solve a position at the same time, they
    /// divide the work. Node counts, and which of equal moves is chosen, then vary.
    fn fork(&mut self) -> Option<Box<dyn Solver<G>>> {
        None
    }

    /// A selective solve, if the solver has one and a guide. It drops the lines whose predicted margin is too far
    /// off. The answer is no proof, but it speeds up a later solve of the position.
    fn estimate(
        &mut self,
        _state: &G::State,
        _selectivity: Selectivity,
        _spend: &mut dyn FnMut(u64) -> bool,
    ) -> Option<Solution> {
        None
    }

    /// If the last call gave up, the move that it had last found to beat the others, if any.
    fn unfinished_best(&self) -> Option<Action> {
        None
    }
}
