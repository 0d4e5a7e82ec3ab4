//! Looking into a folder of runs, some of which may be training now.
//!
//! A run is found by comparing its name with those that the folder lists, never by joining a name
//! to a path, and links are not followed. So no name leads out of the folder.

use std::fs::Metadata;
use std::path::{Path, PathBuf};

use serde::Serialize;

use crate::arena::Evaluation;
use crate::input::{excerpt, read_text};
use crate::model::MODEL_FILE;
use crate::store::Claim;
use crate::train::metrics::{self, Metrics};
use crate::{Error, Result};

const METRICS_FILE: &str = "metrics.jsonl";
/// A run writes this when it has spent its budget, and removes it when it resumes with a longer one.
const HEAT_MAPS_FILE: &str = "heatmaps.json";
const REPORT_FILE: &str = "report.html";
const MAX_FILE_BYTES: u64 = 64 << 20;
/// `--seeds` and `--sweep` put runs in folders of runs.
const MAX_DEPTH: usize = 3;

pub(crate) struct Run {
    /// Its path within the runs folder, separated by `/`.
    name: String,
    path: PathBuf,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
enum RunState {
    /// A process holds the folder's lock.
    Training,
    /// It was interrupted, killed or failed before its end.
    Stopped,
    Finished,
}

#[derive(Debug, Serialize)]
pub(crate) struct RunSummary {
    name: String,
    game: Option<String>,
    model: bool,
    report: bool,
    training: bool,
    /// `None` for a folder that is no training run, such as a match.
    state: Option<RunState>,
    /// The command that resumes a stopped run, in the server's working folder.
    resume: Option<String>,
    /// Seconds since it last wrote its results.
    age: Option<u64>,
}

/// The runs and matches in `root`, the latest first. A missing folder has none.
pub(crate) fn list_runs(root: &Path) -> Vec<RunSummary> {
    let mut runs: Vec<RunSummary> = walk(root, "", MAX_DEPTH).iter().map(Run::summary).collect();
    runs.sort_by(|a, b| (a.age, &a.name).cmp(&(b.age, &b.name)));
    runs
}

/// # Errors
/// If [`list_runs`] has no run of that name.
pub(crate) fn find_run(root: &Path, name: &str) -> Result<Run> {
    let found = walk(root, "", MAX_DEPTH).into_iter().find(|run| run.name == name);
    found.ok_or_else(|| Error::input(format!("the runs folder has no run called `{}`", excerpt(name))))
}

fn walk(folder: &Path, prefix: &str, depth: usize) -> Vec<Run> {
    let mut runs = Vec::new();
    for entry in std::fs::read_dir(folder).into_iter().flatten().flatten() {
        let is_folder = entry.file_type().is_ok_and(|kind| kind.is_dir());
        let Some(name) = entry.file_name().into_string().ok().filter(|_| is_folder) else { continue };
        let run = Run { name: format!("{prefix}{name}"), path: entry.path() };
        if depth > 1 && run.file(METRICS_FILE).is_none() {
            runs.extend(walk(&run.path, &format!("{}/", run.name), depth - 1));
        }
        if run.latest_result().is_some() {
            runs.push(run);
        }
    }
    runs
}

impl Run {
    /// # Errors
    /// If the run has saved no model yet.
    pub fn model_path(&self) -> Result<PathBuf> {
        self.required(MODEL_FILE)
    }

    /// # Errors
    /// If the run has no readable report.
    pub fn report(&self) -> Result<String> {
        read_text(&self.required(REPORT_FILE)?, MAX_FILE_BYTES)
    }

    /// The lines that this release can read. Training may be halfway through writing the last.
    ///
    /// # Errors
    /// If the file is there but unreadable.
    pub fn metrics(&self) -> Result<Vec<Metrics>> {
        let Ok(path) = self.required(METRICS_FILE) else { return Ok(Vec::new()) };
        let text = read_text(&path, MAX_FILE_BYTES)?;
        let lines = text.lines().filter_map(|line| serde_json::from_str::<Metrics>(line).ok());
        Ok(lines.filter(|line| line.version <= metrics::VERSION).collect())
    }

    fn summary(&self) -> RunSummary {
        let age = self.latest_result().and_then(|file| file.modified().ok()).map(|at| at.elapsed().unwrap_or_default());
        let state = self.state();
        RunSummary {
            name: self.name.clone(),
            game: self.game(),
            model: self.file(MODEL_FILE).is_some(),
            report: self.file(REPORT_FILE).is_some(),
            training: state == Some(RunState::Training),
            state,
            resume: self.resume_command().filter(|_| state == Some(RunState::Stopped)),
            age: age.map(|age| age.as_secs()),
        }
    }

    fn state(&self) -> Option<RunState> {
        self.file(METRICS_FILE)?;
        Some(if Claim::is_held(&self.path) {
            RunState::Training
        } else if self.file(HEAT_MAPS_FILE).and(self.file(REPORT_FILE)).is_some() {
            // The report alone proves nothing: `plyground report` writes one at any time.
            RunState::Finished
        } else {
            RunState::Stopped
        })
    }

    fn resume_command(&self) -> Option<String> {
        Some(format!("plyground train --resume --out {}", crate::shell::quote(self.path.to_str()?)))
    }

    fn game(&self) -> Option<String> {
        let config = read_text(&self.required("config.toml").ok()?, MAX_FILE_BYTES).ok()?;
        Some(toml::from_str::<toml::Table>(&config).ok()?.get("game")?.as_str()?.into())
    }

    fn latest_result(&self) -> Option<Metadata> {
        [METRICS_FILE, Evaluation::FILE, REPORT_FILE, MODEL_FILE].into_iter().find_map(|name| self.file(name))
    }

    fn file(&self, name: &str) -> Option<Metadata> {
        self.path.join(name).symlink_metadata().ok().filter(Metadata::is_file)
    }

    fn required(&self, name: &str) -> Result<PathBuf> {
        let missing = || Error::input(format!("the run `{}` has no {name}", excerpt(&self.name)));
        self.file(name).map(|_| self.path.join(name)).ok_or_else(missing)
    }
}
