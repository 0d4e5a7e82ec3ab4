//! `RUN@*`, which stands for each snapshot of a run.

use std::path::Path;

use crate::input::parse_duration;
use crate::{Error, Result, Spec};

/// The player keys that may name a model.
const MODEL_KEYS: [&str; 4] = ["eval", "model", "priors", "value"];

/// The players, with one for each snapshot, earliest first, in place of any that names `RUN@*`.
pub(super) fn expand(players: &[String]) -> Result<Vec<String>> {
    let mut expanded = Vec::new();
    for text in players {
        let spec = Spec::parse("player", text)?;
        let run_of = |key: &'static str| Some((key, spec.text(key)?.strip_suffix("@*")?));
        let runs: Vec<(&str, &str)> = MODEL_KEYS.into_iter().filter_map(run_of).collect();
        let Some(&(_, first_run)) = runs.first() else {
            expanded.push(text.clone());
            continue;
        };
        for time in snapshot_times(Path::new(first_run))? {
            let mut player = spec.clone();
            runs.iter().for_each(|(key, run)| player.set(key, format!("{run}@{time}")));
            if let Some(name) = spec.text("name") {
                player.set("name", format!("{name}@{time}"));
            }
            expanded.push(player.to_string());
        }
    }
    Ok(expanded)
}

fn snapshot_times(run: &Path) -> Result<Vec<String>> {
    let timed = |file: std::fs::DirEntry| {
        let time = file.file_name().to_str()?.strip_suffix(".safetensors")?.to_owned();
        Some((parse_duration(&time).ok()?, time))
    };
    let mut times: Vec<_> =
        run.join("snapshots").read_dir().into_iter().flatten().flatten().filter_map(timed).collect();
    if times.is_empty() {
        return Err(Error::input(format!("{} has no snapshots; put a run's folder before `@*`", run.display())));
    }
    times.sort();
    Ok(times.into_iter().map(|(_, time)| time).collect())
}
