//! Reading shards of training data.

mod archive;
pub mod shard;
