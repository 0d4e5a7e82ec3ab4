//! Learning a net by AdamW, with the tables beside it.
//!
//! A batch is cut into shards of a fixed size, whose gradients are found in parallel and added up in a
//! fixed order. So every core works, and the weights do not depend on how many there are.

#[cfg(test)]
mod against_burn;
mod floats;

use std::sync::Arc;

use rayon::prelude::*;

use crate::bits::ones;
use crate::game::{Action, Feature, Random, Stream, Unit};
use crate::learner::{Example, StageLearner, error};
use crate::mirrors::Folding;
use crate::model::sparse::{NetShape, Nnue};
use crate::simd::{Level, with_simd};
use crate::table::Rule;
use crate::train::adam::Adam;
use crate::train::config::{Config, LearnerConfig};
use crate::train::kind::{Losses, SHARD};
use crate::train::replay::ReplayBuffer;
use crate::train::state::{Saver, State};
use crate::{Error, Result};
use floats::{CHUNK, Gradient, Layout, Parameters, Pass, ZERO, add};

/// The optimiser's work is shared out in pieces of this many rows.
const ROWS_IN_A_PIECE: usize = 64;
/// The most numbers in the weights, the optimiser and the shards' gradients together: 1 GB.
const MOST_NUMBERS: usize = 1 << 28;

/// AdamW's decays of its two moments.
const BETAS: [f32; 2] = [0.9, 0.995];
const WEIGHT_DECAY: f64 = 0.02;
/// The step size rises from zero over this many steps, while the moments are still rough.
const WARMUP_STEPS: f64 = 100.0;
/// The table has far more weights than the net and would soon fit the noise, so it sees a position only this often.
const TABLE_USES: f64 = 2.0;

/// The names of the weights and of the two moments in a checkpoint.
const STORED: [&str; 3] = ["net.parameters", "adamw.first", "adamw.second"];

/// Where a symmetry takes each bit of input, and each action.
pub(crate) struct Image {
    pub bits: Vec<u32>,
    pub actions: Vec<Action>,
}

pub(crate) struct NetLearner {
    config: LearnerConfig,
    seed: u64,
    unit: Unit,
    layout: Layout,
    parts: Arc<[u32]>,
    images: Vec<Image>,
    /// An example's features from this index on are bytes of bits.
    first_byte: usize,
    level: Level,
    parameters: Parameters,
    moments: [Parameters; 2],
    gradients: Vec<Gradient>,
    steps: u64,
}

impl NetLearner {
    pub fn check_size(shape: &NetShape, config: &Config) -> Result<()> {
        if Layout::new(shape).chunks() * CHUNK * (3 + config.learner.batch.div_ceil(SHARD)) <= MOST_NUMBERS {
            return Ok(());
        }
        Err(Error::input("the net's gradients would not fit in 1 GB; lower `learner.batch` or `model.width`"))
    }

    pub fn new(
        shape: &NetShape,
        parts: &Arc<[u32]>,
        images: Vec<Image>,
        first_byte: usize,
        unit: Unit,
        config: &Config,
    ) -> Self {
        let layout = Layout::new(shape);
        let zeros = Parameters(vec![ZERO; layout.chunks()]);
        Self {
            config: config.learner.clone(),
            seed: config.seed,
            parts: parts.clone(),
            level: Level::best(),
            parameters: Parameters::untrained(&layout, &mut Random::derived(config.seed, Stream::Learner, 0)),
            moments: [zeros.clone(), zeros],
            gradients: (0..config.learner.batch.div_ceil(SHARD)).map(|_| Gradient::new(&layout)).collect(),
            steps: 0,
            unit,
            layout,
            images,
            first_byte,
        }
    }

    /// Adds the gradient of `count` uniform examples, each under a uniform symmetry. Returns the examples for the
    /// tables too, with their stages.
    #[inline(always)]
    fn shard<'a>(
        &self,
        tables: &[Box<dyn StageLearner>],
        replay: &'a ReplayBuffer,
        count: usize,
        random: &mut Random,
        gradient: &mut Gradient,
    ) -> (Losses, Vec<(usize, Example<'a>)>) {
        let (shape, first_byte) = (&self.layout.shape, self.first_byte);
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
            let table = tables.get(stage).map_or(0.0, |table| table.output(features));
            let net = shape.gain * pass.forward(&self.parameters, &self.layout);
            let error = error(table + net, value.target, self.unit);
            let prior_loss = pass.backward(
                &self.parameters,
                &self.layout,
                &self.parts,
                [error / shape.gain, self.config.prior_step as f32],
                gradient,
            );
            losses[0] = (losses[0].0 + f64::from(error * error), losses[0].1 + 1);
            losses[1] = (losses[1].0 + f64::from(prior_loss), losses[1].1 + usize::from(pass.moves.len() > 1));
            residuals.push((stage, Example { net, ..Example::new(features, value.target) }));
        }
        gradient.touched[self.layout.rest.clone()].fill(true);
        residuals.truncate((count as f64 * TABLE_USES / (1.0 + self.config.reuse)).ceil() as usize);
        (losses, residuals)
    }

    /// Moves each row that has a gradient, and clears the gradients.
    fn adamw(&mut self, gradients: &mut [Gradient], size: f64) {
        let length = self.layout.length;
        let adam = Adam::new(self.steps, size, BETAS, 0.0, self.config.weight_decay.unwrap_or(WEIGHT_DECAY));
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
                        adam.descend([&mut weights[at].0, &mut first[at].0, &mut second[at].0], &sum[0].0);
                    }
                }
                shards.iter_mut().for_each(|(_, touched)| touched.fill(false));
            });
        });
    }

    /// Takes a step on one batch, and so do `tables`.
    pub fn step(&mut self, tables: &mut [Box<dyn StageLearner>], replay: &ReplayBuffer, annealing: f64) -> Losses {
        let (mut gradients, first_shard) =
            (std::mem::take(&mut self.gradients), self.steps * self.config.batch.div_ceil(SHARD) as u64);
        let shard = |(at, gradient): (usize, &mut Gradient)| {
            // Each shard has a generator of its own, so there is no random state to save.
            let mut random = Random::derived(self.seed, Stream::Batches, first_shard + at as u64);
            let count = SHARD.min(self.config.batch - at * SHARD);
            with_simd!(self.level, |_| self.shard(tables, replay, count, &mut random, gradient))
        };
        let (losses, residuals): (Vec<Losses>, Vec<_>) = gradients.par_iter_mut().enumerate().map(shard).unzip();
        self.steps += 1;
        let rule = Rule::new(self.config.optimiser, self.config.step * annealing, self.config.memory);
        let size = self.config.head_step * annealing * (self.steps as f64 / WARMUP_STEPS).min(1.0);
        let step_table = |(stage, table): (usize, &mut Box<dyn StageLearner>)| {
            let own = residuals.iter().flatten().filter(|residual| residual.0 == stage);
            table.learn(&own.map(|residual| residual.1).collect::<Vec<_>>(), rule, 0.0);
        };
        rayon::join(|| tables.par_iter_mut().enumerate().for_each(step_table), || self.adamw(&mut gradients, size));
        self.gradients = gradients;
        [0, 1].map(|kind| {
            losses.iter().fold((0.0, 0), |(sum, count), shard| (sum + shard[kind].0, count + shard[kind].1))
        })
    }

    pub fn shape(&self) -> &NetShape {
        &self.layout.shape
    }

    /// `None` if the weights have diverged.
    pub fn quantise(&self, mirrors: &Folding) -> Option<Nnue> {
        self.parameters.quantise(&self.layout, &mirrors.indices)
    }

    pub fn visit_weights(&mut self, visit: &mut dyn FnMut(&mut [f32])) {
        self.parameters.0.iter_mut().for_each(|chunk| visit(&mut chunk.0));
    }

    /// Takes the weights of a net of the same shape, and says whether it is one.
    pub fn start_from(&mut self, net: &Nnue) -> bool {
        let fits = net.shape == self.layout.shape;
        if fits {
            self.parameters = Parameters::of(net, &self.layout);
        }
        fits
    }

    pub fn save(&self, state: &mut Saver<'_>) {
        state.put_value("adamw.steps", &self.steps);
        for (name, numbers) in STORED.into_iter().zip([&self.parameters, &self.moments[0], &self.moments[1]]) {
            state.put(name, numbers.numbers());
        }
    }

    pub fn restore(&mut self, state: &State) -> Result<()> {
        self.steps = state.value("adamw.steps")?;
        let [first, second] = &mut self.moments;
        for (name, numbers) in STORED.into_iter().zip([&mut self.parameters, first, second]) {
            numbers.set(0, state.get_exactly(name, self.layout.chunks() * CHUNK)?);
        }
        Ok(())
    }
}
