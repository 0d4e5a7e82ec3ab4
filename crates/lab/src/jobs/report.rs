//! The report job: a page and plots from stored runs and matches.

use std::path::{Path, PathBuf};

use serde::Serialize;

use super::Games;
use super::Setup;
pub use crate::arena::StudyRow;
use crate::{Error, Result};

/// Where a report was written.
#[derive(Debug, Clone, Serialize)]
#[non_exhaustive]
pub struct Report {
    /// The self-contained page.
    pub report: PathBuf,
    /// The folder with each figure as SVG, PDF, CSV and gnuplot data.
    pub plots: PathBuf,
    /// The folder with each table as LaTeX and CSV, if the page has any.
    pub tables: PathBuf,
    /// What the page begins with: a line for the runs together, and one for each match.
    pub verdict: String,
    /// The results of each setting among the runs.
    pub study: Vec<StudyRow>,
}

/// Writes a report on the runs and matches in or below these folders, with the boards of `games`.
#[doc(hidden)]
pub fn report_with(games: &Games, folders: &[impl AsRef<Path>], out: Option<&Path>) -> Result<Report> {
    report_with_legend(games, folders, out, &[])
}

/// As `report`, with the boards of `games` and with curves renamed. Each of `legend` is `OLD=NEW`,
/// where `OLD` is a name in a legend, a study's setting or a run's folder.
///
/// # Errors
/// As `report`, or if a renaming matches nothing.
pub fn report_with_legend(
    games: &Games,
    folders: &[impl AsRef<Path>],
    out: Option<&Path>,
    legend: &[String],
) -> Result<Report> {
    let folders: Vec<&Path> = folders.iter().map(AsRef::as_ref).collect();
    let out = out.unwrap_or(if let [only] = folders[..] { only } else { Path::new("report") });
    let open = |spec: &str| Some(games.open(spec).ok()?.start());
    let (report, verdict, study) = crate::report::write(&folders, out, legend, &open)?;
    Ok(Report { report, plots: out.join("plots"), tables: out.join("tables"), verdict, study })
}

/// Draws the position of `setup` into an `.svg` or `.pdf` file.
///
/// # Errors
/// A bad setup, a game with no [`Diagram`](crate::game::Diagram), or a file that exists or cannot be written.
pub fn figure(games: &Games, setup: &Setup, out: &Path) -> Result<()> {
    write_figure(games, setup, out, false)
}

/// As [`figure`]; with `force`, it replaces a file that exists.
pub(crate) fn write_figure(games: &Games, setup: &Setup, out: &Path, force: bool) -> Result<()> {
    let state = setup.play(games)?;
    let replay = super::replay::describe(&*state);
    let diagram = state
        .diagram()
        .ok_or_else(|| Error::input(format!("{} has no diagrams; `replay` shows it as text", replay.game)))?;
    crate::report::write_position(&diagram, &replay.position, replay.moves.last().map(String::as_str), out, force)
}
