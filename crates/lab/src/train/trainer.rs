//! The training loop, for every kind of model.
//!
//! While the threads play one round's games with frozen weights, the learner works through the
//! round before. No weight is ever shared for writing, so under a game budget the result is the
//! same on any number of threads.

use std::mem::take;
use std::sync::Arc;

use rayon::prelude::*;

use super::actors::{SelfPlay, tasks};
use super::config::{Config, Processor};
use super::examples::Examples;
use super::kind::Learner;
use super::metrics::HeldOut;
use super::remote::RemoteActors;
use super::round::Round;
use super::state::{Backlog, Saver, State, unfit};
use crate::model::{Cost, Info, Model};
use crate::remote::Workers;
use crate::{Error, Result, Stop};

/// A round is split into this many tasks for each thread or worker, so that none waits long for the last.
/// The weights do not depend on the split.
const TASKS_PER_THREAD: usize = 16;

pub struct Trainer {
    selfplay: Arc<dyn SelfPlay>,
    learner: Box<dyn Learner>,
    /// The model that plays the first games, if another does.
    warmup: Option<Model>,
    /// Who plays the games in place of this process.
    remote: Option<RemoteActors>,
    pool: rayon::ThreadPool,
    cost: Cost,
    backlog: Backlog,
    /// What the next round is played with; `None` for the learner's weights, not yet frozen.
    frozen: Option<Model>,
    /// Whether the last round was cut short, so that the learner is ahead of `frozen`.
    interrupted: bool,
}

/// 0 threads means one for each core.
pub(crate) fn thread_pool(threads: usize) -> Result<rayon::ThreadPool> {
    let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build();
    pool.map_err(|error| Error::failed(format!("cannot start the threads: {error}; use fewer")))
}

impl Trainer {
    /// A trainer with untrained weights. `warmup` is the model that the config's `warmup` names.
    pub fn new(selfplay: Arc<dyn SelfPlay>, warmup: Option<Model>) -> Result<Self> {
        let (config, learner) = (selfplay.config(), selfplay.learner()?);
        let (pool, cost) = (thread_pool(config.threads)?, Cost::default());
        Ok(Self {
            selfplay,
            learner,
            warmup,
            remote: None,
            pool,
            cost,
            backlog: Backlog::default(),
            frozen: None,
            interrupted: false,
        })
    }

    /// Takes the weights of a model that can play the game.
    pub fn start_from(&mut self, model: &Model) -> Result<()> {
        self.pool.install(|| self.learner.start_from(model))
    }

    /// Lets `workers` play the games. Each task in flight has a thread that waits for it.
    pub fn hand_to(&mut self, workers: Arc<dyn Workers>) -> Result<()> {
        self.pool = thread_pool(self.pool.current_num_threads() + workers.slots())?;
        self.remote = Some(RemoteActors::new(workers));
        Ok(())
    }

    /// The settings as used.
    pub fn config(&self) -> &Config {
        self.selfplay.config()
    }

    pub fn cost(&self) -> Cost {
        self.cost
    }

    /// The share of the budget that is spent.
    pub fn spent(&self) -> f64 {
        self.config().budget.spent(&self.cost).min(1.0)
    }

    /// Whether the budget is spent and every game is learned from.
    pub fn is_done(&self) -> bool {
        self.spent() >= 1.0 && self.backlog.played.is_empty() && self.backlog.steps_due == 0
    }

    /// Plays a round of games, and learns from the round before.
    ///
    /// After [`Error::Interrupted`] the model and the state are still good, and the run goes on
    /// exactly as if it had never stopped. After any other error they are not.
    pub fn round(&mut self, stop: &Stop) -> Result<()> {
        let Self { selfplay, learner, remote, backlog, frozen, .. } = self;
        let (config, selfplay) = (selfplay.config(), &**selfplay);
        let warmup_left = config.warmup.as_ref().map_or(0, |warmup| warmup.games.saturating_sub(self.cost.games));
        let warmup = self.warmup.as_ref().filter(|_| warmup_left > 0);
        let games = config.selfplay.round.min(warmup.map_or(u64::MAX, |_| warmup_left));
        let round = Round::begin(games, &config.budget, self.cost, stop);
        let freeze = |learner: &mut dyn Learner| {
            learner.freeze(config.selfplay.reads_prior()).map(|body| Model::new(selfplay.info().clone(), body))
        };
        let outcome = round.watch(&self.pool, || {
            let own = frozen.take().map_or_else(|| freeze(&mut **learner), Ok)?;
            let model = warmup.unwrap_or(frozen.insert(own));
            if let Some(remote) = remote {
                remote.begin_round(selfplay, model)?;
            }
            let (learned, played) = rayon::join(
                || {
                    let bytes = backlog.played.iter().map(Examples::bytes).sum();
                    learn(&mut **learner, backlog, config.replay_rounds(round.games.start, bytes), &round)
                        .and_then(|()| freeze(&mut **learner))
                },
                || play(selfplay, remote.as_ref(), model, &round),
            );
            let outcome = (learned?, played?);
            // Rules from outside may fail, and then raise the flag and end their games anyhow.
            stop.check().map(|()| outcome)
        });
        (self.cost, self.interrupted) = (round.cost(), outcome.is_err());
        let (learned, played) = outcome?;
        self.cost.games += played.iter().map(|examples| examples.games).sum::<u64>();
        self.cost.positions += played.iter().map(|examples| examples.values.len() as u64).sum::<u64>();
        // Steps that a time budget has cut off are dropped.
        (self.frozen, self.backlog.played, self.backlog.steps_due) = (Some(learned), played, 0);
        Ok(())
    }

    /// The model as it stands. Asking does not change what is learned later.
    pub fn model(&mut self) -> Result<Model> {
        let body = self.pool.install(|| self.learner.freeze(true))?;
        Ok(Model::new(Info { cost: self.cost, ..self.selfplay.info().clone() }, body))
    }

    /// A model's losses on the held-out part, in a run that learns from data.
    pub fn held_out(&self, model: &Model) -> Result<Option<HeldOut>> {
        self.selfplay.held_out(model)
    }

    /// The mean value loss and prior loss since the last call, where there were samples.
    pub fn take_losses(&mut self) -> (Option<f64>, Option<f64>) {
        take(&mut self.backlog.losses).map(|(sum, count)| (count > 0).then(|| sum / count as f64)).into()
    }

    /// All that later rounds depend on.
    pub fn save(&self, state: &mut Saver<'_>) -> Result<()> {
        state.put_value("run.cost", &self.cost);
        if let Some(frozen) = self.frozen.as_ref().filter(|_| self.interrupted) {
            state.put_bytes("frozen", &frozen.to_bytes()?);
        }
        self.backlog.save(state);
        self.learner.save(state)
    }

    /// Goes on from what a trainer with the same settings saved. Its budget may have been another.
    pub fn restore(&mut self, state: &State) -> Result<()> {
        (self.cost, self.interrupted) = (state.value("run.cost")?, state.has("frozen"));
        self.backlog.restore(state, &self.learner.limits())?;
        self.pool.install(|| self.learner.restore(state))?;
        if self.interrupted {
            let (stored, with_prior) =
                (Model::from_bytes(state.bytes("frozen")?)?, self.config().selfplay.reads_prior());
            let own = Model::new(self.selfplay.info().clone(), self.pool.install(|| self.learner.freeze(with_prior))?);
            let shapes = |model: &Model| model.tensors().into_iter().map(|tensor| (tensor.name, tensor.shape));
            self.frozen =
                Some(Some(stored).filter(|stored| shapes(stored).eq(shapes(&own))).ok_or_else(|| unfit("frozen"))?);
        }
        Ok(())
    }
}

/// Takes the steps that are due: all of them, or once the round is halted at least one.
fn learn(learner: &mut dyn Learner, backlog: &mut Backlog, kept_rounds: usize, round: &Round<'_>) -> Result<()> {
    let played = take(&mut backlog.played);
    if !played.is_empty() {
        backlog.steps_due = learner.steps_for(played.iter().map(|examples| examples.values.len()).sum());
        backlog.replay.add(played, kept_rounds);
    }
    while backlog.steps_due > 0 {
        for (total, (sum, count)) in backlog.losses.iter_mut().zip(learner.step(&backlog.replay, round.spent)?) {
            *total = (total.0 + sum, total.1 + count);
        }
        backlog.steps_due -= 1;
        if round.halt.is_raised() {
            break;
        }
    }
    Ok(())
}

/// Plays a round's games here, or has the workers play them.
fn play(
    selfplay: &dyn SelfPlay,
    remote: Option<&RemoteActors>,
    model: &Model,
    round: &Round<'_>,
) -> Result<Vec<Examples>> {
    let count = match (remote, selfplay.config().learner.device) {
        (Some(remote), _) => 2 * TASKS_PER_THREAD.max(remote.slots()),
        (None, Some(Processor::Gpu)) => 1,
        (None, _) => TASKS_PER_THREAD * rayon::current_num_threads(),
    };
    let tasks = tasks(round.games.clone(), count).into_par_iter().with_max_len(1).filter(|_| !round.halt.is_raised());
    let play = |games| match remote {
        None => selfplay.play(model, games, &round.halt),
        Some(remote) => remote.play(selfplay, games, round),
    };
    tasks.map(play).filter(|examples| !examples.as_ref().is_ok_and(|examples| examples.games == 0)).collect()
}
