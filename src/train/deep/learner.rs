//! From examples to weights: the loss, and AdamW on batches from the replay buffer.

use std::collections::VecDeque;

use burn::optim::{AdamW, AdamWConfig, AdamWState, AdaptiveMomentumState, Optimizer};
use burn::tensor::activation::log_softmax;
use burn::tensor::{Device, Tensor, TensorData};
use rayon::prelude::*;

use super::examples::{Batch, Examples};
use super::network::{Convolutions, Network, floats};
use super::settings::{self, Processor};
use crate::game::{Random, Stream, Symmetry};
use crate::model::resnet::{Net, Shape};
use crate::train::config::{Config, LearnerConfig};
use crate::train::state::{Saver, State, unfit};
use crate::{Error, Result};

/// The step size rises from zero over this many steps, while AdamW's moments are still rough.
const RISING_STEPS: f64 = 30.0;
/// On the CPU a batch is split into parts of at most about this many cells, which stay in the
/// cache and go to different threads. The split depends on no thread count, so neither do the sums.
const CELLS_IN_A_PART: usize = 1200;
/// The most parts whose gradients are held at once.
const PARTS_AT_ONCE: usize = 16;
/// Added to an illegal action's logit, this leaves it no share of the softmax.
const ILLEGAL: f32 = -1e9;
/// Each block and each head starts out this much quieter than He's rule would have it, so that the
/// untrained net is close to its stem and has no strong opinions.
const QUIET_START: f32 = 0.1;

pub(super) struct Learner {
    config: LearnerConfig,
    seed: u64,
    shape: Shape,
    symmetries: Vec<Symmetry>,
    processor: Processor,
    device: Device,
    /// See [`Net::points_scale`].
    points_scale: Option<f32>,
    parameters: Tensor<1>,
    optimiser: AdamW,
    moments: Option<AdamWState<1>>,
    /// The last rounds' examples, newest first.
    replay: VecDeque<Examples>,
    /// The steps that the newest examples still pay for.
    pub steps_due: u64,
    /// The sums of the steps' mean value losses and prior losses, and how many, since last taken.
    pub losses: (f64, f64, u64),
}

/// One part's share of the batch's mean gradient and mean losses.
struct Part {
    gradient: Tensor<1>,
    value_loss: f64,
    prior_loss: f64,
}

impl Learner {
    pub fn new(shape: Shape, symmetries: Vec<Symmetry>, points_scale: Option<f32>, config: &Config) -> Result<Self> {
        let processor = config.learner.device.unwrap_or_default();
        let device = processor.device()?;
        let weight_decay = config.learner.weight_decay.unwrap_or(settings::WEIGHT_DECAY) as f32;
        keep_freed_memory();
        Ok(Self {
            parameters: flat(untrained(&shape, &mut Random::derived(config.seed, Stream::Learner, 0)), &device),
            optimiser: AdamWConfig::new().with_beta_2(0.99).with_epsilon(1e-8).with_weight_decay(weight_decay).build(),
            config: config.learner.clone(),
            seed: config.seed,
            moments: None,
            replay: VecDeque::new(),
            steps_due: 0,
            losses: Default::default(),
            shape,
            symmetries,
            processor,
            device,
            points_scale,
        })
    }

    /// Takes a round's examples into the replay buffer.
    pub fn add(&mut self, examples: Examples) {
        self.steps_due = (examples.len() as f64 * (1.0 + self.config.reuse) / self.config.batch as f64).ceil() as u64;
        self.replay.truncate(self.config.replay - 1);
        self.replay.push_front(examples);
    }

    /// Takes one of the steps that are due, when this share of the budget is spent.
    pub fn step(&mut self, spent: f64) -> Result<()> {
        let taken = self.moments.as_ref().map_or(0, |moments| moments.momentum.time);
        // Each step has a generator of its own, so there is no random state to save.
        let picks = self.draw(&mut Random::derived(self.seed, Stream::Batches, taken as u64));
        let Part { gradient, value_loss, prior_loss } = self.batch(&picks);
        if !(value_loss + prior_loss).is_finite() {
            return Err(diverged());
        }
        let rising = ((taken + 1) as f64 / RISING_STEPS).min(1.0);
        let size = self.config.head_step * rising * (1.0 - (1.0 - self.config.final_step) * spent);
        (self.parameters, self.moments) =
            self.optimiser.step(size, self.parameters.clone(), gradient, self.moments.take());
        self.losses = (self.losses.0 + value_loss, self.losses.1 + prior_loss, self.losses.2 + 1);
        self.steps_due -= 1;
        Ok(())
    }

    /// A batch of uniform positions from the buffer, each with a uniform symmetry.
    fn draw(&self, random: &mut Random) -> Vec<(&Examples, usize, &Symmetry)> {
        let starts = self.replay.iter().scan(0, |end, round| Some(std::mem::replace(end, *end + round.len())));
        let (starts, total): (Vec<usize>, _) = (starts.collect(), self.replay.iter().map(Examples::len).sum());
        let pick = |_| {
            let position = random.below(total);
            let round = starts.partition_point(|&start| start <= position) - 1;
            (&self.replay[round], position - starts[round], &self.symmetries[random.below(self.symmetries.len())])
        };
        (0..self.config.batch).map(pick).collect()
    }

    fn batch(&self, picks: &[(&Examples, usize, &Symmetry)]) -> Part {
        let parts = match self.processor {
            Processor::Cpu => (picks.len() * self.shape.cells()).div_ceil(CELLS_IN_A_PART).next_power_of_two(),
            Processor::Gpu => 1,
        };
        let (network, size) = (self.network(), picks.len().div_ceil(parts));
        let part = |picks: &[(&Examples, usize, &Symmetry)]| {
            let mut batch = Batch::default();
            picks.iter().for_each(|&(examples, index, symmetry)| examples.spread(index, symmetry, &mut batch));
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

    pub fn network(&self) -> Network {
        let convolutions = if self.processor == Processor::Cpu { Convolutions::Gathered } else { Convolutions::Native };
        Network::new(self.shape, &self.parameters, convolutions)
    }

    /// The weights for searches and files.
    pub fn net(&self) -> Result<Net> {
        let parameters = floats(self.parameters.clone());
        if Net::is_sound(&parameters) {
            Ok(Net::new(self.shape, parameters, self.points_scale))
        } else {
            Err(diverged())
        }
    }

    pub fn start_from(&mut self, net: &Net) -> Result<()> {
        if net.shape != self.shape {
            return Err(Error::input(format!(
                "its net is not this run's; set model.channels={} and model.blocks={}",
                net.shape.channels, net.shape.blocks
            )));
        }
        (self.parameters, self.points_scale) = (flat(net.parameters.clone(), &self.device), net.points_scale);
        Ok(())
    }

    pub fn save(&self, state: &mut Saver<'_>) {
        state.put("net.parameters", floats(self.parameters.clone()));
        state.put("net.points_scale", self.points_scale);
        state.put_value("net.losses", &self.losses);
        state.put_value("net.steps_due", &self.steps_due);
        if let Some(AdamWState { momentum }) = &self.moments {
            state.put_value("adamw.steps", &momentum.time);
            state.put("adamw.first", floats(momentum.moment_1.clone()));
            state.put("adamw.second", floats(momentum.moment_2.clone()));
        }
        state.put("replay", self.replay.iter().map(|round| round.games));
        for (age, round) in self.replay.iter().enumerate() {
            round.save(&format!("replay.{age}"), state);
        }
    }

    pub fn restore(&mut self, state: &State) -> Result<()> {
        let tensor = |name: &str| Ok(flat(state.get_exactly(name, self.shape.parameters())?, &self.device));
        self.parameters = tensor("net.parameters")?;
        self.points_scale = state.get_exactly("net.points_scale", self.points_scale.iter().len())?.pop();
        (self.losses, self.steps_due) = (state.value("net.losses")?, state.value("net.steps_due")?);
        if state.has("adamw.steps") {
            let (time, moment_1, moment_2) =
                (state.value("adamw.steps")?, tensor("adamw.first")?, tensor("adamw.second")?);
            let momentum = AdaptiveMomentumState { time, moment_1, moment_2, max_moment_2: None };
            self.moments = Some(AdamWState { momentum });
        }
        for (age, games) in state.get::<u64>("replay")?.into_iter().enumerate() {
            let mut round =
                Examples::new(self.shape.inputs(), self.shape.actions).restored(&format!("replay.{age}"), state)?;
            round.games = games;
            self.replay.push_back(round);
        }
        let has_examples = self.replay.iter().any(|round| round.len() > 0);
        if self.steps_due == 0 || has_examples { Ok(()) } else { Err(unfit("replay")) }
    }
}

fn flat(numbers: Vec<f32>, device: &Device) -> Tensor<1> {
    let shape = [numbers.len()];
    Tensor::from_data(TensorData::new(numbers, shape), device)
}

/// Uniform weights by He's rule, and zero biases.
fn untrained(shape: &Shape, random: &mut Random) -> Vec<f32> {
    let mut parameters = vec![0.0; shape.parameters()];
    for layer in shape.layers() {
        let loud = ["stem", "first", "hidden"].iter().any(|name| layer.name.ends_with(name));
        let spread =
            (6.0 / (layer.weight.len() / layer.bias.len()) as f32).sqrt() * if loud { 1.0 } else { QUIET_START };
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

fn diverged() -> Error {
    Error::failed("training diverged: the loss or the weights are no longer finite; lower learner.head_step")
}
