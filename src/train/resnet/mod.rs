//! Training a resnet, with burn.

mod inputs;
mod learner;
mod network;

pub(crate) use inputs::Batch;
pub(super) use inputs::{add_example, inputs};
#[cfg(test)]
pub(super) use network::BurnGuide;
