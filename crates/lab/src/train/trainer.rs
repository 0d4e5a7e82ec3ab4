//! The training loop, for every kind of model.
//!
//! While the threads play one round's games with frozen weights, the learner works through the
//! round before. No weight is ever shared for writing, so under a game budget the result is the
//! same on any number of threads. A caller may also take the two halves of a round in turn, and
//! change the samples between them.

use std::mem::take;
use std::ops::Range;
use std::sync::Arc;

use rayon::prelude::*;

use super::actors::{Lineup, SelfPlay, tasks};
use super::average::Average;
use super::config::{Config, Processor, TrainBudget};
use super::examples::Examples;
use super::kind::Learner;
use super::metrics::HeldOut;
use super::remote::RemoteActors;
use super::round::Round;
use super::samples::{Samples, Selection};
use super::state::{Backlog, Saver, State, unfit};
use crate::game::{Random, Stream};
use crate::model::{Cost, Model};
use crate::remote::Workers;
use crate::{Error, Result, Stop};

/// The model meets this many of its earlier selves, each of about half the games of the next.
const SNAPSHOTS: usize = 4;
/// A starting model teaches for as many games as it was trained on, and at most this share of the budget.
const LONGEST_TEACHING: f64 = 0.5;
/// No clock cuts short a step that a caller asks for.
const NO_LIMIT: TrainBudget = TrainBudget { time: None, cpu: None, games: None };
/// A round is split into this many tasks for each thread or worker, so that none waits long for the last.
/// The weights do not depend on the split.
const TASKS_PER_THREAD: usize = 16;

pub struct Trainer {
    config: Config,
    selfplay: Arc<dyn SelfPlay>,
    learning: Learning,
    /// The model that plays the first games, if another does.
    warmup: Option<Model>,
    /// A starting model whose weights did not fit. It plays the next games, so that its values are distilled.
    teacher: Option<Model>,
    /// Who plays the games in place of this process.
    remote: Option<RemoteActors>,
    pool: rayon::ThreadPool,
    cost: Cost,
    /// The cost of the models that the run started from.
    ancestors: Cost,
    /// What the next round is played with; `None` for the learner's weights, not yet frozen.
    frozen: Option<Model>,
    /// Whether the learner has changed since `frozen` was made.
    is_ahead: bool,
    /// Earlier models, oldest first, if they are among the opponents.
    snapshots: Vec<Model>,
}

/// The half of the trainer that works while the games are played.
struct Learning {
    learner: Box<dyn Learner>,
    backlog: Backlog,
    average: Average,
}

/// 0 threads means one for each core.
pub(crate) fn thread_pool(threads: usize) -> Result<rayon::ThreadPool> {
    let spawn =
        |thread: rayon::ThreadBuilder| std::thread::Builder::new().spawn(|| crate::threads::hosted(|| thread.run()));
    let pool =
        rayon::ThreadPoolBuilder::new().num_threads(threads).spawn_handler(|thread| spawn(thread).map(drop)).build();
    pool.map_err(|error| Error::failed(format!("cannot start the threads: {error}; use fewer")))
}

impl Trainer {
    /// A trainer with untrained weights. `warmup` is the model that the config's `warmup` names.
    pub fn new(selfplay: Arc<dyn SelfPlay>, warmup: Option<Model>) -> Result<Self> {
        Ok(Self {
            config: selfplay.config().clone(),
            learning: Learning::new(&*selfplay)?,
            pool: thread_pool(selfplay.config().threads)?,
            cost: Cost::default(),
            ancestors: warmup.as_ref().map(|model| model.info().cost).unwrap_or_default(),
            selfplay,
            warmup,
            teacher: None,
            remote: None,
            frozen: None,
            is_ahead: false,
            snapshots: Vec::new(),
        })
    }

    /// Takes the weights of a model that can play the game, or where they do not fit, has it teach.
    pub fn start_from(&mut self, model: &Model) -> Result<()> {
        self.ancestors = self.ancestors + model.info().cost;
        let fits = self.pool.install(|| self.learning.learner.start_from(model));
        if !fits && self.config.data.is_some() {
            return Err(Error::input(
                "its weights do not fit this run's; use the `[model]` of its own config, which `plyground inspect` shows",
            ));
        }
        self.teacher = (!fits).then(|| model.clone());
        Ok(())
    }

    /// Lets `workers` play the games. Each task in flight has a thread that waits for it.
    pub fn hand_to(&mut self, workers: Arc<dyn Workers>) -> Result<()> {
        self.pool = thread_pool(self.pool.current_num_threads() + workers.slots())?;
        self.remote = Some(RemoteActors::new(workers));
        Ok(())
    }

    /// The settings as used.
    pub fn config(&self) -> &Config {
        &self.config
    }

    pub fn cost(&self) -> Cost {
        self.cost
    }

    /// The run's cost with its ancestors'.
    pub fn total_cost(&self) -> Cost {
        self.cost + self.ancestors
    }

    /// The share of the budget that is spent.
    pub fn spent(&self) -> f64 {
        self.config().budget.spent(&self.cost).min(1.0)
    }

    /// Whether the budget is spent and every game is learned from.
    pub fn is_done(&self) -> bool {
        self.spent() >= 1.0 && self.learning.backlog.played.is_empty() && self.learning.backlog.steps_due == 0
    }

    /// The games that are left to the warm-up model.
    fn warmup_left(&self) -> Option<u64> {
        self.config().warmup.as_ref()?.games.checked_sub(self.cost.games).filter(|&left| left > 0)
    }

    /// A round ends early where the warm-up or a budget of games does.
    pub fn round_size(&self) -> u64 {
        let left = self.config().budget.games.and_then(|games| games.checked_sub(self.cost.games));
        let ends = [self.warmup_left(), left.filter(|&left| left > 0)];
        ends.into_iter().flatten().fold(self.config().selfplay.round, u64::min)
    }

    /// Plays a round of games, and learns from the round before.
    ///
    /// After [`Error::Interrupted`] the model and the state are still good, and the run goes on
    /// exactly as if it had never stopped. After any other error they are not.
    pub fn round(&mut self, stop: &Stop) -> Result<()> {
        let (selfplay, spent) = (&*self.selfplay.clone(), self.spent());
        let games = if spent < 1.0 { self.round_size() } else { 0 };
        let round = Round::begin(games, &selfplay.config().budget, self.cost, stop);
        let model = self.playing_model()?;
        let lineup = Lineup { model: &model, snapshots: &self.snapshots };
        let outcome = round.watch(&self.pool, || {
            if let Some(remote) = &mut self.remote {
                remote.begin_round(selfplay, lineup)?;
            }
            let (learned, played) = rayon::join(
                || {
                    self.learning
                        .catch_up(selfplay.config(), spent, &round)
                        .and_then(|()| self.learning.freeze(selfplay))
                },
                || match &self.remote {
                    None => share_out(&round, task_count(selfplay), |games| selfplay.play(lineup, games, &round.halt)),
                    Some(remote) => {
                        let count = 2 * TASKS_PER_THREAD.max(remote.slots());
                        share_out(&round, count, |games| remote.play(selfplay, games, &round))
                    }
                },
            );
            let outcome = (learned?, played?);
            // Rules from outside may fail, and then raise the flag and end their games anyhow.
            stop.check().map(|()| outcome)
        });
        (self.cost, self.is_ahead) = (round.cost(), outcome.is_err());
        let (learned, mut played) = outcome?;
        played.retain(|examples| examples.games > 0);
        self.count_games(played.iter().map(|examples| examples.games).sum());
        self.cost.positions += count_positions(&played);
        // Steps that a time budget has cut off are dropped.
        (self.frozen, self.learning.backlog.played, self.learning.backlog.steps_due) = (Some(learned), played, 0);
        Ok(())
    }

    /// The playing half of a [`round`](Self::round), by the run's own self-play or by `variant`. An error leaves
    /// the state good.
    pub fn play(&mut self, games: u64, variant: Option<&dyn SelfPlay>, stop: &Stop) -> Result<Samples> {
        let round = Round::begin(games, &NO_LIMIT, self.cost, stop);
        let (model, own) = (self.playing_model()?, self.selfplay.clone());
        let (selfplay, lineup) = (variant.unwrap_or(&*own), Lineup { model: &model, snapshots: &self.snapshots });
        let played = round.watch(&self.pool, || {
            share_out(&round, task_count(selfplay), |games| selfplay.sample(lineup, games, &round.halt))
        });
        self.cost = round.cost();
        let played = stop.check().and(played)?;
        self.count_games(games);
        if take(&mut self.is_ahead) {
            self.frozen = None;
        }
        Ok(Samples::new(selfplay, played))
    }

    /// The learning half of a [`round`](Self::round). As there, the next games are played with the weights from
    /// before it. Bad samples are refused before any weight changes.
    pub fn learn(&mut self, selections: &[Selection<'_>], stop: &Stop) -> Result<()> {
        let (selfplay, spent) = (&*self.selfplay.clone(), self.spent());
        let round = Round::begin(0, &NO_LIMIT, self.cost, stop);
        let mut random = Random::derived(selfplay.config().seed, Stream::Resampling, self.cost.positions);
        let mut positions = 0;
        let outcome = round.watch(&self.pool, || {
            let mut examples = Vec::new();
            for selection in selections {
                examples.extend(selection.encode(selfplay, &mut random)?);
            }
            stop.check()?;
            if self.is_ahead || self.frozen.is_none() {
                self.frozen = Some(self.learning.freeze(selfplay)?);
            }
            (self.is_ahead, positions) = (true, count_positions(&examples));
            // A run that `round` left may have games that it has not yet learned from.
            self.learning.backlog.played.extend(examples);
            self.learning.catch_up(selfplay.config(), spent, &round).and_then(|()| stop.check())
        });
        self.cost = round.cost();
        self.cost.positions += positions;
        outcome
    }

    /// The model that plays the next games.
    fn playing_model(&mut self) -> Result<Model> {
        let own = self.frozen.take().map_or_else(|| self.pool.install(|| self.learning.freeze(&*self.selfplay)), Ok)?;
        let own = self.frozen.insert(own).clone();
        let is_late = self.spent() >= LONGEST_TEACHING;
        self.teacher.take_if(|teacher| is_late || self.cost.games > teacher.info().cost.games);
        Ok(self.warmup.clone().filter(|_| self.warmup_left().is_some()).or(self.teacher.clone()).unwrap_or(own))
    }

    /// Counts games that `frozen` has played. It joins the snapshots whenever the run's games have doubled.
    fn count_games(&mut self, games: u64) {
        let doublings = |games: u64| (games / self.config().selfplay.round).checked_ilog2();
        if self.config().selfplay.meets_snapshots() && doublings(self.cost.games + games) > doublings(self.cost.games) {
            self.snapshots.extend(self.frozen.clone());
            self.snapshots.drain(..self.snapshots.len().saturating_sub(SNAPSHOTS));
        }
        self.cost.games += games;
    }

    /// The model as it stands: the averaged weights, or the learner's own once the budget is spent and the steps
    /// are small. Asking does not change what is learned later.
    pub fn model(&mut self) -> Result<Model> {
        let (is_done, mut info) = (self.is_done(), self.selfplay.info().clone());
        info.cost = self.total_cost();
        let Learning { learner, average, .. } = &mut self.learning;
        let body = self.pool.install(|| if is_done { learner.freeze(true) } else { average.freeze(&mut **learner) })?;
        Ok(Model::new(info, body))
    }

    /// A model's losses on the held-out part, in a run that learns from data.
    pub fn held_out(&self, model: &Model) -> Result<Option<HeldOut>> {
        self.selfplay.held_out(model)
    }

    /// The mean value loss and prior loss since they were last cleared, where there were samples.
    pub fn losses(&self) -> [Option<f64>; 2] {
        self.learning.backlog.losses.map(|(sum, count)| (count > 0).then(|| sum / count as f64))
    }

    pub fn clear_losses(&mut self) {
        self.learning.backlog.losses = Default::default();
    }

    /// All that later rounds depend on.
    pub fn save(&self, state: &mut Saver<'_>) -> Result<()> {
        state.put_value("run.cost", &self.cost);
        state.put_value("run.ancestors", &self.ancestors);
        state.put_model("teacher", self.teacher.as_ref())?;
        state.put_model("frozen", self.frozen.as_ref().filter(|_| self.is_ahead))?;
        for (index, model) in self.snapshots.iter().enumerate() {
            state.put_model(&format!("snapshot.{index}"), Some(model))?;
        }
        self.learning.average.save(state);
        self.learning.backlog.save(state);
        self.learning.learner.save(state)
    }

    /// Goes on from what a trainer with the same settings saved. Its budget may have been another.
    pub fn restore(&mut self, state: &State) -> Result<()> {
        (self.cost, self.frozen) = (state.value("run.cost")?, state.model("frozen")?);
        self.teacher = state.model("teacher")?;
        if state.has("run.ancestors") {
            self.ancestors = state.value("run.ancestors")?;
        }
        let snapshots = (0..SNAPSHOTS).map_while(|index| state.model(&format!("snapshot.{index}")).transpose());
        (self.snapshots, self.is_ahead) = (snapshots.collect::<Result<_>>()?, self.frozen.is_some());
        self.learning.average = Average::restore(state, self.cost.games / self.config().selfplay.round)?;
        self.learning.backlog.restore(state, &self.learning.learner.limits())?;
        let own = self.pool.install(|| {
            self.learning.learner.restore(state)?;
            self.learning.freeze(&*self.selfplay)
        })?;
        // Self-play counts on the sizes of its models' tables.
        let shapes = |model: &Model| model.tensors().into_iter().map(|tensor| (tensor.name, tensor.shape));
        let fit = self.frozen.iter().chain(&self.snapshots).all(|model| shapes(model).eq(shapes(&own)));
        if fit { Ok(()) } else { Err(unfit("frozen")) }
    }
}

impl Learning {
    fn new(selfplay: &dyn SelfPlay) -> Result<Self> {
        Ok(Self { learner: selfplay.learner()?, backlog: Backlog::default(), average: Average::default() })
    }

    /// The learner's weights, for self-play.
    fn freeze(&mut self, selfplay: &dyn SelfPlay) -> Result<Model> {
        Ok(Model::new(selfplay.info().clone(), self.learner.freeze(selfplay.config().selfplay.reads_prior())?))
    }

    /// Takes the steps that are due, when this share of the budget is `spent`: all of them, or once the round is
    /// halted at least one.
    fn catch_up(&mut self, config: &Config, spent: f64, round: &Round<'_>) -> Result<()> {
        let Self { learner, backlog, average } = self;
        let played = take(&mut backlog.played);
        if !played.is_empty() {
            let kept_rounds = config.replay_rounds(round.games.start, played.iter().map(Examples::bytes).sum());
            backlog.steps_due = learner.steps_for(count_positions(&played) as usize);
            backlog.replay.add(played, kept_rounds);
        }
        while backlog.steps_due > 0 {
            for (total, (sum, count)) in backlog.losses.iter_mut().zip(learner.step(&backlog.replay, spent)?) {
                *total = (total.0 + sum, total.1 + count);
            }
            backlog.steps_due -= 1;
            if backlog.steps_due == 0 {
                average.add_round(&mut **learner);
            } else if round.halt.is_raised() {
                break;
            }
        }
        Ok(())
    }
}

fn count_positions(round: &[Examples]) -> u64 {
    round.iter().map(|examples| examples.values.len() as u64).sum()
}

/// The tasks of a round that this process plays. A GPU takes all its games in step.
fn task_count(selfplay: &dyn SelfPlay) -> usize {
    match selfplay.config().learner.device {
        Some(Processor::Gpu) => 1,
        _ => TASKS_PER_THREAD * rayon::current_num_threads(),
    }
}

/// Plays a round's games in `count` tasks, until it is halted.
fn share_out<T: Send>(
    round: &Round<'_>,
    count: usize,
    play: impl Fn(Range<u64>) -> Result<T> + Send + Sync,
) -> Result<Vec<T>> {
    let tasks = tasks(round.games.clone(), count).into_par_iter().with_max_len(1);
    tasks.filter(|_| !round.halt.is_raised()).map(play).collect()
}
