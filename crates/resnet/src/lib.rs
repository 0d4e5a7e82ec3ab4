//! Training a resnet, with burn.
#![deny(unsafe_code)]

mod inputs;
mod learner;
mod network;

pub use inputs::inputs;
pub use network::BurnGuide;
use plyground_core::{Error, Result, game};
#[cfg(test)]
use plyground_games as games;
use plyground_model::{model, train};
