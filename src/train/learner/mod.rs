//! From samples to weights. Each stage of the value and the prior learn apart, and so in parallel.

#[cfg(test)]
mod against_burn;
mod dense;
mod linear;
mod mirrors;
mod prior;
mod replay;
mod stored;
mod table;

use std::sync::Arc;

use rayon::prelude::*;

pub(super) use mirrors::Mirrors;

use super::config::{LearnerConfig, Optimiser};
use super::samples::Samples;
use crate::game::{Feature, Layout, Random, Stream};
use crate::model::pattern::{Stage, Table, Weights};
use crate::{Error, Result};
use replay::Replay;
use table::{Rule, SparseTable};

/// A position's features and its target.
type Example<'a> = (&'a [Feature], f32);

/// The value weights of one stage, with their optimiser.
trait StageLearner: stored::Stored + Send {
    /// Takes a step on each example in turn, and returns the sum of their squared errors.
    fn learn(&mut self, examples: &[Example<'_>], rule: Rule, head_step: f64) -> f64;

    /// The weights for searches; `None` if they have diverged.
    fn quantise(&self, mirrors: &mirrors::Folding) -> Option<Stage>;
}

/// Sums of losses, with the numbers of samples in them.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Losses {
    pub value: (f64, usize),
    pub prior: (f64, usize),
}

pub(super) struct Learner {
    config: LearnerConfig,
    stages: Vec<Box<dyn StageLearner>>,
    prior: SparseTable<1>,
    mirrors: Arc<Mirrors>,
    replay: Replay,
    seed: u64,
    /// Rounds learned from. Each has its own generator, so this count is all the random state.
    lessons: u64,
    /// Since they were last taken.
    pub losses: Losses,
}

impl Learner {
    pub fn new(layout: &Layout, mirrors: Arc<Mirrors>, config: &LearnerConfig, seed: u64) -> Self {
        let mut random = Random::derived(seed, Stream::Learner, 0);
        let stage = |_| -> Box<dyn StageLearner> {
            if layout.dense_head {
                Box::new(dense::Dense::new(layout, config.batch, &mut random))
            } else {
                Box::new(linear::Linear::new(layout))
            }
        };
        Self {
            stages: (0..layout.stages).map(stage).collect(),
            prior: SparseTable::new(layout.move_features),
            replay: Replay::new(config.replay),
            config: config.clone(),
            losses: Losses::default(),
            mirrors,
            seed,
            lessons: 0,
        }
    }

    /// Learns from a round's samples, when this share of the budget is spent.
    pub fn learn(&mut self, round: Vec<Samples>, spent: f64) -> Result<()> {
        let config = &self.config;
        let annealing = 1.0 - (1.0 - config.final_step) * spent.min(1.0);
        let rule = |step: f64, optimiser: Optimiser| Rule::new(optimiser, step * annealing, config.memory);
        self.replay.add(round);
        self.lessons += 1;
        let mut random = Random::derived(self.seed, Stream::Learner, self.lessons);
        let examples = self.replay.value_examples(self.stages.len(), config.reuse, &mut random);
        let positions = self.replay.newest_priors(&mut random);
        let (value, prior): (Vec<f64>, f64) = rayon::join(
            || {
                let (rule, head_step) = (rule(config.step, config.optimiser), config.head_step * annealing);
                self.stages
                    .par_iter_mut()
                    .zip(&examples)
                    .map(|(stage, examples)| stage.learn(examples, rule, head_step))
                    .collect()
            },
            || prior::learn(&mut self.prior, &positions, rule(config.prior_step, Optimiser::Adaptive)),
        );
        let value: f64 = value.iter().sum();
        if !(value + prior).is_finite() {
            return Err(diverged());
        }
        let Losses { value: (value_sum, values), prior: (prior_sum, priors) } = self.losses;
        self.losses = Losses {
            value: (value_sum + value, values + examples.iter().map(Vec::len).sum::<usize>()),
            prior: (prior_sum + prior, priors + positions.len()),
        };
        Ok(())
    }

    /// The weights for searches. Self-play that reads no prior saves the time to quantise it.
    pub fn weights(&mut self, with_prior: bool) -> Result<Weights> {
        let mirrors = &self.mirrors;
        let stages: Option<Vec<Stage>> =
            self.stages.par_iter_mut().map(|stage| stage.quantise(&mirrors.value)).collect();
        let prior = if with_prior {
            self.prior.quantise(&mirrors.prior)
        } else {
            Some(Table { weights: Vec::new(), step: 0.0 })
        };
        stages.zip(prior).map(|(stages, prior)| Weights { stages, prior }).ok_or_else(diverged)
    }
}

fn diverged() -> Error {
    Error::failed(
        "training diverged: the loss is no longer finite; lower learner.step, learner.head_step or learner.prior_step",
    )
}
