//! Handing games to other processes. This crate has no networking: the caller carries the bytes.
//!
//! The messages are not a stored format. Both ends must be the same release.

use crate::{Error, Result, Stop};

/// Carries work to [`Worker`](crate::jobs::Worker)s; see [`Games::with_workers`](crate::jobs::Games::with_workers).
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

/// The first byte of a brief.
pub(crate) const SELF_PLAY: u8 = b's';
pub(crate) const MATCH: u8 = b'm';

/// Takes the next `N` bytes off the front of a message.
pub(crate) fn take<const N: usize>(message: &mut &[u8]) -> Result<[u8; N]> {
    let (first, rest) = message.split_first_chunk().ok_or_else(|| garbled("it ends early"))?;
    *message = rest;
    Ok(*first)
}

pub(crate) fn garbled(cause: impl std::fmt::Display) -> Error {
    Error::failed(format!("cannot read a message to or from a worker ({cause}); install one release on every node"))
}
