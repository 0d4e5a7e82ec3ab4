//! The hand-written sparse updates, checked against burn's gradients of the same losses.

use burn_optim::{AdamConfig, Optimizer};
use burn_tensor::activation::{log_softmax, relu};
use burn_tensor::{Device, Tensor, TensorData};

use super::dense::Dense;
use super::learner::{Example, StageLearner};
use super::linear::Linear;
use super::mirrors::Folding;
use super::prior;
use super::table::{Rule, SparseTable};
use crate::game::{Feature, HIDDEN, NARROW, Random, Unit};
use crate::model::sparse::{Form, Head, Stage};
use crate::simd::{Level, SimdBase, i32x16, with_simd};
use crate::train::config::Optimiser;
use crate::train::examples::{Examples, MoveTarget, Span};

const FEATURES: usize = 12;
const PAST_WARMUP: u64 = 1000;

fn tensor(values: Vec<f32>, rows: usize) -> Tensor<2> {
    let cols = values.len() / rows;
    Tensor::from_data(TensorData::new(values, [rows, cols]), &Device::flex().autodiff())
}

fn floats(tensor: Tensor<2>) -> Vec<f32> {
    tensor.into_data().try_into_vec().unwrap()
}

/// The outputs of the last of some heads, from their parameters as a column.
fn forward(heads: &Tensor<2>, groups: impl Iterator<Item = Tensor<2>>) -> Tensor<2> {
    let output = |accumulators: Tensor<2>| {
        let width = accumulators.dims()[1];
        let part = |start, length| heads.clone().narrow(0, heads.dims()[0] - Head::size(width) + start, length);
        let hidden = accumulators + part(0, width).transpose();
        (
            relu(hidden.clone()).matmul(part(width, width)) + hidden.matmul(part(2 * width + 1, width)),
            part(2 * width, 1),
        )
    };
    let (sum, bias) = groups.map(output).reduce(|(first, bias), (second, _)| (first + second, bias)).unwrap();
    sum + bias
}

/// Rows below two heads, and a batch for the second.
struct Case<const WIDTH: usize> {
    dense: Dense<WIDTH>,
    lists: Vec<Vec<Feature>>,
    /// For each group.
    counts: Vec<Tensor<2>>,
    random: Random,
}

impl<const WIDTH: usize> Case<WIDTH> {
    fn new(unit: Unit, examples: usize, siblings: usize) -> Self {
        let (form, mut random) = (Form { tables: 1, heads: 2, features: FEATURES, width: WIDTH }, Random::new(2));
        let (groups, counts): (Vec<_>, _) = (0..form.groups()).map(|_| inputs(examples, &mut random)).unzip();
        let lists = (0..examples).map(|at| groups.iter().flat_map(|group| group[at].clone()).collect()).collect();
        Self { dense: Dense::new(form, unit, 1.0, (examples, siblings), &mut random), lists, counts, random }
    }

    /// Draws new rows, and returns them with the heads' parameters and the batch's outputs.
    fn randomise(&mut self) -> [Tensor<2>; 3] {
        self.dense.rows.fill_with(|| 0.4 * self.random.unit() - 0.2);
        let rows = tensor(self.dense.rows.to_vec(), FEATURES).require_grad();
        let heads = tensor(self.dense.heads.parameters.clone(), 2 * Head::size(WIDTH)).require_grad();
        let outputs = forward(&heads, self.counts.iter().map(|counts| counts.clone().matmul(rows.clone())));
        [rows, heads, outputs]
    }

    fn learn(&mut self, head_step: f64) {
        let batch: Vec<_> = self.lists.iter().map(|list| Example { head: 1, ..Example::new(list, 0.7) }).collect();
        self.dense.learn(&batch, unit_step(), head_step);
    }
}

/// Plain gradient descent with this rule moves each weight by exactly its gradient.
fn unit_step() -> Rule {
    Rule::new(Optimiser::Sgd, 1.0, 1)
}

fn weights(table: &SparseTable) -> Vec<f32> {
    table.entries.iter().map(|entry| entry.weight).collect()
}

fn randomise(table: &mut SparseTable, random: &mut Random) -> Tensor<2> {
    table.entries.iter_mut().for_each(|entry| entry.weight = 0.4 * random.unit() - 0.2);
    tensor(weights(table), FEATURES).require_grad()
}

/// Lists of features, and the same as a `[rows, FEATURES]` matrix of counts. The last feature is
/// never used.
fn inputs(rows: usize, random: &mut Random) -> (Vec<Vec<Feature>>, Tensor<2>) {
    let mut feature = |_| Feature::times(random.below(FEATURES - 1), 1 + random.below(3) as u8);
    let lists: Vec<Vec<Feature>> = (0..rows).map(|_| (0..4).map(&mut feature).collect()).collect();
    let mut counts = vec![0.0; rows * FEATURES];
    for (row, list) in lists.iter().enumerate() {
        list.iter().for_each(|feature| counts[row * FEATURES + feature.index()] += f32::from(feature.count()));
    }
    (lists, tensor(counts, rows))
}

fn value_loss(outputs: Tensor<2>, target: f32, unit: Unit) -> Tensor<1> {
    if unit == Unit::Logit {
        (outputs.clone().cosh().log() - outputs * target).sum()
    } else {
        ((outputs.clone() - target) * (outputs - target)).sum() * 0.5
    }
}

fn assert_descended(before: Tensor<2>, loss: Tensor<1>, after: Vec<f32>) {
    let gradient = floats(before.grad(&loss.backward()).unwrap());
    assert!(gradient.iter().any(|gradient| gradient.abs() > 0.01));
    for ((before, gradient), after) in floats(before).into_iter().zip(gradient).zip(after) {
        assert!(
            (before - gradient - after).abs() < 1e-4 * (1.0 + gradient.abs()),
            "{before} − {gradient} is not {after}"
        );
    }
}

#[test]
fn the_linear_update_is_burns_gradient() {
    for unit in [Unit::Result, Unit::Logit] {
        let (mut random, mut linear) = (Random::new(1), Linear::<1>::new(FEATURES, unit));
        let (before, (lists, counts)) = (randomise(&mut linear.table, &mut random), inputs(1, &mut random));
        let loss = value_loss(counts.matmul(before.clone()), 0.7, unit);
        linear.learn(&[Example::new(&lists[0], 0.7)], unit_step(), 0.0);
        assert_descended(before, loss, weights(&linear.table));
    }
}

#[test]
fn the_update_below_a_dense_head_is_burns_gradient() {
    fn check<const WIDTH: usize>(mut case: Case<WIDTH>, unit: Unit) {
        let [rows, _, outputs] = case.randomise();
        case.dense.heads.steps = PAST_WARMUP;
        case.learn(0.0);
        assert_descended(rows, value_loss(outputs, 0.7, unit), case.dense.rows.to_vec());
    }
    // The examples fall into two shards.
    for unit in [Unit::Points, Unit::Logit] {
        check(Case::<HIDDEN>::new(unit, 70, 1), unit);
        check(Case::<NARROW>::new(unit, 70, 1), unit);
    }
}

#[test]
fn the_update_of_siblings_is_burns_gradient_with_a_tenth_of_their_shared_error() {
    let mut case = Case::<HIDDEN>::new(Unit::Points, 4, 4);
    let [rows, _, outputs] = case.randomise();
    let shared = outputs.clone().mean() - 0.7;
    let loss = value_loss(outputs, 0.7, Unit::Points) - shared.clone() * shared * (0.9 * 4.0 * 0.5);
    case.dense.heads.steps = PAST_WARMUP;
    case.learn(0.0);
    assert_descended(rows, loss, case.dense.rows.to_vec());
}

#[test]
fn the_heads_take_the_steps_of_burns_adam() {
    let mut case = Case::<NARROW>::new(Unit::Points, 70, 1);
    let (adam, mut state) = (AdamConfig::new().build(), None);
    for _ in 0..4 {
        let [_, heads, outputs] = case.randomise();
        let gradient = heads.grad(&value_loss(outputs, 0.7, Unit::Points).backward()).unwrap();
        let expected;
        (expected, state) = adam.step(0.01, heads.inner(), gradient, state);
        case.learn(0.01);
        assert!(
            floats(expected).iter().zip(&case.dense.heads.parameters).all(|(burns, ours)| (burns - ours).abs() < 1e-5)
        );
    }
}

#[test]
fn units_that_are_never_on_still_learn() {
    let mut random = Random::new(5);
    let form = Form { tables: 1, heads: 1, features: FEATURES, width: HIDDEN };
    let mut dense = Dense::<HIDDEN>::new(form, Unit::Points, 1.0, (256, 1), &mut random);
    let lists = inputs(2000, &mut random).0;
    let count = |list: &[Feature]| list.iter().filter(|one| one.index() < 5).map(|one| f32::from(one.count())).sum();
    let batch: Vec<_> = lists.iter().map(|list| Example::new(list, count(list))).collect();
    dense.heads.parameters[..HIDDEN].fill(-5.0);
    let losses: Vec<f64> =
        (0..60).map(|_| dense.learn(&batch, Rule::new(Optimiser::Adaptive, 0.1, 1000), 0.01)).collect();
    // A constant would leave the targets' variance, which is 4.6.
    assert!(losses[59] / 2000.0 < 1.0, "{losses:?}");
}

#[test]
fn every_level_of_the_quantised_head_gives_burns_output() {
    let mut case = Case::<NARROW>::new(Unit::Points, 20, 1);
    let expected = floats(case.randomise()[2].clone());
    let Stage { table, heads } = case.dense.quantise(&Folding::new((0..FEATURES as u32).collect())).unwrap();
    for level in Level::available() {
        for (list, expected) in case.lists.iter().zip(&expected) {
            let found = with_simd!(level, |simd| {
                let groups = list.chunks(4).map(|group| i32x16::load_array(simd, table.accumulate_narrow(group)));
                heads[1].apply::<_, NARROW>(simd, &groups.collect::<Vec<_>>(), table.step)
            });
            assert!((found - expected).abs() < 2e-3, "{found} is not {expected}");
        }
    }
}

fn position(lists: &[Vec<Feature>], targets: &[f32]) -> (Examples, Span) {
    let mut samples = Examples::default();
    for (list, &probability) in lists.iter().zip(targets) {
        let features = Span::new(samples.features.len(), samples.features.len() + list.len());
        samples.features.extend(list);
        samples.moves.push(MoveTarget { features, probability });
    }
    (samples, Span::new(0, lists.len()))
}

#[test]
fn the_prior_update_is_burns_gradient_over_the_legal_moves_alone() {
    let (mut random, mut table) = (Random::new(4), SparseTable::new(FEATURES));
    randomise(&mut table, &mut random);
    // The feature of a move that is not legal here. Counted, it would swamp the softmax.
    table.entries[FEATURES - 1].weight = 50.0;
    let (before, (lists, counts)) = (tensor(weights(&table), FEATURES).require_grad(), inputs(3, &mut random));
    let targets = [0.6, 0.4, 0.0];
    let loss = -(log_softmax(counts.matmul(before.clone()), 0) * tensor(targets.to_vec(), 3)).sum();
    let (samples, sample) = position(&lists, &targets);
    prior::learn(&mut table, &[(&samples, sample)], unit_step());
    assert_descended(before, loss, weights(&table));
}

#[test]
fn priors_that_would_all_underflow_give_a_finite_loss() {
    let mut table = SparseTable::new(FEATURES);
    table.entries.iter_mut().for_each(|entry| entry.weight = -1000.0);
    let (samples, sample) = position(&[vec![Feature::new(0)], vec![Feature::new(1)]], &[1.0, 0.0]);
    assert!((prior::learn(&mut table, &[(&samples, sample)], unit_step()) - 2f64.ln()).abs() < 1e-3);
    assert!(weights(&table).iter().all(|weight| weight.is_finite()));
}
