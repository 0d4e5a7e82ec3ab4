//! The resnet: a residual convolutional net that sees only the observation. `docs/deep.md`
//! specifies it.
//!
//! burn trains it. Searches read the same weights through a fused forward pass.

mod convolution;
mod fused;
mod inference;
mod shape;
mod tensors;

pub use fused::Scratch;
pub use inference::ResnetGuide;
pub use shape::ResnetShape;

use crate::game::{Game, Unit, Value};
use crate::{Error, Result};
use fused::Fused;

/// Points are the `sinh` of an output within ± this, so that they stay finite.
pub const LARGEST_OUTPUT: f32 = 20.0;

/// A net's weights.
#[derive(Debug)]
pub struct Net {
    pub shape: ResnetShape,
    /// Each layer's weights and then its biases, as [`ResnetShape::layers`] places them.
    pub parameters: Vec<f32>,
    /// In a one-player game, the value is this times the `sinh` of the net's output.
    pub points_scale: Option<f32>,
    fused: Fused,
}

impl Net {
    /// `shape` must have passed its check, and `parameters` must be as many as it has.
    pub fn new(shape: ResnetShape, parameters: Vec<f32>, points_scale: Option<f32>) -> Self {
        Self { fused: Fused::new(shape, &parameters), shape, parameters, points_scale }
    }

    /// The value head's output for a flat observation. Fills `logits`, one for each action id.
    pub fn forward(&self, observation: &[f32], logits: &mut [f32], scratch: &mut Scratch) -> f32 {
        self.fused.forward(observation, logits, scratch)
    }

    /// The value that an output stands for, in the model's unit.
    pub fn value(&self, output: f32) -> Value {
        Value(self.points_scale.map_or(output, |scale| scale * output.clamp(-LARGEST_OUTPUT, LARGEST_OUTPUT).sinh()))
    }

    /// The unit of the nets that training makes.
    pub fn unit(&self) -> Unit {
        if self.points_scale.is_some() { Unit::Points } else { Unit::Logit }
    }

    /// Refuses a game with another board or number of players.
    pub fn check<G: Game>(&self, game: &G) -> Result<()> {
        if (self.shape.observation, self.shape.actions) != (game.observation_shape(), game.actions()) {
            return Err(Error::input("a resnet plays only its own size of board"));
        }
        if self.points_scale.is_some() != (game.players() == 1) {
            return Err(Error::input("a value in points is for one player, and any other for two"));
        }
        Ok(())
    }
}
