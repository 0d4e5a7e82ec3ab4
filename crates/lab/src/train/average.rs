//! Averaged weights, which stand for a model whose steps have not yet shrunk to their final size.
//!
//! Large steps leave noise in the weights, and an average of recent weights has little of it. This is
//! polynomial-decay averaging (Shamir and Zhang, 2013): its window grows with the run, so it needs no known end.
//! Self-play and the learner never read it.

use rayon::prelude::*;

use super::kind::Learner;
use super::state::{Saver, State};
use crate::Result;
use crate::model::Body;

/// The weights of the first share `s` of the rounds make up `s` to this power of the average.
const POWER: i32 = 8;
/// A pass over the weights can cost a tenth of a round. So the average takes them in only after this many
/// rounds, and this share of all rounds so far.
const LEAST_GAP: u64 = 4;
const GAP_SHARE: f64 = 0.03;
/// The weights in one task of that pass.
const CHUNK: usize = 1 << 16;

#[derive(Default)]
pub(super) struct Average {
    /// In the order of [`Learner::visit_weights`]. Empty until the first are taken in.
    weights: Vec<f32>,
    /// The rounds learned from: in all, and when weights were last taken in.
    rounds: u64,
    taken_at: u64,
}

impl Average {
    /// Counts a round that `learner` has learned from.
    pub fn add_round(&mut self, learner: &mut dyn Learner) {
        self.rounds += 1;
        if self.rounds - self.taken_at < LEAST_GAP.max((GAP_SHARE * self.rounds as f64) as u64) {
            return;
        }
        let (kept, mut at) = (self.kept_share(), 0);
        learner.visit_weights(&mut |weights| {
            self.weights.resize(self.weights.len().max(at + weights.len()), 0.0);
            self.weights[at..].par_chunks_mut(CHUNK).zip(weights.par_chunks(CHUNK)).for_each(|(means, newest)| {
                means.iter_mut().zip(newest).for_each(|(mean, &new)| *mean = new + kept * (*mean - new));
            });
            at += weights.len();
        });
        self.taken_at = self.rounds;
    }

    /// Freezes the average, with the learner's newest weights in it. Both are left as they were.
    pub fn freeze(&self, learner: &mut dyn Learner) -> Result<Body> {
        let (kept, mut means, mut own) = (self.kept_share(), self.weights.iter(), Vec::new());
        learner.visit_weights(&mut |weights| {
            own.extend_from_slice(weights);
            weights.iter_mut().zip(&mut means).for_each(|(new, mean)| *new += kept * (mean - *new));
        });
        let (body, mut own) = (learner.freeze(true), own.into_iter());
        learner.visit_weights(&mut |weights| weights.iter_mut().zip(&mut own).for_each(|(weight, own)| *weight = own));
        body
    }

    /// The share that the average so far keeps when the newest weights join it.
    fn kept_share(&self) -> f32 {
        (self.taken_at as f32 / self.rounds.max(1) as f32).powi(POWER)
    }

    pub fn save(&self, state: &mut Saver<'_>) {
        state.put_value("average.rounds", &(self.rounds, self.taken_at));
        state.put("average.weights", self.weights.iter().copied());
    }

    /// A checkpoint with no average begins one, after this many `rounds`.
    pub fn restore(state: &State, rounds: u64) -> Result<Self> {
        if !state.has("average.rounds") {
            return Ok(Self { rounds, ..Self::default() });
        }
        let (rounds, taken_at): (u64, u64) = state.value("average.rounds")?;
        Ok(Self { weights: state.get("average.weights")?, rounds, taken_at: taken_at.min(rounds) })
    }
}

#[cfg(test)]
mod tests {
    use super::super::examples::Limits;
    use super::super::kind::Losses;
    use super::*;
    use crate::Error;
    use crate::game::Random;
    use crate::model::Model;
    use plyground_model::train::replay::ReplayBuffer;

    /// Weights that the test sets, and those that were last frozen.
    struct Weights(Vec<f32>, Vec<f32>);

    impl Learner for Weights {
        fn freeze(&mut self, _: bool) -> Result<Body> {
            self.1.clone_from(&self.0);
            Err(Error::Interrupted)
        }

        fn visit_weights(&mut self, visit: &mut dyn FnMut(&mut [f32])) {
            self.0.chunks_mut(7).for_each(visit);
        }

        fn steps_for(&self, _: usize) -> u64 {
            unreachable!()
        }

        fn step(&mut self, _: &ReplayBuffer, _: f64) -> Result<Losses> {
            unreachable!()
        }

        fn start_from(&mut self, _: &Model) -> bool {
            unreachable!()
        }

        fn limits(&self) -> Limits {
            unreachable!()
        }

        fn save(&self, _: &mut Saver<'_>) -> Result<()> {
            unreachable!()
        }

        fn restore(&mut self, _: &State) -> Result<()> {
            unreachable!()
        }
    }

    /// Each weight rises to 1 in the first half of the run, under noise whose variance is a third.
    #[test]
    fn the_average_forgets_early_weights_loses_most_of_the_noise_and_leaves_the_learner_alone() {
        let (mut average, mut learner, mut random) =
            (Average::default(), Weights(vec![0.0; 300], Vec::new()), Random::new(1));
        for round in 0..501_u16 {
            learner.0.fill_with(|| (f32::from(round) / 250.0).min(1.0) + 2.0 * random.unit() - 1.0);
            average.add_round(&mut learner);
        }
        let own = learner.0.clone();
        assert!(average.freeze(&mut learner).is_err() && learner.0 == own);
        let squared_error = learner.1.iter().map(|weight| (weight - 1.0).powi(2)).sum::<f32>() / 300.0;
        assert!(squared_error < 0.06, "{squared_error}");
    }
}
