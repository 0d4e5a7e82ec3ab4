//! The part of training that is compiled for each game: making samples, by self-play or from data.

mod afterstates;
mod data;
mod levelling;
mod lopsided;
mod opponents;
mod played;
mod searcher;
mod selfplay;
#[cfg(test)]
mod tests;
mod trajectory;

use plyground_lab::train::samples::{Played, Positions, SampleRow, Target};
use plyground_lab::train::{Lineup, SelfPlay, metrics};
use plyground_model::train::{config, examples, kind, targets};
use plyground_resnet as resnet;
pub(crate) use selfplay::self_play;
