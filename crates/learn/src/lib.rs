//! The learner of Plyground's sparse model.
#![deny(unsafe_code)]

#[cfg(test)]
mod against_burn;
mod dense;
mod head;
mod inputs;
mod learner;
mod linear;
mod mirrors;
mod net;
mod prior;
mod table;

pub use inputs::inputs;
use plyground_core::{Error, Result, bits, game, simd, softmax};
#[cfg(test)]
use plyground_games as games;
use plyground_model::{model, train};
