//! The integration tests, as one crate so that they are compiled and linked once.

mod command;
mod patterns;
mod train;
mod conformance;
mod env;
mod naive;
mod notation;
mod report;
mod rules;
