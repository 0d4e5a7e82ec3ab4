//! The learner's contract: the settings of a run, the examples that it learns from, and the state that it saves.

pub mod adam;
pub mod config;
pub mod examples;
pub mod kind;
mod kind_keys;
pub mod packed;
pub mod replay;
pub mod state;
pub mod targets;
