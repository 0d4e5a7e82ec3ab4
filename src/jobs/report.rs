//! The report job: a page and plots from stored runs and matches.

use std::path::{Path, PathBuf};

use serde::Serialize;

use super::Games;
use crate::Result;

/// Where a report was written.
#[derive(Debug, Clone, Serialize)]
#[non_exhaustive]
pub struct Report {
    /// The self-contained page.
    pub report: PathBuf,
    /// The folder with each figure as SVG, CSV and gnuplot data.
    pub plots: PathBuf,
}

/// Writes `report.html` and `plots/` for these run or match folders, or folders of them.
///
/// Without `out`, the report on one folder goes into that folder, and one on several into `report`.
///
/// # Errors
/// If a folder holds no results, one of its files is damaged, or the report cannot be written.
pub fn report(folders: &[impl AsRef<Path>], out: Option<&Path>) -> Result<Report> {
    report_with(&Games::built_in(), folders, out)
}

/// As [`report`], with the boards of `games`.
pub(crate) fn report_with(games: &Games, folders: &[impl AsRef<Path>], out: Option<&Path>) -> Result<Report> {
    let folders: Vec<&Path> = folders.iter().map(AsRef::as_ref).collect();
    let out = out.unwrap_or(if let [only] = folders[..] { only } else { Path::new("report") });
    let open = |spec: &str| Some((games.open(spec).ok()?.venue().enter(&[], false).ok()?.table)());
    Ok(Report { report: crate::report::write(&folders, out, &open)?, plots: out.join("plots") })
}
