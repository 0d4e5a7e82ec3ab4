//! Othello on any board from 4×4 to 26×26.

mod bitboard;
mod byte_sums;
mod export;
mod geometry;
mod heuristics;

mod moves;
mod notation;
mod patterns;
mod ranks;
mod rules;
mod solver;
mod tuples;

pub use bitboard::Wide;
pub use rules::{Othello, State};

use super::{About, GameTask, settings};
use crate::{Result, Spec};

pub(super) const ABOUT: About = About {
    name: "othello",
    title: "Othello",
    board_colour: [32, 120, 72],
    aliases: &["reversi"],
    summary: "Place a disc so that it brackets the opponent's, which flip. The most discs at the end win.",
    keys: &[
        ("rows=8, cols=8, size", "4 to 26 a side"),
        ("start=regular", "regular or random"),
        ("plies=10", "random moves played for start=random"),
    ],
};

pub(super) fn dispatch<T: GameTask>(spec: &Spec, task: T) -> Result<T::Output> {
    spec.allow(&["rows", "cols", "size", "start", "plies"])?;
    let grid = settings::grid(spec, 8, 4..=26)?;
    let plies = settings::random_start(spec, grid, rules::opening_plies(grid))?;
    Ok(match Othello::<u64>::new(grid.rows, grid.cols) {
        Ok(game) => task.run(game.with_random_start(plies)),
        Err(_) => task.run(Othello::<Wide>::new(grid.rows, grid.cols)?.with_random_start(plies)),
    })
}
