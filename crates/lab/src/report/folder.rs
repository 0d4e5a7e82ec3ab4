//! Reading what a run or a match left in its folder.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use serde::de::DeserializeOwned;
use serde_json::Value;

use crate::arena::Evaluation;
use crate::input::read_text;
use crate::store::entries;
use crate::train::metrics::{self, HeatMaps, Metrics};
use crate::{Error, Result};

const LARGEST_FILE: u64 = 256 << 20;
const MOST_FOLDERS: usize = 1000;
/// How far below a named folder runs and matches are looked for.
const DEEPEST: usize = 8;
/// A run whose training diverged has this file, which says how.
pub(crate) const DIVERGED_FILE: &str = "diverged.txt";

/// A config's values by their dotted keys.
pub(super) type Settings = BTreeMap<String, String>;

pub(super) struct Folder {
    pub path: PathBuf,
    /// The end of its path: as much as tells it from the others.
    pub name: String,
    pub settings: Settings,
    /// `None` for a match. A run that has only just begun has no lines yet.
    pub metrics: Option<Vec<Metrics>>,
    pub evaluation: Option<Evaluation>,
    pub heat_maps: Vec<metrics::HeatMap>,
    pub diverged: bool,
}

impl Folder {
    pub fn is_run(&self) -> bool {
        self.metrics.is_some()
    }

    pub fn lines(&self) -> &[Metrics] {
        self.metrics.as_deref().unwrap_or_default()
    }

    /// The match after training, if it was played to its end, and the model's place in it.
    pub fn final_match(&self) -> Option<(&Evaluation, usize)> {
        let evaluation = self.evaluation.as_ref().filter(|evaluation| !evaluation.interrupted)?;
        Some((evaluation, evaluation.main_pair()?[0]))
    }

    pub fn game(&self) -> &str {
        self.settings
            .get("game")
            .or(self.evaluation.as_ref().map(|evaluation| &evaluation.game))
            .map_or("", String::as_str)
    }
}

/// Reads each folder once. A folder without results of its own stands for those below it.
/// Also returns advice on each match that has no results yet.
pub(super) fn read_all(given: &[&Path]) -> Result<(Vec<Folder>, Vec<String>)> {
    let (mut found, mut unfinished) = (Vec::<(PathBuf, PathBuf)>::new(), Vec::new());
    for path in given {
        for path in result_folders(path)? {
            if !has_results(&path) {
                let shown = path.to_string_lossy();
                let quoted = crate::shell::quote(&shown);
                unfinished.push(format!("The match in {shown} has no results yet. If it was killed, finish it with `plyground eval --resume --out {quoted}`."));
                continue;
            }
            let whole = path.canonicalize().map_err(|cause| Error::reading(&path, cause))?;
            if found.iter().all(|(_, other)| *other != whole) {
                found.push((path, whole));
            }
            if found.len() > MOST_FOLDERS {
                return Err(Error::input(format!("a report takes at most {MOST_FOLDERS} folders; name fewer")));
            }
        }
    }
    if found.is_empty() {
        return Err(Error::input(unfinished.first().map_or("name at least one run or match folder", String::as_str)));
    }
    let name = |path: &Path| {
        let parts: Vec<_> = path.iter().collect();
        let mut ends = (0..parts.len()).rev().map(|from| parts[from..].iter().collect::<PathBuf>());
        let unique = ends.find(|end| found.iter().filter(|(_, other)| other.ends_with(end)).count() == 1);
        unique.unwrap_or_default().display().to_string()
    };
    Ok((found.iter().map(|(path, whole)| read(path, name(whole))).collect::<Result<_>>()?, unfinished))
}

pub(super) fn has_results(folder: &Path) -> bool {
    ["metrics.jsonl", Evaluation::FILE].iter().any(|name| folder.join(name).is_file())
}

/// Adds the runs and matches at or below `folder`. A link is followed only if it leads straight to one.
pub(super) fn search(folder: &Path, depth: usize, found: &mut Vec<PathBuf>) {
    if has_results(folder) || ["games.jsonl", "games-1.jsonl"].iter().any(|name| folder.join(name).is_file()) {
        found.push(folder.into());
    } else if depth == 0 || depth < DEEPEST && !folder.is_symlink() {
        let mut inside: Vec<PathBuf> = entries(folder).map(|entry| entry.path()).filter(|path| path.is_dir()).collect();
        // Shorter first, so that `seed-2` comes before `seed-10`.
        inside.sort_by_key(|path| (path.as_os_str().len(), path.clone()));
        inside.iter().for_each(|path| search(path, depth + 1, found));
    }
}

fn result_folders(path: &Path) -> Result<Vec<PathBuf>> {
    if path.is_file() {
        return Err(Error::input(format!("{} is a file; name the run or match folder that holds it", path.display())));
    }
    std::fs::read_dir(path).map_err(|cause| Error::reading(path, cause))?;
    let mut inside = Vec::new();
    search(path, 0, &mut inside);
    if inside.is_empty() {
        return Err(Error::input(format!(
            "{} has no metrics.jsonl or eval.json; name a folder written by `plyground train` or `plyground eval --out`",
            path.display()
        )));
    }
    Ok(inside)
}

fn read(folder: &Path, name: String) -> Result<Folder> {
    let evaluation = folder.join(Evaluation::FILE);
    let mut evaluation = evaluation.exists().then(|| Evaluation::load(&evaluation)).transpose()?;
    // The verdict is drawn afresh, so that it agrees with the tables whichever release stored it.
    evaluation.iter_mut().filter(|evaluation| evaluation.study.is_empty()).for_each(Evaluation::conclude);
    Ok(Folder {
        path: folder.into(),
        name,
        diverged: folder.join(DIVERGED_FILE).exists(),
        evaluation,
        settings: optional(&folder.join("config.toml"), settings)?.unwrap_or_default(),
        metrics: optional(&folder.join("metrics.jsonl"), metric_lines)?,
        heat_maps: optional(&folder.join("heatmaps.json"), heat_maps)?.unwrap_or_default(),
    })
}

fn optional<T>(path: &Path, parse: fn(&str) -> Result<T>) -> Result<Option<T>> {
    if !path.exists() {
        return Ok(None);
    }
    parse(&read_text(path, LARGEST_FILE)?).map(Some).map_err(|error| error.at(path.display()))
}

fn settings(text: &str) -> Result<Settings> {
    fn flatten(prefix: &str, table: toml::Table, settings: &mut Settings) {
        for (key, value) in table {
            match value {
                toml::Value::Table(table) => flatten(&format!("{prefix}{key}."), table, settings),
                toml::Value::String(text) => settings.extend([(format!("{prefix}{key}"), text)]),
                other => settings.extend([(format!("{prefix}{key}"), other.to_string())]),
            }
        }
    }
    let mut settings = Settings::new();
    flatten("", toml::from_str(text).map_err(|error| Error::input(error.to_string()))?, &mut settings);
    Ok(settings)
}

fn metric_lines(text: &str) -> Result<Vec<Metrics>> {
    let mut lines = Vec::new();
    for (index, line) in text.split_inclusive('\n').enumerate().filter(|(_, line)| !line.trim().is_empty()) {
        // Training may be writing the last line now.
        if !line.ends_with('\n') && serde_json::from_str::<Value>(line).is_err() {
            break;
        }
        let at = |error: Error| error.at(format_args!("line {}", index + 1));
        lines.push(versioned(line.trim_end(), metrics::VERSION).map_err(at)?);
    }
    Ok(lines)
}

fn heat_maps(text: &str) -> Result<Vec<metrics::HeatMap>> {
    let HeatMaps { maps, .. } = versioned(text, metrics::VERSION)?;
    match maps.iter().position(|map| map.rows.checked_mul(map.cols) != Some(map.values.len())) {
        Some(index) => Err(Error::input(format!("map {} needs one value for each of rows × cols cells", index + 1))),
        None => Ok(maps),
    }
}

/// The version is checked first, since a later format would fail with a misleading message.
fn versioned<T: DeserializeOwned>(text: &str, newest: u32) -> Result<T> {
    let damaged = |error| Error::input(format!("it is damaged ({error}); restore it or remove it"));
    let value: Value = serde_json::from_str(text).map_err(damaged)?;
    match value["version"].as_u64() {
        Some(version) if version > newest.into() => Err(Error::input(format!(
            "its format version is {version}, but this release reads {newest}; upgrade plyground"
        ))),
        _ => serde_json::from_value(value).map_err(damaged),
    }
}
