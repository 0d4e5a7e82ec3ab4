//! The built-in games. This file is the only list of them.
#![deny(unsafe_code)]

pub mod gomoku;
pub mod nim;
pub mod othello;
pub mod pig;
pub mod samegame;
mod settings;
mod stones;
pub mod twenty48;
mod word;

use crate::game::Game;
use crate::input::unknown;
pub use plyground_core::game::About;
use plyground_core::{Error, Result, Spec, bits, game, input, lockless, portable, simd};

/// Work to do with a game whose type is known only at run time; see [`dispatch`].
pub trait GameTask {
    /// What the work returns.
    type Output;

    /// Does the work.
    fn run<G: Game>(self, game: G) -> Self::Output;
}

macro_rules! games {
    ($($game:ident),* $(,)?) => {
        /// The built-in games.
        pub const GAMES: &[About] = &[$($game::ABOUT),*];

        /// Builds the game that `spec` names, in the size class that fits it, and runs `task` on it.
        ///
        /// # Errors
        /// An unknown game or key, or a value out of range.
        pub fn dispatch<T: GameTask>(spec: &str, task: T) -> Result<T::Output> {
            let spec = Spec::parse("game", spec)?;
            $(if $game::ABOUT.name == spec.name() || $game::ABOUT.aliases.contains(&spec.name()) {
                return $game::dispatch(&spec, task);
            })*
            Err(unknown("game", spec.name(), &[$($game::ABOUT.name),*]))
        }
    };
}

games![othello, gomoku, samegame, nim, twenty48, pig];
