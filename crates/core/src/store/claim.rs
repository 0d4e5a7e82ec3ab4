//! The rule for every output: a job claims it before any work, under a lock, and replaces nothing that is
//! not its own unless it is told to.

use std::fs::{DirEntry, File, TryLockError};
use std::io::Write;
use std::path::{Path, PathBuf};
use std::time::Duration;

use super::{PARTIAL, cannot_write, entries, folder_of, new_partial, remove, write};
use crate::{Error, Result};

/// A folder's lock has this name, and that of the file `NAME` is `.NAME.lock`.
const LOCK: &str = ".lock";
/// [`Claim::is_held`] takes the lock for an instant, so a claim that finds it taken tries again after this long.
const LOCK_RETRY: Duration = Duration::from_millis(100);

/// The sole right to write to a folder or a file. The system takes it back however the process ends.
pub struct Claim {
    lock: File,
    /// The lock's path, unless it is to stay as the mark of a job's folder.
    temporary: Option<PathBuf>,
}

impl Claim {
    /// Takes a folder that is [vacant](Self::is_vacant), or that `check_own` accepts as this job's. Creates it
    /// if need be, and clears away the half-written files of a killed process.
    pub fn folder(path: &Path, check_own: impl Fn() -> Result<()>) -> Result<Self> {
        let claim = Self::take(path, &path.join(LOCK), &|| match Self::is_vacant(path) {
            true => Ok(()),
            false if path.is_dir() => check_own(),
            false => Err(Error::input(format!("{} is a file; give --out a folder", path.display()))),
        })?;
        // An inner folder with a lock is another job's, which may be writing now.
        let is_ours =
            |entry: &DirEntry| entry.file_type().is_ok_and(|kind| kind.is_dir()) && !Self::was_taken(&entry.path());
        let inner = entries(path).filter(is_ours).flat_map(|entry| entries(&entry.path()));
        inner.chain(entries(path)).filter(is_partial).try_for_each(|entry| remove(&entry.path()))?;
        Ok(claim)
    }

    /// Takes a vacant folder, and leaves nothing in it but what the job writes.
    pub fn empty_folder(path: &Path) -> Result<Self> {
        let in_use = || Err(Error::input(format!("{} is in use; choose a new or empty folder", path.display())));
        Ok(Self::folder(path, in_use)?.removing(path.join(LOCK)))
    }

    /// Takes one name, if `check` allows it, in a folder that other jobs may write to as well.
    pub fn name(path: &Path, check: impl Fn() -> Result<()>) -> Result<Self> {
        let lock = path.with_file_name(format!(".{}{LOCK}", path.file_name().unwrap_or_default().display()));
        Ok(Self::take(path, &lock, &check)?.removing(lock))
    }

    fn take(output: &Path, lock: &Path, check: &dyn Fn() -> Result<()>) -> Result<Self> {
        // Before the lock, to leave none in a stranger's folder; and after it, in case of a race.
        check()?;
        // The trial file shows that the folder is writable. The lock is not truncated, which Windows may
        // refuse while another process holds it.
        let opened = new_partial(folder_of(lock))
            .and_then(|_trial| File::options().write(true).create(true).truncate(false).open(lock));
        let lock = opened.map_err(|cause| cannot_write(output, &cause))?;
        let locked = lock.try_lock().or_else(|_| {
            std::thread::sleep(LOCK_RETRY);
            lock.try_lock()
        });
        // Not every file system has locks, and a job should still run on one without.
        if let Err(TryLockError::WouldBlock) = locked {
            let output = output.display();
            return Err(Error::input(format!("another process is writing to {output}; stop it or wait for its end")));
        }
        check().map(|()| Self { lock, temporary: None })
    }

    fn removing(mut self, lock: PathBuf) -> Self {
        self.temporary = Some(lock);
        self
    }

    /// Whether `path` is nothing, or a folder with no more than a job leaves when killed at its start.
    pub fn is_vacant(path: &Path) -> bool {
        !path.exists() || path.is_dir() && entries(path).all(|entry| entry.file_name() == LOCK || is_partial(&entry))
    }

    /// Whether a job has ever claimed the folder.
    pub fn was_taken(folder: &Path) -> bool {
        folder.join(LOCK).symlink_metadata().is_ok_and(|lock| lock.is_file())
    }

    /// Whether a job is writing to the folder now. Always false on a file system without locks.
    pub fn is_held(folder: &Path) -> bool {
        let is_locked = |lock: File| {
            let trial = Self { lock, temporary: None };
            matches!(trial.lock.try_lock_shared(), Err(TryLockError::WouldBlock))
        };
        Self::was_taken(folder) && File::open(folder.join(LOCK)).is_ok_and(is_locked)
    }
}

impl Drop for Claim {
    fn drop(&mut self) {
        if let Some(lock) = &self.temporary {
            std::fs::remove_file(lock).ok();
        }
        // Closing is not enough: Windows frees the lock only later, and on Unix a child that is starting shares it.
        self.lock.unlock().ok();
    }
}

fn is_partial(entry: &DirEntry) -> bool {
    entry.file_name().to_str().is_some_and(|name| name.starts_with(PARTIAL))
}

/// A file that the user named, which is written whole or not at all.
pub struct OutFile {
    path: PathBuf,
    replace: bool,
    _claim: Claim,
    /// The run's claim, where this replaces a model in a run's folder.
    _run: Option<Claim>,
}

impl OutFile {
    /// # Errors
    /// A file with contents, without `force`; one that another process is writing; or a folder that
    /// cannot be written.
    pub fn claim(path: &Path, force: bool) -> Result<Self> {
        let shown = path.display();
        let names_a_folder = path.file_name().is_none() || path.to_string_lossy().ends_with(std::path::is_separator);
        if names_a_folder || path.metadata().is_ok_and(|found| !found.is_file()) {
            return Err(Error::input(format!("{shown} is not a plain file; give a file's name")));
        }
        let claim = Claim::name(path, || match path.symlink_metadata() {
            // An empty file, as `mktemp` makes, has nothing to lose.
            Ok(found) if found.len() > 0 && !force => Err(Error::input(format!(
                "{shown} exists; choose another name, or add --force (in Python, force=True)"
            ))),
            _ => Ok(()),
        })?;
        let (exists, folder) = (path.symlink_metadata().is_ok(), folder_of(path));
        let is_in_run = path.extension().is_some_and(|end| end == "safetensors") && Claim::was_taken(folder);
        let run = (exists && is_in_run).then(|| Claim::folder(folder, || Ok(()))).transpose()?;
        Ok(Self { path: path.into(), replace: exists || force, _claim: claim, _run: run })
    }

    /// Where it goes.
    pub fn path(&self) -> &Path {
        &self.path
    }

    /// Writes it, and gives up the claim.
    pub fn write(self, bytes: &[u8]) -> Result<()> {
        let path = self.path.clone();
        self.stream(|file| file.write_all(bytes).map_err(|cause| cannot_write(&path, &cause)))
    }

    /// As [`write`](Self::write), with what `fill` writes. If that fails, the path stays as it was.
    pub fn stream(self, fill: impl FnOnce(&mut File) -> Result<()>) -> Result<()> {
        write(&self.path, self.replace, fill)
    }
}
