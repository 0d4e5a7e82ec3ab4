//! The hand-written sparse updates, checked against burn's gradients of the same losses.

use burn::optim::{AdamConfig, Optimizer};
use burn::tensor::activation::{log_softmax, relu};
use burn::tensor::{Device, Tensor, TensorData};

use super::dense::Dense;
use super::learner::{Example, StageLearner};
use super::linear::Linear;
use super::mirrors::Folding;
use super::prior;
use super::table::{Rule, SparseTable};
use crate::game::{Feature, HIDDEN, Layout, Random, Unit};
use crate::train::config::Optimiser;
use crate::train::examples::{Examples, MoveTarget, Span};

const FEATURES: usize = 12;

fn tensor(values: Vec<f32>, rows: usize) -> Tensor<2> {
    let cols = values.len() / rows;
    Tensor::from_data(TensorData::new(values, [rows, cols]), &Device::flex().autodiff())
}

fn floats(tensor: Tensor<2>) -> Vec<f32> {
    tensor.into_data().try_into_vec().unwrap()
}

/// A head's outputs, from its parameters as a column.
fn forward(head: &Tensor<2>, accumulators: Tensor<2>) -> Tensor<2> {
    let part = |start, length| head.clone().narrow(0, start, length);
    relu(accumulators + part(0, HIDDEN).transpose()).matmul(part(HIDDEN, HIDDEN)) + part(2 * HIDDEN, 1)
}

fn head_of(dense: &Dense) -> Tensor<2> {
    tensor(dense.head.parameters.into(), 2 * HIDDEN + 1).require_grad()
}

/// Plain gradient descent with this rule moves each weight by exactly its gradient.
fn unit_step() -> Rule {
    Rule::new(Optimiser::Sgd, 1.0, 1)
}

fn layout(unit: Unit) -> Layout {
    Layout { stages: 1, features: FEATURES, move_features: FEATURES, dense_head: false, unit }
}

fn weights<const WIDTH: usize>(table: &SparseTable<WIDTH>) -> Vec<f32> {
    table.entries.iter().flat_map(|entry| entry.weights).collect()
}

fn randomise<const WIDTH: usize>(table: &mut SparseTable<WIDTH>, random: &mut Random) -> Tensor<2> {
    table.entries.iter_mut().for_each(|entry| entry.weights = std::array::from_fn(|_| 0.4 * random.unit() - 0.2));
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
        assert!((before - gradient - after).abs() < 1e-4, "{before} − {gradient} is not {after}");
    }
}

#[test]
fn the_linear_update_is_burns_gradient() {
    for unit in [Unit::Result, Unit::Logit] {
        let (mut random, mut linear) = (Random::new(1), Linear::<1>::new(&layout(unit)));
        let (before, (lists, counts)) = (randomise(&mut linear.table, &mut random), inputs(1, &mut random));
        let loss = value_loss(counts.matmul(before.clone()), 0.7, unit);
        linear.learn(&[Example::new(&lists[0], 0.7)], unit_step(), 0.0);
        assert_descended(before, loss, weights(&linear.table));
    }
}

#[test]
fn the_update_below_a_dense_head_is_burns_gradient() {
    for unit in [Unit::Points, Unit::Logit] {
        let mut random = Random::new(2);
        let mut dense = Dense::new(&layout(unit), 200, &mut random);
        // They fall into two shards.
        let (lists, counts) = inputs(5, &mut random);
        let batch: Vec<_> = lists.iter().map(|list| Example::new(list, 0.7)).collect();
        // The first use of a row draws its weights.
        dense.learn(&batch, unit_step(), 0.0);
        let before = randomise(&mut dense.table, &mut random);
        let loss = value_loss(forward(&head_of(&dense), counts.matmul(before.clone())), 0.7, unit);
        let gradient = floats(before.grad(&loss.backward()).unwrap());
        dense.learn(&batch, unit_step(), 0.0);
        let expected = floats(before).into_iter().zip(gradient).map(|(weight, gradient)| weight - gradient);
        assert!(expected.zip(weights(&dense.table)).all(|(expected, weight)| (expected - weight).abs() < 1e-4));
    }
}

#[test]
fn the_update_of_siblings_is_burns_gradient_with_a_tenth_of_their_shared_error() {
    let mut random = Random::new(7);
    let mut dense = Dense::new(&layout(Unit::Points), 4, &mut random).with_siblings(4);
    let (lists, counts) = inputs(4, &mut random);
    let batch: Vec<_> = lists.iter().map(|list| Example::new(list, 0.7)).collect();
    dense.learn(&batch, unit_step(), 0.0);
    let before = randomise(&mut dense.table, &mut random);
    let outputs = forward(&head_of(&dense), counts.matmul(before.clone()));
    let shared = outputs.clone().mean() - 0.7;
    let loss = value_loss(outputs, 0.7, Unit::Points) - shared.clone() * shared * (0.9 * 4.0 * 0.5);
    let gradient = floats(before.grad(&loss.backward()).unwrap());
    dense.learn(&batch, unit_step(), 0.0);
    let expected = floats(before).into_iter().zip(gradient).map(|(weight, gradient)| weight - gradient);
    assert!(expected.zip(weights(&dense.table)).all(|(expected, weight)| (expected - weight).abs() < 1e-4));
}

#[test]
fn the_head_takes_the_steps_of_burns_adam() {
    let mut random = Random::new(6);
    let (mut dense, (lists, counts)) = (Dense::new(&layout(Unit::Points), 200, &mut random), inputs(5, &mut random));
    let batch: Vec<_> = lists.iter().map(|list| Example::new(list, 0.7)).collect();
    let (adam, mut state) = (AdamConfig::new().build(), None);
    for _ in 0..4 {
        let (head, table) = (head_of(&dense), randomise(&mut dense.table, &mut random));
        let loss = value_loss(forward(&head, counts.clone().matmul(table)), 0.7, Unit::Points);
        let gradient = head.grad(&loss.backward()).unwrap();
        let expected;
        (expected, state) = adam.step(0.01, head.inner(), gradient, state);
        dense.learn(&batch, unit_step(), 0.01);
        assert!(floats(expected).iter().zip(dense.head.parameters).all(|(burns, ours)| (burns - ours).abs() < 1e-5));
    }
}

#[test]
fn units_that_are_never_on_start_afresh_and_help_to_fit_what_the_others_cannot() {
    let mut random = Random::new(5);
    let mut dense = Dense::new(&layout(Unit::Points), 256, &mut random);
    let lists = inputs(2000, &mut random).0;
    let batch: Vec<_> = lists.iter().map(|list| Example::new(list, list[0].index() as f32 / 10.0)).collect();
    dense.head.parameters[..HIDDEN].fill(-1000.0);
    let losses: Vec<f64> =
        (0..30).map(|_| dense.learn(&batch, Rule::new(Optimiser::Adaptive, 0.1, 1000), 0.01)).collect();
    // With every unit dead, the best is the targets' variance, which is 0.1.
    assert!(losses[29] / 2000.0 < 0.09, "{losses:?}");
}

#[test]
fn the_quantised_head_gives_burns_output() {
    let mut random = Random::new(3);
    let mut dense = Dense::new(&layout(Unit::Points), 8, &mut random);
    let (table, (lists, counts)) = (randomise(&mut dense.table, &mut random), inputs(20, &mut random));
    let stage = dense.quantise(&Folding::new((0..FEATURES as u32).collect())).unwrap();
    for (list, expected) in lists.iter().zip(floats(forward(&head_of(&dense), counts.matmul(table)))) {
        let accumulator: [i32; HIDDEN] = stage.table.accumulate(crate::simd::baseline(), list);
        assert!((stage.head.as_ref().unwrap().apply(&accumulator, stage.table.step) - expected).abs() < 1e-3);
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
    let (mut random, mut table) = (Random::new(4), SparseTable::<1>::new(FEATURES));
    randomise(&mut table, &mut random);
    // The feature of a move that is not legal here. Counted, it would swamp the softmax.
    table.entries[FEATURES - 1].weights = [50.0];
    let (before, (lists, counts)) = (tensor(weights(&table), FEATURES).require_grad(), inputs(3, &mut random));
    let targets = [0.6, 0.4, 0.0];
    let loss = -(log_softmax(counts.matmul(before.clone()), 0) * tensor(targets.to_vec(), 3)).sum();
    let (samples, sample) = position(&lists, &targets);
    prior::learn(&mut table, &[(&samples, sample)], unit_step());
    assert_descended(before, loss, weights(&table));
}

#[test]
fn priors_that_would_all_underflow_give_a_finite_loss() {
    let mut table = SparseTable::<1>::new(FEATURES);
    table.entries.iter_mut().for_each(|entry| entry.weights = [-1000.0]);
    let (samples, sample) = position(&[vec![Feature::new(0)], vec![Feature::new(1)]], &[1.0, 0.0]);
    assert!((prior::learn(&mut table, &[(&samples, sample)], unit_step()) - 2f64.ln()).abs() < 1e-3);
    assert!(weights(&table).iter().all(|weight| weight.is_finite()));
}
