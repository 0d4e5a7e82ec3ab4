//! Gym-style environments for any [`Game`](crate::game::Game).
//!
//! The caller plays every seat. Observations are from the mover's side, and a reward belongs to the
//! player who just acted.
//!
//! ```
//! use plyground::env::Env;
//! use plyground::game::Random;
//! use plyground::games::othello::Othello;
//!
//! let mut env = Env::new(<Othello>::new(8, 8)?);
//! let mut random = Random::new(1);
//! env.reset(1);
//! assert_eq!(env.observation().shape(), [3, 8, 8]);
//! while let Some(action) = env.legal().sample(&mut random) {
//!     let step = env.step(action)?;
//!     assert!(step.terminated || step.reward == 0.0);
//! }
//! # Ok::<(), plyground::Error>(())
//! ```

mod single;
mod spaces;
mod step;
mod vector;

pub use single::Env;
pub(crate) use single::playable_start;
pub use spaces::{ActionSpace, ObservationSpace};
pub use step::{Reward, Step};
pub use vector::VecEnv;
