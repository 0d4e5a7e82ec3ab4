//! The config keys that only a resnet reads, and which keys go with which kind of model.

use burn::tensor::Device;
use serde::{Deserialize, Serialize};
use toml::Table;

use crate::train::config::{Config, Kind, Search, within};
use crate::{Error, Result};

pub(super) const CHANNELS: usize = 32;
pub(super) const BLOCKS: usize = 2;
pub(super) const WEIGHT_DECAY: f64 = 0.01;

const TABLES: [&str; 4] = ["model", "selfplay", "targets", "learner"];
const RESNET_KEYS: [&str; 4] = ["model.channels", "model.blocks", "learner.weight_decay", "learner.device"];
const SHARED_KEYS: [&str; 13] = [
    "model.kind",
    "selfplay.search",
    "selfplay.sims",
    "selfplay.radius",
    "selfplay.random_plies",
    "selfplay.epsilon",
    "selfplay.round",
    "targets.lambda",
    "learner.head_step",
    "learner.final_step",
    "learner.batch",
    "learner.replay",
    "learner.reuse",
];

/// Where burn runs.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum Processor {
    #[default]
    Cpu,
    Gpu,
}

/// The run's first games are played by another model.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(crate) struct Warmup {
    pub model: String,
    pub games: u64,
    pub sims: u32,
}

impl Default for Warmup {
    fn default() -> Self {
        Self { model: String::new(), games: 10_000, sims: 100 }
    }
}

impl Processor {
    pub(super) fn device(self) -> Result<Device> {
        match self {
            Self::Cpu => Ok(Device::flex()),
            #[cfg(feature = "gpu")]
            Self::Gpu if Device::enumerate(burn::tensor::DeviceType::Wgpu).is_empty() => {
                Err(Error::input("`learner.device` is gpu, but wgpu finds none; check its driver, or use cpu"))
            }
            #[cfg(feature = "gpu")]
            Self::Gpu => Ok(Device::wgpu(Default::default())),
            #[cfg(not(feature = "gpu"))]
            Self::Gpu => Err(Error::input(
                "`learner.device` is gpu, but this Plyground was built without it; build with `--features gpu`, or use cpu",
            )),
        }
    }
}

/// Checks the resnet's keys, and refuses a key that this kind of model would ignore.
pub(crate) fn check(config: &Config) -> Result<()> {
    const EXAMPLE: &str = "start from the config othello-resnet or samegame-resnet and --set its `game`";
    let changed = changed_keys(config)?;
    let mut unshared = changed.iter().map(String::as_str).filter(|key| !SHARED_KEYS.contains(key));
    if config.model.kind == Kind::Pattern {
        return match unshared.find(|key| RESNET_KEYS.contains(key)).or(config.warmup.as_ref().map(|_| "warmup")) {
            Some(key) => Err(Error::input(format!("`{key}` is for a resnet; drop it, or {EXAMPLE}"))),
            None => Ok(()),
        };
    }
    if let Some(key) = unshared.find(|key| !RESNET_KEYS.contains(key)) {
        return Err(Error::input(format!("`{key}` is for a pattern model; drop it, or {EXAMPLE}")));
    }
    if config.selfplay.search != Search::Gumbel {
        return Err(Error::input("a resnet learns by Gumbel search; set `selfplay.search` to \"gumbel\""));
    }
    if let Some(warmup) = &config.warmup {
        if warmup.model.is_empty() {
            return Err(Error::input("`warmup.model` is missing; give a run folder, a model file or `learned`"));
        }
        within("warmup.games", warmup.games, 1..=1 << 50)?;
        within("warmup.sims", warmup.sims, 2..=100_000)?;
    }
    within("learner.weight_decay", config.learner.weight_decay.unwrap_or(WEIGHT_DECAY), 0.0..=10.0)
}

/// The dotted keys of [`TABLES`] that are not at their defaults.
fn changed_keys(config: &Config) -> Result<Vec<String>> {
    let table = |config: &Config| Table::try_from(config).map_err(|error| Error::input(error.to_string()));
    let (given, defaults) = (table(config)?, table(&Config::default())?);
    let mut changed = Vec::new();
    for name in TABLES {
        let entries = given[name].as_table().into_iter().flatten();
        let differing = entries.filter(|&(key, value)| defaults[name].get(key) != Some(value));
        changed.extend(differing.map(|(key, _)| format!("{name}.{key}")));
    }
    Ok(changed)
}
