//! Searches, generic over the game and over what evaluates it. They know no specs or model kinds.

mod afterstates;
mod alphabeta;
mod beam;
mod budget;
pub(crate) mod clock;
mod exact;
mod expectimax;
mod guidance;
mod gumbel;
mod mcts;
mod minimax;
mod nrpa;
mod playout;
mod score;
mod threads;
#[cfg(test)]
mod threat_tests;
mod transposition;

pub(crate) use afterstates::{Asked, adapted};
pub(crate) use alphabeta::{AlphaBeta, Switches, fit_probcut, settings as alphabeta_settings};
pub(crate) use beam::{Backup, Beam, RestartSettings, Visit, WIDEST};
pub(crate) use budget::{Budget, GRACE, Meter};
pub(crate) use clock::Deadline;
pub(crate) use exact::{best_solver, solve_move};
pub(crate) use expectimax::Expectimax;
pub(crate) use guidance::Guidance;
pub(crate) use gumbel::Gumbel;
pub(crate) use mcts::{Mcts, ROOT, Selection, Tree, TreeSettings};
pub(crate) use minimax::Minimax;
pub(crate) use nrpa::Nrpa;
pub(crate) use playout::{Playouts, outcome, points_so_far};
pub(crate) use plyground_core::softmax::{self, softmax};
pub(crate) use score::{DEEPEST, SearchResult};
pub(crate) use threads::with_helpers;
