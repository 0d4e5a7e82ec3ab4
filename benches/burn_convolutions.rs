//! Why the resnet's convolutions are gathered windows on the CPU: forward and backward through four
//! 3×3 convolutions of 32 channels on 6×6 boards, both ways, on one thread of burn's CPU backend.
//! Run it with `cargo bench --bench burn_convolutions`.

use std::hint::black_box;
use std::time::Duration;

use burn_tensor::activation::relu;
use burn_tensor::module::conv2d;
use burn_tensor::ops::ConvOptions;
use burn_tensor::{Device, Distribution, Int, Tensor, TensorData};
use cpu_time::ProcessTime;

const SIDE: usize = 6;
const CHANNELS: usize = 32;
const LAYERS: usize = 4;

fn positions_per_second(batch: usize, step: impl Fn()) -> f64 {
    step();
    let (start, mut positions) = (ProcessTime::now(), 0);
    while start.elapsed() < Duration::from_secs(1) {
        step();
        positions += batch;
    }
    positions as f64 / start.elapsed().as_secs_f64()
}

fn random<const D: usize>(shape: [usize; D], device: &Device) -> impl Fn() -> Tensor<D> + use<D> {
    let tensor = Tensor::random(shape, Distribution::Uniform(-0.1, 0.1), device);
    move || tensor.clone().detach().require_grad()
}

fn native(batch: usize, device: &Device) -> f64 {
    let (input, weight) = (random([batch, CHANNELS, SIDE, SIDE], device), random([CHANNELS, CHANNELS, 3, 3], device));
    let layer = |maps, _| relu(conv2d(maps, weight(), None, ConvOptions::new([1, 1], [1, 1], [1, 1], 1)));
    positions_per_second(batch, || drop(black_box((0..LAYERS).fold(input(), layer).sum().backward())))
}

fn gathered(batch: usize, device: &Device) -> f64 {
    let cells = batch * SIDE * SIDE;
    let (input, weight) = (random([cells, CHANNELS], device), random([9 * CHANNELS, CHANNELS], device));
    let neighbour = |(cell, down, across): (usize, usize, usize)| {
        let inside = [cell / SIDE % SIDE + down, cell % SIDE + across].iter().all(|at| (1..=SIDE).contains(at));
        (if inside { cell + down * SIDE + across - SIDE - 1 } else { cells }) as i64
    };
    let windows: Vec<i64> = (0..9 * cells).map(|at| (at / 9, at / 3 % 3, at % 3)).map(neighbour).collect();
    let windows = Tensor::<1, Int>::from_data(TensorData::new(windows, [9 * cells]), device);
    let layer = |rows, _| {
        let padded = Tensor::cat(vec![rows, Tensor::zeros([1, CHANNELS], device)], 0);
        relu(padded.select(0, windows.clone()).reshape([cells, 9 * CHANNELS]).matmul(weight()))
    };
    positions_per_second(batch, || drop(black_box((0..LAYERS).fold(input(), layer).sum().backward())))
}

fn main() {
    // As the learner does, so that glibc keeps freed tensors.
    drop(black_box(Vec::<u8>::with_capacity(30 << 20)));
    let device = Device::flex().autodiff();
    for batch in [32, 128] {
        let (native, gathered) = (native(batch, &device), gathered(batch, &device));
        println!(
            "batch {batch:>3}: {native:>6.0} positions/s by conv2d, {gathered:>6.0} gathered, {:.1}×",
            gathered / native
        );
    }
}
