//! The integers in which minimax and alpha-beta compare positions, and what those searches return.
//!
//! Any win scores above any evaluation. No score depends on the path to its position, so the
//! transposition table stores it as it is.

use crate::game::{Action, Game, Seat, Value};

pub(crate) use plyground_core::players::DEEPEST;
/// Above every score.
pub(super) const INFINITY: i32 = 1 << 30;
/// Below every win, and above every evaluation.
pub(super) const WIN: i32 = 1 << 28;

const STEPS_PER_UNIT: f32 = 4096.0;
const LARGEST_EVALUATION: f32 = 60_000.0;
const LARGEST_MARGIN: i32 = 1 << 16;
/// A win's low bits hold the plies that the game had left, so that the quicker of two is better.
const PLIES_LEFT_BITS: u32 = 13;

/// What a search found.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct SearchResult {
    /// The best move.
    pub action: Action,
    /// For the mover: the final margin if the best line ends the game, else in the evaluator's unit.
    pub value: Value,
    /// Whether `value` is the proved final margin.
    pub exact: bool,
    /// Whether `value` is the margin of a won or lost game. Without `exact`, the winner may get more.
    pub decided: bool,
    /// The last depth finished.
    pub depth: u32,
    pub nodes: u64,
}

impl SearchResult {
    /// `complete` says that the search met no unfinished leaf.
    pub(super) fn new(action: Action, score: i32, complete: bool, largest_margin: i32, depth: u32) -> Self {
        let decided = score.abs() >= WIN;
        let exact = complete || (decided && margin(score).abs() >= largest_margin);
        Self { action, value: value(score), exact, decided, depth, nodes: 0 }
    }
}

#[inline(always)]
pub(super) fn evaluated(value: Value) -> i32 {
    (value.0.clamp(-LARGEST_EVALUATION, LARGEST_EVALUATION) * STEPS_PER_UNIT) as i32
}

/// The score of a finished game to `seat`.
#[inline]
pub(super) fn finished<G: Game>(game: &G, state: &G::State, seat: Seat) -> i32 {
    decided(game.score(state).margin(seat), game.remaining(state).unwrap_or(0))
}

/// The score of a game that ends with this margin, when it could have gone on for `plies_left`.
#[inline]
pub(super) fn decided(margin: i32, plies_left: usize) -> i32 {
    let plies_left = plies_left.min((1 << PLIES_LEFT_BITS) - 1) as i32;
    margin.signum() * (WIN + (margin.abs().min(LARGEST_MARGIN) << PLIES_LEFT_BITS) + plies_left)
}

fn margin(score: i32) -> i32 {
    score.signum() * ((score.abs() - WIN) >> PLIES_LEFT_BITS)
}

/// A score as callers see it.
#[inline]
pub(super) fn value(score: i32) -> Value {
    Value(if score.abs() >= WIN { margin(score) as f32 } else { score as f32 / STEPS_PER_UNIT })
}
