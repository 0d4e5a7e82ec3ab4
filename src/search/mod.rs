//! Searches, generic over the game and over what evaluates it. They know no specs or model kinds.

mod alphabeta;
mod beam;
mod budget;
mod exact;
mod gumbel;
mod mcts;
mod minimax;
mod nrpa;
mod playout;
mod softmax;
mod table;
mod worth;

pub(crate) use alphabeta::{AlphaBeta, Switches};
pub(crate) use beam::{Beam, WIDEST};
pub(crate) use budget::{Budget, Meter};
pub(crate) use exact::{best_solver, solve_move};
pub(crate) use gumbel::{Gumbel, StepwiseGumbel};
pub(crate) use mcts::{Growth, Mcts, ROOT, Selection, Tree};
pub(crate) use minimax::Minimax;
pub(crate) use nrpa::Nrpa;
pub(crate) use playout::{Playouts, banked, outcome};
pub(crate) use softmax::softmax;
pub(crate) use worth::{DEEPEST, Found};
