//! What a person needs to play: the board, the computer's reply, and two opinions of each move.
//!
//! Nothing is kept between calls. Each takes a [`Setup`](super::Setup): the game, its start and
//! the moves so far.

mod by_spec;
pub(super) mod opinions;
mod opponent;
pub(super) mod scene;

pub(crate) use by_spec::{check_player, solo_score};
pub(crate) use opinions::{Opinion, Opinions, opinions};
pub(crate) use opponent::{Kind, Opponent, Reply, reply, stand_in};
pub(crate) use scene::{Scene, scene};
