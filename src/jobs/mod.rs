//! Whole jobs: the one entry for the command line and other front ends.
//!
//! A job takes plain settings, a progress callback and a [`Stop`](crate::Stop) flag, and returns a
//! report that serialises to the command's JSON. It never touches the terminal.

mod dyn_game;
mod dyn_state;
mod games;
mod workloads;

use std::path::Path;

pub use games::Games;
pub use plyground_lab::jobs::*;

/// Writes `report.html`, `plots/` and `tables/` for the runs and matches in or below these folders.
///
/// Without `out`, the report on one folder goes into that folder, and one on several into `report`.
///
/// # Errors
/// If a folder holds no results, one of its files is damaged, or the report cannot be written or would replace
/// anything but an earlier report.
pub fn report(folders: &[impl AsRef<Path>], out: Option<&Path>) -> crate::Result<Report> {
    report_with(&Games::built_in(), folders, out)
}
