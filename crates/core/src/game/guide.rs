//! The one contract for what guides a search: a value and a prior together.

use super::{Action, Game, Unit, Value};
use crate::Result;

/// A position for a [`Guide`] to evaluate, with the places for its answer.
#[derive(Debug)]
#[non_exhaustive]
pub struct Query<'a, G: Game> {
    /// An unfinished position.
    pub state: &'a G::State,
    /// The legal moves whose prior is wanted. Empty if only the value is.
    pub moves: &'a [Action],
    /// Set this to the position's value for the player to move.
    pub value: Value,
    /// Replace its contents with a finite logit for each of `moves`. The prior is their softmax.
    pub logits: &'a mut Vec<f32>,
}

impl<'a, G: Game> Query<'a, G> {
    /// A query that is not answered yet.
    pub fn new(state: &'a G::State, moves: &'a [Action], logits: &'a mut Vec<f32>) -> Self {
        Self { state, moves, value: Value(0.0), logits }
    }
}

/// A value and a prior, with their scratch. Each thread has its own.
///
/// Only [`unit`](Self::unit) and [`evaluate`](Self::evaluate) are required. An error ends the search
/// that asked, and its player returns that error.
pub trait Guide<G: Game>: Send {
    /// What the values mean.
    fn unit(&self) -> Unit;

    /// Answers every query of the batch, which has at least one.
    ///
    /// # Errors
    /// Any, such as the failure of a network that runs outside this program.
    fn evaluate(&mut self, batch: &mut [Query<'_, G>]) -> Result<()>;

    /// Whether one pass gives both the value and the prior, as in most neural networks. A tree search
    /// then asks for them together. Otherwise it asks for a prior only where it expands a node.
    fn is_joint(&self) -> bool {
        true
    }

    /// One position's value alone.
    ///
    /// # Errors
    /// Those of [`evaluate`](Self::evaluate).
    fn try_value(&mut self, state: &G::State) -> Result<Value> {
        let mut logits = Vec::new();
        let mut batch = [Query::new(state, &[], &mut logits)];
        self.evaluate(&mut batch).map(|()| batch[0].value)
    }

    /// One position's logits alone, as in [`Query::logits`].
    ///
    /// # Errors
    /// Those of [`evaluate`](Self::evaluate).
    fn try_logits(&mut self, state: &G::State, moves: &[Action], logits: &mut Vec<f32>) -> Result<()> {
        self.evaluate(&mut [Query::new(state, moves, logits)])
    }
}

/// A prior with the value 0, as a guide that never fails. `logits` fills its list as [`Query::logits`] asks.
pub fn prior_guide<G: Game>(
    logits: impl FnMut(&G::State, &[Action], &mut Vec<f32>) + Send + 'static,
) -> Box<dyn Guide<G>> {
    Box::new(Halves { unit: Unit::Result, value: |_: &G::State| Value(0.0), logits })
}

/// The logits of the uniform prior.
pub fn uniform<S>(_: &S, moves: &[Action], logits: &mut Vec<f32>) {
    logits.clear();
    logits.resize(moves.len(), 0.0);
}

/// Two functions as a guide. It keeps their types, so an answer costs one virtual call.
pub(super) struct Halves<V, L> {
    pub unit: Unit,
    pub value: V,
    pub logits: L,
}

impl<G: Game, V, L> Guide<G> for Halves<V, L>
where
    V: FnMut(&G::State) -> Value + Send,
    L: FnMut(&G::State, &[Action], &mut Vec<f32>) + Send,
{
    fn unit(&self) -> Unit {
        self.unit
    }

    fn evaluate(&mut self, batch: &mut [Query<'_, G>]) -> Result<()> {
        evaluate_in_turn(self, batch)
    }

    fn is_joint(&self) -> bool {
        false
    }

    fn try_value(&mut self, state: &G::State) -> Result<Value> {
        Ok((self.value)(state))
    }

    fn try_logits(&mut self, state: &G::State, moves: &[Action], logits: &mut Vec<f32>) -> Result<()> {
        (self.logits)(state, moves, logits);
        Ok(())
    }
}

/// [`Guide::evaluate`] for a guide that has its own `try_value` and `try_logits`.
pub fn evaluate_in_turn<G: Game>(guide: &mut dyn Guide<G>, batch: &mut [Query<'_, G>]) -> Result<()> {
    for query in batch {
        query.value = guide.try_value(query.state)?;
        query.logits.clear();
        if !query.moves.is_empty() {
            guide.try_logits(query.state, query.moves, query.logits)?;
        }
    }
    Ok(())
}
