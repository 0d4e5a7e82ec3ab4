//! The run folder.

use std::io::ErrorKind;
use std::path::{Path, PathBuf};

use super::metrics::{HeatMaps, Metrics};
use super::{Checkpoints, Config};
use crate::arena::Evaluation;
use crate::model::{MODEL_FILE, Model, snapshot_path, snapshots};
use crate::store::{Claim, cannot_write, remove, write_atomically};
use crate::{Error, Result};

const RUNS: &str = "runs";
const CONFIG_FILE: &str = "config.toml";
const METRICS_FILE: &str = "metrics.jsonl";
const HEAT_MAPS_FILE: &str = "heatmaps.json";
/// What is true only of a finished model. The heat maps are always among them, so they are removed last.
const RESULTS: [&str; 3] = [crate::report::REPORT_PAGE, Evaluation::FILE, HEAT_MAPS_FILE];

/// A folder that this process alone may write to.
pub(crate) struct RunFolder {
    path: PathBuf,
    _claim: Claim,
}

/// `runs/NAME`, `runs/NAME-2` and so on.
fn default_path(name: &str, number: u64) -> PathBuf {
    Path::new(RUNS).join(if number == 1 { name.into() } else { format!("{name}-{number}") })
}

impl RunFolder {
    /// The learner's model, where the run's own is an earlier and better one.
    pub const NEWEST_FILE: &str = "newest.safetensors";

    /// The first default folder that is not taken. It is created at once, so that two runs started
    /// together get one each.
    pub fn reserve(name: &str) -> Result<PathBuf> {
        std::fs::create_dir_all(RUNS).map_err(|cause| cannot_write(Path::new(RUNS), &cause))?;
        let mut number = 1;
        loop {
            let path = default_path(name, number);
            match std::fs::create_dir(&path) {
                Ok(()) => return Ok(path),
                Err(cause) if cause.kind() == ErrorKind::AlreadyExists => number += 1,
                Err(cause) => return Err(cannot_write(&path, &cause)),
            }
        }
    }

    /// The last default folder that is taken.
    pub fn latest(name: &str) -> Option<PathBuf> {
        (1..).map(|number| default_path(name, number)).take_while(|path| path.exists()).last()
    }

    /// The config of the run in `path`, if there is a run.
    pub fn config_in(path: &Path) -> Option<PathBuf> {
        let has_run = path.join(METRICS_FILE).is_file() || Checkpoints::of(path).exist();
        Some(path.join(CONFIG_FILE)).filter(|config| config.is_file() && (has_run || is_just_begun(path)))
    }

    /// Refuses a path that holds anything, or with `resume` anything but a run.
    pub fn check(path: &Path, resume: bool) -> Result<()> {
        let shown = path.display();
        match (Self::config_in(path).is_some(), resume) {
            _ if Claim::is_vacant(path) => Ok(()),
            (true, true) => Ok(()),
            (true, false) => Err(Error::input(format!(
                "{shown} holds a run, and a run never overwrites anything; add --resume, or choose another --out"
            ))),
            (false, true) => Err(Error::input(format!(
                "{shown} holds no run to resume; name a run's folder, or for sibling runs repeat --seeds and --sweep"
            ))),
            (false, false) => Err(Error::input(format!(
                "{shown} is in use, and a run never overwrites anything; choose another --out"
            ))),
        }
    }

    /// Takes a folder that passes [`check`](Self::check).
    pub fn claim(path: &Path, resume: bool) -> Result<Self> {
        Ok(Self { path: path.into(), _claim: Claim::folder(path, || Self::check(path, resume))? })
    }

    pub fn path(&self) -> &Path {
        &self.path
    }

    pub fn model_path(&self) -> PathBuf {
        self.path.join(MODEL_FILE)
    }

    pub fn save_config(&self, config: &Config) -> Result<()> {
        write_atomically(&self.path.join(CONFIG_FILE), config.to_toml()?.as_bytes())
    }

    pub fn save_snapshot(&self, model: &Model, cpu_seconds: u64) -> Result<()> {
        model.save(snapshot_path(&self.path, cpu_seconds))
    }

    /// A run has a few dozen lines, so the file is replaced whole and never has half of one.
    pub fn save_metrics(&self, lines: &[Metrics]) -> Result<()> {
        let text: String = lines.iter().map(|line| format!("{}\n", serde_json::json!(line))).collect();
        write_atomically(&self.path.join(METRICS_FILE), text.as_bytes())
    }

    pub fn save_heat_maps(&self, maps: &HeatMaps) -> Result<()> {
        write_atomically(&self.path.join(HEAT_MAPS_FILE), format!("{}\n", serde_json::json!(maps)).as_bytes())
    }

    /// Whether the run's model is a finished one, with its results.
    pub fn has_results(&self) -> bool {
        self.path.join(HEAT_MAPS_FILE).exists()
    }

    /// Makes `model` the run's. The results of the one before are then no longer true.
    pub fn replace_model(&self, model: &Model) -> Result<()> {
        RESULTS.iter().try_for_each(|name| remove(&self.path.join(name)))?;
        model.save(self.model_path())
    }

    pub fn save_newest(&self, model: Option<&Model>) -> Result<()> {
        let path = self.path.join(Self::NEWEST_FILE);
        model.map_or_else(|| remove(&path), |model| model.save(&path))
    }

    /// Keeps the finished `model` for good, with its config, metrics and results, in a folder of its own.
    pub fn archive(&self, model: &Model) -> Result<()> {
        let archive = self.path.join("finished").join(format!("{}-games", model.info().cost.games));
        if archive.join(MODEL_FILE).exists() {
            return Ok(());
        }
        for name in RESULTS.into_iter().chain([CONFIG_FILE, METRICS_FILE]).filter(|name| self.path.join(name).exists())
        {
            let bytes =
                std::fs::read(self.path.join(name)).map_err(|cause| Error::reading(&self.path.join(name), cause))?;
            write_atomically(&archive.join(name), &bytes)?;
        }
        model.save(archive.join(MODEL_FILE))
    }

    /// Removes the snapshots from this many CPU-seconds on, which were taken after the run's checkpoint.
    pub fn remove_snapshots_from(&self, first: u64) -> Result<()> {
        let mut later = snapshots(&self.path).into_iter().filter(|&seconds| seconds >= first);
        later.try_for_each(|seconds| remove(&snapshot_path(&self.path, seconds)))
    }
}

/// Whether a run was killed just after it wrote its config, which is its first file.
fn is_just_begun(path: &Path) -> bool {
    Claim::was_taken(path) && !path.join(MODEL_FILE).exists()
}
