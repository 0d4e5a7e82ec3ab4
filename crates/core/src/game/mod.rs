//! The contracts between games and everything else. This module knows no particular game.
//!
//! A game implements [`Game`]. What only that game knows (evaluations, forcing moves, a fast
//! solver, the features that a model looks at) comes in through its optional methods and their small traits.

mod about;
mod action_set;
mod bitboards;
pub mod chance;
mod conformance;
mod diagram;
mod evaluator;

mod grid;
mod guide;
mod hash;
mod hints;
mod identity;
mod move_list;
mod patterns;
mod random;
mod rules;
mod solver;
mod starts;
pub mod tuples;
mod value;

pub use about::About;
pub use action_set::ActionSet;
pub use bitboards::Bitboards;
pub use chance::{has_chance, play_and_roll};
#[doc(hidden)]
pub use conformance::USE_CHANCE_MOVES;
pub use conformance::check_conformance;
pub use diagram::Diagram;
pub use evaluator::{Evaluator, Unit};
pub use grid::{Grid, Symmetry};
pub use guide::{Guide, Query, evaluate_in_turn, prior_guide, uniform};
pub use hash::mix;
pub use hints::{Choice, Forcing, Goal, Hints, Puzzle};
pub use identity::{check_same_checksum, check_same_rules};
pub use move_list::{parse_moves, parse_moves_rolling, split_moves};
pub use patterns::{Feature, GROUPS, HIDDEN, Layout, NARROW, Patterns, Plan, Row};
pub use random::Random;
pub use random::Stream;
pub use rules::{Action, Game};
pub use rules::{illegal_move, may_have_players};
pub use solver::{Selectivity, Solution, Solver, SolverSettings};
pub use starts::{OpeningRule, Starts, random_opening};
pub use tuples::tuple_patterns;
pub use value::{Score, Seat, Value};
