//! The hand-written gradient and the quantised net, checked against the same net in burn.

use std::sync::Arc;

use burn_tensor::activation::{log_softmax, relu};
use burn_tensor::{Device, Tensor, TensorData};

use super::floats::{Gradient, Layout, Parameters, Pass};
use crate::bits::ones;
use crate::game::{Feature, Game, Guide, Plan, Random};
use crate::games::othello::Othello;
use crate::model::sparse::{Design, Encoder, Input, Sparse, SparseGuide};

fn tensor(numbers: Vec<f32>, rows: usize) -> Tensor<2> {
    let shape = [rows, numbers.len() / rows];
    Tensor::from_data(TensorData::new(numbers, shape), &Device::flex().autodiff())
}

fn floats(tensor: Tensor<2>) -> Vec<f32> {
    tensor.into_data().iter::<f32>().collect()
}

/// The output `[1, 1]` and the logits `[1, actions]`, for a count of each row.
fn in_burn(all: &Tensor<2>, layout: &Layout, counts: Vec<f32>, stage: usize) -> (Tensor<2>, Tensor<2>) {
    let (design, actions) = (&layout.shape.design, layout.shape.actions);
    let rows = |first: usize, count: usize| all.clone().narrow(0, first, count);
    let singles =
        |first: usize, count: usize| all.clone().reshape([1, layout.rest.end * design.width]).narrow(1, first, count);
    let units = relu(tensor(counts, 1).matmul(rows(0, layout.biases.start)) + rows(layout.biases.start + stage, 1));
    let (first, hidden) = (stage * design.hidden, design.hidden);
    let dense = units.clone().matmul(rows(layout.dense.start + first, hidden).transpose())
        + singles(layout.singles[0] + first, hidden);
    let dense = Tensor::cat(vec![relu(dense.clone().narrow(1, 0, hidden - 1)), dense.narrow(1, hidden - 1, 1)], 1);
    let output =
        (dense * singles(layout.singles[1] + first, hidden)).sum_dim(1) + singles(layout.singles[2] + stage, 1);
    (output, units.matmul(rows(layout.prior.start, actions).transpose()) + singles(layout.singles[3], actions))
}

#[test]
fn the_gradient_and_the_quantised_incremental_net_are_burns() {
    let (game, mut random) = (Othello::<u64>::new(5, 6).unwrap(), Random::new(1));
    let plan = Plan { tuples: vec![vec!["a1".into(), "b2".into()], vec!["c3".into()]], ..Plan::new(game.spec()) };
    for (inputs, width, hidden) in
        [(vec![Input::Observation, Input::Moves], 192, 32), (vec![Input::Moves, Input::Features], 64, 16)]
    {
        let mut encoder =
            Encoder::new(&game, Some(&Design { inputs, table: false, width, hidden, stages: 4 }), &plan).unwrap();
        let layout = Layout::new(encoder.shape().unwrap());
        let mut parameters = Parameters::untrained(&layout, &mut random);
        parameters.set(0, (0..layout.singles[4]).map(|_| 0.4 * random.unit() - 0.2));
        let net = parameters.quantise(&layout, &Vec::from_iter(0..layout.shape.features as u32)).unwrap();
        assert!(net.cannot_overflow());
        let weights = Sparse { stages: Vec::new(), prior: Default::default(), net: Some(Arc::new(net)) };
        let mut guide = SparseGuide::new(encoder.fork(), Arc::new(weights));
        let bits = encoder.bits.as_mut().unwrap();
        let (mut state, mut moves, mut logits) = (game.start(&mut random), Vec::new(), Vec::new());
        while game.to_move(&state).is_some() {
            let (mut pass, mut gradient, mut features) = (Pass::default(), Gradient::new(&layout), Vec::new());
            let (words, marks) = bits.read(&state);
            pass.rows.extend(
                words.iter().enumerate().flat_map(|(at, &word)| ones(word).map(move |bit| Feature::new(64 * at + bit))),
            );
            encoder.patterns.iter_mut().for_each(|patterns| patterns.features(&state, &mut features));
            pass.rows.extend(features.iter().map(|feature| Feature::new(layout.features.start + feature.index())));
            let mut counts = vec![0.0; layout.biases.start];
            pass.rows.iter().for_each(|row| counts[row.index()] += 1.0);
            game.moves(&state, &mut moves);
            let played = random.pick(&moves);
            pass.moves.extend(moves.iter().map(|&action| (action.into(), f32::from(action == played))));
            pass.stage = layout.shape.stage(marks);

            let all = tensor(parameters.numbers(), layout.rest.end).require_grad();
            let (output, all_logits) = in_burn(&all, &layout, counts, pass.stage);
            let (expected, expected_logits) = (floats(output.clone())[0], floats(all_logits.clone()));
            assert!((pass.forward(&parameters, &layout) - expected).abs() < 1e-4);
            assert!((guide.try_value(&state).unwrap().0 / layout.shape.gain - expected).abs() < 0.01);
            guide.try_logits(&state, &moves, &mut logits).unwrap();
            assert!(
                moves
                    .iter()
                    .zip(&logits)
                    .all(|(&action, logit)| (expected_logits[usize::from(action)] - logit).abs() < 0.01)
            );

            let illegal = (0..game.actions()).map(|action| if moves.contains(&(action as u16)) { 0.0 } else { -1e9 });
            let cross_entropy = -log_softmax(all_logits + tensor(illegal.collect(), 1), 1).narrow(1, played.into(), 1);
            let expected = floats(all.grad(&(output * 0.7 + cross_entropy * 0.3).sum().backward()).unwrap());
            pass.backward(&parameters, &layout, &bits.parts, [0.7, 0.3], &mut gradient);
            assert!(gradient.sums.numbers().iter().zip(&expected).all(|(ours, burns)| (ours - burns).abs() < 1e-4));
            game.play(&mut state, played);
        }
    }
}
