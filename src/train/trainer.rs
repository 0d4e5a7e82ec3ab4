//! Rounds of self-play and learning, until the budget is spent.

use std::sync::Arc;
use std::time::Instant;

use cpu_time::ProcessTime;
use rayon::prelude::*;

use super::config::{Budget, Config};
use super::learner::{Learner, Mirrors};
use super::remote::Crew;
use super::samples::Samples;
use super::selfplay::{SelfPlay, Setup};
use super::teacher;
use crate::game::Game;
use crate::model::pattern::Weights;
use crate::model::{Cost, Info, Model};
use crate::remote::Workers;
use crate::{Error, Result, Stop};

/// A round is split into this many tasks, however many threads there are to take them.
const TASKS: u64 = 32;

pub(crate) struct Trainer {
    config: Config,
    info: Info,
    selfplay: Box<dyn SelfPlay>,
    learner: Learner,
    pool: rayon::ThreadPool,
    /// What the next round is played with.
    weights: Arc<Weights>,
    /// The last round, still to be learned from.
    played: Vec<Samples>,
    /// Who plays the games in place of this process.
    crew: Option<Crew>,
}

impl Budget {
    /// The share spent, by the limit that is nearest.
    fn spent(&self, cost: &Cost) -> f64 {
        let shares = [
            self.time.map(|time| cost.seconds / time.0.as_secs_f64()),
            self.cpu.map(|cpu| cost.cpu_seconds / cpu.0.as_secs_f64()),
            self.games.map(|games| cost.games as f64 / games as f64),
        ];
        shares.into_iter().flatten().fold(0.0, f64::max)
    }
}

fn pool(threads: usize) -> Result<rayon::ThreadPool> {
    let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build();
    pool.map_err(|error| Error::failed(format!("cannot start the threads: {error}; use fewer")))
}

impl Trainer {
    /// A trainer with untrained weights. `config` must have passed its own check.
    pub fn new<G: Game>(game: &G, config: &Config) -> Result<Self> {
        teacher::check(config.selfplay.search, game.players())?;
        let patterns = game.patterns(&config.plan(game.spec()))?;
        let (layout, plan, mirrors) = (patterns.layout(), patterns.plan(), Arc::new(Mirrors::new(&*patterns)));
        let config = Config { game: game.spec(), ..config.clone() };
        let info =
            Info { kind: "pattern".into(), plan, unit: layout.unit, config: config.to_toml()?, cost: Cost::default() };
        let learner = Learner::new(&layout, mirrors.clone(), &config.learner, config.seed);
        let selfplay = Box::new(Setup { game: game.clone(), config: config.clone(), patterns, mirrors });
        Self::assemble(config, info, selfplay, learner)
    }

    fn assemble(config: Config, info: Info, selfplay: Box<dyn SelfPlay>, mut learner: Learner) -> Result<Self> {
        let pool = pool(config.threads)?;
        let weights = Arc::new(pool.install(|| learner.weights(true))?);
        Ok(Self { config, info, selfplay, learner, pool, weights, played: Vec::new(), crew: None })
    }

    /// Lets `workers` play the games. Each task in flight has a thread that waits for it.
    pub fn hand_to(&mut self, workers: Arc<dyn Workers>) -> Result<()> {
        self.pool = pool(self.pool.current_num_threads() + workers.slots())?;
        self.crew = Some(Crew::new(workers));
        Ok(())
    }

    /// The settings as used.
    pub fn config(&self) -> &Config {
        &self.config
    }

    pub fn cost(&self) -> Cost {
        self.info.cost
    }

    /// The share of the budget that is spent.
    pub fn spent(&self) -> f64 {
        self.config.budget.spent(&self.info.cost).min(1.0)
    }

    /// Whether the budget is spent and every game is learned from.
    pub fn is_done(&self) -> bool {
        self.spent() >= 1.0 && self.played.is_empty()
    }

    /// Learns from the last round while playing the next.
    ///
    /// After [`Error::Interrupted`] the model is still good; after any other error it is not.
    pub fn round(&mut self, stop: &Stop) -> Result<()> {
        let (spent, before, started, cpu) = (self.spent(), self.info.cost, Instant::now(), ProcessTime::now());
        if let Some(crew) = &mut self.crew {
            crew.begin_round(&self.info, &self.weights)?;
        }
        let crew = self.crew.as_ref();
        let tasks = crew.map_or(TASKS, |crew| TASKS.max(crew.slots() as u64));
        let so_far = || Cost {
            seconds: before.seconds + started.elapsed().as_secs_f64(),
            cpu_seconds: before.cpu_seconds + cpu.elapsed().as_secs_f64() + crew.map_or(0.0, Crew::cpu_seconds),
            ..before
        };
        let Self { config, selfplay, learner, weights, .. } = self;
        let games = config.selfplay.round.min(config.budget.games.map_or(u64::MAX, |games| games - before.games));
        let task = |task: u64| before.games + games * task / tasks..before.games + games * (task + 1) / tasks;
        let last_round = std::mem::take(&mut self.played);
        let (learned, played) = self.pool.install(|| {
            rayon::join(
                || {
                    learner.learn(last_round, spent)?;
                    learner.weights(config.selfplay.reads_prior())
                },
                || {
                    let tasks = (0..tasks as usize).into_par_iter().with_max_len(1).map(|number| task(number as u64));
                    // On a large board a round is long, so the clock is read before each task.
                    let due = tasks.filter(|games| !games.is_empty() && config.budget.spent(&so_far()) < 1.0);
                    due.map(|games| match crew {
                        None => selfplay.play(weights, games, stop),
                        Some(crew) => crew.play(&**selfplay, games, stop),
                    })
                    .collect::<Result<Vec<Samples>>>()
                },
            )
        });
        self.info.cost = so_far();
        self.weights = Arc::new(learned?);
        self.played = played?;
        for samples in &self.played {
            self.info.cost.games += samples.games;
            self.info.cost.positions += samples.values.len() as u64;
        }
        Ok(())
    }

    /// The model as it stands.
    pub fn model(&mut self) -> Result<Model> {
        let weights = self.pool.install(|| self.learner.weights(true))?;
        Ok(Model::new(self.info.clone(), Arc::new(weights)))
    }

    /// The mean value loss and prior loss since the last call, where there were samples.
    pub fn take_losses(&mut self) -> (Option<f64>, Option<f64>) {
        let losses = std::mem::take(&mut self.learner.losses);
        let mean = |(sum, count): (f64, usize)| (count > 0).then(|| sum / count as f64);
        (mean(losses.value), mean(losses.prior))
    }
}
