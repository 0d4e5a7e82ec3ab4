//! The contracts between games and everything else. This module knows no particular game.
//!
//! A game implements [`Game`]. What only that game knows (evaluations, forcing moves, a fast
//! solver, the features that a model looks at) comes in through the trait's optional methods.

mod about;
mod action_set;
mod bitboards;
mod conformance;
mod diagram;
mod evaluator;

mod grid;
mod guide;
mod hash;
mod hints;
mod move_list;
mod patterns;
mod random;
mod rules;
mod solver;
pub mod tuples;
mod value;

pub use about::About;
pub use action_set::ActionSet;
pub use bitboards::Bitboards;
pub use conformance::check_conformance;
pub use diagram::Diagram;
pub use evaluator::{Evaluator, Policy, Unit};
pub use grid::{Grid, Symmetry};
pub use guide::{Guide, Query};
pub use guide::{Uniform, evaluate_in_turn};
pub use hash::mix;
#[doc(hidden)]
pub use hints::{Puzzle, ThreatSearch};
pub use move_list::{parse_moves, split_moves};
pub use patterns::{Feature, HIDDEN, Layout, Patterns, Plan, Row};
pub use random::Random;
pub use random::Stream;
pub use rules::{Action, Forcing, Game, OpeningRule};
pub use rules::{illegal_move, random_opening};
pub use solver::{Solution, Solver};
pub use tuples::tuple_patterns;
pub use value::{Score, Seat, Value};
