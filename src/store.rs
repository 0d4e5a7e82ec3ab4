//! Writing files so that a crash or a full disk never leaves half of one.

use std::io::Write;
use std::path::Path;

use crate::{Error, Result};

/// Refuses a stored format from a later release. `what` is like "the checkpoint".
pub(crate) fn check_version(what: &str, found: u64, known: u32) -> Result<()> {
    if found <= known.into() {
        return Ok(());
    }
    Err(Error::input(format!("{what} has format version {found}, but this Plyground reads up to {known}; upgrade it")))
}

/// Replaces `path` with `bytes` in one step, creating its folder if need be.
pub(crate) fn write_atomically(path: &Path, bytes: &[u8]) -> Result<()> {
    write(path, bytes, true).map_err(|cause| Error::writing(path, cause))
}

/// As [`write_atomically`], but fails if `path` exists, even one that has only just appeared.
pub(crate) fn write_new(path: &Path, bytes: &[u8]) -> Result<()> {
    write(path, bytes, false).map_err(|cause| Error::writing(path, cause))
}

fn write(path: &Path, bytes: &[u8], replace: bool) -> std::io::Result<()> {
    let folder = path.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."));
    std::fs::create_dir_all(folder)?;
    let mut builder = tempfile::Builder::new();
    // A temporary file is private by default; ours should follow the umask like any other.
    #[cfg(unix)]
    builder.permissions(std::os::unix::fs::PermissionsExt::from_mode(0o666));
    let mut file = builder.prefix(".partial-").tempfile_in(folder)?;
    file.write_all(bytes)?;
    file.as_file().sync_all()?;
    if replace { file.persist(path) } else { file.persist_noclobber(path) }?;
    // The rename lasts only once the folder is synced. Not every file system can do that.
    if let Ok(folder) = std::fs::File::open(folder) {
        folder.sync_all().ok();
    }
    Ok(())
}
