//! A run's `state` folder: numbered checkpoints, of which the newest few are kept.

use std::io::BufWriter;
use std::path::{Path, PathBuf};

use super::state::{Saver, State};
use crate::store::{cannot_write, entries, remove, stream_atomically};
use crate::{Error, Result};

const FOLDER: &str = "state";
const EXTENSION: &str = ".checkpoint";

pub(crate) struct Checkpoints {
    folder: PathBuf,
}

/// The newest checkpoint that is whole.
pub(crate) struct Found {
    pub state: State,
    pub path: PathBuf,
    /// The newer ones.
    pub damaged: Vec<PathBuf>,
}

impl Checkpoints {
    pub fn of(run: &Path) -> Self {
        Self { folder: run.join(FOLDER) }
    }

    pub fn exist(&self) -> bool {
        !self.numbers().is_empty()
    }

    /// Adds one, and only then removes all but the newest `keep`.
    pub fn save(&self, keep: usize, fill: impl FnOnce(&mut Saver<'_>) -> Result<()>) -> Result<()> {
        let older = self.numbers();
        let path = self.path(older.first().map_or(0, |newest| newest.saturating_add(1)));
        stream_atomically(&path, |file| {
            let mut out = BufWriter::new(file);
            let mut state = Saver::new(&mut out);
            fill(&mut state)?;
            state.finish().map_err(|cause| cannot_write(&path, &cause))
        })?;
        older.into_iter().skip(keep - 1).try_for_each(|number| remove(&self.path(number)))
    }

    /// `None` if there is none that is whole.
    ///
    /// # Errors
    /// One that cannot be read, or is from a later release.
    pub fn newest(&self) -> Result<Option<Found>> {
        let mut damaged = Vec::new();
        for path in self.numbers().into_iter().map(|number| self.path(number)) {
            let bytes = std::fs::read(&path).map_err(|cause| Error::reading(&path, cause))?;
            match State::decode(&bytes).map_err(|error| error.at(path.display()))? {
                Some(state) => return Ok(Some(Found { state, path, damaged })),
                None => damaged.push(path),
            }
        }
        Ok(None)
    }

    fn path(&self, number: u64) -> PathBuf {
        self.folder.join(format!("{number:06}{EXTENSION}"))
    }

    /// Newest first.
    fn numbers(&self) -> Vec<u64> {
        let number = |path: PathBuf| {
            let number = path.file_name()?.to_str()?.strip_suffix(EXTENSION)?.parse().ok()?;
            (path == self.path(number) && path.is_file()).then_some(number)
        };
        let mut numbers: Vec<u64> = entries(&self.folder).filter_map(|entry| number(entry.path())).collect();
        numbers.sort_unstable_by(|a, b| b.cmp(a));
        numbers
    }
}
