//! Reading shards of training data.

mod archive;
pub mod shard;
mod survey;

pub(crate) use survey::survey;
