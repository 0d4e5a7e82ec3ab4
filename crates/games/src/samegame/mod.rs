//! SameGame on any board from 1×1 to 50×50.

mod board;
mod cells;
mod columns;
mod gather;
mod heuristics;
mod measures;
mod notation;
mod patterns;
mod puzzle;
mod rules;
mod strip;
mod surroundings;
mod tiles;
mod vector;

pub use rules::{SameGame, Scoring, State};

use super::{About, GameTask, settings};
use crate::game::Grid;
use crate::{Result, Spec};

/// SameGame on boards of any size up to 50×50. Plain [`SameGame`] is faster, and goes up to 16×16.
pub type LargeSameGame = SameGame<u64, 50>;

pub(super) const ABOUT: About = About {
    name: "samegame",
    title: "SameGame",
    board_colour: [36, 38, 44],
    aliases: &[],
    summary: "Remove a group of two or more like tiles for (size−2)² points. Tiles fall, and columns close to the left.",
    keys: &[
        ("rows=15, cols=15, size", "1 to 50 a side"),
        ("colours=5 (or colors)", "1 to 9"),
        ("scoring=plain", "plain, or standard: 1000 for an empty board, else −(k−2)² for each colour with k left"),
    ],
};

pub(super) fn dispatch<T: GameTask>(spec: &Spec, task: T) -> Result<T::Output> {
    let (grid, colours, scoring) = read(spec)?;
    Ok(match <SameGame>::new(grid.rows, grid.cols, colours, scoring) {
        Ok(game) => task.run(game),
        Err(_) => task.run(LargeSameGame::new(grid.rows, grid.cols, colours, scoring)?),
    })
}

fn read(spec: &Spec) -> Result<(Grid, usize, Scoring)> {
    spec.allow(&["rows", "cols", "size", "colours", "colors", "scoring"])?;
    let colours = match (spec.number("colours", 1..=board::COLOURS)?, spec.number("colors", 1..=board::COLOURS)?) {
        (Some(_), Some(_)) => return Err(spec.error("both `colours` and `colors`", "keep one")),
        (colours, colors) => colours.or(colors).unwrap_or(5),
    };
    let scoring = spec.choice("scoring", &[("plain", Scoring::Plain), ("standard", Scoring::Standard)])?;
    Ok((settings::grid(spec, 15, 1..=50)?, colours, scoring.unwrap_or(Scoring::Plain)))
}
