//! The settings of a run. `docs/training.md` describes each key.

use std::fmt::Display;
use std::ops::RangeInclusive;
use std::path::{Path, PathBuf};
use std::time::Duration;

use serde::{Deserialize, Serialize};

use crate::game::Plan;
use crate::input::{ConfigText, format_duration, parse_duration};
use crate::model::sparse::{Design, Input};
use crate::model::{Cost, Kind};
use crate::{Error, Result};

/// Version 2 changed only the default tuples; see [`Plan`].
const FORMAT_VERSION: u32 = 2;
/// The version of a config that gives none. It stays the same when the format moves on.
const UNSTATED_VERSION: u32 = 2;
/// Among `selfplay.opponents`, this stands for the run's own earlier models.
pub const SNAPSHOTS: &str = "snapshots";

/// A default is part of the format: a stored config that leaves a key out must keep its meaning.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Config {
    pub version: u32,
    /// The built-in config that gives the keys which this one leaves out. A stored config has them all.
    #[serde(skip_serializing)]
    pub based_on: Option<String>,
    #[serde(deserialize_with = "crate::input::game_spec")]
    pub game: String,
    pub seed: u64,
    /// 0 means every core.
    pub threads: usize,
    /// The model whose weights the run starts from.
    pub from: Option<String>,
    pub budget: TrainBudget,
    pub checkpoint: CheckpointConfig,
    pub model: ModelConfig,
    pub warmup: Option<Warmup>,
    pub selfplay: SelfPlayConfig,
    pub targets: TargetConfig,
    pub learner: LearnerConfig,
    pub progress: Comparison,
    pub evaluation: Comparison,
    /// Shards to learn from, in place of self-play.
    pub data: Option<DataConfig>,
    /// Whether examples keep their positions, for writing shards.
    #[serde(skip)]
    pub keeps_positions: bool,
}

/// Training ends at the first of these limits.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct TrainBudget {
    pub time: Option<Time>,
    pub cpu: Option<Time>,
    pub games: Option<u64>,
}

impl TrainBudget {
    /// The share spent, by the limit that is nearest.
    pub fn spent(&self, cost: &Cost) -> f64 {
        let shares = [
            self.time.map(|time| cost.seconds / time.0.as_secs_f64()),
            self.cpu.map(|cpu| cost.cpu_seconds / cpu.0.as_secs_f64()),
            self.games.map(|games| cost.games as f64 / games as f64),
        ];
        shares.into_iter().flatten().fold(0.0, f64::max)
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct CheckpointConfig {
    pub every: Time,
    pub keep: usize,
}

impl Default for CheckpointConfig {
    fn default() -> Self {
        Self { every: Time(Duration::from_secs(30)), keep: 2 }
    }
}

/// A duration, written like `90s`.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(try_from = "toml::Value", into = "String")]
pub struct Time(pub Duration);

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct ModelConfig {
    pub kind: Kind,
    pub channels: Option<usize>,
    pub blocks: Option<usize>,
    pub inputs: Option<Vec<Input>>,
    pub width: Option<usize>,
    pub hidden: Option<usize>,
    pub heads: Option<usize>,
    pub table: Option<bool>,
    pub sliding: Option<bool>,
    pub stages: Option<usize>,
    pub head: Option<bool>,
    pub features: Option<String>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub tuples: Vec<Vec<String>>,
}

/// The run's first games are played by another model.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Warmup {
    pub model: String,
    pub games: u64,
    pub sims: u32,
}

impl Default for Warmup {
    fn default() -> Self {
        Self { model: String::new(), games: 10_000, sims: 100 }
    }
}

/// Where burn runs.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Processor {
    #[default]
    Cpu,
    Gpu,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Search {
    AlphaBeta,
    Gumbel,
    Beam,
    Expectimax,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct SelfPlayConfig {
    pub search: Search,
    pub depth: u32,
    pub quiescence: bool,
    pub selective: bool,
    pub solve: usize,
    pub radius: usize,
    pub sims: u32,
    pub width: usize,
    pub beams: Option<usize>,
    pub random_plies: usize,
    pub epsilon: f64,
    pub lopsided: Option<f64>,
    pub levelling: f64,
    pub detours: f64,
    pub round: u64,
    pub deepen: Option<u64>,
    #[serde(skip_serializing_if = "Vec::is_empty", deserialize_with = "one_or_many")]
    pub opponents: Vec<String>,
    pub opponent_share: Option<f64>,
    pub positions: Option<PathBuf>,
}

fn one_or_many<'de, D: serde::Deserializer<'de>>(deserializer: D) -> std::result::Result<Vec<String>, D::Error> {
    #[derive(Deserialize)]
    #[serde(untagged, expecting = "expected a player's spec or \"snapshots\", or a list of those")]
    enum Specs {
        One(String),
        Many(Vec<String>),
    }
    Ok(match Specs::deserialize(deserializer)? {
        Specs::One(spec) => vec![spec],
        Specs::Many(specs) => specs,
    })
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct TargetConfig {
    pub lambda: f64,
    pub deep_lambda: Option<f64>,
    pub cut: bool,
    pub refresh: Option<bool>,
    pub prior_share: f64,
    pub temperature: f64,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Optimiser {
    /// Each weight's step shrinks with the gradients that it has seen lately.
    Adaptive,
    Sgd,
    /// Each weight's step shrinks as its errors stop agreeing.
    Coherence,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct LearnerConfig {
    #[serde(alias = "optimizer")]
    pub optimiser: Optimiser,
    pub step: f64,
    pub prior_step: f64,
    pub head_step: f64,
    pub final_step: f64,
    pub memory: u32,
    pub smoothing: Option<f64>,
    pub batch: usize,
    pub siblings: Option<usize>,
    pub replay: usize,
    pub replay_mb: Option<usize>,
    pub recent: Option<f64>,
    pub reuse: f64,
    pub weight_decay: Option<f64>,
    pub device: Option<Processor>,
}

/// A match of the first player against each of the others. `MODEL` in a spec is the run's model.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Comparison {
    pub players: Vec<String>,
    pub games: u64,
    pub openings: Option<String>,
    /// Only for `progress`. The default is a tenth of the budget.
    pub every: Option<Interval>,
}

/// The work between two measurements.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(untagged, expecting = "expected a number of games, or a CPU time above zero like \"5s\"")]
pub enum Interval {
    Games(std::num::NonZeroU32),
    Cpu(Time),
}

impl Default for Config {
    fn default() -> Self {
        Self {
            version: UNSTATED_VERSION,
            based_on: None,
            game: String::new(),
            seed: 1,
            threads: 0,
            from: None,
            budget: TrainBudget::default(),
            checkpoint: CheckpointConfig::default(),
            model: ModelConfig::default(),
            warmup: None,
            selfplay: SelfPlayConfig::default(),
            targets: TargetConfig::default(),
            learner: LearnerConfig::default(),
            progress: Comparison::default(),
            evaluation: Comparison::default(),
            data: None,
            keeps_positions: false,
        }
    }
}

impl Default for SelfPlayConfig {
    fn default() -> Self {
        Self {
            search: Search::AlphaBeta,
            depth: 1,
            quiescence: false,
            selective: false,
            solve: 0,
            radius: 2,
            sims: 32,
            width: 1,
            beams: None,
            random_plies: 10,
            epsilon: 0.05,
            lopsided: None,
            levelling: 0.0,
            detours: 0.0,
            round: 256,
            deepen: None,
            opponents: Vec::new(),
            opponent_share: None,
            positions: None,
        }
    }
}

impl SelfPlayConfig {
    /// Whether the search is guided by the prior as well as by the value.
    pub fn reads_prior(&self) -> bool {
        self.search == Search::Gumbel || self.selective
    }

    /// The opponents that are players' specs.
    pub fn fixed_opponents(&self) -> impl Iterator<Item = &String> {
        self.opponents.iter().filter(|spec| !spec.eq_ignore_ascii_case(SNAPSHOTS))
    }

    /// Whether the run's own earlier models are among the opponents.
    pub fn meets_snapshots(&self) -> bool {
        self.fixed_opponents().count() < self.opponents.len()
    }
}

impl LearnerConfig {
    /// The batches that this many new examples pay for.
    pub fn batches(&self, examples: usize) -> u64 {
        (examples as f64 * (1.0 + self.reuse) / self.batch as f64).ceil() as u64
    }

    /// What the step sizes are multiplied by, when this share of the budget is spent.
    pub fn annealing(&self, spent: f64) -> f64 {
        1.0 - (1.0 - self.final_step) * spent
    }
}

impl Default for TargetConfig {
    fn default() -> Self {
        Self { lambda: 0.7, deep_lambda: None, cut: true, refresh: None, prior_share: 0.1, temperature: 0.0 }
    }
}

impl Default for LearnerConfig {
    fn default() -> Self {
        Self {
            optimiser: Optimiser::Adaptive,
            step: 0.1,
            prior_step: 0.05,
            head_step: 0.001,
            final_step: 0.1,
            memory: 1000,
            smoothing: None,
            batch: 128,
            siblings: None,
            replay: 1,
            replay_mb: None,
            recent: None,
            reuse: 0.0,
            weight_decay: None,
            device: None,
        }
    }
}

impl Default for Comparison {
    fn default() -> Self {
        Self { players: Vec::new(), games: 100, openings: None, every: None }
    }
}

/// From any value, so that a bare number is told to add its unit.
impl TryFrom<toml::Value> for Time {
    type Error = Error;

    fn try_from(value: toml::Value) -> Result<Self> {
        let duration = parse_duration(&value.as_str().map_or_else(|| value.to_string(), String::from))?;
        if duration.is_zero() { Err(Error::input("use a time above zero")) } else { Ok(Self(duration)) }
    }
}

impl From<Time> for String {
    fn from(span: Time) -> Self {
        format_duration(span.0)
    }
}

pub fn within<T: PartialOrd + Display>(key: &str, value: T, range: RangeInclusive<T>) -> Result<()> {
    if range.contains(&value) {
        return Ok(());
    }
    Err(Error::input(format!("`{key}` is {value}; use a number from {} to {}", range.start(), range.end())))
}

impl Config {
    /// Reads a config of this release or an earlier one.
    // Inlined, its large parser is compiled only in the lab, which is less optimised.
    #[inline]
    pub fn parse(text: &ConfigText) -> Result<Self> {
        text.parse_versioned("version", FORMAT_VERSION)
    }

    /// Checks what can be checked without the game.
    pub fn check(&self) -> Result<()> {
        let (play, targets, learner) = (&self.selfplay, &self.targets, &self.learner);
        crate::store::check_version("the config", self.version.into(), FORMAT_VERSION)?;
        if self.game.is_empty() {
            return Err(Error::input("`game` is missing; add a line like game = \"othello\""));
        }
        if self.budget == TrainBudget::default() {
            return Err(Error::input(
                "`budget` is missing; set budget.time, budget.cpu or budget.games, or pass --time",
            ));
        }
        // TOML has no larger integer.
        within("seed", self.seed, 0..=i64::MAX as u64)?;
        within("threads", self.threads, 0..=1024)?;
        within("budget.games", self.budget.games.unwrap_or(1), 1..=1 << 50)?;
        within("checkpoint.keep", self.checkpoint.keep, 1..=1000)?;
        within("selfplay.depth", play.depth, 1..=20)?;
        within("selfplay.solve", play.solve, 0..=24)?;
        within("selfplay.radius", play.radius, 0..=50)?;
        within("selfplay.sims", play.sims, 2..=100_000)?;
        within("selfplay.width", play.width, 1..=10_000)?;
        within("selfplay.beams", play.beams.unwrap_or(0), 0..=100)?;
        within("selfplay.random_plies", play.random_plies, 0..=2500)?;
        within("selfplay.epsilon", play.epsilon, 0.0..=1.0)?;
        within("selfplay.lopsided", play.lopsided.unwrap_or(0.0), 0.0..=1.0)?;
        within("selfplay.levelling", play.levelling, 0.0..=1.0)?;
        within("selfplay.detours", play.detours, 0.0..=1.0)?;
        within("selfplay.round", play.round, 1..=65_536)?;
        within("selfplay.opponent_share", play.opponent_share.unwrap_or(0.0), 0.0..=1.0)?;
        if play.opponent_share.is_some() && play.opponents.is_empty() {
            return Err(Error::input("`selfplay.opponent_share` needs `selfplay.opponents`; name some, or drop it"));
        }
        within("targets.lambda", targets.lambda, 0.0..=1.0)?;
        within("targets.deep_lambda", targets.deep_lambda.unwrap_or(0.0), 0.0..=1.0)?;
        within("targets.prior_share", targets.prior_share, 0.0..=1.0)?;
        within("targets.temperature", targets.temperature, 0.0..=1e6)?;
        within("learner.step", learner.step, 0.0..=1000.0)?;
        within("learner.prior_step", learner.prior_step, 0.0..=1000.0)?;
        within("learner.head_step", learner.head_step, 0.0..=1000.0)?;
        within("learner.final_step", learner.final_step, 0.0..=1.0)?;
        within("learner.memory", learner.memory, 1..=1_000_000)?;
        within("learner.smoothing", learner.smoothing.unwrap_or(0.0), 0.0..=1000.0)?;
        within("learner.batch", learner.batch, 1..=65_536)?;
        within("learner.siblings", learner.siblings.unwrap_or(1), 1..=64)?;
        within("learner.replay", learner.replay, 1..=(1 << 20) / play.round as usize)?;
        within("learner.replay_mb", learner.replay_mb.unwrap_or(1), 1..=1_000_000)?;
        within("selfplay.deepen", play.deepen.unwrap_or(1), 1..=1 << 50)?;
        within("learner.recent", learner.recent.unwrap_or(1.0), 0.0..=1.0)?;
        within("learner.reuse", learner.reuse, 0.0..=100.0)?;
        within("learner.weight_decay", learner.weight_decay.unwrap_or(0.0), 0.0..=10.0)?;
        super::kind_keys::check(self)?;
        if let Some(warmup) = &self.warmup {
            if warmup.model.is_empty() {
                return Err(Error::input("`warmup.model` is missing; give a run folder, a model file or `learned`"));
            }
            within("warmup.games", warmup.games, 1..=1 << 50)?;
            within("warmup.sims", warmup.sims, 2..=100_000)?;
        }
        self.data.iter().try_for_each(DataConfig::check)?;
        if self.evaluation.every.is_some() {
            return Err(Error::input("the evaluation is played once; move `every` to [progress]"));
        }
        within("progress.games", self.progress.games, 2..=100_000)
    }

    /// Makes the paths of the files of positions absolute, so that the run resumes from any folder. Each is
    /// looked for in `folder` first, and then in the working folder.
    pub fn anchor_files(&mut self, folder: &Path) {
        let find = |file: &Path| {
            let found = [folder.join(file), file.into()].into_iter().find(|path| path.is_file())?;
            std::path::absolute(found).ok()
        };
        if let Some(file) = &mut self.selfplay.positions {
            *file = find(file).unwrap_or(file.clone());
        }
        for openings in [&mut self.progress.openings, &mut self.evaluation.openings].into_iter().flatten() {
            *openings = find(Path::new(openings)).map_or(openings.clone(), |file| file.display().to_string());
        }
    }

    /// The plies that the search has gained by the game with this number. They change only between rounds.
    fn plies_gained(&self, game: u64) -> u32 {
        let SelfPlayConfig { deepen, round, .. } = self.selfplay;
        deepen.and_then(|games| ((game - game % round) / games).checked_ilog(4)).map_or(0, |fourfold| fourfold + 1)
    }

    /// The λ of the returns of the game with this number.
    pub fn lambda(&self, game: u64) -> f64 {
        self.targets.deep_lambda.filter(|_| self.plies_gained(game) > 0).unwrap_or(self.targets.lambda)
    }

    /// The search of the game with this number.
    pub fn search(&self, game: u64) -> SelfPlayConfig {
        let (play, plies) = (&self.selfplay, self.plies_gained(game));
        let sims = self.warmup.as_ref().filter(|warmup| game < warmup.games).map(|warmup| warmup.sims);
        let solve = if play.solve > 0 { play.solve + plies as usize } else { 0 };
        SelfPlayConfig { depth: play.depth + plies, solve, sims: sims.unwrap_or(play.sims), ..play.clone() }
    }

    /// The rounds that the replay buffer keeps, once this many games have been played, if each takes so many bytes.
    pub fn replay_rounds(&self, games: u64, round_bytes: usize) -> usize {
        let recent = self.learner.recent.map(|share| 1 + (share * (games / self.selfplay.round) as f64) as usize);
        let fitting = self.learner.replay_mb.map(|megabytes| (megabytes * 1_000_000 / round_bytes.max(1)).max(1));
        [recent, fitting].into_iter().flatten().fold(self.learner.replay, usize::min)
    }

    /// The share of positions that train the prior. A resnet's pass gives it anyway.
    pub fn prior_share(&self) -> f64 {
        if self.model.kind == Kind::Resnet { 1.0 } else { self.targets.prior_share }
    }

    /// The net of an nnue.
    pub fn design(&self) -> Design {
        let model = &self.model;
        Design {
            inputs: model.inputs.clone().unwrap_or(vec![Input::Observation, Input::Moves]),
            table: model.table.unwrap_or(false),
            width: model.width.unwrap_or(128),
            hidden: model.hidden.unwrap_or(16),
            stages: model.heads.unwrap_or(1),
        }
    }

    /// The features to train, in the game with this spec.
    pub fn plan(&self, game: String) -> Plan {
        Plan {
            stages: self.model.stages,
            features: self.model.features.clone(),
            tuples: self.model.tuples.clone(),
            sliding: self.model.sliding.unwrap_or(false),
            head: self.model.head == Some(true) && self.model.kind == Kind::Pattern,
            is_new: self.version > 1,
            ..Plan::new(game)
        }
    }

    /// Every setting, as a config file.
    pub fn to_toml(&self) -> Result<String> {
        toml::to_string(self).map_err(|error| Error::failed(format!("cannot encode the config: {error}")))
    }
}

/// A config's `[data]`.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct DataConfig {
    pub path: String,
    pub passes: f64,
    /// These two are filled in from the data, so that a model and a checkpoint say what they learned from.
    pub positions: u64,
    pub checksum: u32,
}

impl Default for DataConfig {
    fn default() -> Self {
        Self { path: String::new(), passes: 4.0, positions: 0, checksum: 0 }
    }
}

impl DataConfig {
    pub fn check(&self) -> Result<()> {
        if self.path.is_empty() {
            return Err(Error::input("`data.path` is missing; name a folder of shards with --data"));
        }
        within("data.passes", self.passes, 0.001..=1e6)
    }
}
