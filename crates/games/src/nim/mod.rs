//! Nim, under the normal ending or the misère one (the game of Matches).

mod export;
mod nim_sum;
mod notation;
mod patterns;
mod rules;

pub use rules::{Last, Nim, State};

use super::{About, GameTask};
use crate::{Result, Spec};

pub(super) const ABOUT: About = About {
    name: "nim",
    title: "Nim",
    board_colour: [60, 70, 90],
    aliases: &["matches"],
    summary: "Take any number of matches from one heap. Whoever takes the last one loses, or wins.",
    keys: &[
        ("heaps=1-3-5-3-1", "up to 26 heaps of up to 255"),
        ("last=loses", "loses or wins: the fate of whoever takes the last match"),
    ],
};

pub(super) fn dispatch<T: GameTask>(spec: &Spec, task: T) -> Result<T::Output> {
    Ok(task.run(read(spec)?))
}

fn read(spec: &Spec) -> Result<Nim> {
    spec.allow(&["heaps", "last"])?;
    let last = spec.choice("last", &[("loses", Last::Loses), ("wins", Last::Wins)])?.unwrap_or(Last::Loses);
    notation::parse_heaps(spec.text("heaps").unwrap_or("1-3-5-3-1"))
        .and_then(|heaps| Nim::new(&heaps, last))
        .map_err(|error| spec.bad_value("heaps", error))
}
