//! Adam (Kingma and Ba, 2015) with decoupled weight decay, for the dense weights.

/// Keeps the moments of a unit that never fires from decaying into subnormal numbers, which are very slow.
const FLOOR: f32 = 1e-12;

/// One step's constants.
#[derive(Clone, Copy)]
pub struct Adam {
    decays: [f32; 2],
    size: f32,
    epsilon: f32,
    kept: f32,
}

impl Adam {
    /// The step with this `number`, from 1. `decays` are those of the two moments, and `epsilon` is added to the root
    /// of the second.
    pub fn new(number: u64, size: f64, decays: [f32; 2], epsilon: f64, weight_decay: f64) -> Self {
        let [first, second] = decays.map(|decay| 1.0 - f64::from(decay).powf(number as f64));
        let (kept, epsilon) = ((1.0 - size * weight_decay) as f32, (epsilon * second.sqrt()) as f32);
        Self { decays, size: (size * second.sqrt() / first) as f32, epsilon, kept }
    }

    #[inline(always)]
    pub fn descend<const N: usize>(self, [weights, first, second]: [&mut [f32; N]; 3], gradient: &[f32; N]) {
        let (mut new, mut mean, mut square) = (*weights, *first, *second);
        for (lane, &slope) in gradient.iter().enumerate() {
            mean[lane] = self.decays[0] * mean[lane] + (1.0 - self.decays[0]) * slope + FLOOR;
            square[lane] = self.decays[1] * square[lane] + (1.0 - self.decays[1]) * slope * slope + FLOOR;
            new[lane] = self.kept * new[lane] - self.size * mean[lane] / (square[lane].sqrt() + self.epsilon);
        }
        (*weights, *first, *second) = (new, mean, square);
    }

    /// The same for any number of weights.
    #[inline(always)]
    pub fn descend_all(self, weights: &mut [f32], [first, second]: &mut [Vec<f32>; 2], gradient: &[f32]) {
        for (((weight, first), second), &slope) in weights.iter_mut().zip(first).zip(second).zip(gradient) {
            self.descend([weight, first, second].map(std::array::from_mut), &[slope]);
        }
    }
}
