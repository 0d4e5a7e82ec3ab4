//! The integration tests, as one crate so that they are compiled and linked once.

mod analyze;
mod bench;
mod command;
mod export;
mod conformance;
mod engine;
mod env;
#[cfg(unix)]
mod external;
mod naive;
mod notation;
mod patterns;
mod report;
mod rules;
mod train;
