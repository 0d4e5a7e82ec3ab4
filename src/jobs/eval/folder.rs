//! A match's folder: its settings, its games, its results and its report.

use std::fs::{File, TryLockError};
use std::path::PathBuf;
use std::sync::Arc;

use super::EvalSettings;
use crate::arena::{Book, Contest, Evaluation};
use crate::store::write_atomically;
use crate::{Error, Result};

pub(super) const SETTINGS: &str = "match.toml";
const LOCK: &str = ".lock";

pub(super) struct Folder {
    path: PathBuf,
    sweep: bool,
    /// Held so that two processes never write the same records.
    _lock: File,
}

impl Folder {
    /// Takes the folder of `settings`, if they name one: an empty one, or that of the match to resume.
    pub fn claim(settings: &EvalSettings, matches: &[(Contest, Arc<Book>)]) -> Result<Option<Self>> {
        let Some(path) = &settings.out else {
            return if settings.resume {
                Err(Error::input("--resume needs the match's folder; add --out DIR"))
            } else {
                Ok(None)
            };
        };
        let (shown, config) = (path.display(), settings.to_toml()?);
        if path.exists() && !path.is_dir() {
            return Err(Error::input(format!("{shown} is a file; give --out a folder")));
        }
        let has_match = path.join(SETTINGS).exists();
        let has_files =
            path.read_dir().is_ok_and(|mut files| files.any(|file| file.is_ok_and(|file| file.file_name() != LOCK)));
        if has_match && !settings.resume {
            return Err(Error::input(format!("{shown} already holds a match; add --resume, or use another folder")));
        }
        if has_files && !has_match {
            return Err(Error::input(format!("{shown} is not empty, and holds no match; use another folder")));
        }
        if has_match && EvalSettings::resuming(path)?.sweep.is_some() != settings.sweep.is_some() {
            return Err(Error::input(format!(
                "the match in {shown} differs in `sweep`; resume with the same settings"
            )));
        }
        let lock = std::fs::create_dir_all(path).and_then(|()| File::create(path.join(LOCK)));
        let lock = lock.map_err(|cause| Error::writing(path, cause))?;
        // Not every file system has locks, and a match should still run on one without.
        if let Err(TryLockError::WouldBlock) = lock.try_lock() {
            return Err(Error::input(format!("another process is playing the match in {shown}; wait for it to end")));
        }
        let folder = Self { path: path.clone(), sweep: settings.sweep.is_some(), _lock: lock };
        for (index, (contest, book)) in matches.iter().enumerate() {
            contest.header(book).check(&folder.records(index))?;
        }
        write_atomically(&path.join(SETTINGS), config.as_bytes())?;
        Ok(Some(folder))
    }

    /// The file of the games at one point of the sweep, or of the only match.
    pub fn records(&self, point: usize) -> PathBuf {
        self.path.join(if self.sweep { format!("games-{}.jsonl", point + 1) } else { "games.jsonl".into() })
    }

    pub fn finish(self, evaluation: &Evaluation) -> Result<()> {
        evaluation.save(&self.path.join(Evaluation::FILE))?;
        crate::report::write(&[&self.path], &self.path).map(drop)
    }
}
