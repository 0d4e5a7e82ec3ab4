//! Players, one file each, and the way from a spec to a player.

mod catalog;
mod player;

pub use catalog::{Catalog, Entrant};
pub use player::{Clock, Decision, MoveReport, Player, Turn};
