//! The resnet in burn. It runs on whichever device holds its parameters.

use std::sync::Arc;

use burn_tensor::activation::relu;
use burn_tensor::module::conv2d;
use burn_tensor::ops::ConvOptions;
use burn_tensor::{Device, Gradients, Int, Tensor, TensorData};

use crate::game::{Game, Guide, Query, Unit};
use crate::model::resnet::{Net, ResnetShape};
use crate::train::config::Processor;
use crate::{Error, Result};

/// Two ways to the same 3×3 convolution.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Convolutions {
    /// burn's own.
    Native,
    /// Each cell's window is gathered into a row, and one matrix product does the rest. On the CPU
    /// backend that trains twice as fast.
    Gathered,
}

pub(super) fn device_of(processor: Processor) -> Result<Device> {
    match processor {
        Processor::Cpu => Ok(Device::flex()),
        #[cfg(feature = "gpu")]
        Processor::Gpu if Device::enumerate(burn_tensor::DeviceType::Wgpu).is_empty() => {
            Err(Error::input("`learner.device` is gpu, but wgpu finds none; check its driver, or use cpu"))
        }
        #[cfg(feature = "gpu")]
        Processor::Gpu => Ok(Device::wgpu(Default::default())),
        #[cfg(not(feature = "gpu"))]
        Processor::Gpu => Err(Error::input(
            "`learner.device` is gpu, but this Plyground was built without it; build with `--features gpu`, or use cpu",
        )),
    }
}

impl Convolutions {
    pub fn fastest_on(processor: Processor) -> Self {
        if processor == Processor::Cpu { Self::Gathered } else { Self::Native }
    }
}

pub(super) struct Network {
    shape: ResnetShape,
    convolutions: Convolutions,
    layers: Vec<Layer>,
}

struct Layer {
    /// `[outputs, inputs]`, where a convolution's inputs are `[channels, 3, 3]`.
    weight: Tensor<2>,
    /// `[1, outputs]`.
    bias: Tensor<2>,
}

impl Layer {
    fn dense(&self, inputs: Tensor<2>) -> Tensor<2> {
        inputs.matmul(self.weight.clone().transpose()) + self.bias.clone()
    }

    /// On `[n, channels, rows, cols]`.
    fn convolve(&self, maps: Tensor<4>) -> Tensor<4> {
        let [outputs, inputs] = self.weight.dims();
        let (weight, bias) =
            (self.weight.clone().reshape([outputs, inputs / 9, 3, 3]), self.bias.clone().reshape([outputs]));
        conv2d(maps, weight, Some(bias), ConvOptions::new([1, 1], [1, 1], [1, 1], 1))
    }

    /// On `[n × cells, channels]`, with the [`windows`] of those cells.
    fn convolve_gathered(&self, cells: Tensor<2>, windows: &Tensor<1, Int>) -> Tensor<2> {
        let ([count, channels], [outputs, inputs]) = (cells.dims(), self.weight.dims());
        let outside = Tensor::zeros([1, channels], &cells.device());
        let rows = Tensor::cat(vec![cells, outside], 0).select(0, windows.clone()).reshape([count, inputs]);
        let weight = self.weight.clone().reshape([outputs, channels, 9]).permute([2, 1, 0]).reshape([inputs, outputs]);
        rows.matmul(weight) + self.bias.clone()
    }
}

impl Network {
    /// `parameters` are flat, in the order of [`ResnetShape::layers`].
    pub fn new(shape: ResnetShape, parameters: &Tensor<1>, convolutions: Convolutions) -> Self {
        let part = |range: std::ops::Range<usize>, rows: usize| {
            parameters.clone().narrow(0, range.start, range.len()).reshape([rows, range.len() / rows])
        };
        let layers = shape.layers().into_iter();
        let layers =
            layers.map(|layer| Layer { weight: part(layer.weight, layer.shape[0]), bias: part(layer.bias, 1) });
        Self { shape, convolutions, layers: layers.collect() }
    }

    /// A copy that records a graph of its own, so that threads can each find a gradient.
    pub fn tracked(&self) -> Self {
        let leaf = |tensor: &Tensor<2>| tensor.clone().autodiff().require_grad();
        let layers = self.layers.iter().map(|layer| Layer { weight: leaf(&layer.weight), bias: leaf(&layer.bias) });
        Self { layers: layers.collect(), ..*self }
    }

    /// The gradient of a tracked network's parameters, flat like them.
    pub fn gradient(&self, gradients: &Gradients) -> Tensor<1> {
        let flat = |tensor: &Tensor<2>| {
            let gradient = tensor.grad(gradients).expect("every layer takes part in the loss");
            gradient.reshape([tensor.dims().iter().product::<usize>()])
        };
        Tensor::cat(self.layers.iter().flat_map(|layer| [flat(&layer.weight), flat(&layer.bias)]).collect(), 0)
    }

    /// Numbers as a tensor beside the parameters.
    pub fn tensor<const D: usize>(&self, numbers: Vec<f32>, shape: [usize; D]) -> Tensor<D> {
        Tensor::from_data(TensorData::new(numbers, shape), &self.layers[0].bias.device())
    }

    /// From flat observations to the value head's outputs `[n, 1]` and the logits `[n, actions]`.
    pub fn forward(&self, observations: Vec<f32>) -> (Tensor<2>, Tensor<2>) {
        let (ResnetShape { observation: [planes, rows, cols], channels, .. }, cells) = (self.shape, self.shape.cells());
        let count = observations.len() / self.shape.inputs();
        let trunk = self.trunk(self.tensor(observations, [count, planes, rows, cols]));
        let heads = &self.layers[self.shape.convolutions()..];

        let pooled = Tensor::cat(vec![trunk.clone().mean_dim(1), trunk.clone().max_dim(1)], 2);
        let outputs = heads[1].dense(relu(heads[0].dense(pooled.reshape([count, 2 * channels]))));

        let (by_cell, dense) = heads[2..].split_at(self.shape.cell_actions.into());
        let by_cell = by_cell.iter().map(|layer| layer.dense(trunk.clone().reshape([count * cells, channels])));
        let dense = dense.iter().map(|layer| {
            // Turning the weights is cheaper than turning every position.
            let [outputs, inputs] = layer.weight.dims();
            let weight = layer.weight.clone().reshape([outputs, channels, cells]).permute([2, 1, 0]);
            trunk.clone().reshape([count, inputs]).matmul(weight.reshape([inputs, outputs])) + layer.bias.clone()
        });
        (outputs, Tensor::cat(by_cell.map(|logits| logits.reshape([count, cells])).chain(dense).collect(), 1))
    }

    /// From `[n, planes, rows, cols]` to `[n, cells, channels]`.
    fn trunk(&self, observations: Tensor<4>) -> Tensor<3> {
        let ([count, planes, rows, cols], channels) = (observations.dims(), self.shape.channels);
        match self.convolutions {
            Convolutions::Native => {
                self.blocks(observations, Layer::convolve).reshape([count, channels, rows * cols]).swap_dims(1, 2)
            }
            Convolutions::Gathered => {
                let windows = windows(count, rows, cols);
                let windows =
                    Tensor::from_data(TensorData::new(windows, [9 * count * rows * cols]), &observations.device());
                let cells = observations.permute([0, 2, 3, 1]).reshape([count * rows * cols, planes]);
                let cells = self.blocks(cells, |layer, cells| layer.convolve_gathered(cells, &windows));
                cells.reshape([count, rows * cols, channels])
            }
        }
    }

    fn blocks<const D: usize>(&self, input: Tensor<D>, convolve: impl Fn(&Layer, Tensor<D>) -> Tensor<D>) -> Tensor<D> {
        let blocks = self.layers[1..self.shape.convolutions()].as_chunks().0;
        blocks.iter().fold(relu(convolve(&self.layers[0], input)), |x, [first, second]| {
            relu(convolve(second, relu(convolve(first, x.clone()))) + x)
        })
    }
}

/// For each cell of `count` boards, the nine cells around it. Off the board is one past the last.
fn windows(count: usize, rows: usize, cols: usize) -> Vec<i64> {
    let (mut windows, outside) = (Vec::with_capacity(9 * count * rows * cols), count * rows * cols);
    for cell in 0..outside {
        let (row, col) = (cell / cols % rows, cell % cols);
        for (down, across) in (0..9).map(|tap| (tap / 3, tap % 3)) {
            let inside = (1..=rows).contains(&(row + down)) && (1..=cols).contains(&(col + across));
            windows.push(if inside { cell + down * cols + across - cols - 1 } else { outside } as i64);
        }
    }
    windows
}

/// A net as a guide that hands burn a whole batch, for self-play on a GPU.
pub struct BurnGuide<G> {
    game: G,
    net: Arc<Net>,
    network: Network,
}

impl<G: Game> BurnGuide<G> {
    pub fn new(game: &G, net: &Arc<Net>, processor: Processor) -> Result<Self> {
        let network = Network::new(
            net.shape,
            &flat(net.parameters.clone(), &device_of(processor)?),
            Convolutions::fastest_on(processor),
        );
        Ok(Self { game: game.clone(), net: net.clone(), network })
    }
}

impl<G: Game> Guide<G> for BurnGuide<G> {
    fn unit(&self) -> Unit {
        self.net.unit()
    }

    fn evaluate(&mut self, batch: &mut [Query<'_, G>]) -> Result<()> {
        let shape = self.net.shape;
        let mut observations = vec![0.0; batch.len() * shape.inputs()];
        for (query, observation) in batch.iter().zip(observations.chunks_exact_mut(shape.inputs())) {
            self.game.observe(query.state, observation);
        }
        let (outputs, logits) = self.network.forward(observations);
        for ((query, output), all) in
            batch.iter_mut().zip(floats(outputs)).zip(floats(logits).chunks_exact(shape.actions))
        {
            query.value = self.net.value(output);
            query.logits.clear();
            query.logits.extend(query.moves.iter().map(|&action| all[usize::from(action)]));
        }
        Ok(())
    }
}

pub(super) fn flat(numbers: Vec<f32>, device: &Device) -> Tensor<1> {
    let shape = [numbers.len()];
    Tensor::from_data(TensorData::new(numbers, shape), device)
}

pub(super) fn floats<const D: usize>(tensor: Tensor<D>) -> Vec<f32> {
    tensor.into_data().iter::<f32>().collect()
}

#[cfg(test)]
mod tests {

    use super::*;
    use crate::game::Random;
    use crate::model::resnet::Scratch;

    const POSITIONS: usize = 3;

    /// Shapes like those of Othello, Gomoku and Nim, each with weights and observations.
    fn cases() -> Vec<(ResnetShape, Vec<f32>, Vec<f32>)> {
        let mut random = Random::new(1);
        let cases = [
            ([3, 6, 6], 37, true, 32, 2),
            ([3, 4, 7], 28, true, 48, 1),
            ([1, 5, 3], 15, false, 16, 1),
            ([2, 1, 1], 3, true, 16, 0),
        ];
        let case = |(observation, actions, cell_actions, channels, blocks)| {
            let shape = ResnetShape { observation, actions, cell_actions, channels, blocks };
            let parameters = (0..shape.parameters()).map(|_| 0.3 * (random.unit() - 0.5)).collect();
            (shape, parameters, (0..POSITIONS * shape.inputs()).map(|_| random.below(2) as f32).collect())
        };
        cases.map(case).into()
    }

    fn network(shape: ResnetShape, parameters: &[f32], convolutions: Convolutions) -> Network {
        Network::new(shape, &flat(parameters.to_vec(), &Device::flex()), convolutions)
    }

    fn assert_close(got: &[f32], expected: &[f32]) {
        let largest = expected.iter().fold(0.0, |largest: f32, number| largest.max(number.abs()));
        assert!(largest > 1e-3 && got.len() == expected.len());
        assert!(got.iter().zip(expected).all(|(got, expected)| (got - expected).abs() < 1e-4 * largest));
    }

    #[test]
    fn the_fused_pass_gives_what_burn_does() {
        for (shape, parameters, observations) in cases() {
            let (net, mut scratch) = (Net::new(shape, parameters.clone(), None), Scratch::new(&shape));
            let mut logits = vec![0.0; POSITIONS * shape.actions];
            let rows = observations.chunks(shape.inputs()).zip(logits.chunks_mut(shape.actions));
            let outputs: Vec<f32> = rows.map(|(row, logits)| net.forward(row, logits, &mut scratch)).collect();
            for convolutions in [Convolutions::Native, Convolutions::Gathered] {
                let expected = network(shape, &parameters, convolutions).forward(observations.clone());
                assert_close(&outputs, &floats(expected.0));
                assert_close(&logits, &floats(expected.1));
            }
        }
    }

    #[test]
    fn gathered_windows_give_the_gradient_of_burns_convolution() {
        for (shape, parameters, observations) in cases() {
            let gradient = |convolutions| {
                let network = network(shape, &parameters, convolutions).tracked();
                let (outputs, logits) = network.forward(observations.clone());
                floats(network.gradient(&(outputs.square().sum() + logits.square().sum()).backward()))
            };
            assert_close(&gradient(Convolutions::Gathered), &gradient(Convolutions::Native));
        }
    }
}
