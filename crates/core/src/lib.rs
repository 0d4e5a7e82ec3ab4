//! The contracts between Plyground's parts, its environments, and reading what users type.
#![deny(unsafe_code)]

pub mod bits;
pub mod env;
mod error;
pub mod game;
pub mod input;
pub mod lockless;
pub mod players;
pub mod portable;
pub mod simd;
pub mod softmax;
mod stop;
pub mod store;
pub mod timer;

pub use error::{Error, Result};
pub use input::Spec;
pub use stop::Stop;
