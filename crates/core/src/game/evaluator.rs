//! An evaluation function: the simplest thing that can be a [`Guide`].

use serde::{Deserialize, Serialize};

use super::guide::{Halves, uniform};
use super::{Game, Guide, Value};
use crate::simd;

/// What the numbers of an [`Evaluator`] mean.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(tag = "name", rename_all = "snake_case")]
pub enum Unit {
    /// The final margin, or a hand-written stand-in for it.
    Margin {
        /// The expected result is `tanh(value / scale)`.
        scale: f32,
    },
    /// The expected result is `tanh(value)`.
    Logit,
    /// The expected result itself, from −1 to 1.
    Result,
    /// The points still to come in a one-player game. They have no fixed range, so a search
    /// normalises them itself.
    Points,
}

impl Unit {
    /// The expected result, from −1 to 1, for the value's owner. Points come back unchanged.
    #[inline]
    pub fn expected_result(self, value: Value) -> f32 {
        match self {
            Self::Margin { scale } => simd::tanh(value.0 / scale),
            Self::Logit => simd::tanh(value.0),
            Self::Result => value.0.clamp(-1.0, 1.0),
            Self::Points => value.0,
        }
    }

    /// The value that has this [`expected_result`](Self::expected_result), or nearly so if the result is sure.
    #[inline]
    pub fn value_of(self, expected: f32) -> Value {
        const SUREST: f32 = 0.995;
        let logit = || f64::from(expected.clamp(-SUREST, SUREST)).atanh() as f32;
        Value(match self {
            Self::Margin { scale } => scale * logit(),
            Self::Logit => logit(),
            Self::Result | Self::Points => expected,
        })
    }
}

/// An evaluation function, with its scratch. Each thread has its own.
///
/// An incremental evaluator remembers the last position that it saw and updates only what differs.
/// It thus follows moves made and taken back without being told of them, and may be asked about
/// any position at any time.
pub trait Evaluator<G: Game>: Send {
    /// The value of an unfinished position for the player to move. With two players, searches
    /// resolve values to 1/4096 and clamp them to ±60,000.
    fn value(&mut self, state: &G::State) -> Value;

    /// What the values mean.
    fn unit(&self) -> Unit;

    /// This evaluator with the uniform prior, as a guide that never fails.
    fn into_guide(mut self: Box<Self>) -> Box<dyn Guide<G>>
    where
        Self: 'static,
    {
        Box::new(Halves { unit: self.unit(), value: move |state: &G::State| self.value(state), logits: uniform })
    }
}
