//! Games with chance: their rules, the searches that average over it, and matches, records and training.

mod contract;
mod jobs;
mod rules;
mod search;
