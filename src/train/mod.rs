//! Learning by self-play, and the run folder that it writes.

mod checkpoints;
mod config;
pub(crate) mod deep;
mod folder;
mod heat_maps;
mod learner;
mod levelling;
pub(crate) mod metrics;
mod pattern_rounds;
mod remote;
mod rounds;
mod samples;
mod selfplay;
mod state;
mod tape;
mod targets;
mod teacher;
mod trainer;

pub(crate) use checkpoints::Checkpoints;
pub(crate) use config::{Budget, Config, within};
pub(crate) use folder::RunFolder;
pub(crate) use heat_maps::heat_maps;
pub(crate) use remote::Recorder;
#[cfg(any(test, fuzzing))]
pub(crate) use state::State;
pub(crate) use trainer::Trainer;
