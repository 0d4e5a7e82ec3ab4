//! Pig, the dice game: roll for as long as you dare, since a 1 loses the turn's points.

mod hold_at_20;
mod optimal;
mod patterns;
mod rules;

pub use rules::{HOLD, HORIZON, Pig, ROLL, State};

use super::{About, GameTask};
use crate::{Result, Spec};

pub(super) const ABOUT: About = About {
    name: "pig",
    title: "Pig",
    board_colour: [110, 60, 70],
    aliases: &[],
    summary: "Roll a die and add it up, or hold and keep the total. A 1 loses the turn's total. The first to the target wins.",
    keys: &[("target=100", "the points that win, from 1 to 200")],
};

pub(super) fn dispatch<T: GameTask>(spec: &Spec, task: T) -> Result<T::Output> {
    spec.allow(&["target"])?;
    Ok(task.run(Pig::new(spec.number("target", rules::TARGETS)?.unwrap_or(100))?))
}
