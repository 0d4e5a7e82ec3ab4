//! From examples to weights: the loss, and AdamW on batches from the replay buffer.

use std::sync::Arc;

use burn_tensor::activation::log_softmax;
use burn_tensor::{Device, Tensor};
use rayon::prelude::*;

use super::network::{Convolutions, Network, device_of, flat, floats};
use crate::Result;
use crate::game::{Random, Stream, Symmetry};
use crate::model::resnet::{Net, ResnetShape};
use crate::model::{Body, Model};
use crate::train::adam::Adam;
use crate::train::config::{Config, LearnerConfig, Processor};
use crate::train::examples::{Examples, Limits};
use crate::train::kind::{Learner, Losses, diverged};
use crate::train::packed::Batch;
use crate::train::replay::ReplayBuffer;
use crate::train::state::{Saver, State};

const WEIGHT_DECAY: f64 = 0.01;
/// AdamW's decays of its two moments, and what it adds to the root of the second.
const DECAYS: [f32; 2] = [0.9, 0.99];
const EPSILON: f64 = 1e-8;
/// The step size rises from zero over this many steps, while AdamW's moments are still rough.
const WARMUP_STEPS: f64 = 30.0;
/// On the CPU a batch is split into parts of at most about this many cells, which stay in the
/// cache and go to different threads. The split depends on no thread count, so neither do the sums.
const CELLS_IN_A_PART: usize = 1200;
/// The most parts whose gradients are held at once.
const PARTS_AT_ONCE: usize = 16;
/// Added to an illegal action's logit, this leaves it no share of the softmax.
const ILLEGAL: f32 = -1e9;
/// Each block and each head starts at this share of He initialisation, so that the untrained net is
/// close to its stem and its outputs are near zero.
const INITIAL_GAIN: f32 = 0.1;

pub(super) struct ResnetLearner {
    config: LearnerConfig,
    seed: u64,
    shape: ResnetShape,
    symmetries: Vec<Symmetry>,
    processor: Processor,
    device: Device,
    /// See [`Net::points_scale`].
    points_scale: Option<f32>,
    parameters: Vec<f32>,
    moments: [Vec<f32>; 2],
    steps: u64,
}

/// One part's share of the batch's mean gradient and mean losses.
struct Part {
    gradient: Tensor<1>,
    value_loss: f64,
    prior_loss: f64,
}

impl ResnetLearner {
    pub fn new(
        shape: ResnetShape,
        symmetries: Vec<Symmetry>,
        points_scale: Option<f32>,
        config: &Config,
    ) -> Result<Self> {
        let processor = config.learner.device.unwrap_or_default();
        let device = device_of(processor)?;
        keep_freed_memory();
        Ok(Self {
            parameters: untrained(&shape, &mut Random::derived(config.seed, Stream::Learner, 0)),
            moments: [(); 2].map(|()| vec![0.0; shape.parameters()]),
            steps: 0,
            config: config.learner.clone(),
            seed: config.seed,
            shape,
            symmetries,
            processor,
            device,
            points_scale,
        })
    }

    fn batch(&self, picks: &[(&Examples, usize, &Symmetry)]) -> Part {
        let parts = match self.processor {
            Processor::Cpu => (picks.len() * self.shape.cells()).div_ceil(CELLS_IN_A_PART).next_power_of_two(),
            Processor::Gpu => 1,
        };
        let (network, size) = (
            Network::new(
                self.shape,
                &flat(self.parameters.clone(), &self.device),
                Convolutions::fastest_on(self.processor),
            ),
            picks.len().div_ceil(parts),
        );
        let part = |picks: &[(&Examples, usize, &Symmetry)]| {
            let mut batch = Batch::default();
            picks.iter().for_each(|&(examples, index, symmetry)| batch.add(examples, index, symmetry));
            self.part(&network.tracked(), batch)
        };
        let parts =
            picks.chunks(size * PARTS_AT_ONCE).flat_map(|some| some.par_chunks(size).map(part).collect::<Vec<_>>());
        let add = |sum: Part, part: Part| Part {
            gradient: sum.gradient + part.gradient,
            value_loss: sum.value_loss + part.value_loss,
            prior_loss: sum.prior_loss + part.prior_loss,
        };
        parts.reduce(add).expect("a batch is not empty")
    }

    fn part(&self, network: &Network, batch: Batch) -> Part {
        let (count, share) = (batch.values.len(), 1.0 / self.config.batch as f64);
        let (outputs, logits) = network.forward(batch.observations);

        // The error is the output's gradient under both losses: with two players the cross-entropy
        // of the result, and with one half the squared error of the points' asinh.
        let (guesses, targets) = match self.points_scale {
            None => (outputs.clone().tanh(), batch.values),
            Some(scale) => (outputs.clone(), batch.values.iter().map(|points| (points / scale).asinh()).collect()),
        };
        let errors = (guesses - network.tensor(targets, [count, 1])).detach();

        let shape = [count, self.shape.actions];
        let bars = network.tensor(batch.masks.iter().map(|&legal| if legal { 0.0 } else { ILLEGAL }).collect(), shape);
        let prior_loss = -(log_softmax(logits + bars, 1) * network.tensor(batch.policies, shape)).sum();

        let loss = ((errors.clone() * outputs).sum() + prior_loss.clone()) * share;
        Part {
            gradient: network.gradient(&loss.backward()),
            value_loss: share * f64::from(floats(errors.square().sum())[0]),
            prior_loss: share * f64::from(floats(prior_loss)[0]),
        }
    }
}

impl Learner for ResnetLearner {
    fn steps_for(&self, examples: usize) -> u64 {
        self.config.batches(examples)
    }

    /// One batch of uniform positions from the buffer, each with a uniform symmetry.
    fn step(&mut self, replay: &ReplayBuffer, spent: f64) -> Result<Losses> {
        // Each step has a generator of its own, so there is no random state to save.
        let mut random = Random::derived(self.seed, Stream::Batches, self.steps);
        let pick = |_| {
            let (examples, index) = replay.draw(&mut random);
            (examples, index, &self.symmetries[random.below(self.symmetries.len())])
        };
        let Part { gradient, value_loss, prior_loss } =
            self.batch(&(0..self.config.batch).map(pick).collect::<Vec<_>>());
        if !(value_loss + prior_loss).is_finite() {
            return Err(diverged("learner.head_step"));
        }
        self.steps += 1;
        let size = self.config.head_step * (self.steps as f64 / WARMUP_STEPS).min(1.0) * self.config.annealing(spent);
        let adam = Adam::new(self.steps, size, DECAYS, EPSILON, self.config.weight_decay.unwrap_or(WEIGHT_DECAY));
        adam.descend_all(&mut self.parameters, &mut self.moments, &floats(gradient));
        Ok([(value_loss, 1), (prior_loss, 1)])
    }

    fn freeze(&mut self, _: bool) -> Result<Body> {
        let parameters = Some(self.parameters.clone()).filter(|parameters| Net::is_sound(parameters));
        let parameters = parameters.ok_or_else(|| diverged("learner.head_step"))?;
        Ok(Body::Resnet(Arc::new(Net::new(self.shape, parameters, self.points_scale))))
    }

    fn visit_weights(&mut self, visit: &mut dyn FnMut(&mut [f32])) {
        visit(&mut self.parameters);
    }

    fn start_from(&mut self, model: &Model) -> bool {
        let Body::Resnet(net) = model.body() else { return false };
        if net.shape == self.shape {
            (self.parameters, self.points_scale) = (net.parameters.clone(), net.points_scale);
        }
        net.shape == self.shape
    }

    fn limits(&self) -> Limits {
        let (inputs, actions) = (self.shape.inputs(), self.shape.actions);
        Limits { stages: 1, features: (inputs + actions).div_ceil(8), move_features: actions, paired: true }
    }

    fn save(&self, state: &mut Saver<'_>) -> Result<()> {
        state.put("net.parameters", self.parameters.iter().copied());
        state.put("net.points_scale", self.points_scale);
        state.put_value("adamw.steps", &self.steps);
        state.put("adamw.first", self.moments[0].iter().copied());
        state.put("adamw.second", self.moments[1].iter().copied());
        Ok(())
    }

    fn restore(&mut self, state: &State) -> Result<()> {
        let numbers = |name: &str| state.get_exactly(name, self.shape.parameters());
        self.parameters = numbers("net.parameters")?;
        self.points_scale = state.get_exactly("net.points_scale", self.points_scale.iter().len())?.pop();
        // A checkpoint from before the first step may have no moments.
        if state.has("adamw.steps") {
            self.steps = state.value("adamw.steps")?;
            self.moments = [numbers("adamw.first")?, numbers("adamw.second")?];
        }
        Ok(())
    }
}

/// Uniform weights by He's rule, and zero biases.
fn untrained(shape: &ResnetShape, random: &mut Random) -> Vec<f32> {
    let mut parameters = vec![0.0; shape.parameters()];
    for layer in shape.layers() {
        let full_gain = ["stem", "first", "hidden"].iter().any(|name| layer.name.ends_with(name));
        let spread =
            (6.0 / (layer.weight.len() / layer.bias.len()) as f32).sqrt() * if full_gain { 1.0 } else { INITIAL_GAIN };
        parameters[layer.weight].fill_with(|| spread * (2.0 * random.unit() - 1.0));
    }
    parameters
}

/// burn allocates every tensor afresh. glibc would hand that memory back after each step and fault
/// it in again, which takes half of the time; but it keeps twice the largest block that it has
/// seen freed, up to 32 MiB. The block is never touched, so elsewhere this costs nothing.
fn keep_freed_memory() {
    drop(std::hint::black_box(Vec::<u8>::with_capacity(30 << 20)));
}
