//! Self-play reinforcement learning for board games on a CPU.
#![deny(unsafe_code)]
#![warn(missing_docs)]

mod bits;
mod error;
mod input;
mod protocol;
mod remote;
mod report;
mod search;
mod simd;
mod stop;
mod store;
pub(crate) mod train;
mod web;

pub mod arena;
pub mod env;
pub mod export;
pub mod game;
pub mod games;
pub mod model;
pub mod players;

#[cfg(any(test, fuzzing))]
#[doc(hidden)]
pub mod fuzzing;

pub mod cli;
pub mod jobs;

pub use error::{Error, Result};
pub use input::Spec;
pub use stop::Stop;
