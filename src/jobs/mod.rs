//! Whole jobs: the one entry for the command line and other front ends.
//!
//! A job takes plain settings, a progress callback and a [`Stop`](crate::Stop) flag, and returns a
//! report that serialises to the command's JSON. It never touches the terminal.

mod any_game;

pub(crate) use any_game::AnyGame;
pub use any_game::Games;
