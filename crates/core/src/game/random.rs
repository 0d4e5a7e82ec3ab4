//! Seeded randomness. Nothing in this crate has any other kind.

use rand::rngs::Xoshiro256PlusPlus;
use rand::{Rng, SeedableRng};

use super::mix;

/// A seeded generator that gives the same numbers on every platform.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Random(Xoshiro256PlusPlus);

/// What a derived generator is for. Streams never overlap, so a model is not tested on openings or
/// boards drawn for its training. The numbers are part of what a seed means: never change one.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Stream {
    /// Initial weights, and the order in which the learner takes samples.
    Learner = 1,
    /// Self-play games.
    SelfPlay = 2,
    /// The openings and boards of progress matches during training.
    Progress = 3,
    /// The openings and boards of evaluations.
    Openings = 4,
    /// The players' own choices in a match.
    Players = 5,
    /// The members of a vector environment.
    Environments = 6,
    /// The dice of a game that is given as a list of moves.
    Dice = 7,
    /// The openings and boards of a tuning.
    TuningOpenings = 30,
    /// The players' own choices in a tuning.
    TuningPlayers = 31,
    /// Which way a tuning moves each value.
    Perturbations = 32,
    /// The batches that a resnet draws from its replay buffer.
    Batches = 20,
    /// How often each of a user's weighted samples is learned from.
    Resampling = 21,
}

impl Random {
    /// The generator for a seed.
    pub fn new(seed: u64) -> Self {
        Self(Xoshiro256PlusPlus::seed_from_u64(seed))
    }

    /// The generator for item `index` (a game, say) of a stream, whichever thread asks for it.
    pub fn derived(seed: u64, stream: Stream, index: u64) -> Self {
        Self::new(mix(mix(mix(seed) ^ stream as u64) ^ index))
    }

    /// 64 random bits.
    #[inline]
    pub fn bits(&mut self) -> u64 {
        self.0.next_u64()
    }

    /// A uniform integer from 0 to `n − 1`, or 0 if `n` is 0.
    #[inline]
    pub fn below(&mut self, n: usize) -> usize {
        // The bias is at most n / 2^64.
        ((u128::from(self.bits()) * n as u128) >> 64) as usize
    }

    /// A uniform number strictly between 0 and 1, so that its logarithm is finite.
    #[inline]
    pub fn unit(&mut self) -> f32 {
        ((self.bits() >> 41) as f32 + 0.5) / (1 << 23) as f32
    }

    /// A uniform element.
    ///
    /// # Panics
    /// If `items` is empty.
    #[inline]
    pub fn pick<T: Copy>(&mut self, items: &[T]) -> T {
        items[self.below(items.len())]
    }

    /// Puts `items` in a uniform order.
    pub fn shuffle<T>(&mut self, items: &mut [T]) {
        self.shuffle_rows(items, 1);
    }

    /// Shuffles the whole rows of `width` items. Each keeps its order, and the items after the last one stay.
    pub fn shuffle_rows<T>(&mut self, items: &mut [T], width: usize) {
        for last in (1..items.len() / width).rev() {
            let other = self.below(last + 1);
            (0..width).for_each(|at| items.swap(last * width + at, other * width + at));
        }
    }
}
