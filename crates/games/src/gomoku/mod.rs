//! Gomoku, freestyle or exact, on any board from 1×1 to 50×50.

mod export;
mod forced_wins;
mod heuristics;
mod lines;
mod maps;
mod notation;
mod patterns;
mod rules;
mod shape;
mod threats;
mod tracker;

pub use rules::{Gomoku, Rule, State};

use super::{About, GameTask, settings};
use crate::{Result, Spec};

/// Gomoku on boards of any size up to 50×50. Plain [`Gomoku`] is faster, and goes up to 16×16.
pub type LargeGomoku = Gomoku<u64, 300, 40>;

pub(super) const ABOUT: About = About {
    name: "gomoku",
    title: "Gomoku",
    board_colour: [220, 179, 108],
    aliases: &[],
    summary: "Place a stone on any empty cell. The first line of five or more wins.",
    keys: &[
        ("rows=15, cols=15, size", "1 to 50 a side"),
        ("connect=5", "the length of a winning line, 1 to 50"),
        ("rule=freestyle", "freestyle, or exact: a longer line does not win"),
        ("start=regular", "regular or random"),
        ("plies=4", "random moves played for start=random"),
    ],
};

pub(super) fn dispatch<T: GameTask>(spec: &Spec, task: T) -> Result<T::Output> {
    spec.allow(&["rows", "cols", "size", "connect", "rule", "start", "plies"])?;
    let grid = settings::grid(spec, 15, 1..=50)?;
    let connect = spec.number("connect", 1..=50)?.unwrap_or(5);
    let rules = [("freestyle", Rule::Freestyle), ("exact", Rule::Exact), ("standard", Rule::Exact)];
    let rule = spec.choice("rule", &rules)?.unwrap_or_default();
    let plies = settings::random_start(spec, grid, rules::opening_plies(grid, connect))?;
    Ok(match <Gomoku>::new(grid.rows, grid.cols, connect) {
        Ok(game) => task.run(game.with_rule(rule).with_random_start(plies)),
        Err(_) => task.run(LargeGomoku::new(grid.rows, grid.cols, connect)?.with_rule(rule).with_random_start(plies)),
    })
}
