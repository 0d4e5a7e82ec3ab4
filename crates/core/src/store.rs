//! Writing files so that a crash, a full disk or a second process never spoils one.

use std::fs::{DirEntry, File, TryLockError};
use std::io::{ErrorKind, Write};
use std::path::Path;
use std::time::Duration;

use crate::{Error, Result};

/// How the name of a file begins until it is whole.
const PARTIAL: &str = ".partial-";
const LOCK_FILE: &str = ".lock";
/// [`Claim::is_held`] takes the lock for an instant, so a claim that finds it taken tries again after this long.
const LOCK_RETRY: Duration = Duration::from_millis(100);

/// Refuses a stored format from a later release. `what` is like "the checkpoint".
pub fn check_version(what: &str, found: u64, known: u32) -> Result<()> {
    if found <= known.into() {
        return Ok(());
    }
    Err(Error::input(format!("{what} has format version {found}, but this Plyground reads up to {known}; upgrade it")))
}

/// Replaces `path` with `bytes` in one step, creating its folder if need be.
pub fn write_atomically(path: &Path, bytes: &[u8]) -> Result<()> {
    write(path, true, |file| file.write_all(bytes).map_err(|cause| cannot_write(path, &cause)))
}

/// As [`write_atomically`], with what `fill` writes. If that fails, `path` stays as it was.
pub fn stream_atomically(path: &Path, fill: impl FnOnce(&mut File) -> Result<()>) -> Result<()> {
    write(path, true, fill)
}

/// As [`write_atomically`], but fails if `path` exists, even one that has only just appeared.
pub fn write_new(path: &Path, bytes: &[u8]) -> Result<()> {
    write(path, false, |file| file.write_all(bytes).map_err(|cause| cannot_write(path, &cause)))
}

fn write(path: &Path, replace: bool, fill: impl FnOnce(&mut File) -> Result<()>) -> Result<()> {
    let failed = |cause: std::io::Error| cannot_write(path, &cause);
    let folder = path.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."));
    std::fs::create_dir_all(folder).map_err(failed)?;
    // Opened by hand, so that the file follows the umask and errors do not name it.
    let mut file =
        tempfile::Builder::new().prefix(PARTIAL).make_in(folder, |path| File::create_new(path)).map_err(failed)?;
    fill(file.as_file_mut())?;
    file.as_file().sync_all().map_err(failed)?;
    if replace { file.persist(path) } else { file.persist_noclobber(path) }.map_err(|cause| failed(cause.error))?;
    // The rename lasts only once the folder is synced. Not every file system can do that.
    if let Ok(folder) = File::open(folder) {
        folder.sync_all().ok();
    }
    Ok(())
}

/// Removes a file, if it is there.
pub fn remove(path: &Path) -> Result<()> {
    match std::fs::remove_file(path) {
        Err(cause) if cause.kind() != ErrorKind::NotFound => Err(cannot_write(path, &cause)),
        _ => Ok(()),
    }
}

/// The error for a failed write, with its fix.
pub fn cannot_write(path: &Path, cause: &std::io::Error) -> Error {
    let fix = match cause.kind() {
        ErrorKind::StorageFull | ErrorKind::QuotaExceeded | ErrorKind::FileTooLarge => "; make room on the disk",
        ErrorKind::PermissionDenied | ErrorKind::ReadOnlyFilesystem => "; make the folder writable, or use another",
        _ => "",
    };
    Error::writing(path, format_args!("{cause}{fix}"))
}

/// What a folder holds; nothing if it cannot be read.
pub fn entries(folder: &Path) -> impl Iterator<Item = DirEntry> + use<> {
    std::fs::read_dir(folder).into_iter().flatten().flatten()
}

fn is_partial(entry: &DirEntry) -> bool {
    entry.file_name().to_str().is_some_and(|name| name.starts_with(PARTIAL))
}

/// Whether `path` is nothing, or a folder with no more than a job leaves when killed at its start.
pub fn is_vacant(path: &Path) -> bool {
    !path.exists() || path.is_dir() && entries(path).all(|entry| entry.file_name() == LOCK_FILE || is_partial(&entry))
}

/// The sole right to write to a folder. The system takes it back however the process ends.
pub struct Claim {
    _lock: File,
}

impl Claim {
    /// Whether a job has ever claimed the folder.
    pub fn was_taken(folder: &Path) -> bool {
        folder.join(LOCK_FILE).exists()
    }

    /// Whether a job is writing to the folder now. Always false on a file system without locks.
    pub fn is_held(folder: &Path) -> bool {
        let path = folder.join(LOCK_FILE);
        path.symlink_metadata().is_ok_and(|file| file.is_file())
            && File::open(path).is_ok_and(|lock| matches!(lock.try_lock_shared(), Err(TryLockError::WouldBlock)))
    }

    /// Creates the folder if need be, and clears away the half-written files of a killed process.
    pub fn take(folder: &Path) -> Result<Self> {
        let lock = std::fs::create_dir_all(folder).and_then(|()| File::create(folder.join(LOCK_FILE)));
        let lock = lock.map_err(|cause| cannot_write(folder, &cause))?;
        // Not every file system has locks, and a job should still run on one without.
        let locked = lock.try_lock().or_else(|_| {
            std::thread::sleep(LOCK_RETRY);
            lock.try_lock()
        });
        if let Err(TryLockError::WouldBlock) = locked {
            let folder = folder.display();
            return Err(Error::input(format!("another process is writing to {folder}; stop it or wait for its end")));
        }
        let inner = entries(folder).filter(|entry| entry.file_type().is_ok_and(|kind| kind.is_dir()));
        let all = inner.flat_map(|entry| entries(&entry.path())).chain(entries(folder));
        all.filter(is_partial).try_for_each(|entry| remove(&entry.path()))?;
        Ok(Self { _lock: lock })
    }
}
