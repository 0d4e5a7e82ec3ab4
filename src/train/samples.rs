//! Training samples: features with their targets, packed flat.

use crate::game::Feature;

/// The samples from some games. Features are canonical: mirror images have one index.
#[derive(Default)]
pub(super) struct Samples {
    pub games: u64,
    pub values: Vec<ValueSample>,
    pub priors: Vec<PriorSample>,
    pub features: Vec<Feature>,
    pub moves: Vec<MoveTarget>,
}

/// A stretch of one of the vectors in [`Samples`].
#[derive(Clone, Copy)]
pub(super) struct Stretch(pub u32, pub u32);

impl Stretch {
    pub fn new(start: usize, end: usize) -> Self {
        Self(start as u32, end as u32)
    }

    #[inline(always)]
    pub fn of<T>(self, items: &[T]) -> &[T] {
        &items[self.0 as usize..self.1 as usize]
    }
}

pub(super) struct ValueSample {
    pub features: Stretch,
    pub stage: usize,
    /// What the model's output should be, for the player to move. Where the output is a logit,
    /// what its tanh should be.
    pub target: f32,
}

/// A position's candidate moves. All are legal, so no illegal move counts in the loss.
pub(super) struct PriorSample {
    pub moves: Stretch,
}

pub(super) struct MoveTarget {
    pub features: Stretch,
    /// The targets of a position's moves add up to 1.
    pub probability: f32,
}
