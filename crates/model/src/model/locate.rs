//! Where a run folder keeps its models.

use std::path::{Path, PathBuf};
use std::time::Duration;

use crate::input::parse_duration;
use crate::{Error, Result};

/// The model to use, within a run folder.
pub const MODEL_FILE: &str = "model.safetensors";

/// The snapshot taken at `seconds` of CPU time.
pub fn snapshot_path(run: &Path, seconds: u64) -> PathBuf {
    run.join("snapshots").join(format!("{seconds}s.safetensors"))
}

/// The CPU seconds of a run's snapshots, rising.
pub fn snapshots(run: &Path) -> Vec<u64> {
    let entries = std::fs::read_dir(run.join("snapshots")).into_iter().flatten().flatten();
    let mut seconds: Vec<u64> =
        entries.filter_map(|entry| entry.file_name().to_str()?.strip_suffix("s.safetensors")?.parse().ok()).collect();
    seconds.sort_unstable();
    seconds
}

/// The file that a path, a run folder or `RUN@30s` stands for.
pub(super) fn model_path(reference: &Path) -> Result<PathBuf> {
    if reference.is_dir() {
        return Ok(reference.join(MODEL_FILE));
    }
    let timed = reference.to_str().and_then(|text| text.rsplit_once('@'));
    let Some((run, time)) = timed.filter(|(run, _)| !reference.exists() && Path::new(run).is_dir()) else {
        return Ok(reference.into());
    };
    let time = parse_duration(time).map_err(|error| error.at(reference.display()))?;
    let taken = snapshots(Path::new(run));
    // Snapshots double, so a time past twice the last one is past the end of the run.
    let covers =
        |seconds: &u64| (Duration::from_secs(*seconds)..Duration::from_secs(seconds.saturating_mul(2))).contains(&time);
    match taken.iter().copied().rfind(covers) {
        Some(seconds) => Ok(snapshot_path(Path::new(run), seconds)),
        None if taken.is_empty() => Err(Error::input(format!("{run} has no snapshots; leave out the @ for its model"))),
        None => {
            let times: Vec<String> = taken.iter().map(|seconds| format!("{seconds}s")).collect();
            Err(Error::input(format!(
                "{}: no snapshot at that time; choose from {}",
                reference.display(),
                times.join(", ")
            )))
        }
    }
}
