//! Learning by self-play, and the run folder that it writes.
//!
//! There is one loop, in `trainer`. Its actors (`selfplay`) make samples that say nothing of the
//! model. A kind of model supplies only what `kind` asks for.

mod checkpoints;
mod config;
mod data;
mod examples;
mod folder;
mod heat_maps;
mod kind;
mod kind_keys;
mod levelling;
pub(crate) mod metrics;
mod nnue;
mod pattern;
mod remote;
mod replay;
mod resnet;
mod round;
mod selfplay;
mod state;
mod targets;
mod teacher;
#[cfg(test)]
mod tests;
mod trainer;
mod trajectory;

pub(crate) use checkpoints::Checkpoints;
pub(crate) use config::Interval;
pub(crate) use config::{Budget, Config, Search, within};
pub(crate) use data::SHARD_VERSION;
pub(crate) use examples::Examples;
pub(crate) use folder::RunFolder;
pub(crate) use heat_maps::heat_maps;
pub(crate) use kind::DIVERGED;
pub(crate) use remote::RemoteActor;
pub(crate) use resnet::Batch;
pub(crate) use selfplay::{SelfPlay, self_play, tasks};
#[cfg(any(test, fuzzing))]
pub(crate) use state::State;
pub(crate) use trainer::{Trainer, thread_pool};
