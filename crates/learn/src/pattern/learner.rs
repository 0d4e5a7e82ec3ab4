//! From examples to weights. Each stage of the value and the prior learn apart, and so in parallel.

use std::sync::Arc;

use rayon::prelude::*;

use super::mirrors::{Folding, Mirrors};
use super::stored::Stored;
use super::table::{Rule, SparseTable};
use super::{coherence, dense, linear, prior};
use crate::game::{Feature, Layout, Plan, Random, Stream};
use crate::model::pattern::{Stage, WeightTable, Weights};
use crate::model::{Body, Model};
use crate::train::config::{Config, LearnerConfig, Optimiser};
use crate::train::examples::{Examples, Limits, ValueExample};
use crate::train::kind::{Learner, Losses, diverged};
use crate::train::replay::ReplayBuffer;
use crate::train::state::{Saver, State};
use crate::{Error, Result};

const STEP_KEYS: &str = "learner.step, learner.head_step or learner.prior_step";

/// A position's features and its target.
pub(super) type Example<'a> = (&'a [Feature], f32);

/// The value weights of one stage, with their optimiser.
pub(super) trait StageLearner: Stored + Send {
    /// Takes a step on each example in turn, and returns the sum of their squared errors.
    fn learn(&mut self, examples: &[Example<'_>], rule: Rule, head_step: f64) -> f64;

    /// The output for these features, if the stage is a plain sum.
    fn output(&self, _features: &[Feature]) -> Option<f32> {
        None
    }

    /// The weights for searches; `None` if they have diverged.
    fn quantise(&self, mirrors: &Folding) -> Option<Stage>;
}

pub(super) struct PatternLearner {
    plan: Plan,
    layout: Layout,
    config: LearnerConfig,
    stages: Vec<Box<dyn StageLearner>>,
    prior: SparseTable<1>,
    mirrors: Arc<Mirrors>,
    /// This many examples in a row stay together.
    siblings: usize,
    /// With `targets.refresh`, the λ of the returns.
    refreshed_lambda: Option<f32>,
    seed: u64,
    /// Rounds learned from. Each has its own generator, so this count is all the random state.
    rounds: u64,
}

impl PatternLearner {
    pub fn new(plan: Plan, layout: Layout, mirrors: Arc<Mirrors>, config: &Config) -> Self {
        let mut random = Random::derived(config.seed, Stream::Learner, 0);
        let siblings = if layout.dense_head { config.learner.siblings.unwrap_or(1) } else { 1 };
        let stage = |_| -> Box<dyn StageLearner> {
            if layout.dense_head {
                Box::new(dense::Dense::new(&layout, config.learner.batch, &mut random).with_siblings(siblings))
            } else if config.learner.optimiser == Optimiser::Coherence {
                Box::new(coherence::Coherence::new(&layout))
            } else {
                Box::new(linear::Linear::new(&layout))
            }
        };
        let (stages, prior) = ((0..layout.stages).map(stage).collect(), SparseTable::new(layout.move_features));
        let refreshed_lambda = (config.targets.refresh == Some(true)).then_some(config.targets.lambda as f32);
        let (seed, config) = (config.seed, config.learner.clone());
        Self { plan, layout, config, stages, prior, mirrors, siblings, refreshed_lambda, seed, rounds: 0 }
    }

    /// By stage and shuffled: each example of the newest round, and `reuse` times as many drawn
    /// from the whole buffer.
    fn value_examples<'a>(&self, replay: &'a ReplayBuffer, random: &mut Random) -> Vec<Vec<Example<'a>>> {
        let mut stages = vec![Vec::new(); self.stages.len()];
        let mut add = |part: &'a Examples, value: &ValueExample| {
            stages[value.stage].push((value.features.of(&part.features), value.target));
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
            loss += stage.learn(&[(features, value.target + correction)], rule, 0.0);
            if let Some((then, now)) = trace.estimate.zip(stage.output(features)) {
                correction = lambda * correction + (1.0 - lambda) * (now - then);
            }
        }
    }
    loss
}

impl Learner for PatternLearner {
    /// Sparse updates are so quick that one step takes in a whole round.
    fn steps_for(&self, _: usize) -> u64 {
        1
    }

    fn step(&mut self, replay: &ReplayBuffer, spent: f64) -> Result<Losses> {
        self.rounds += 1;
        let (config, annealing) = (&self.config, self.config.annealing(spent));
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
        let losses = [(value, count), (prior, positions.len())];
        if (value + prior).is_finite() { Ok(losses) } else { Err(diverged(STEP_KEYS)) }
    }

    fn freeze(&mut self, with_prior: bool) -> Result<Body> {
        let mirrors = &self.mirrors;
        let stages: Option<Vec<Stage>> =
            self.stages.par_iter_mut().map(|stage| stage.quantise(&mirrors.value)).collect();
        let prior = if with_prior {
            self.prior.quantise(&mirrors.prior)
        } else {
            Some(WeightTable { weights: Vec::new(), step: 0.0 })
        };
        let (stages, prior) = stages.zip(prior).ok_or_else(|| diverged(STEP_KEYS))?;
        Ok(Body::Pattern(Arc::new(Weights { stages, prior })))
    }

    fn visit_weights(&mut self, visit: &mut dyn FnMut(&mut [f32])) {
        self.prior.visit_weights(visit);
        self.stages.iter_mut().for_each(|stage| stage.visit_weights(visit));
    }

    fn start_from(&mut self, model: &Model) -> Result<()> {
        let (ours, theirs) = (&self.plan, &model.info().plan);
        let weights = match model.body() {
            // An nnue's table, with no prior.
            Body::Nnue(net) if !net.table.is_empty() => &Weights {
                stages: net.table.iter().map(|table| Stage { table: table.clone(), head: None }).collect(),
                prior: WeightTable { weights: vec![0; self.layout.move_features], step: 0.0 },
            },
            _ => &**model.pattern_weights()?,
        };
        if ours.stages != theirs.stages || ours.tuples != theirs.tuples || !weights.fits(&self.layout) {
            return Err(Error::input(
                "its features are not this run's; use the `game` and `[model]` of its own config, which \
                 `plyground inspect` shows",
            ));
        }
        self.prior.start_from(&weights.prior);
        self.stages.iter_mut().zip(&weights.stages).for_each(|(ours, theirs)| ours.start_from(theirs));
        Ok(())
    }

    fn limits(&self) -> Limits {
        let Layout { stages, features, move_features, .. } = self.layout;
        Limits { stages, features, move_features, paired: false }
    }

    fn save(&self, state: &mut Saver<'_>) -> Result<()> {
        state.put_value("lessons", &self.rounds);
        self.prior.save("prior", state);
        self.stages.iter().enumerate().try_for_each(|(number, stage)| stage.save(&format!("value.{number}"), state))
    }

    fn restore(&mut self, state: &State) -> Result<()> {
        self.rounds = state.value("lessons")?;
        self.prior.restore("prior", state)?;
        let mut stages = self.stages.iter_mut().enumerate();
        stages.try_for_each(|(number, stage)| stage.restore(&format!("value.{number}"), state))
    }
}
