//! The one error type, split by who can put it right.

use std::fmt::Display;
use std::path::Path;

/// The result of anything in this crate that can fail.
pub type Result<T> = std::result::Result<T, Error>;

/// Why a call failed. The message is written for the user, and names the fix where there is one.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// A spec, move, position, config or file that the user must correct.
    #[error("{0}")]
    Input(String),
    /// The input was fine but the work failed, as when a disk is full.
    #[error("{0}")]
    Failed(String),
    /// The caller raised the [`Stop`](crate::Stop) flag.
    #[error("interrupted")]
    Interrupted,
}

impl Error {
    /// An [`Error::Input`].
    pub fn input(message: impl Into<String>) -> Self {
        Self::Input(message.into())
    }

    /// An [`Error::Failed`].
    pub fn failed(message: impl Into<String>) -> Self {
        Self::Failed(message.into())
    }

    /// A file that the user named cannot be read.
    pub fn reading(path: &Path, cause: impl Display) -> Self {
        Self::Input(format!("cannot read {}: {cause}", path.display()))
    }

    /// A file or folder cannot be written.
    pub fn writing(path: &Path, cause: impl Display) -> Self {
        Self::Failed(format!("cannot write {}: {cause}", path.display()))
    }

    /// The same error, with the place where it arose (a file, a line, a key) in front.
    #[must_use]
    pub fn at(self, place: impl Display) -> Self {
        match self {
            Self::Input(message) => Self::Input(format!("{place}: {message}")),
            Self::Failed(message) => Self::Failed(format!("{place}: {message}")),
            Self::Interrupted => Self::Interrupted,
        }
    }

    /// The status that the command line exits with.
    pub fn exit_status(&self) -> u8 {
        match self {
            Self::Input(_) => 2,
            Self::Failed(_) => 1,
            Self::Interrupted => 130,
        }
    }
}
