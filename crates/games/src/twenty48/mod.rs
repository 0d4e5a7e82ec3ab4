//! 2048: slide the tiles of a 4×4 board, merging equal ones, while chance adds new ones.

mod board;
mod export;
mod heuristic;
mod notation;
mod patterns;
mod rules;

pub use rules::{State, Twenty48};

use super::{About, GameTask};
use crate::{Result, Spec};

pub(super) const ABOUT: About = About {
    name: "2048",
    title: "2048",
    board_colour: [150, 135, 120],
    aliases: &[],
    summary: "Slide all tiles one way. Equal ones merge and score their sum, and chance adds a 2 or a 4.",
    keys: &[],
};

pub(super) fn dispatch<T: GameTask>(spec: &Spec, task: T) -> Result<T::Output> {
    spec.allow(&[])?;
    Ok(task.run(Twenty48))
}
