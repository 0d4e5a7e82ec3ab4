//! Learning a value with a dense head. burn owns the head, its gradients and its optimiser, and
//! hands back the gradient of the accumulator for the sparse table below it.

use burn::module::{Module, Param};
use burn::optim::{AdamConfig, GradientsParams, ModuleOptimizer};
use burn::tensor::activation::relu;
use burn::tensor::{Device, Tensor, TensorData};

use super::learner::{Example, StageLearner};
use super::mirrors::Folding;
use super::table::{Rule, SparseTable};
use crate::game::{HIDDEN, Layout, Random, Unit};
use crate::model::pattern::{Head, Stage};
use crate::simd;

/// Initial output weights lie within ± this.
const OUTPUT_SPREAD: f32 = 0.2;
/// Every hidden unit starts switched on, so that it gets a gradient.
const HIDDEN_BIAS: f32 = 0.1;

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
    /// The gradient of each row in this batch, if it has one, and which rows do.
    gradients: Vec<Option<[f32; HIDDEN]>>,
    touched: Vec<usize>,
    /// Rows get their random start when first used, so that those never used stay zero.
    pub(super) started: Vec<bool>,
    seed: u64,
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
            output: param((0..HIDDEN).map(|_| OUTPUT_SPREAD * (2.0 * random.unit() - 1.0)).collect(), [HIDDEN, 1]),
            output_bias: param(vec![0.0], [1, 1]),
        };
        Self {
            table: SparseTable::new(layout.features),
            optimiser: AdamConfig::new().init(),
            logit: layout.unit == Unit::Logit,
            gradients: vec![None; layout.features],
            touched: Vec::new(),
            started: vec![false; layout.features],
            seed: random.bits(),
            head,
            device,
            batch,
        }
    }

    /// Steps the head. Returns the squared error, and the gradient of each accumulator.
    fn step_head(&mut self, batch: &[Example<'_>], step: f64) -> (f64, Vec<f32>) {
        let mut sums = Vec::with_capacity(batch.len() * HIDDEN);
        simd::widest(
            #[inline(always)]
            || {
                for (features, _) in batch {
                    sums.extend(self.table.sum(features));
                }
            },
        );
        let tensor = |values: Vec<f32>, width: usize| {
            Tensor::<2>::from_data(TensorData::new(values, [batch.len(), width]), &self.device)
        };
        let accumulators = tensor(sums, HIDDEN).require_grad();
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

    #[inline(always)]
    fn step_table(&mut self, batch: &[Example<'_>], by_accumulator: &[[f32; HIDDEN]], rule: Rule) {
        for ((features, _), gradient) in batch.iter().zip(by_accumulator) {
            for feature in *features {
                let row = self.gradients[feature.index()].get_or_insert_with(|| {
                    self.touched.push(feature.index());
                    [0.0; HIDDEN]
                });
                let count = f32::from(feature.count());
                *row = std::array::from_fn(|lane| row[lane] + gradient[lane] * count);
            }
        }
        for index in self.touched.drain(..) {
            let entry = &mut self.table.entries[index];
            if !std::mem::replace(&mut self.started[index], true) {
                let mut random = Random::new(self.seed ^ index as u64);
                entry.weights = std::array::from_fn(|_| rule.step * (2.0 * random.unit() - 1.0));
            }
            entry.descend(self.gradients[index].take().unwrap_or([0.0; HIDDEN]), rule);
        }
    }
}

impl StageLearner for Dense {
    fn learn(&mut self, examples: &[Example<'_>], rule: Rule, head_step: f64) -> f64 {
        let mut loss = 0.0;
        for batch in examples.chunks(self.batch) {
            let (squared_error, by_accumulator) = self.step_head(batch, head_step);
            simd::widest(
                #[inline(always)]
                || self.step_table(batch, by_accumulator.as_chunks().0, rule),
            );
            loss += squared_error;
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
