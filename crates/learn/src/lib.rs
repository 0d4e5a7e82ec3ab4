//! The learners of Plyground's sparse models.
#![deny(unsafe_code)]

pub mod nnue;
pub mod pattern;

use plyground_core::{Error, Result, bits, game, simd, softmax};
#[cfg(test)]
use plyground_games as games;
use plyground_model::{model, train};
