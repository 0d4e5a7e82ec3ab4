//! From examples to weights: AdamW for the net, and the pattern models' sparse steps for the table.
//!
//! A batch is cut into shards of a fixed size, whose gradients are found in parallel and added up in a
//! fixed order. So every core works, and the weights do not depend on how many there are.

use std::sync::Arc;

use rayon::prelude::*;

use super::net::{CHUNK, Chunk, Gradient, Layout, Parameters, Pass, ZERO, add};
use crate::bits::ones;
use crate::game::{Action, Feature, Plan, Random, Stream, Unit};
use crate::model::nnue::{Input, Shape};
use crate::model::{Body, Model};
use crate::pattern::{Folding, Rule, SparseTable};
use crate::simd::{self, Level, with_simd};
use crate::train::config::{Config, LearnerConfig};
use crate::train::examples::Limits;
use crate::train::kind::{Learner, Losses, SHARD, diverged};
use crate::train::replay::ReplayBuffer;
use crate::train::state::{Saver, State};
use crate::{Error, Result};

/// The optimiser's work is shared out in pieces of this many rows.
const ROWS_IN_A_PIECE: usize = 64;
/// The most numbers in the weights, the optimiser and the shards' gradients together: 1 GB.
const MOST_NUMBERS: usize = 1 << 28;
const STEP_KEYS: &str = "learner.head_step or learner.step";

/// AdamW's decays of its two moments.
const BETAS: [f32; 2] = [0.9, 0.995];
const WEIGHT_DECAY: f64 = 0.02;
/// The step size rises from zero over this many steps, while the moments are still rough.
const WARMUP_STEPS: f64 = 100.0;
/// The table has far more weights than the net and would soon fit the noise, so it sees a position only this often.
const TABLE_USES: f64 = 2.0;

/// A table from another model starts as if each weight had seen a thousand usual errors, in units of the
/// net's gain. Otherwise the first steps, which are the largest, would undo what it knows.
const INHERITED_SQUARES: f32 = 100.0;

/// Where a symmetry takes each bit of input, and each action.
pub(super) struct Image {
    pub bits: Vec<u32>,
    pub actions: Vec<Action>,
}

pub(super) struct NnueLearner {
    config: LearnerConfig,
    seed: u64,
    plan: Plan,
    is_logit: bool,
    layout: Layout,
    parts: Arc<[u32]>,
    images: Vec<Image>,
    mirrors: Arc<Folding>,
    level: Level,
    parameters: Parameters,
    moments: [Parameters; 2],
    table: Vec<SparseTable<1>>,
    gradients: Vec<Gradient>,
    steps: u64,
}

/// An example for the table, with the net's output for it.
struct Residual<'a> {
    stage: usize,
    features: &'a [Feature],
    net: f32,
    target: f32,
}

impl NnueLearner {
    pub fn new(
        shape: &Shape,
        parts: &Arc<[u32]>,
        images: Vec<Image>,
        mirrors: &Arc<Folding>,
        (plan, unit): (Plan, Unit),
        config: &Config,
    ) -> Result<Self> {
        let (layout, shards) = (Layout::new(shape), config.learner.batch.div_ceil(SHARD));
        if layout.chunks() * CHUNK * (3 + shards) > MOST_NUMBERS {
            return Err(Error::input(
                "the net's gradients would not fit in 1 GB; lower `learner.batch` or `model.width`",
            ));
        }
        let zeros = Parameters(vec![ZERO; layout.chunks()]);
        Ok(Self {
            config: config.learner.clone(),
            seed: config.seed,
            is_logit: unit == Unit::Logit,
            parts: parts.clone(),
            mirrors: mirrors.clone(),
            level: Level::best(),
            parameters: Parameters::untrained(&layout, &mut Random::derived(config.seed, Stream::Learner, 0)),
            moments: [zeros.clone(), zeros],
            table: (0..shape.table_size[0]).map(|_| SparseTable::new(shape.table_size[1])).collect(),
            gradients: (0..shards).map(|_| Gradient::new(&layout)).collect(),
            steps: 0,
            plan,
            layout,
            images,
        })
    }

    /// The gradient of half the squared error by the output, and for a logit that of the cross-entropy.
    #[inline(always)]
    fn error(is_logit: bool, output: f32, target: f32) -> f32 {
        (if is_logit { simd::tanh(output) } else { output }) - target
    }

    /// Adds the gradient of `count` uniform examples, each under a uniform symmetry.
    #[inline(always)]
    fn shard<'a>(
        &self,
        replay: &'a ReplayBuffer,
        count: usize,
        random: &mut Random,
        gradient: &mut Gradient,
    ) -> (Losses, Vec<Residual<'a>>) {
        let (shape, first_byte) = (&self.layout.shape, self.mirrors.len());
        let (mut pass, mut losses, mut residuals) = (Pass::default(), Losses::default(), Vec::new());
        // Reading all the examples first lets their cache misses overlap.
        let drawn = (0..count).map(|_| replay.draw(random)).map(|(part, index)| (part, index, &part.values[index]));
        let drawn: Vec<_> =
            drawn.map(|(part, index, value)| (part, index, value, value.features.of(&part.features))).collect();
        std::hint::black_box(
            drawn.iter().flat_map(|drawn| drawn.3.iter().step_by(16)).fold(0, |sum, feature| sum ^ feature.count()),
        );
        for (part, index, value, all) in drawn {
            let image = &self.images[random.below(self.images.len())];
            let (features, bytes) = all.split_at(all.partition_point(|feature| feature.index() < first_byte));
            pass.rows.clear();
            for byte in bytes {
                let bits = &image.bits[8 * byte.index().saturating_sub(first_byte)..];
                pass.rows.extend(ones(byte.count().into()).map(|bit| Feature::new(bits[bit] as usize)));
            }
            if shape.features > 0 {
                pass.rows.extend(
                    features
                        .iter()
                        .map(|feature| Feature::times(self.layout.features.start + feature.index(), feature.count())),
                );
            }
            pass.moves.clear();
            pass.moves.extend(part.actions(index).map(|(action, target)| (image.actions[action].into(), target)));
            pass.stage = value.stage % shape.design.stages;

            let stage = value.stage / shape.design.stages;
            let table = self.table.get(stage).map_or(0.0, |table| table.sum(features)[0]);
            let net = shape.gain * pass.forward(&self.parameters, &self.layout);
            let error = Self::error(self.is_logit, table + net, value.target);
            let prior_loss = pass.backward(
                &self.parameters,
                &self.layout,
                &self.parts,
                [error / shape.gain, self.config.prior_step as f32],
                gradient,
            );
            losses[0] = (losses[0].0 + f64::from(error * error), losses[0].1 + 1);
            losses[1] = (losses[1].0 + f64::from(prior_loss), losses[1].1 + usize::from(pass.moves.len() > 1));
            residuals.push(Residual { stage, features, net, target: value.target });
        }
        gradient.touched[self.layout.rest.clone()].fill(true);
        residuals.truncate((count as f64 * TABLE_USES / (1.0 + self.config.reuse)).ceil() as usize);
        (losses, residuals)
    }

    /// Moves each row that has a gradient, and clears the gradients.
    fn adamw(&mut self, gradients: &mut [Gradient], size: f64) {
        let length = self.layout.length;
        let correction = (1.0 - f64::from(BETAS[1]).powf(self.steps as f64)).sqrt();
        let (keep, size) =
            ((1.0 - size * self.config.weight_decay.unwrap_or(WEIGHT_DECAY)) as f32, (size * correction) as f32);
        let mut pieces: Vec<Vec<_>> = self.parameters.0.chunks(ROWS_IN_A_PIECE * length).map(|_| Vec::new()).collect();
        for Gradient { sums, touched } in gradients {
            let own = sums.0.chunks_mut(ROWS_IN_A_PIECE * length).zip(touched.chunks_mut(ROWS_IN_A_PIECE));
            pieces.iter_mut().zip(own).for_each(|(piece, own)| piece.push(own));
        }
        let [first, second] = &mut self.moments;
        let [weights, first, second] =
            [&mut self.parameters, first, second].map(|all| all.0.par_chunks_mut(ROWS_IN_A_PIECE * length));
        (weights, first, second, pieces).into_par_iter().for_each(|(weights, first, second, mut shards)| {
            with_simd!(self.level, |_| {
                for at in 0..weights.len() {
                    let (mut sum, mut is_touched) = ([ZERO], false);
                    for (sums, _) in shards.iter_mut().filter(|(_, touched)| touched[at / length]) {
                        add(&mut sum, 1.0, &[std::mem::replace(&mut sums[at], ZERO)]);
                        is_touched = true;
                    }
                    if is_touched {
                        descend([&mut weights[at], &mut first[at], &mut second[at]], &sum[0], size, keep);
                    }
                }
                shards.iter_mut().for_each(|(_, touched)| touched.fill(false));
            });
        });
    }
}

#[inline(always)]
fn descend([weights, first, second]: [&mut Chunk; 3], gradient: &Chunk, size: f32, keep: f32) {
    /// Keeps the moments of a unit that never fires from decaying into subnormal numbers, which are very slow.
    const FLOOR: f32 = 1e-12;
    let (mut new, mut mean, mut square) = (weights.0, first.0, second.0);
    for (lane, &slope) in gradient.0.iter().enumerate() {
        mean[lane] = BETAS[0] * mean[lane] + (1.0 - BETAS[0]) * slope + FLOOR;
        square[lane] = BETAS[1] * square[lane] + (1.0 - BETAS[1]) * slope * slope + FLOOR;
        new[lane] = keep * new[lane] - size * mean[lane] / square[lane].sqrt();
    }
    (weights.0, first.0, second.0) = (new, mean, square);
}

impl Learner for NnueLearner {
    fn steps_for(&self, examples: usize) -> u64 {
        self.config.batches(examples)
    }

    fn step(&mut self, replay: &ReplayBuffer, spent: f64) -> Result<Losses> {
        let (mut gradients, first_shard) =
            (std::mem::take(&mut self.gradients), self.steps * self.config.batch.div_ceil(SHARD) as u64);
        let shard = |(at, gradient): (usize, &mut Gradient)| {
            // Each shard has a generator of its own, so there is no random state to save.
            let mut random = Random::derived(self.seed, Stream::Batches, first_shard + at as u64);
            let count = SHARD.min(self.config.batch - at * SHARD);
            with_simd!(self.level, |_| self.shard(replay, count, &mut random, gradient))
        };
        let (losses, residuals): (Vec<Losses>, Vec<_>) = gradients.par_iter_mut().enumerate().map(shard).unzip();
        let losses = [0, 1].map(|kind| {
            losses.iter().fold((0.0, 0), |(sum, count), shard| (sum + shard[kind].0, count + shard[kind].1))
        });
        if !(losses[0].0 + losses[1].0).is_finite() {
            return Err(diverged(STEP_KEYS));
        }
        self.steps += 1;
        let annealing = self.config.annealing(spent);
        let rule = Rule::new(self.config.optimiser, self.config.step * annealing, self.config.memory);
        let size = self.config.head_step * annealing * (self.steps as f64 / WARMUP_STEPS).min(1.0);
        let (mut table, is_logit) = (std::mem::take(&mut self.table), self.is_logit);
        let step_table = |(stage, table): (usize, &mut SparseTable<1>)| {
            for &Residual { features, net, target, .. } in
                residuals.iter().flatten().filter(|residual| residual.stage == stage)
            {
                table.descend(features, Self::error(is_logit, table.sum(features)[0] + net, target), rule);
            }
        };
        rayon::join(|| table.par_iter_mut().enumerate().for_each(step_table), || self.adamw(&mut gradients, size));
        (self.table, self.gradients) = (table, gradients);
        Ok(losses)
    }

    fn freeze(&mut self, _: bool) -> Result<Body> {
        let table: Option<_> = self.table.par_iter().map(|table| table.quantise(&self.mirrors)).collect();
        let net = table.and_then(|table| self.parameters.quantise(&self.layout, &self.mirrors.indices, table));
        Ok(Body::Nnue(Arc::new(net.ok_or_else(|| diverged(STEP_KEYS))?)))
    }

    fn visit_weights(&mut self, visit: &mut dyn FnMut(&mut [f32])) {
        self.parameters.0.iter_mut().for_each(|chunk| visit(&mut chunk.0));
        self.table.iter_mut().for_each(|table| table.visit_weights(visit));
    }

    /// A pattern model with no dense head gives the table alone.
    fn start_from(&mut self, model: &Model) -> Result<()> {
        let (shape, plan) = (&self.layout.shape, &model.info().plan);
        let table: Option<Vec<_>> = match model.body() {
            Body::Nnue(net) if net.shape == *shape => Some(net.table.iter().collect()),
            Body::Pattern(weights) if shape.design.table && !shape.design.has(Input::Tuples) => {
                Some(weights.stages.iter().map(|stage| &stage.table).collect())
            }
            _ => None,
        };
        let same_plan = (plan.stages, &plan.tuples) == (self.plan.stages, &self.plan.tuples);
        let Some(table) =
            table.filter(|table| same_plan && table.iter().all(|stage| stage.weights.len() == shape.table_size[1]))
        else {
            return Err(Error::input(
                "its net or its table is not this run's; use the `[model]` of its own config, which `plyground inspect` shows",
            ));
        };
        for (ours, theirs) in self.table.iter_mut().zip(table) {
            ours.start_from(theirs);
            let learned = ours.entries.iter_mut().filter(|entry| entry.weights != [0.0]);
            learned.for_each(|entry| entry.squares = [INHERITED_SQUARES * shape.gain * shape.gain]);
        }
        if let Body::Nnue(net) = model.body() {
            self.parameters = Parameters::of(net, &self.layout);
        }
        Ok(())
    }

    fn limits(&self) -> Limits {
        let shape = &self.layout.shape;
        let (stages, features) =
            (shape.design.stages * shape.table_size[0].max(1), self.mirrors.len() + shape.bits() / 8);
        Limits { stages, features, move_features: shape.actions, paired: true }
    }

    fn save(&self, state: &mut Saver<'_>) -> Result<()> {
        state.put_value("adamw.steps", &self.steps);
        for (name, numbers) in STORED.into_iter().zip([&self.parameters, &self.moments[0], &self.moments[1]]) {
            state.put(name, numbers.numbers());
        }
        self.table.iter().enumerate().for_each(|(stage, table)| table.save(&format!("value.{stage}"), state));
        Ok(())
    }

    fn restore(&mut self, state: &State) -> Result<()> {
        self.steps = state.value("adamw.steps")?;
        let [first, second] = &mut self.moments;
        for (name, numbers) in STORED.into_iter().zip([&mut self.parameters, first, second]) {
            numbers.set(0, state.get_exactly(name, self.layout.chunks() * CHUNK)?);
        }
        self.table.iter_mut().enumerate().try_for_each(|(stage, table)| table.restore(&format!("value.{stage}"), state))
    }
}

/// The names of the weights and of the two moments in a checkpoint.
const STORED: [&str; 3] = ["net.parameters", "adamw.first", "adamw.second"];
