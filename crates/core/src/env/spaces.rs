//! What an environment's observations and actions can be.

use serde::Serialize;

/// Observations are `f32` arrays of one shape: a Gymnasium `Box`.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct ObservationSpace {
    /// `[planes, rows, cols]`.
    pub shape: [usize; 3],
    /// The least value of an element.
    pub low: f32,
    /// The greatest value of an element.
    pub high: f32,
}

impl ObservationSpace {
    /// The number of elements in one observation.
    #[inline]
    pub fn size(&self) -> usize {
        self.shape.iter().product()
    }
}

/// Actions are the ids from 0 to `n − 1`: a Gymnasium `Discrete`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct ActionSpace {
    /// The number of ids.
    pub n: usize,
}
