//! Players, one file each, and the way from a spec to a player.

mod alphabeta;
mod catalog;
mod epsilon;
mod greedy;
mod guides;
mod line;
mod minimax;
mod player;
mod random;
mod settings;
mod timing;

pub(crate) use catalog::AboutPlayer;
pub use catalog::{Catalog, Entrant};
pub use player::{Clock, Decision, MoveReport, Player, Turn};
