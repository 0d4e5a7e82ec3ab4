//! Runs and matches that are stopped, killed, damaged or short of disk, and then resumed.

mod best_model;
mod faults;
#[cfg(unix)]
mod kills;
mod settings;
#[cfg(unix)]
mod signals;
mod stops;

use std::path::{Path, PathBuf};

use serde_json::Value;
use tempfile::TempDir;

use crate::command::json;

/// A run of a moment, with a replay buffer, annealing, progress matches and a checkpoint after each round.
const TINY: &str = r#"
game = "othello:size=4"
threads = 1
budget.games = 240
checkpoint.every = "1us"
model = { stages = 2, tuples = [["a1", "b1", "b2"], ["b2", "c2"]] }
selfplay = { round = 16, random_plies = 2 }
targets.prior_share = 0.5
learner = { replay = 3, reuse = 1.0 }
progress = { players = ["alphabeta:depth=1,eval=MODEL", "random"], games = 2 }
"#;

const TINY_RESNET: &str = r#"
game = "othello:size=4"
threads = 1
budget.games = 20
checkpoint.every = "1us"
model = { kind = "resnet", channels = 16, blocks = 0 }
selfplay = { search = "gumbel", sims = 2, round = 4, random_plies = 2 }
learner = { replay = 2, reuse = 1.0, batch = 16 }
"#;

/// A scratch folder with a config in it.
struct Desk(TempDir);

impl Desk {
    fn new(config: &str) -> Self {
        let desk = Self(TempDir::new().unwrap());
        std::fs::write(desk.path("tiny.toml"), config).unwrap();
        desk
    }

    fn path(&self, name: &str) -> String {
        self.0.path().join(name).to_str().unwrap().into()
    }

    /// The arguments that train the config into `run`, with `flags` split at spaces.
    fn arguments(&self, run: &str, flags: &str) -> Vec<String> {
        let start = ["train".into(), self.path("tiny.toml"), "--out".into(), self.path(run)];
        start.into_iter().chain(flags.split_whitespace().map(String::from)).collect()
    }

    /// Returns the run's JSON.
    fn train(&self, run: &str, flags: &str) -> Value {
        json(&words(&self.arguments(run, flags)))["runs"][0].clone()
    }

    fn refused(&self, run: &str, flags: &str, expected: &[&str]) {
        crate::command::refused(&words(&self.arguments(run, flags)), expected);
    }

    /// The tensors' bytes, without the header, which holds the time that training took.
    fn weights(&self, run: &str) -> Vec<u8> {
        crate::runs::weights(&self.path(run))
    }

    /// Oldest first.
    fn checkpoints(&self, run: &str) -> Vec<PathBuf> {
        let mut found = files(&self.0.path().join(run).join("state"));
        found.retain(|path| path.extension().is_some_and(|extension| extension == "checkpoint"));
        found
    }

    /// The games of each line of the metrics, which must be whole and never repeat.
    fn measured(&self, run: &str) -> Vec<u64> {
        let text = std::fs::read_to_string(self.0.path().join(run).join("metrics.jsonl")).unwrap_or_default();
        assert!(text.is_empty() || text.ends_with('\n'));
        let games = |line| serde_json::from_str::<Value>(line).unwrap()["games"].as_u64().unwrap();
        let games: Vec<u64> = text.lines().map(games).collect();
        assert!(games.is_sorted_by(|a, b| a < b), "{games:?}");
        games
    }
}

fn words(arguments: &[String]) -> Vec<&str> {
    arguments.iter().map(String::as_str).collect()
}

/// Every file below a folder, sorted.
fn files(folder: &Path) -> Vec<PathBuf> {
    let entries = std::fs::read_dir(folder).into_iter().flatten().flatten().map(|entry| entry.path());
    let mut found: Vec<_> = entries.flat_map(|path| if path.is_dir() { files(&path) } else { vec![path] }).collect();
    found.sort();
    found
}

fn contents(folder: &str) -> Vec<(PathBuf, Vec<u8>)> {
    files(Path::new(folder)).into_iter().map(|path| (path.clone(), std::fs::read(path).unwrap())).collect()
}

fn has_litter(folder: &str) -> bool {
    files(Path::new(folder)).iter().any(|path| path.to_string_lossy().contains(".partial"))
}
