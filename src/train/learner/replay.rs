//! The replay buffer: the samples of the last few rounds.

use std::collections::VecDeque;

use super::Example;
use crate::game::Random;
use crate::train::samples::{PriorSample, Samples, ValueSample};

pub(super) struct Replay {
    pub rounds: VecDeque<Vec<Samples>>,
    pub capacity: usize,
}

impl Replay {
    pub fn new(rounds: usize) -> Self {
        Self { rounds: VecDeque::new(), capacity: rounds }
    }

    pub fn add(&mut self, round: Vec<Samples>) {
        self.rounds.truncate(self.capacity - 1);
        self.rounds.push_front(round);
    }

    fn newest(&self) -> impl Iterator<Item = &Samples> {
        self.rounds.front().into_iter().flatten()
    }

    /// By stage and shuffled: each sample of the newest round, and `reuse` times as many drawn
    /// from the whole buffer.
    pub fn value_examples<'a>(&'a self, stages: usize, reuse: f64, random: &mut Random) -> Vec<Vec<Example<'a>>> {
        let mut examples = vec![Vec::new(); stages];
        let mut add = |samples: &'a Samples, sample: &ValueSample| {
            examples[sample.stage].push((sample.features.of(&samples.features), sample.target));
        };
        let mut fresh = 0;
        for samples in self.newest() {
            samples.values.iter().for_each(|sample| add(samples, sample));
            fresh += samples.values.len();
        }
        let kept: Vec<&Samples> = self.rounds.iter().flatten().filter(|samples| !samples.values.is_empty()).collect();
        for _ in 0..(fresh as f64 * reuse) as usize {
            let samples = random.pick(&kept);
            add(samples, &samples.values[random.below(samples.values.len())]);
        }
        examples.iter_mut().for_each(|examples| random.shuffle(examples));
        examples
    }

    /// The prior samples of the newest round, shuffled.
    pub fn newest_priors(&self, random: &mut Random) -> Vec<(&Samples, &PriorSample)> {
        let mut priors: Vec<_> =
            self.newest().flat_map(|samples| samples.priors.iter().map(move |sample| (samples, sample))).collect();
        random.shuffle(&mut priors);
        priors
    }
}
