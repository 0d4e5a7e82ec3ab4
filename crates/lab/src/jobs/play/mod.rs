//! What a person needs to play: the board, the computer's reply, and two values for each move.
//!
//! Nothing is kept between calls. Each takes a [`Setup`](super::Setup): the game, its start and
//! the moves so far.

mod by_spec;
pub(super) mod move_values;
mod opponent;
mod paste;
pub(super) mod scene;

pub(crate) use by_spec::{check_player, solo_score};
pub(crate) use move_values::{MoveTable, MoveValues, move_values};
pub(crate) use opponent::{Kind, Opponent, Reply, reply, stand_in};
pub(crate) use paste::{Pasted, pasted_records, read_pasted};
pub(crate) use scene::{Scene, scene};
