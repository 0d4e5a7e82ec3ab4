//! Self-play games as `.npz` shards, for training elsewhere. `docs/deep.md` specifies them.

use std::ops::Range;
use std::path::PathBuf;

use rayon::prelude::*;
use safetensors::Dtype;
use serde::Serialize;

use super::Games;
use crate::dynamic::DynGame;
use crate::export::npz;
use crate::game::Symmetry;
use crate::model::{Kind, Model, Tensor};
use crate::players::Network;
use crate::store::{Claim, write_atomically};
use crate::train::{Batch, Config, Examples, SHARD_VERSION, Search, SelfPlay, tasks, thread_pool, within};
use crate::{Error, Result, Stop};

/// A shard is written once its arrays reach this size.
const SHARD_BYTES: usize = 32 << 20;
const GAMES_PER_THREAD_AND_ROUND: u64 = 16;
/// The trees of a batch's games hold at most this many simulations.
const MOST_SIMS_IN_STEP: u64 = 1 << 22;

/// Which games to play, and where to put them.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct SelfPlaySettings {
    /// A new or empty folder for the shards.
    pub out: PathBuf,
    /// The game's spec; `None` for the one that the model was trained on.
    pub game: Option<String>,
    /// How many games to play.
    pub games: u64,
    /// The simulations of Gumbel search for each move.
    pub sims: u32,
    /// Each game starts with up to this many random moves, which are not recorded.
    pub random_plies: usize,
    /// The value target, from the search's value alone (0) to the outcome alone (1).
    pub lambda: f64,
    /// The shards depend on this, and not on the threads.
    pub seed: u64,
    /// 0 means one for each core.
    pub threads: usize,
}

/// What was written.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct SelfPlayData {
    /// The game's spec.
    pub game: String,
    /// The games played.
    pub games: u64,
    /// The positions in them.
    pub positions: u64,
    /// The files, in the order of their positions.
    pub shards: Vec<PathBuf>,
}

impl SelfPlaySettings {
    /// The defaults, with this folder.
    pub fn new(out: impl Into<PathBuf>) -> Self {
        Self { out: out.into(), game: None, games: 1000, sims: 100, random_plies: 10, lambda: 1.0, seed: 1, threads: 0 }
    }

    /// The games are those of a resnet's training, whose examples hold just what a shard does.
    fn config(&self) -> Config {
        let mut config = Config { seed: self.seed, ..Config::default() };
        (config.model.kind, config.targets.lambda) = (Kind::Resnet, self.lambda);
        let play = &mut config.selfplay;
        (play.search, play.sims, play.random_plies, play.epsilon) = (Search::Gumbel, self.sims, self.random_plies, 0.0);
        config
    }

    fn check(&self) -> Result<()> {
        within("games", self.games, 1..=1 << 40)?;
        within("sims", self.sims, 2..=100_000)?;
        within("random-plies", self.random_plies, 0..=2500)?;
        within("lambda", self.lambda, 0.0..=1.0)?;
        within("threads", self.threads, 0..=1024)
    }
}

/// Has `model` play itself, and writes each position with its targets. `progress` hears of the
/// games so far.
///
/// # Errors
/// Bad settings or a game that the model cannot play, before any work starts; a failure to write;
/// or an interruption, which first writes the rounds of games that are finished.
pub fn self_play(
    games: &Games,
    model: &Model,
    settings: &SelfPlaySettings,
    progress: &mut dyn FnMut(&SelfPlayData),
    stop: &Stop,
) -> Result<SelfPlayData> {
    let game = games.open(settings.game.as_ref().unwrap_or(&model.info().plan.game))?;
    game.check_model(model)?;
    let play = &|selfplay: &dyn SelfPlay, games| selfplay.play(model.into(), games, stop);
    write_shards(&*game, settings, [GAMES_PER_THREAD_AND_ROUND / 2, 2], play, progress, stop)
}

/// As [`self_play`], with a network that each thread gives one leaf from each of `batch` games.
///
/// # Errors
/// Those of [`self_play`] and of the network.
pub fn self_play_with_network(
    games: &Games,
    network: &Network,
    batch: u64,
    settings: &SelfPlaySettings,
    progress: &mut dyn FnMut(&SelfPlayData),
    stop: &Stop,
) -> Result<SelfPlayData> {
    within("batch", batch, 1..=(MOST_SIMS_IN_STEP / u64::from(settings.sims.max(64))).max(1))?;
    let game = games.open(settings.game.as_deref().ok_or_else(|| Error::input("name the network's game"))?)?;
    let play = &|selfplay: &dyn SelfPlay, games| selfplay.play_with(network, games, stop);
    write_shards(&*game, settings, [1, batch], play, progress, stop)
}

/// Plays the games with some numbers.
type PlayTask<'a> = dyn Fn(&dyn SelfPlay, Range<u64>) -> Result<Examples> + Sync + 'a;

/// In a round, each thread takes `tasks_per_thread` tasks of `games_per_task` games.
fn write_shards(
    game: &dyn DynGame,
    settings: &SelfPlaySettings,
    [tasks_per_thread, games_per_task]: [u64; 2],
    play_task: &PlayTask<'_>,
    progress: &mut dyn FnMut(&SelfPlayData),
    stop: &Stop,
) -> Result<SelfPlayData> {
    settings.check()?;
    let facts = game.facts();
    let blank = vec![false; facts.observation_shape.iter().product()];
    let config = Config { keeps_positions: game.observed_position(&blank).is_none(), ..settings.config() };
    let (selfplay, pool) = (game.self_play(&config, &[])?, thread_pool(settings.threads)?);
    let _claim = Claim::empty_folder(&settings.out)?;

    let identity = Symmetry::identity(facts.observation_shape, facts.actions);
    let tasks_per_round = tasks_per_thread * pool.current_num_threads() as u64;
    let round = tasks_per_round * games_per_task;
    let shard_size = SHARD_BYTES / (blank.len() + 5 * facts.actions + 4);
    let (mut data, mut shard) = (SelfPlayData { game: game.spec(), ..Default::default() }, Shard::default());
    let write = |shard: &mut Shard, data: &mut SelfPlayData| {
        let path = settings.out.join(format!("shard-{:05}.npz", data.shards.len()));
        write_atomically(&path, &encode(game, settings, std::mem::take(shard))?)?;
        data.shards.push(path);
        Ok(())
    };
    let mut play = || {
        while data.games < settings.games {
            let numbers = data.games..settings.games.min(data.games + round);
            let tasks = tasks(numbers, tasks_per_round as usize).into_par_iter();
            let played: Result<Vec<_>> = pool.install(|| tasks.map(|games| play_task(&*selfplay, games)).collect());
            stop.check()?;
            for examples in played? {
                for index in 0..examples.values.len() {
                    shard.batch.add(&examples, index, &identity);
                    shard.positions.extend(examples.positions.get(index).cloned());
                    if shard.batch.values.len() >= shard_size {
                        write(&mut shard, &mut data)?;
                    }
                }
                (data.games, data.positions) =
                    (data.games + examples.games, data.positions + examples.values.len() as u64);
            }
            progress(&data);
        }
        Ok(())
    };
    let outcome: Result<()> = play();
    if !shard.batch.values.is_empty() {
        write(&mut shard, &mut data)?;
    }
    outcome.map(|()| data)
}

/// The rows of the next file.
#[derive(Default)]
struct Shard {
    batch: Batch,
    /// Only where an observation does not show the whole position.
    positions: Vec<String>,
}

fn encode(game: &dyn DynGame, settings: &SelfPlaySettings, Shard { batch, positions }: Shard) -> Result<Vec<u8>> {
    let (facts, count) = (game.facts(), batch.values.len());
    let tensor = |name: &str, dtype, row: &[usize], bytes| Tensor {
        name: name.into(),
        dtype,
        shape: [&[count], row].concat(),
        bytes,
    };
    let floats = |numbers: &[f32]| numbers.iter().flat_map(|number| number.to_le_bytes()).collect();
    let tensors = [
        tensor(
            "observations",
            Dtype::U8,
            &facts.observation_shape,
            batch.observations.iter().map(|&bit| bit as u8).collect(),
        ),
        tensor("masks", Dtype::BOOL, &[facts.actions], batch.masks.iter().map(|&legal| u8::from(legal)).collect()),
        tensor("policies", Dtype::F32, &[facts.actions], floats(&batch.policies)),
        tensor("values", Dtype::F32, &[], floats(&batch.values)),
    ];
    let metadata = [
        ("format_version", SHARD_VERSION.to_string()),
        ("game", game.spec()),
        ("unit", if facts.seats == 1 { "points" } else { "result" }.into()),
        ("point_of_view", "player to move".into()),
        ("sims", settings.sims.to_string()),
        ("lambda", settings.lambda.to_string()),
        ("seed", settings.seed.to_string()),
    ];
    let metadata = metadata.into_iter().chain(game.rules_checksum().map(|checksum| ("rules_checksum", checksum)));
    npz::encode_with_positions(&tensors, &positions, &metadata.map(|(key, value)| (key.into(), value)).collect())
}
