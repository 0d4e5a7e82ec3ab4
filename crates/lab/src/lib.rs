//! Plyground's matches, records, reports, training loop, server and command line.
//!
//! No game's type is known here: all of it works through [`dynamic`].
#![deny(unsafe_code)]

pub mod arena;
pub mod cli;
mod configs;
pub mod dynamic;
pub mod jobs;
mod numbers;
pub mod protocol;
pub mod records;
pub mod remote;
mod report;
mod shell;
pub mod threads;
pub mod train;
mod web;

use plyground_core::{Error, Result, Spec, Stop, env, game, input, players, softmax, store, timer};
use plyground_model::{export, model};
