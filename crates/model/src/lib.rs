//! Plyground's models: their forward passes, files and exports, and what a learner of one must supply.
#![deny(unsafe_code)]

pub mod export;
pub mod model;
pub mod train;

use plyground_core::{Error, Result, bits, game, input, portable, simd, store};
