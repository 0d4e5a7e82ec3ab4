//! Players, one file each, and the way from a spec to a player.

mod alphabeta;
mod beam;
mod catalog;
mod epsilon;
mod external;
mod greedy;
mod guest;
mod guides;
mod human;
mod line;
mod mcts;
mod minimax;
mod montecarlo;
mod nrpa;
mod perfect;
mod planner;
mod player;
mod policy;
mod random;
mod settings;
mod timing;

pub(crate) use catalog::AboutPlayer;
pub use catalog::{Catalog, Entrant};
pub use guest::{Guests, View};
pub use player::{Clock, Decision, MoveReport, Player, Turn};
