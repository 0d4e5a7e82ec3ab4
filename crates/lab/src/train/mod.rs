//! The training loop, and the run folder that it writes.
//!
//! There is one loop, in `trainer`. Its actors make samples that say nothing of the model, and a kind of
//! model supplies only what `kind` asks for.

mod actors;
mod average;
mod checkpoints;
pub mod data;
mod folder;
mod heat_maps;
pub mod metrics;
mod remote;
mod round;
pub mod samples;
mod trainer;

pub(crate) use actors::tasks;
pub use actors::{Lineup, SelfPlay};
pub(crate) use checkpoints::Checkpoints;
pub(crate) use config::{Comparison, Config, Interval, Search, TrainBudget, within};
pub(crate) use data::shard::SHARD_VERSION;
pub(crate) use examples::Examples;
pub(crate) use folder::RunFolder;
pub(crate) use heat_maps::heat_maps;
pub(crate) use kind::DIVERGED;
pub(crate) use packed::Batch;
use plyground_model::train::{config, examples, kind, packed, state};
pub(crate) use remote::RemoteActor;
pub(crate) use state::{Saver, State};
pub use trainer::Trainer;
pub(crate) use trainer::thread_pool;
