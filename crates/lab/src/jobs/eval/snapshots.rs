//! `RUN@*`, which stands for each snapshot of a run.

use std::path::Path;

use crate::model::snapshots;
use crate::players::MODEL_KEYS;
use crate::{Error, Result, Spec};

/// The players, with one for each snapshot, earliest first, in place of any that names `RUN@*`.
/// A relative run is looked for in `base` first. A match that is resumed keeps to the snapshots
/// that its `stored` players have.
pub(super) fn expand(players: &[String], base: &Path, stored: Option<&[String]>) -> Result<Vec<String>> {
    let mut expanded = Vec::new();
    for text in players {
        let spec = Spec::parse("player", text)?;
        let run_of = |key: &'static str| Some((key, spec.text(key)?.strip_suffix("@*")?));
        let runs: Vec<(&str, &str)> = MODEL_KEYS.into_iter().filter_map(run_of).collect();
        let Some(&(_, first_run)) = runs.first() else {
            expanded.push(text.clone());
            continue;
        };
        let mut times = snapshots(&base.join(first_run));
        if times.is_empty() {
            times = snapshots(Path::new(first_run));
        }
        let names = |spec: &String, model: &str| {
            Spec::parse("player", spec).is_ok_and(|spec| MODEL_KEYS.iter().any(|key| spec.text(key) == Some(model)))
        };
        let has_played =
            |seconds: &u64| stored.into_iter().flatten().any(|spec| names(spec, &format!("{first_run}@{seconds}s")));
        if times.iter().any(has_played) {
            times.retain(has_played);
        }
        if times.is_empty() {
            return Err(Error::input(format!("{first_run} has no snapshots; put a run's folder before `@*`")));
        }
        for seconds in times {
            let mut player = spec.clone();
            runs.iter().for_each(|(key, run)| player.set(key, format!("{run}@{seconds}s")));
            if let Some(name) = spec.text("name") {
                player.set("name", format!("{name}@{seconds}s"));
            }
            expanded.push(player.to_string());
        }
    }
    Ok(expanded)
}
