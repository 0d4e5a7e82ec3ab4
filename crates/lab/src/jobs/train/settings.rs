//! What to train: a config, the command line's changes to it, and its sibling runs.

use std::path::{Path, PathBuf};

use toml::{Table, Value};

use crate::input::{ConfigText, excerpt, from_table};
use crate::train::{Config, RunFolder, TrainBudget};
use crate::{Error, Result, Spec, configs};

const MOST_RUNS: usize = 1000;

/// The settings of a training job.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct TrainSettings {
    /// The path of a TOML file, or the name of a built-in config. With `resume`, also a run's
    /// folder, or nothing for the settings of the run in `out`.
    pub config: String,
    /// Changes to the config, each `key=value` with a dotted key. If any sets a budget, the
    /// config's own is dropped.
    pub set: Vec<String>,
    /// The run folder, which must be new or empty; with `seeds` or `sweep`, the folder of the
    /// sibling runs. The default is a new folder in `runs`.
    pub out: Option<PathBuf>,
    /// Whether to go on with the run in `out`, from its last checkpoint. Only its budget, threads,
    /// checkpoints and `progress.every` may change. The default for `out` is then the config's latest folder in
    /// `runs`, and where there is no run yet, one is started.
    pub resume: bool,
    /// Whether to leave out the final comparison with the hand-written players.
    pub skip_evaluation: bool,
    /// If any, a run for each of these seeds.
    pub seeds: Vec<u64>,
    /// `key=v1,v2,…`: a run for each value.
    pub sweep: Option<String>,
    /// More sweeps. Together with `sweep` they make a grid of every combination.
    pub sweeps: Vec<String>,
    /// Whether to write each measurement to a TensorBoard event file in the run folder.
    pub tensorboard: bool,
}

/// One run's settings.
pub(super) struct Sibling {
    /// Its folder's name among its siblings; empty if it has none.
    pub name: String,
    pub config: Config,
    /// What the user changed in the config.
    changes: Vec<String>,
    is_built_in: bool,
}

impl Sibling {
    /// Its folder, given the job's.
    pub fn path(&self, folder: &Path) -> PathBuf {
        if self.name.is_empty() { folder.into() } else { folder.join(&self.name) }
    }

    /// The settings with which to resume the run in `folder`. Built-in configs improve between releases, so
    /// the run's own recipe takes the place of one. The run keeps its budget, unless a change sets one or a
    /// config file has a longer one.
    pub fn resuming(&self, folder: &Path) -> Result<Config> {
        let Some(path) = RunFolder::config_in(folder) else { return Ok(self.config.clone()) };
        let stored = Config::parse(&ConfigText::read(&path)?)?;
        let (own, named) = (Spec::parse("game", &stored.game)?, Spec::parse("game", &self.config.game)?);
        let config = if !self.is_built_in {
            let is_replaced = sets(&self.changes, "budget") || extends(&self.config.budget, &stored.budget);
            let budget = if is_replaced { &self.config.budget } else { &stored.budget }.clone();
            Config { version: stored.version, budget, from: stored.from, ..self.config.clone() }
        } else if own.name() == named.name() {
            Config { from: stored.from.clone(), ..changed(stored, &self.changes)? }
        } else {
            return Err(Error::input(format!(
                "{0} holds a run of {1}, not of {2}; go on with `plyground train --resume --out {0}`, or choose \
                 another --out",
                folder.display(),
                own.name(),
                named.name()
            )));
        };
        config.check().map_err(|error| error.at(path.display()))?;
        Ok(config)
    }
}

/// Whether `new` has the same kinds of limit as `old`, and none is lower.
fn extends(new: &TrainBudget, old: &TrainBudget) -> bool {
    let limits = |budget: &TrainBudget| {
        let [time, cpu] = [budget.time, budget.cpu].map(|span| span.map(|span| span.0.as_micros()));
        [time, cpu, budget.games.map(u128::from)]
    };
    limits(new).into_iter().zip(limits(old)).all(|(new, old)| new.is_some() == old.is_some() && new >= old)
}

impl TrainSettings {
    /// One run of a config as it stands.
    pub fn new(config: &str) -> Self {
        Self { config: config.into(), ..Self::default() }
    }

    pub(crate) fn built_in_names() -> Vec<&'static str> {
        configs::built_in("").iter().map(|&(name, _)| name).collect()
    }

    /// The same settings, with both the config and the folder of a run that either one names.
    pub(super) fn resolved(&self) -> Result<Self> {
        let named = Path::new(&self.config);
        let run = match (&self.out, self.config.as_str()) {
            (Some(out), "") if self.resume => out,
            (_, "") => return Err(Error::input("name a config, like `othello`, or with --resume a run's folder")),
            (_, name) if named.is_dir() && !Self::built_in_names().contains(&name) => named,
            _ => match named.parent().filter(|run| RunFolder::config_in(run).is_some_and(|config| config == named)) {
                Some(run) if run.as_os_str().is_empty() => Path::new("."),
                Some(run) => run,
                None => return Ok(self.clone()),
            },
        };
        let config = RunFolder::config_in(run).ok_or_else(|| {
            let run = run.display();
            Error::input(format!("{run} holds no run; name a config, and for sibling runs their --seeds and --sweep"))
        })?;
        let out = self.out.clone().or_else(|| self.resume.then(|| run.into()));
        Ok(Self { config: config.display().to_string(), out, ..self.clone() })
    }

    /// Whether they ask for sibling runs.
    pub(super) fn is_study(&self) -> bool {
        !(self.seeds.is_empty() && self.sweep.is_none() && self.sweeps.is_empty())
    }

    /// A name for a default folder.
    pub(super) fn name(&self, first: &Config) -> String {
        let stem = Path::new(&self.config).file_stem().and_then(|stem| stem.to_str()).filter(|&stem| stem != "config");
        folder_name(stem.unwrap_or_else(|| first.game.split(':').next().unwrap_or("run")))
    }

    /// Every run that these settings ask for, checked.
    pub(super) fn siblings(&self, games: &crate::jobs::Games) -> Result<Vec<Sibling>> {
        let source = super::general::find_config(games, &self.config, &self.set)?;
        let seeds: Vec<String> = self.seeds.iter().map(|seed| format!("seed={seed}")).collect();
        let mut axes =
            self.sweep.iter().chain(&self.sweeps).map(|sweep| sweep_points(sweep)).collect::<Result<Vec<_>>>()?;
        axes.extend(Some(seeds).filter(|seeds| !seeds.is_empty()));
        let key = |axis: &[String]| axis[0].split('=').next().unwrap_or_default().to_lowercase();
        let mut grid = vec![Vec::new()];
        for (index, axis) in axes.iter().enumerate() {
            if grid.len() * axis.len() > MOST_RUNS {
                return Err(Error::input(format!(
                    "--seeds and --sweep ask for more than the limit of {MOST_RUNS} runs"
                )));
            } else if axes[..index].iter().any(|earlier| key(earlier) == key(axis)) {
                return Err(Error::input(format!("`{}` is swept twice; list its values once", excerpt(&key(axis)))));
            }
            grid = grid
                .iter()
                .flat_map(|own| axis.iter().map(|change| [&own[..], std::slice::from_ref(change)].concat()))
                .collect();
        }
        let mut siblings: Vec<Sibling> = Vec::new();
        for own in grid {
            let changes = [&self.set[..], &own].concat();
            let config = changed(super::general::with_its_base(games, &source, &changes)?, &changes)?;
            config.check().map_err(|error| error.at(&source.origin))?;
            let name = folder_name(&own.join("_"));
            if siblings.iter().any(|other| other.name == name) {
                return Err(Error::input(format!("the run `{name}` is asked for twice; drop the repeated value")));
            }
            siblings.push(Sibling { name, config, changes, is_built_in: !Path::new(&self.config).is_file() });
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

fn sets(changes: &[String], key: &str) -> bool {
    changes.iter().any(|change| change.trim_start().to_lowercase().starts_with(key))
}

/// Drops what the keys that are about to be set replace. Any limit replaces the whole budget, and a λ holds for the
/// whole run unless a deep one comes with it.
pub(super) fn make_way(config: &mut Config, is_set: impl Fn(&str) -> bool) {
    if is_set("budget") {
        config.budget = Default::default();
    }
    config.targets.deep_lambda.take_if(|_| is_set("targets.lambda"));
}

pub(super) fn changed(mut config: Config, changes: &[String]) -> Result<Config> {
    make_way(&mut config, |key| sets(changes, key));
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
    from_table(&root)
}
