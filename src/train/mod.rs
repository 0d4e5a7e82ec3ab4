//! Learning by self-play, and the run folder that it writes.

pub(crate) mod metrics;
