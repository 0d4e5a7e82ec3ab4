//! A net's sizes, and the layers that follow from them.

use std::ops::Range;

use serde::{Deserialize, Serialize};

use super::convolution::LANES;
use crate::game::Game;
use crate::{Error, Result};

const MOST_CHANNELS: usize = 512;
const MOST_BLOCKS: usize = 64;
const MOST_PARAMETERS: usize = 1 << 25;
/// The most planes times cells, and the most action ids.
const LARGEST_GAME: usize = 1 << 16;

/// Everything that decides the sizes of a net's tensors. It is stored with the model.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct ResnetShape {
    /// `[planes, rows, cols]`.
    pub observation: [usize; 3],
    pub actions: usize,
    /// Whether the first action ids are the observation's cells.
    pub cell_actions: bool,
    pub channels: usize,
    pub blocks: usize,
}

/// A convolution or a dense layer, and its place among the net's parameters.
#[derive(Clone, Debug)]
pub struct Layer {
    pub name: String,
    /// `[out, in, height, width]` or `[out, in]`, as in PyTorch and ONNX.
    pub shape: Vec<usize>,
    pub weight: Range<usize>,
    pub bias: Range<usize>,
}

impl ResnetShape {
    /// The width of the value head's hidden layer.
    pub const VALUE_HIDDEN: usize = 64;

    pub fn new<G: Game>(game: &G, channels: usize, blocks: usize) -> Self {
        let (observation @ [_, rows, cols], actions) = (game.observation_shape(), game.actions());
        let is_board = game.grid().is_some_and(|grid| (grid.rows, grid.cols) == (rows, cols));
        Self { observation, actions, cell_actions: is_board && actions >= rows * cols, channels, blocks }
    }

    /// Refuses sizes past the limits. The other methods count on it.
    pub fn check(&self) -> Result<()> {
        let Self { observation, actions, channels, blocks, .. } = *self;
        if !(1..=MOST_CHANNELS).contains(&channels) || !channels.is_multiple_of(LANES) {
            return Err(Error::input(format!(
                "`channels` is {channels}; use a multiple of {LANES} from {LANES} to {MOST_CHANNELS}"
            )));
        }
        if blocks > MOST_BLOCKS {
            return Err(Error::input(format!("`blocks` is {blocks}; use a number from 0 to {MOST_BLOCKS}")));
        }
        let inputs = observation.into_iter().fold(1, usize::saturating_mul);
        if !(1..=LARGEST_GAME).contains(&inputs) || !(self.cell_logits().max(1)..=LARGEST_GAME).contains(&actions) {
            return Err(Error::input(format!(
                "a resnet takes 1 to {LARGEST_GAME} inputs and actions, and with `cell_actions` an action for each cell"
            )));
        }
        match self.parameters() {
            count if count > MOST_PARAMETERS => Err(Error::input(format!(
                "the net has {count} parameters, past the limit of {MOST_PARAMETERS}; \
                 use fewer channels or blocks, or a smaller board"
            ))),
            _ => Ok(()),
        }
    }

    pub fn cells(&self) -> usize {
        self.observation[1] * self.observation[2]
    }

    /// The numbers in an observation.
    pub fn inputs(&self) -> usize {
        self.observation[0] * self.cells()
    }

    /// How many logits come from `prior.cells`. The rest come from `prior.dense`.
    pub fn cell_logits(&self) -> usize {
        if self.cell_actions { self.cells() } else { 0 }
    }

    /// The 3×3 convolutions, which come first among the layers.
    pub fn convolutions(&self) -> usize {
        1 + 2 * self.blocks
    }

    pub fn parameters(&self) -> usize {
        self.layers().last().map_or(0, |layer| layer.bias.end)
    }

    /// `stem`, each block's `first` and `second`, `value.hidden`, `value.output`, and then
    /// `prior.cells` and `prior.dense` where they give any logits.
    pub fn layers(&self) -> Vec<Layer> {
        let (channels, dense_logits) = (self.channels, self.actions - self.cell_logits());
        let mut layers: Vec<Layer> = Vec::new();
        let mut add = |name: &str, shape: &[usize]| {
            let start = layers.last().map_or(0, |layer| layer.bias.end);
            let end = start + shape.iter().product::<usize>();
            layers.push(Layer {
                name: name.into(),
                shape: shape.into(),
                weight: start..end,
                bias: end..end + shape[0],
            });
        };
        add("stem", &[channels, self.observation[0], 3, 3]);
        for block in 0..self.blocks {
            add(&format!("blocks.{block}.first"), &[channels, channels, 3, 3]);
            add(&format!("blocks.{block}.second"), &[channels, channels, 3, 3]);
        }
        add("value.hidden", &[Self::VALUE_HIDDEN, 2 * channels]);
        add("value.output", &[1, Self::VALUE_HIDDEN]);
        if self.cell_actions {
            add("prior.cells", &[1, channels, 1, 1]);
        }
        if dense_logits > 0 {
            add("prior.dense", &[dense_logits, channels * self.cells()]);
        }
        layers
    }
}
