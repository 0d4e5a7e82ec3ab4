//! Self-play for its data alone, by a model of either kind.

use std::ops::Range;

use super::examples::{Batch, Examples};
use super::selfplay::{Engine, SelfPlay, Style};
use crate::game::{Game, Symmetry};
use crate::model::Model;
use crate::{Result, Stop};

pub(crate) struct DataRecorder {
    /// The game's spec.
    pub spec: String,
    /// `[planes, rows, cols]`.
    pub observation: [usize; 3],
    pub actions: usize,
    pub players: usize,
    game: Box<dyn SelfPlay>,
    identity: Symmetry,
}

impl DataRecorder {
    pub fn new<G: Game>(game: &G) -> Self {
        let (observation, actions) = (game.observation_shape(), game.actions());
        let identity = Symmetry::identity(observation, actions);
        Self {
            spec: game.spec(),
            players: game.players(),
            game: Box::new(game.clone()),
            observation,
            actions,
            identity,
        }
    }

    /// Plays the games with these numbers, on the current thread pool.
    pub fn play(&self, model: &Model, style: &Style, games: Range<u64>, stop: &Stop) -> Result<Examples> {
        self.game.play(Engine::Model(model), style, games, &|| stop.check().map(|()| true))
    }

    /// Adds one of the positions to `batch`, as it was played.
    pub fn spread(&self, examples: &Examples, index: usize, batch: &mut Batch) {
        examples.spread(index, &self.identity, batch);
    }
}
