//! A net's sizes: those that a config chooses, and those that follow from the game.

use serde::{Deserialize, Serialize};

use crate::{Error, Result};

/// The accumulator's width is a multiple of this, and the dense layer's of [`HIDDEN_STEP`].
pub const WIDTH_STEP: usize = 64;
pub const HIDDEN_STEP: usize = 16;
const WIDEST: usize = 1024;
pub(super) const MOST_HIDDEN: usize = 64;
const MOST_STAGES: usize = 64;
const MOST_PARAMETERS: usize = 1 << 24;
/// The most bits of input, and the most action ids.
const LARGEST_GAME: usize = 1 << 16;

/// What the accumulator adds up.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Input {
    Observation,
    /// The legal moves.
    Moves,
    /// What the observation shows in tuples of cells.
    Tuples,
    /// The game's own features, those of its pattern models.
    Features,
}

/// What a config chooses.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Design {
    pub inputs: Vec<Input>,
    pub table: bool,
    pub width: usize,
    /// The units of the dense layer. The last has no ReLU, so it is a skip connection.
    pub hidden: usize,
    pub stages: usize,
}

/// Everything that decides the sizes and the meaning of a net's tensors. It is stored with the model.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct NetShape {
    #[serde(flatten)]
    pub design: Design,
    /// `[planes, rows, cols]`.
    pub observation: [usize; 3],
    pub actions: usize,
    /// The observation's first planes, which are read. Cell `c` of plane `p` is bit `p * stride + c`.
    pub planes: usize,
    pub stride: usize,
    /// The planes in which the game itself marks the legal moves. With none, each part of an action has a bit.
    pub move_planes: usize,
    /// The parts of actions, such as the cells that a move goes from and to. Each has a row in the prior.
    pub parts: usize,
    pub parts_per_action: usize,
    /// The features that the accumulator takes.
    pub features: usize,
    /// The table's stages, and its features in each. Zero without a table.
    pub table_size: [usize; 2],
    /// Whether stages come in pairs, for an even and an odd number of marks.
    pub by_parity: bool,
    /// What the net's output is multiplied by, before the table's is added.
    pub gain: f32,
}

impl Design {
    pub fn has(&self, input: Input) -> bool {
        self.inputs.contains(&input)
    }

    /// Whether the accumulator takes sparse features.
    pub fn has_features(&self) -> bool {
        self.has(Input::Tuples) || self.has(Input::Features)
    }

    pub fn check(&self) -> Result<()> {
        for (key, size, step, most) in
            [("width", self.width, WIDTH_STEP, WIDEST), ("hidden", self.hidden, HIDDEN_STEP, MOST_HIDDEN)]
        {
            if !(1..=most).contains(&size) || !size.is_multiple_of(step) {
                return Err(Error::input(format!("`{key}` is {size}; use a multiple of {step} from {step} to {most}")));
            }
        }
        if !(1..=MOST_STAGES).contains(&self.stages) {
            return Err(Error::input(format!("`heads` is {}; use a number from 1 to {MOST_STAGES}", self.stages)));
        }
        if self.inputs.is_empty() || self.has(Input::Tuples) && self.has(Input::Features) {
            return Err(Error::input(
                "`inputs` takes observation, moves, and either tuples or features; list at least one",
            ));
        }
        Ok(())
    }
}

impl NetShape {
    /// Refuses sizes past the limits. The other methods count on it.
    pub fn check(&self) -> Result<()> {
        self.design.check()?;
        let planes = self.planes.saturating_add(self.move_planes).saturating_mul(self.stride);
        let cells = self.observation[1].saturating_mul(self.observation[2]);
        let sizes = [planes, cells, self.actions, self.parts.div_ceil(2)];
        let is_sound = (1..=2).contains(&self.parts_per_action) && self.gain.abs() < 1e9;
        if !is_sound || sizes.iter().any(|size| !(1..=LARGEST_GAME).contains(size)) {
            return Err(Error::input(format!(
                "an nnue takes 1 to {LARGEST_GAME} inputs and actions; use a smaller board"
            )));
        }
        let rows =
            self.features.saturating_add(self.bits() + self.parts + self.design.stages * (1 + self.design.hidden));
        match rows.saturating_mul(self.design.width) {
            count if count > MOST_PARAMETERS => Err(Error::input(format!(
                "the net has {count} parameters, past the limit of {MOST_PARAMETERS}; use a smaller `width`, or fewer or shorter `tuples`"
            ))),
            _ => Ok(()),
        }
    }

    pub fn cells(&self) -> usize {
        self.observation[1] * self.observation[2]
    }

    /// The 64-bit words of the observation. Those of the legal moves follow.
    pub fn observation_words(&self) -> usize {
        (self.planes * self.stride).div_ceil(64)
    }

    /// The bits of input, a whole number of words.
    pub fn bits(&self) -> usize {
        let moves = if self.move_planes > 0 { self.move_planes * self.stride } else { self.parts };
        64 * (self.observation_words() + if self.design.has(Input::Moves) { moves.div_ceil(64) } else { 0 })
    }

    /// The dense layer for a position with this many marks in the planes that are read.
    pub fn stage(&self, marks: usize) -> usize {
        crate::game::tuples::stage(marks, self.cells(), self.design.stages, self.by_parity)
    }
}
