//! From examples to weights. Each stage of the tables learns apart, and so in parallel, and so does the prior.

use std::sync::Arc;

use rayon::prelude::*;

use crate::dense::Dense;
use crate::game::{Feature, HIDDEN, NARROW, Plan, Random, Stream, Unit};
use crate::linear::Linear;
use crate::mirrors::{Folding, Mirrors};
use crate::model::sparse::{Form, Sparse, Stage, WeightTable};
use crate::model::{Body, Model};
use crate::net::NetLearner;
use crate::table::{LINEAR_STEPS, Rule, SparseTable};
use crate::train::config::{Config, LearnerConfig, Optimiser};
use crate::train::examples::{Examples, Limits, ValueExample};
use crate::train::kind::{Learner, Losses, diverged};
use crate::train::replay::ReplayBuffer;
use crate::train::state::{Saver, State};
use crate::{Result, prior, simd};

const STEP_KEYS: &str = "learner.step, learner.head_step or learner.prior_step";
/// A table from another model starts as if each weight had seen a thousand usual errors, in units of a usual
/// output. Otherwise the first steps, which are the largest, would undo what it knows.
const INHERITED_SQUARES: f32 = 100.0;
/// The stages are smoothed about half this often while the rounds double.
const SMOOTHINGS: u64 = 32;

#[derive(Clone, Copy)]
pub(crate) struct Example<'a> {
    pub features: &'a [Feature],
    /// Which of its table's heads reads it.
    pub head: usize,
    /// What a net adds to the output.
    pub net: f32,
    pub target: f32,
}

impl<'a> Example<'a> {
    pub fn new(features: &'a [Feature], target: f32) -> Self {
        Self { features, head: 0, net: 0.0, target }
    }
}

/// The output's gradient under both losses: half the squared error, and for a logit the cross-entropy.
#[inline(always)]
pub(crate) fn error(output: f32, target: f32, unit: Unit) -> f32 {
    (if unit == Unit::Logit { simd::tanh(output) } else { output }) - target
}

/// The table of one stage, with its optimiser.
pub(crate) trait StageLearner: Send + Sync {
    /// Takes a step on each example in turn, and returns the sum of their squared errors.
    fn learn(&mut self, examples: &[Example<'_>], rule: Rule, head_step: f64) -> f64;

    fn output(&self, features: &[Feature]) -> f32;

    /// The table, if it is a plain sum with the usual optimisers.
    fn plain(&mut self) -> Option<&mut SparseTable> {
        None
    }

    /// The weights for searches; `None` if they have diverged.
    fn quantise(&self, mirrors: &Folding) -> Option<Stage>;

    fn save(&self, name: &str, state: &mut Saver<'_>);

    fn restore(&mut self, name: &str, state: &State) -> Result<()>;

    /// See [`SparseTable::start_from`].
    fn start_from(&mut self, stage: &Stage, squares: f32);

    fn visit_weights(&mut self, visit: &mut dyn FnMut(&mut [f32]));
}

pub(crate) struct SparseLearner {
    plan: Plan,
    config: LearnerConfig,
    stages: Vec<Box<dyn StageLearner>>,
    form: Option<Form>,
    /// Empty beside a net, which has the prior.
    prior: SparseTable,
    net: Option<NetLearner>,
    mirrors: Arc<Mirrors>,
    /// The size of a usual output.
    gain: f32,
    /// This many examples in a row stay together.
    siblings: usize,
    /// With `targets.refresh`, the λ of the returns.
    refreshed_lambda: Option<f32>,
    seed: u64,
    /// Rounds that the tables have learned from alone. Each has its own generator, so this is all the random state.
    rounds: u64,
}

impl SparseLearner {
    pub fn new(
        plan: Plan,
        form: Option<Form>,
        (unit, gain): (Unit, f32),
        net: Option<NetLearner>,
        mirrors: Arc<Mirrors>,
        config: &Config,
    ) -> Self {
        let mut random = Random::derived(config.seed, Stream::Learner, 0);
        let siblings = config.learner.siblings.filter(|_| form.is_some_and(|form| form.heads > 0)).unwrap_or(1);
        let batch = (config.learner.batch, siblings);
        let stage = |form: Form| -> Box<dyn StageLearner> {
            match (form.width, config.learner.optimiser) {
                (HIDDEN, _) => Box::new(Dense::<HIDDEN>::new(form, unit, gain, batch, &mut random)),
                (NARROW, _) => Box::new(Dense::<NARROW>::new(form, unit, gain, batch, &mut random)),
                (_, Optimiser::Coherence) => Box::new(Linear::<2>::new(form.features, unit)),
                _ => Box::new(Linear::<1>::new(form.features, unit)),
            }
        };
        let stages = form.iter().flat_map(|&form| std::iter::repeat_n(form, form.tables)).map(stage).collect();
        let prior = SparseTable::new(if net.is_some() { 0 } else { mirrors.prior.indices.len() });
        let refreshed_lambda = (config.targets.refresh == Some(true)).then_some(config.targets.lambda as f32);
        let (seed, config) = (config.seed, config.learner.clone());
        Self { plan, config, stages, form, prior, net, mirrors, gain, siblings, refreshed_lambda, seed, rounds: 0 }
    }

    /// The step of a model with no net.
    fn learn_round(&mut self, replay: &ReplayBuffer, annealing: f64) -> Losses {
        self.rounds += 1;
        self.smooth();
        let config = &self.config;
        let rule = |step: f64, optimiser: Optimiser| Rule::new(optimiser, step * annealing, config.memory);
        let mut random = Random::derived(self.seed, Stream::Learner, self.rounds);
        let examples =
            if self.refreshed_lambda.is_none() { self.value_examples(replay, &mut random) } else { Vec::new() };
        let mut positions: Vec<_> =
            replay.newest().iter().flat_map(|part| part.priors.iter().map(move |&moves| (part, moves))).collect();
        random.shuffle(&mut positions);
        let (value, prior): (Vec<f64>, f64) = rayon::join(
            || {
                let (rule, head_step) = (rule(config.step, config.optimiser), config.head_step * annealing);
                if let Some(lambda) = self.refreshed_lambda {
                    return vec![learn_backwards(&mut self.stages, replay.newest(), lambda, rule)];
                }
                let stages = self.stages.par_iter_mut().zip(&examples);
                stages.map(|(stage, examples)| stage.learn(examples, rule, head_step)).collect()
            },
            || prior::learn(&mut self.prior, &positions, rule(config.prior_step, Optimiser::Adaptive)),
        );
        let value: f64 = value.iter().sum();
        let count = examples.iter().map(Vec::len).chain(replay.newest().iter().map(|part| part.traces.len())).sum();
        [(value, count), (prior, positions.len())]
    }

    /// Pulls each stage towards its neighbours, so that a rare feature shares what they know of it. This happens ever
    /// more seldom, so it counts for less as the stages gather evidence of their own.
    fn smooth(&mut self) {
        let is_due = self.rounds.is_multiple_of(1 + self.rounds.next_power_of_two() / SMOOTHINGS);
        let Some(strength) = self.config.smoothing.filter(|&strength| is_due && strength > 0.0) else { return };
        let mut tables: Vec<_> = self.stages.iter_mut().filter_map(|stage| stage.plain()).collect();
        for at in 1..tables.len() {
            let [earlier, later] = tables.get_disjoint_mut([at - 1, at]).expect("the indices differ");
            earlier.pull_together(later, strength as f32 * self.gain);
        }
    }

    /// By stage and shuffled: each example of the newest round, and `reuse` times as many drawn
    /// from the whole buffer.
    fn value_examples<'a>(&self, replay: &'a ReplayBuffer, random: &mut Random) -> Vec<Vec<Example<'a>>> {
        let mut stages = vec![Vec::new(); self.stages.len()];
        let mut add = |part: &'a Examples, value: &ValueExample| {
            let example = Example::new(value.features.of(&part.features), value.target);
            let (table, head) = if stages.len() == 1 { (0, value.stage) } else { (value.stage, 0) };
            stages[table].push(Example { head, ..example });
        };
        let mut fresh = 0;
        for part in replay.newest() {
            part.values.iter().for_each(|value| add(part, value));
            fresh += part.values.len();
        }

        for _ in 0..(fresh as f64 * self.config.reuse) as usize {
            let (part, index) = replay.draw(random);
            add(part, &part.values[index]);
        }
        for examples in &mut stages {
            random.shuffle_rows(examples, self.siblings);
        }
        stages
    }
}

/// Backward TD(λ): learns each game from its end to its start, and moves each return by as much as the later values
/// that it draws on have moved since the game was played. So what is learned of a game's end reaches its start in
/// one round. Returns the sum of the squared errors.
fn learn_backwards(stages: &mut [Box<dyn StageLearner>], round: &[Examples], lambda: f32, rule: Rule) -> f64 {
    let (mut loss, mut correction) = (0.0, 0.0);
    for part in round {
        for (value, trace) in part.values.iter().zip(&part.traces) {
            let (stage, features) = (&mut stages[value.stage], value.features.of(&part.features));
            if trace.is_last {
                correction = 0.0;
            }
            loss += stage.learn(&[Example::new(features, value.target + correction)], rule, 0.0);
            if let Some(then) = trace.estimate {
                correction = lambda * correction + (1.0 - lambda) * (stage.output(features) - then);
            }
        }
    }
    loss
}

impl Learner for SparseLearner {
    /// Without a net, updates are so quick that one step takes in a whole round.
    fn steps_for(&self, examples: usize) -> u64 {
        if self.net.is_some() { self.config.batches(examples) } else { 1 }
    }

    fn step(&mut self, replay: &ReplayBuffer, spent: f64) -> Result<Losses> {
        let annealing = self.config.annealing(spent);
        let losses = match &mut self.net {
            Some(net) => net.step(&mut self.stages, replay, annealing),
            None => self.learn_round(replay, annealing),
        };
        if (losses[0].0 + losses[1].0).is_finite() { Ok(losses) } else { Err(diverged(STEP_KEYS)) }
    }

    fn freeze(&mut self, with_prior: bool) -> Result<Body> {
        let Mirrors { value, prior, .. } = &*self.mirrors;
        let sparse = || {
            let stages = self.stages.par_iter().map(|stage| stage.quantise(value)).collect::<Option<_>>()?;
            let (prior, net) = match &self.net {
                Some(net) => (WeightTable::default(), Some(Arc::new(net.quantise(value)?))),
                None if with_prior => (self.prior.quantise(prior, LINEAR_STEPS)?, None),
                None => (WeightTable::default(), None),
            };
            Some(Body::Sparse(Arc::new(Sparse { stages, prior, net })))
        };
        sparse().ok_or_else(|| diverged(STEP_KEYS))
    }

    fn visit_weights(&mut self, visit: &mut dyn FnMut(&mut [f32])) {
        self.net.iter_mut().for_each(|net| net.visit_weights(visit));
        self.prior.visit_weights(visit);
        self.stages.iter_mut().for_each(|stage| stage.visit_weights(visit));
    }

    /// Tables fit if they read the same features, and a net if it has the same shape too.
    fn start_from(&mut self, model: &Model) -> bool {
        let Body::Sparse(theirs) = model.body() else { return false };
        if !self.plan.has_tuples_of(&model.info().plan)
            || self.plan.afterstates != model.info().plan.afterstates
            || self.form != theirs.form()
        {
            return false;
        }
        for (ours, theirs) in self.stages.iter_mut().zip(&theirs.stages) {
            ours.start_from(theirs, INHERITED_SQUARES * self.gain * self.gain);
        }
        self.prior.start_from(&theirs.prior, 0.0);
        theirs.net.as_ref().is_none_or(|theirs| self.net.as_mut().is_some_and(|ours| ours.start_from(theirs)))
    }

    fn limits(&self) -> Limits {
        let (stages, features) = (self.form.map_or(0, Form::stages), self.mirrors.value.indices.len());
        let Some(shape) = self.net.as_ref().map(NetLearner::shape) else {
            return Limits { stages, features, move_features: self.prior.entries.len(), paired: false };
        };
        let (stages, features) = (shape.design.stages * stages.max(1), features + shape.bits() / 8);
        Limits { stages, features, move_features: shape.actions, paired: true }
    }

    fn save(&self, state: &mut Saver<'_>) -> Result<()> {
        if let Some(net) = &self.net {
            net.save(state);
        } else {
            state.put_value("lessons", &self.rounds);
            self.prior.save("prior", state);
        }
        self.stages.iter().enumerate().for_each(|(number, stage)| stage.save(&format!("value.{number}"), state));
        Ok(())
    }

    fn restore(&mut self, state: &State) -> Result<()> {
        if let Some(net) = &mut self.net {
            net.restore(state)?;
        } else {
            self.rounds = state.value("lessons")?;
            self.prior.restore("prior", state)?;
        }
        let mut stages = self.stages.iter_mut().enumerate();
        stages.try_for_each(|(number, stage)| stage.restore(&format!("value.{number}"), state))
    }
}
