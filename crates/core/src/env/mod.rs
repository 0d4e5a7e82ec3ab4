//! Gym-style environments for any [`Game`](crate::game::Game).
//!
//! The caller plays every seat. Observations are from the mover's side, and a reward belongs to the
//! player who just acted.

mod single;
mod spaces;
mod step;
mod vector;

pub use single::Env;
pub use single::playable_start;
pub use spaces::{ActionSpace, ObservationSpace};
pub use step::{Reward, Step};
pub use vector::VecEnv;
