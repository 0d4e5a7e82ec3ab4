//! A network that runs outside this program, as the guide of a search.

use std::sync::Arc;

use crate::Result;
use crate::game::{Action, Game, Guide, Query, Unit, Value};

/// A batch of `n` unfinished positions, each from its mover's side.
pub struct NetworkInputs<'a> {
    /// Flat `[n, planes, rows, cols]`.
    pub observations: &'a [f32],
    /// The legal actions, flat `[n, actions]`.
    pub masks: &'a [bool],
    /// `[planes, rows, cols]`.
    pub shape: [usize; 3],
    /// The number of action ids.
    pub actions: usize,
    /// A row's position in the game's notation, for messages.
    pub position: &'a dyn Fn(usize) -> String,
}

/// A network's answer to [`NetworkInputs`].
pub struct NetworkOutputs {
    /// `[n]`, finite: the mover's expected result, or in a one-player game the points to come.
    pub values: Vec<f32>,
    /// Flat `[n, actions]`, finite where the action is legal. A network with no prior may leave it empty.
    pub logits: Vec<f32>,
}

/// A network for any game. Any thread may call it.
pub type Network = Arc<dyn Fn(&NetworkInputs<'_>) -> Result<NetworkOutputs> + Send + Sync>;

pub fn network_guide<G: Game>(game: &G, network: &Network) -> Box<dyn Guide<G>> {
    let (observations, masks, legal) = Default::default();
    Box::new(NetworkGuide { game: game.clone(), network: network.clone(), observations, masks, legal })
}

struct NetworkGuide<G> {
    game: G,
    network: Network,
    observations: Vec<f32>,
    masks: Vec<bool>,
    legal: Vec<Action>,
}

impl<G: Game> Guide<G> for NetworkGuide<G> {
    fn unit(&self) -> Unit {
        if self.game.players() == 1 { Unit::Points } else { Unit::Result }
    }

    fn evaluate(&mut self, batch: &mut [Query<'_, G>]) -> Result<()> {
        let Self { game, network, observations, masks, legal } = self;
        let (shape, actions) = (game.observation_shape(), game.actions());
        let size: usize = shape.iter().product();
        observations.resize(batch.len() * size, 0.0);
        masks.clear();
        masks.resize(batch.len() * actions, false);
        for (row, query) in batch.iter().enumerate() {
            game.observe(query.state, &mut observations[row * size..][..size]);
            game.moves(query.state, legal);
            legal.iter().for_each(|&action| masks[row * actions + usize::from(action)] = true);
        }
        let position = &|row: usize| game.position(batch[row].state);
        let outputs = network(&NetworkInputs { observations, masks, shape, actions, position })?;
        let needs_logits = batch.iter().any(|query| !query.moves.is_empty());
        if outputs.values.len() != batch.len() || (needs_logits && outputs.logits.len() != masks.len()) {
            return Err(crate::Error::failed(format!(
                "a network must give a value and {actions} logits for each position"
            )));
        }
        for (row, query) in batch.iter_mut().enumerate() {
            query.value = Value(outputs.values[row]);
            query.logits.clear();
            query.logits.extend(query.moves.iter().map(|&action| outputs.logits[row * actions + usize::from(action)]));
        }
        Ok(())
    }
}
