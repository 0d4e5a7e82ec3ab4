//! Handing games to other processes. This crate has no networking: the caller carries the bytes.
//!
//! The messages are not a stored format. Both ends must be the same release.

use serde::{Deserialize, Serialize};
use serde_bytes::ByteBuf;

use crate::arena::MatchBrief;
use crate::{Error, Result, Stop};

/// Carries work to [`Worker`](crate::jobs::Worker)s; see `Games::with_workers`.
pub trait Workers: Send + Sync {
    /// How many tasks to keep in flight. [`run`](Self::run) is called from that many threads.
    fn slots(&self) -> usize;

    /// Whether to replace the weights that the workers have with newer ones.
    fn wants_weights(&self) -> bool {
        true
    }

    /// Sets what each worker must be briefed with before any later task. No task is in flight.
    ///
    /// # Errors
    /// Any, which ends the job.
    fn brief(&self, brief: &[u8]) -> Result<()>;

    /// Has a briefed worker do `task`, and returns its answer. A task's games depend only on the
    /// task and the brief, so one whose worker dies can be given to another.
    ///
    /// # Errors
    /// Any, which ends the job; [`Error::Interrupted`] soon after `stop` is raised.
    fn run(&self, task: &[u8], stop: &Stop) -> Result<Vec<u8>>;
}

/// What a worker needs for all the tasks that follow. Models travel whole, so that workers need no shared disk.
#[derive(Serialize, Deserialize)]
pub(crate) enum Brief {
    SelfPlay { config: String, model: ByteBuf, snapshots: Vec<ByteBuf> },
    Match(MatchBrief),
}

pub fn encode(message: &impl Serialize) -> Vec<u8> {
    postcard::to_allocvec(message).expect("a message is plain data")
}

/// Takes the next message off the front of `bytes`.
pub fn decode<'a, T: Deserialize<'a>>(bytes: &mut &'a [u8]) -> Result<T> {
    let message;
    (message, *bytes) = postcard::take_from_bytes(bytes).map_err(garbled)?;
    Ok(message)
}

pub(crate) fn garbled(cause: impl std::fmt::Display) -> Error {
    Error::failed(format!("cannot read a message to or from a worker ({cause}); install one release on every node"))
}
