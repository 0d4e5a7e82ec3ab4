//! What to train: a config, the command line's changes to it, and its sibling runs.

use std::path::{Path, PathBuf};

use toml::{Table, Value};

use crate::input::{ConfigText, excerpt, toml_problem};
use crate::train::Config;
use crate::{Error, Result, Spec};

const MOST_RUNS: usize = 256;

macro_rules! configs {
    ($($name:literal),* $(,)?) => {
        &[$(($name, include_str!(concat!("../../../configs/", $name, ".toml")))),*]
    };
}

const BUILT_IN: &[(&str, &str)] = configs![
    "othello",
    "gomoku",
    "samegame",
    "nim",
    "othello-strong",
    "gomoku-strong",
    "samegame-strong",
    "nim-strong",
];

/// The settings of a training job.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct TrainSettings {
    /// The path of a TOML file, or the name of a built-in config.
    pub config: String,
    /// Changes to the config, each `key=value` with a dotted key. If any sets a budget, the
    /// config's own is dropped.
    pub set: Vec<String>,
    /// The run folder, which must be new or empty; with `seeds` or `sweep`, the folder of the
    /// sibling runs. The default is a new folder in `runs`.
    pub out: Option<PathBuf>,
    /// Whether to leave out the final comparison with the hand-written players.
    pub skip_evaluation: bool,
    /// If any, a run for each of these seeds.
    pub seeds: Vec<u64>,
    /// `key=v1,v2,…`: a run for each value.
    pub sweep: Option<String>,
}

/// One run's settings.
pub(super) struct Sibling {
    /// Its folder's name among its siblings; empty if it has none.
    pub name: String,
    pub config: Config,
}

impl TrainSettings {
    /// One run of a config as it stands.
    pub fn new(config: &str) -> Self {
        Self { config: config.into(), ..Self::default() }
    }

    pub(crate) fn built_in_names() -> Vec<&'static str> {
        BUILT_IN.iter().map(|&(name, _)| name).collect()
    }

    /// A name for a default folder.
    pub(super) fn name(&self, first: &Config) -> String {
        let stem = Path::new(&self.config).file_stem().and_then(|stem| stem.to_str()).filter(|&stem| stem != "config");
        folder_name(stem.unwrap_or_else(|| first.game.split(':').next().unwrap_or("run")))
    }

    /// Every run that these settings ask for, checked.
    pub(super) fn siblings(&self) -> Result<Vec<Sibling>> {
        let source = ConfigText::find(&self.config, BUILT_IN)?;
        let base: Config = source.parse()?;
        let seeds: Vec<String> = self.seeds.iter().map(|seed| format!("seed={seed}")).collect();
        let points = self.sweep.as_deref().map(sweep_points).transpose()?.unwrap_or_default();
        if seeds.len().max(1) * points.len().max(1) > MOST_RUNS {
            return Err(Error::input(format!("--seeds and --sweep ask for more than the limit of {MOST_RUNS} runs")));
        }
        let or_none =
            |list: &'_ [String]| if list.is_empty() { vec![None] } else { list.iter().cloned().map(Some).collect() };
        let mut siblings: Vec<Sibling> = Vec::new();
        for point in or_none(&points) {
            for seed in or_none(&seeds) {
                let own: Vec<String> = point.iter().cloned().chain(seed).collect();
                let config = changed(base.clone(), &[&self.set[..], &own].concat())?;
                config.check().map_err(|error| error.at(&source.origin))?;
                let name = folder_name(&own.join("_"));
                if siblings.iter().any(|other| other.name == name) {
                    return Err(Error::input(format!("the run `{name}` is asked for twice; drop the repeated value")));
                }
                siblings.push(Sibling { name, config });
            }
        }
        Ok(siblings)
    }
}

fn folder_name(text: &str) -> String {
    text.chars().map(|c| if c.is_alphanumeric() || "._".contains(c) { c } else { '-' }).collect()
}

/// `key=v1,v2` as `key=v1` and `key=v2`. A value with a comma goes in double quotes.
fn sweep_points(sweep: &str) -> Result<Vec<String>> {
    let malformed = || Error::input(format!("--sweep `{}` needs the form key=v1,v2,…", excerpt(sweep)));
    let (key, values) = sweep.split_once('=').ok_or_else(malformed)?;
    let mut quoted = false;
    let values = values.split(|c| {
        quoted ^= c == '"';
        c == ',' && !quoted
    });
    let point = |value: &str| {
        if value.trim().is_empty() { Err(malformed()) } else { Ok(format!("{}={}", key.trim(), value.trim())) }
    };
    values.map(point).collect()
}

fn changed(mut config: Config, changes: &[String]) -> Result<Config> {
    if changes.iter().any(|change| change.trim_start().to_lowercase().starts_with("budget")) {
        config.budget = Default::default();
    }
    changes.iter().try_fold(config, |config, change| {
        change_one(config, change).map_err(|error| error.at(format_args!("`{}`", excerpt(change))))
    })
}

fn change_one(mut config: Config, change: &str) -> Result<Config> {
    let (key, text) = change.split_once('=').ok_or_else(|| Error::input("a setting needs the form key=value"))?;
    let (key, text) = (key.trim().to_lowercase(), text.trim());
    if let Some(game_key) = key.strip_prefix("game.") {
        let mut game = Spec::parse("game", &config.game)?;
        if game_key == "size" {
            game.take("rows");
            game.take("cols");
        }
        game.set(game_key, text);
        config.game = game.to_string();
        return Ok(config);
    }
    let mut root = Table::try_from(&config).map_err(|error| Error::input(error.to_string()))?;
    let mut parts: Vec<&str> = key.split('.').collect();
    let last = parts.pop().unwrap_or("");
    let mut table = &mut root;
    for part in parts {
        let entry = table.entry(part).or_insert_with(|| Table::new().into());
        table = entry.as_table_mut().ok_or_else(|| Error::input(format!("`{part}` has no keys of its own")))?;
    }
    // A shell eats quotes, so what is not a TOML value is a string.
    table.insert(last.into(), text.parse::<Value>().unwrap_or_else(|_| text.into()));
    root.try_into().map_err(|error| Error::input(toml_problem(&error)))
}
