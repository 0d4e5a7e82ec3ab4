//! A net as a guide. One pass gives both the value and the prior.

use std::sync::Arc;

use super::{Net, Scratch};
use crate::Result;
use crate::game::{Action, Game, Guide, Query, Unit, Value};

pub struct ResnetGuide<G> {
    game: G,
    net: Arc<Net>,
    unit: Unit,
    scratch: Scratch,
    observation: Vec<f32>,
    /// One for each action id.
    logits: Vec<f32>,
}

impl<G: Game> ResnetGuide<G> {
    /// `net` must fit `game`.
    pub fn new(game: &G, net: &Arc<Net>, unit: Unit) -> Self {
        let (observation, logits) = (vec![0.0; net.shape.inputs()], vec![0.0; net.shape.actions]);
        Self { game: game.clone(), net: net.clone(), unit, scratch: Scratch::new(&net.shape), observation, logits }
    }

    fn forward(&mut self, state: &G::State, moves: &[Action], logits: &mut Vec<f32>) -> Value {
        // Huge weights from outside can overflow, and searches count on finite numbers.
        let finite = |number: f32| if number.is_finite() { number } else { 0.0 };
        self.game.observe(state, &mut self.observation);
        let output = self.net.forward(&self.observation, &mut self.logits, &mut self.scratch);
        logits.clear();
        logits.extend(moves.iter().map(|&action| finite(self.logits[usize::from(action)])));
        Value(finite(self.net.value(output).0))
    }
}

/// The fused pass keeps the processor's multipliers busy with one position, so it takes a batch in turn.
impl<G: Game> Guide<G> for ResnetGuide<G> {
    fn unit(&self) -> Unit {
        self.unit
    }

    fn evaluate(&mut self, batch: &mut [Query<'_, G>]) -> Result<()> {
        batch.iter_mut().for_each(|query| query.value = self.forward(query.state, query.moves, query.logits));
        Ok(())
    }
}
