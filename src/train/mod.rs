//! Learning by self-play, and the run folder that it writes.
//!
//! Training goes in rounds. While the threads play one round's games with frozen, quantised
//! weights, the learner works through the round before. No weight is ever shared for writing, so
//! under a game budget the result is the same on any number of threads.

mod config;
mod folder;
mod heat_maps;
mod learner;
mod levelling;
pub(crate) mod metrics;
mod remote;
mod samples;
mod selfplay;
mod tape;
mod targets;
mod teacher;
mod trainer;

pub(crate) use config::Config;
pub(crate) use folder::RunFolder;
pub(crate) use heat_maps::heat_maps;
pub(crate) use remote::Recorder;
pub(crate) use trainer::Trainer;
