//! A model's weights in formats that other tools read. `docs/export.md` specifies them.

mod c;
mod format;
pub mod npz;
mod onnx;

use safetensors::Dtype;

pub use format::Format;

use crate::game::tuples::find_overlaps;
use crate::game::{Diagram, Game, Random, play_and_roll};
use crate::model::{Body, Model, Tensor};
use crate::portable::graph::Array;
use crate::portable::{PortableFeatures, PortableMoves};
use crate::{Error, Result};

/// A model, with what its exports need to know of the game that it is to play.
pub struct ExportSource {
    model: Model,
    game: String,
    observation: [usize; 3],
    actions: usize,
    /// Whether the first two planes are the stones of the player to move and of the opponent.
    has_stones: bool,
    /// How many of the observation's planes the model reads.
    planes: usize,
    /// For a model whose features can be found without Plyground.
    portable: Option<Box<dyn PortableFeatures>>,
    /// For an nnue: the sets of planes that mark one cell together, each action's parts, and the game's own planes of moves.
    overlaps: Vec<Vec<usize>>,
    parts: Option<Array>,
    moves: Option<Box<dyn PortableMoves + Send + Sync>>,
}

/// Compares the diagram with the observation in each position of a random game.
fn has_stones<G: Game>(game: &G) -> bool {
    let (mut random, mut moves) = (Random::new(0), Vec::new());
    let (mut state, mut seen) = (game.start(&mut random), vec![0.0; game.observation_shape().iter().product()]);
    let cells = seen.len() / game.observation_shape()[0];
    while let Some(mover) = game.to_move(&state) {
        let Some(Diagram::Stones(_, owners)) = game.diagram(&state) else { return false };
        game.observe(&state, &mut seen);
        let stones = [mover, mover.other()].map(|seat| owners.iter().map(move |&owner| owner == Some(seat)));
        if !stones.into_iter().flatten().eq(seen.iter().take(2 * cells).map(|&mark| mark > 0.0)) {
            return false;
        }
        game.moves(&state, &mut moves);
        play_and_roll(game, &mut state, random.pick(&moves), &mut random);
    }
    true
}

impl ExportSource {
    /// # Errors
    /// If the model cannot play `game`.
    pub fn new<G: Game>(game: &G, model: &Model) -> Result<Self> {
        model.check(game)?;
        let mut overlaps = model.info().plan.overlaps.clone();
        let (patterns, bits) = match model.body() {
            Body::Sparse(weights) => model.encoder(game, weights).map(|encoder| (encoder.patterns, encoder.bits))?,
            Body::Resnet(_) => (None, None),
        };
        if let (None, Some(bits)) = (&patterns, &bits) {
            overlaps = find_overlaps(game, bits.shape.planes);
        }
        let portable = patterns.and_then(|patterns| patterns.portable());
        let parts = bits.as_ref().map(|bits| {
            let each = bits.shape.parts_per_action;
            Array::from_fn([game.actions(), each], |[action, at]| bits.parts[action * each + at] as usize)
        });
        let moves = game.bitboards().and_then(|bitboards| bitboards.portable);
        let (observation, actions, has_stones) = (game.observation_shape(), game.actions(), has_stones(game));
        let digits =
            portable.iter().flat_map(|portable| portable.definitions()).find(|(name, _)| *name == "tuples.digits");
        let planes = match (digits, bits) {
            (Some((_, digits)), _) => digits.values.len() - 1 - overlaps.len(),
            (_, Some(bits)) => bits.shape.planes,
            _ if has_stones => 2,
            _ => observation[0],
        };
        Ok(Self {
            model: model.clone(),
            game: game.spec(),
            observation,
            actions,
            has_stones,
            planes,
            portable,
            overlaps,
            parts,
            moves,
        })
    }

    /// The bytes of a file in `format`. A C header's identifiers derive from `name`.
    ///
    /// # Errors
    /// A format that this model cannot take.
    pub fn encode(&self, format: Format, name: &str) -> Result<Vec<u8>> {
        match format {
            Format::Safetensors => self.model.to_bytes_of(&self.tensors()),
            Format::Npz => npz::encode(&self.tensors(), &self.model.metadata()),
            Format::Onnx => Ok(onnx::encode(self)),
            Format::C => c::encode(self, name).map(String::into_bytes).ok_or_else(|| self.refuse(format)),
        }
    }

    /// The model's own tensors, and then those that define its features.
    fn tensors(&self) -> Vec<Tensor> {
        let definitions = self
            .portable
            .iter()
            .flat_map(|portable| portable.definitions())
            .chain(self.parts.clone().map(|parts| ("prior.parts", parts)));
        let definitions = definitions.map(|(name, array)| Tensor {
            name: name.into(),
            dtype: Dtype::I32,
            bytes: array.bytes(),
            shape: array.shape,
        });
        self.model.tensors().into_iter().chain(definitions).collect()
    }

    fn refuse(&self, format: Format) -> Error {
        let others: Vec<&str> = Format::names().into_iter().filter(|&name| name != format.name()).collect();
        Error::input(format!(
            "a {} model of {} cannot take the format `{format}`, which is for pattern models and nnues that look up cells of the \
             board; choose from {}",
            self.model.info().kind,
            self.game,
            others.join(", ")
        ))
    }
}
