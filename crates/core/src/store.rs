//! Writing files so that a crash, a full disk or a second process never spoils one.

use std::fs::{DirEntry, File};
use std::io::{self, ErrorKind, Write};
use std::path::Path;
use std::time::Duration;

use tempfile::NamedTempFile;

use crate::{Error, Result};

mod claim;

pub use claim::{Claim, OutFile};

/// How the name of a file begins until it is whole.
const PARTIAL: &str = ".partial-";
/// How often, and how far apart, a file that another program has open is tried again.
const RETRIES: u32 = 100;
const RETRY_INTERVAL: Duration = Duration::from_millis(50);

/// Refuses a stored format from a later release. `what` is like "the checkpoint".
pub fn check_version(what: &str, found: u64, known: u32) -> Result<()> {
    if found <= known.into() {
        return Ok(());
    }
    Err(Error::input(format!("{what} has format version {found}, but this Plyground reads up to {known}; upgrade it")))
}

/// Replaces `path` with `bytes` in one step, creating its folder if need be. This is for files within a
/// [`Claim`]. A file that the user names is an [`OutFile`].
pub fn write_atomically(path: &Path, bytes: &[u8]) -> Result<()> {
    write(path, true, |file| file.write_all(bytes).map_err(|cause| cannot_write(path, &cause)))
}

/// As [`write_atomically`], with what `fill` writes. If that fails, `path` stays as it was.
pub fn stream_atomically(path: &Path, fill: impl FnOnce(&mut File) -> Result<()>) -> Result<()> {
    write(path, true, fill)
}

/// Adds `bytes` to the end of a file. A crash may leave only their beginning.
pub fn append(path: &Path, bytes: &[u8]) -> Result<()> {
    let written = File::options().append(true).open(path).and_then(|mut file| file.write_all(bytes));
    written.map_err(|cause| cannot_write(path, &cause))
}

/// Without `replace`, this fails if `path` exists, even one that has only just appeared.
fn write(path: &Path, replace: bool, fill: impl FnOnce(&mut File) -> Result<()>) -> Result<()> {
    let (folder, failed) = (folder_of(path), |cause: io::Error| cannot_write(path, &cause));
    let mut file = new_partial(folder).map_err(failed)?;
    fill(file.as_file_mut())?;
    file.as_file().sync_all().map_err(failed)?;
    let mut partial = file.into_temp_path();
    if replace {
        // Unlike tempfile's `persist`, this replaces a file on Windows while `serve` or `report` reads it.
        retry_while(is_in_use, || std::fs::rename(&partial, path)).map_err(failed)?;
        partial.disable_cleanup(true);
    } else {
        partial.persist_noclobber(path).map_err(|cause| failed(cause.error))?;
    }
    // The rename lasts only once the folder is synced. Not every system can do that.
    if let Ok(folder) = File::open(folder) {
        folder.sync_all().ok();
    }
    Ok(())
}

fn folder_of(path: &Path) -> &Path {
    path.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."))
}

fn new_partial(folder: &Path) -> io::Result<NamedTempFile> {
    std::fs::create_dir_all(folder)?;
    // Opened by hand, so that the file follows the umask and errors do not name it.
    tempfile::Builder::new().prefix(PARTIAL).make_in(folder, |path| File::create_new(path))
}

/// Removes a file, if it is there.
pub fn remove(path: &Path) -> Result<()> {
    match retry_while(is_in_use, || std::fs::remove_file(path)) {
        Err(cause) if cause.kind() != ErrorKind::NotFound => Err(cannot_write(path, &cause)),
        _ => Ok(()),
    }
}

/// Windows neither replaces nor removes a file that is open without `FILE_SHARE_DELETE`, as Python and
/// virus scanners open them. It reports `ERROR_ACCESS_DENIED` or `ERROR_SHARING_VIOLATION`.
fn is_in_use(error: &io::Error) -> bool {
    cfg!(windows) && matches!(error.raw_os_error(), Some(5 | 32))
}

fn retry_while(may_pass: fn(&io::Error) -> bool, mut action: impl FnMut() -> io::Result<()>) -> io::Result<()> {
    for _ in 0..RETRIES {
        match action() {
            Err(error) if may_pass(&error) => std::thread::sleep(RETRY_INTERVAL),
            done => return done,
        }
    }
    action()
}

/// The error for a failed write, with its fix.
pub fn cannot_write(path: &Path, cause: &io::Error) -> Error {
    let fix = match cause.kind() {
        _ if is_in_use(cause) => "; close any program that has it open, and check that its folder is writable",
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

#[cfg(test)]
mod tests {
    use std::io::Read;

    use super::*;

    #[test]
    fn a_file_is_replaced_while_a_reader_has_it_open() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("metrics.jsonl");
        write_atomically(&path, b"old").unwrap();
        let (mut reader, mut seen) = (File::open(&path).unwrap(), String::new());
        write_atomically(&path, b"new").unwrap();
        reader.read_to_string(&mut seen).unwrap();
        assert_eq!((&*seen, &*std::fs::read_to_string(&path).unwrap()), ("old", "new"));
    }

    #[test]
    fn only_a_failure_that_may_pass_is_tried_again() {
        let mut results = [Err(ErrorKind::ResourceBusy), Err(ErrorKind::NotFound), Ok(())].into_iter();
        let is_busy = |error: &io::Error| error.kind() == ErrorKind::ResourceBusy;
        let result = retry_while(is_busy, || Ok(results.next().unwrap()?));
        assert_eq!(result.unwrap_err().kind(), ErrorKind::NotFound);
    }
}
