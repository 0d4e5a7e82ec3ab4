//! The integration tests, as one crate so that they are compiled and linked once.

mod accuracy;
mod analyze;
mod bench;
mod breakthrough;
mod command;
mod conformance;
mod deep;
mod engine;
mod env;
mod eval;
mod exact_rule;
mod export;
#[cfg(unix)]
mod external;
mod formats;
mod help;
mod monte_carlo;
mod naive;
mod notation;
mod paper;
mod patterns;
mod play;
mod players;
mod records;
mod released;
mod report;
mod review;
mod rules;
mod runs;
mod search;
mod serve;
mod study;
mod survival;
mod train;
mod turns;
mod twice;
