//! Whole jobs: the one entry for the command line and other front ends.
//!
//! A job takes plain settings, a progress callback and a [`Stop`](crate::Stop) flag, and returns a
//! report that serialises to the command's JSON. It never touches the terminal.

mod any_game;
mod describe;
mod eval;
mod perft;
mod replay;
mod report;
mod setup;

pub(crate) use any_game::AnyGame;
pub use any_game::Games;
pub use describe::{GameFacts, GameListing, list_games};
pub(crate) use eval::evaluate_until_stopped;
pub use eval::{EvalProgress, EvalSettings, evaluate};
pub use perft::{Perft, PerftBranch, perft};
pub use replay::{Replay, replay};
pub use report::{Report, report};
pub use setup::Setup;
