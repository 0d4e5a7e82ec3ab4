//! Learning a value with a dense head. burn owns the head, its gradients and its optimiser, and
//! hands back the gradient of the accumulator for the sparse table below it.

use burn::module::{Module, Param};
use burn::optim::{AdamConfig, GradientsParams, ModuleOptimizer};
use burn::tensor::activation::relu;
use burn::tensor::{Device, Tensor, TensorData};
use rayon::prelude::*;

use super::learner::{Example, StageLearner};
use super::mirrors::Folding;
use super::table::{Rule, SparseTable};
use crate::game::{HIDDEN, Layout, Random, Unit};
use crate::model::pattern::{Head, Stage};
use crate::simd;
use crate::train::kind::SHARD;

/// Initial output weights lie within ± this.
const OUTPUT_SPREAD: f32 = 0.2;
/// Every hidden unit starts switched on, so that it gets a gradient.
const HIDDEN_BIAS: f32 = 0.1;
/// Each shard has a gradient as large as the table.
const MOST_SHARDS: usize = 8;
/// A unit is dead if a round has this many examples for each one that switches it on, and one more.
const EXAMPLES_PER_FIRING: usize = 500;
/// A revived unit's weights lie within ± this many steps.
const REVIVED_STEPS: f32 = 0.01;

#[derive(Module, Debug)]
pub(super) struct DenseHead {
    /// `[1, HIDDEN]`.
    pub hidden_bias: Param<Tensor<2>>,
    /// `[HIDDEN, 1]`.
    pub output: Param<Tensor<2>>,
    /// `[1, 1]`.
    pub output_bias: Param<Tensor<2>>,
}

impl DenseHead {
    /// `[batch, HIDDEN]` accumulators to `[batch, 1]` outputs.
    pub fn forward(&self, accumulators: Tensor<2>) -> Tensor<2> {
        relu(accumulators + self.hidden_bias.val()).matmul(self.output.val()) + self.output_bias.val()
    }
}

pub(super) struct Dense {
    pub(super) table: SparseTable<HIDDEN>,
    pub(super) head: DenseHead,
    pub(super) optimiser: ModuleOptimizer,
    device: Device,
    logit: bool,
    batch: usize,
    /// One for each shard of a batch.
    gradients: Vec<Gradient>,
    /// How many of this round's examples have switched each unit on.
    firings: [usize; HIDDEN],
    /// Rows get their random start when first used, so that those never used stay zero.
    pub(super) started: Vec<bool>,
    seed: u64,
}

/// For each row that some examples use: its gradient, and the sum of its counts.
struct Gradient {
    rows: Vec<Option<([f32; HIDDEN], f32)>>,
    touched: Vec<usize>,
}

impl Gradient {
    /// Adds `factor × slopes` to a row's gradient.
    #[inline(always)]
    fn add(&mut self, index: usize, (factor, slopes): (f32, &[f32; HIDDEN]), count: f32) {
        if self.rows[index].is_none() {
            self.touched.push(index);
        }
        let (row, total) = self.rows[index].get_or_insert(([0.0; HIDDEN], 0.0));
        let (mut lanes, slopes) = (*row, *slopes);
        for lane in 0..HIDDEN {
            lanes[lane] += factor * slopes[lane];
        }
        (*row, *total) = (lanes, *total + count);
    }

    /// Hands over each row's index, gradient and count, and is empty afterwards.
    #[inline(always)]
    fn drain(&mut self) -> impl Iterator<Item = (usize, ([f32; HIDDEN], f32))> {
        self.touched.drain(..).filter_map(|index| Some((index, self.rows[index].take()?)))
    }
}

/// Gives a parameter new values. It keeps its id, by which the optimiser knows it.
pub(super) fn set(param: &mut Param<Tensor<2>>, values: Vec<f32>) {
    *param =
        param.clone().map(|old| Tensor::from_data(TensorData::new(values, old.dims()), &old.device()).require_grad());
}

pub(super) fn floats(tensor: Tensor<2>) -> Vec<f32> {
    tensor.into_data().try_into_vec().expect("the head is float32")
}

impl Dense {
    pub fn new(layout: &Layout, batch: usize, random: &mut Random) -> Self {
        let device = Device::flex().autodiff();
        let param = |values: Vec<f32>, shape: [usize; 2]| {
            Param::from_tensor(Tensor::from_data(TensorData::new(values, shape), &device))
        };
        let head = DenseHead {
            hidden_bias: param(vec![HIDDEN_BIAS; HIDDEN], [1, HIDDEN]),
            output: param((0..HIDDEN).map(|_| spread(random, OUTPUT_SPREAD)).collect(), [HIDDEN, 1]),
            output_bias: param(vec![0.0], [1, 1]),
        };
        Self {
            table: SparseTable::new(layout.features),
            optimiser: AdamConfig::new().init(),
            logit: layout.unit == Unit::Logit,
            gradients: (0..batch.div_ceil(SHARD).min(MOST_SHARDS))
                .map(|_| Gradient { rows: vec![None; layout.features], touched: Vec::new() })
                .collect(),
            firings: [0; HIDDEN],
            started: vec![false; layout.features],
            seed: random.bits(),
            head,
            device,
            batch,
        }
    }

    /// Steps the head. Returns the squared error, and the gradient of each accumulator.
    fn step_head(&mut self, batch: &[Example<'_>], step: f64) -> (f64, Vec<f32>) {
        let mut sums = vec![[0.0; HIDDEN]; batch.len()];
        sums.par_chunks_mut(SHARD).zip(batch.par_chunks(SHARD)).for_each(|(sums, shard)| {
            simd::widest(
                #[inline(always)]
                || {
                    for (sums, (features, _)) in sums.iter_mut().zip(shard) {
                        *sums = self.table.sum(features);
                    }
                },
            );
        });
        let biases = floats(self.head.hidden_bias.val());
        for sums in &sums {
            (0..HIDDEN).for_each(|unit| self.firings[unit] += usize::from(sums[unit] + biases[unit] > 0.0));
        }
        let tensor = |values: Vec<f32>, width: usize| {
            Tensor::<2>::from_data(TensorData::new(values, [batch.len(), width]), &self.device)
        };
        let accumulators = tensor(sums.into_flattened(), HIDDEN).require_grad();
        let outputs = self.head.forward(accumulators.clone());
        // The error is the output's gradient under both losses: half the squared error, and for a
        // logit the cross-entropy. Handing it to burn spares a graph of the loss itself.
        let error =
            |(output, (_, target)): (f32, &Example<'_>)| if self.logit { output.tanh() } else { output } - target;
        let errors: Vec<f32> = floats(outputs.clone()).into_iter().zip(batch).map(error).collect();
        let loss = errors.iter().map(|&error| f64::from(error * error)).sum();
        let gradients = (outputs * tensor(errors, 1)).sum().backward();
        let by_accumulator = floats(accumulators.grad(&gradients).expect("the accumulators require a gradient"));
        let by_parameter = GradientsParams::from_grads(gradients, &self.head);
        self.head = self.optimiser.step(step, self.head.clone(), by_parameter);
        (loss, by_accumulator)
    }

    /// The shards' gradients are found in parallel, and added up in a fixed order.
    fn step_table(&mut self, batch: &[Example<'_>], by_accumulator: &[[f32; HIDDEN]], rule: Rule) {
        let size = batch.len().div_ceil(self.gradients.len());
        let shards = (&mut self.gradients, batch.par_chunks(size), by_accumulator.par_chunks(size));
        shards.into_par_iter().for_each(|(gradient, shard, by_accumulator)| {
            simd::widest(
                #[inline(always)]
                || {
                    for ((features, _), slopes) in shard.iter().zip(by_accumulator) {
                        for feature in *features {
                            let count = f32::from(feature.count());
                            gradient.add(feature.index(), (count, slopes), count);
                        }
                    }
                },
            );
        });
        let (all, others) = self.gradients.split_first_mut().expect("a batch has a shard");
        simd::widest(
            #[inline(always)]
            || {
                for (index, (slopes, count)) in others.iter_mut().flat_map(Gradient::drain) {
                    all.add(index, (1.0, &slopes), count);
                }
                for (index, (slopes, count)) in all.drain() {
                    let (entry, rule) = (&mut self.table.entries[index], rule.for_count(count / batch.len() as f32));
                    if !std::mem::replace(&mut self.started[index], true) {
                        let mut random = Random::new(self.seed ^ index as u64);
                        entry.weights = std::array::from_fn(|_| spread(&mut random, rule.step));
                    }
                    entry.descend(slopes, rule);
                }
            },
        );
    }

    /// Starts a unit afresh. One that is never on gets no gradient, so it would never recover by itself.
    fn revive(&mut self, unit: usize, step: f32, random: &mut Random) {
        for (entry, _) in self.table.entries.iter_mut().zip(&self.started).filter(|&(_, &started)| started) {
            entry.weights[unit] = spread(random, REVIVED_STEPS * step);
            entry.squares[unit] = entry.squares.iter().sum::<f32>() / HIDDEN as f32;
        }
        let DenseHead { hidden_bias, output, .. } = &mut self.head;
        for (param, value) in [(hidden_bias, HIDDEN_BIAS), (output, spread(random, OUTPUT_SPREAD))] {
            let mut values = floats(param.val());
            values[unit] = value;
            set(param, values);
        }
    }
}

/// A uniform number within ± `most`.
fn spread(random: &mut Random, most: f32) -> f32 {
    most * (2.0 * random.unit() - 1.0)
}

impl StageLearner for Dense {
    fn learn(&mut self, examples: &[Example<'_>], rule: Rule, head_step: f64) -> f64 {
        let mut loss = 0.0;
        for batch in examples.chunks(self.batch) {
            let (squared_error, by_accumulator) = self.step_head(batch, head_step);
            self.step_table(batch, by_accumulator.as_chunks().0, rule);
            loss += squared_error;
        }
        // Seeded by the loss, it leaves no random state to save.
        let mut random = Random::new(self.seed ^ f64::to_bits(loss));
        for (unit, firings) in std::mem::take(&mut self.firings).into_iter().enumerate() {
            if (firings + 1) * EXAMPLES_PER_FIRING <= examples.len() {
                self.revive(unit, rule.step, &mut random);
            }
        }
        loss
    }

    fn quantise(&self, mirrors: &Folding) -> Option<Stage> {
        let values = |param: &Param<Tensor<2>>| {
            Some(floats(param.val())).filter(|values| values.iter().all(|value| value.is_finite()))
        };
        let head = Head {
            hidden_bias: values(&self.head.hidden_bias)?.try_into().ok()?,
            output: values(&self.head.output)?.try_into().ok()?,
            output_bias: values(&self.head.output_bias)?[0],
        };
        Some(Stage { table: self.table.quantise(mirrors)?, head: Some(head) })
    }
}
