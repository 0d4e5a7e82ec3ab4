//! The run folder.

use std::io::{ErrorKind, Write};
use std::path::{Path, PathBuf};

use super::Config;
use super::metrics::{HeatMaps, Metrics};
use crate::model::{MODEL_FILE, Model, snapshot_path};
use crate::store::write_atomically;
use crate::{Error, Result};

const METRICS_FILE: &str = "metrics.jsonl";

pub(crate) struct RunFolder {
    path: PathBuf,
}

impl RunFolder {
    /// `runs/NAME`, or `runs/NAME-2` and so on if that is taken. The folder is created at once, so
    /// that two runs started together get one each.
    pub fn reserve(name: &str) -> Result<PathBuf> {
        let runs = Path::new("runs");
        std::fs::create_dir_all(runs).map_err(|cause| Error::writing(runs, cause))?;
        let mut path = runs.join(name);
        for number in 2.. {
            match std::fs::create_dir(&path) {
                Ok(()) => break,
                Err(cause) if cause.kind() == ErrorKind::AlreadyExists => path = runs.join(format!("{name}-{number}")),
                Err(cause) => return Err(Error::writing(&path, cause)),
            }
        }
        Ok(path)
    }

    /// Refuses a path that holds anything: a run never overwrites.
    pub fn check_free(path: &Path) -> Result<()> {
        let empty = std::fs::read_dir(path).is_ok_and(|mut entries| entries.next().is_none());
        if path.exists() && !empty { Err(taken(path)) } else { Ok(()) }
    }

    /// Starts a run in a new or empty folder.
    pub fn create(path: &Path, config: &Config) -> Result<Self> {
        Self::check_free(path)?;
        std::fs::create_dir_all(path).map_err(|cause| Error::writing(path, cause))?;
        // Only one process can create the file, so only one gets the folder.
        std::fs::File::create_new(path.join(METRICS_FILE)).map_err(|cause| match cause.kind() {
            ErrorKind::AlreadyExists => taken(path),
            _ => Error::writing(path, cause),
        })?;
        write_atomically(&path.join("config.toml"), config.to_toml()?.as_bytes())?;
        Ok(Self { path: path.into() })
    }

    pub fn model_path(&self) -> PathBuf {
        self.path.join(MODEL_FILE)
    }

    pub fn save_snapshot(&self, model: &Model, cpu_seconds: u64) -> Result<()> {
        model.save(snapshot_path(&self.path, cpu_seconds))
    }

    pub fn append(&self, metrics: &Metrics) -> Result<()> {
        let path = self.path.join(METRICS_FILE);
        let line = serde_json::json!(metrics).to_string() + "\n";
        let file = std::fs::File::options().append(true).open(&path);
        file.and_then(|mut file| file.write_all(line.as_bytes())).map_err(|cause| Error::writing(&path, cause))
    }

    pub fn save_heat_maps(&self, maps: &HeatMaps) -> Result<()> {
        write_atomically(&self.path.join("heatmaps.json"), format!("{}\n", serde_json::json!(maps)).as_bytes())
    }
}

fn taken(path: &Path) -> Error {
    Error::input(format!("{} is in use, and a run never overwrites anything; choose another --out", path.display()))
}
