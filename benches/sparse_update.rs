//! Why sparse tables are updated by hand: one step of gradient descent on a table of Othello's
//! size, through burn and through a plain loop. Run it with `cargo bench --bench sparse_update`.

use std::hint::black_box;
use std::time::Duration;

use burn_tensor::{Device, Int, Tensor, TensorData};
use cpu_time::ProcessTime;
use plyground::game::Random;

const FEATURES: usize = 167_265;
const ACTIVE: usize = 46;
const STEP: f32 = 1e-4;

fn samples_per_second(batch: usize, mut step: impl FnMut(&[i64])) -> f64 {
    let mut random = Random::new(1);
    let indices: Vec<i64> = (0..64 * batch * ACTIVE).map(|_| random.below(FEATURES) as i64).collect();
    let (start, mut samples) = (ProcessTime::now(), 0);
    while start.elapsed() < Duration::from_secs(1) {
        indices.chunks(batch * ACTIVE).for_each(&mut step);
        samples += 64 * batch;
    }
    samples as f64 / start.elapsed().as_secs_f64()
}

fn main() {
    let device = Device::flex().autodiff();
    for batch in [1, 128, 1024] {
        let mut table = Tensor::<1>::zeros([FEATURES], &device);
        let by_burn = samples_per_second(batch, |indices| {
            let weights = table.clone().detach().require_grad();
            let indices = Tensor::<1, Int>::from_data(TensorData::new(indices.to_vec(), [indices.len()]), &device);
            let errors = weights.clone().select(0, indices).reshape([batch, ACTIVE]).sum_dim(1) - 1.0;
            let gradients = (errors.clone() * errors).sum().backward();
            let gradient = weights.grad(&gradients).expect("the weights require a gradient");
            table = Tensor::from_inner(weights.inner() - gradient * (STEP / 2.0));
        });
        let mut weights = vec![0.0; FEATURES];
        let by_hand = samples_per_second(batch, |indices| {
            for sample in indices.chunks(ACTIVE) {
                let error = sample.iter().map(|&index| weights[index as usize]).sum::<f32>() - 1.0;
                sample.iter().for_each(|&index| weights[index as usize] -= STEP * error);
            }
            black_box(&weights);
        });
        println!(
            "batch {batch:>4}: {by_burn:>9.0} samples/s through burn, {by_hand:>9.0} by hand, {:.0}×",
            by_hand / by_burn
        );
    }
}
