//! A search's guides, and what happens when one fails.

use crate::game::{Action, Game, Guide, Query, Unit, Value, prior_guide, uniform};
use crate::{Error, Result};

/// Where a search gets its values and its priors. It may lack either.
///
/// A recursion would pay for passing errors up at every node. So the first error is kept here, later
/// answers are blank, and the search calls [`check`](Self::check) between its larger steps.
pub(crate) struct Guidance<G: Game> {
    guide: Box<dyn Guide<G>>,
    /// The prior, if it is not `guide`'s.
    other: Option<Box<dyn Guide<G>>>,
    pub has_value: bool,
    pub has_prior: bool,
    failure: Option<Error>,
}

impl<G: Game> Guidance<G> {
    /// The value of one guide, and the prior of another.
    pub fn apart(value: Option<Box<dyn Guide<G>>>, prior: Option<Box<dyn Guide<G>>>) -> Self {
        let blank = || prior_guide(uniform);
        let (has_value, has_prior) = (value.is_some(), prior.is_some());
        Self {
            guide: value.unwrap_or_else(blank),
            other: Some(prior.unwrap_or_else(blank)),
            has_value,
            has_prior,
            failure: None,
        }
    }

    /// Both from one guide.
    pub fn whole(guide: Box<dyn Guide<G>>) -> Self {
        Self { guide, other: None, has_value: true, has_prior: true, failure: None }
    }

    pub fn unit(&self) -> Unit {
        self.guide.unit()
    }

    /// See [`Guide::is_joint`].
    pub fn is_joint(&self) -> bool {
        self.other.is_none() && self.guide.is_joint()
    }

    #[inline(always)]
    pub fn value(&mut self, state: &G::State) -> Value {
        if self.has_failed() {
            return Value(0.0);
        }
        self.guide.try_value(state).unwrap_or_else(|error| self.fail(error))
    }

    #[inline]
    pub fn logits(&mut self, state: &G::State, moves: &[Action], logits: &mut Vec<f32>) {
        if !self.has_failed() {
            self.failure = self.other.as_mut().unwrap_or(&mut self.guide).try_logits(state, moves, logits).err();
        }
        logits.resize(moves.len(), 0.0);
    }

    /// The value and the prior in one call, which needs [`is_joint`](Self::is_joint).
    pub fn evaluate(&mut self, query: Query<'_, G>) -> Result<Value> {
        let mut batch = [query];
        self.guide.evaluate(&mut batch).map(|()| batch[0].value)
    }

    /// Answers many queries in one call. They may ask for priors only if [`is_joint`](Self::is_joint).
    pub fn evaluate_all(&mut self, batch: &mut [Query<'_, G>]) -> Result<()> {
        self.guide.evaluate(batch)
    }

    #[cold]
    fn fail(&mut self, error: Error) -> Value {
        self.failure = Some(error);
        Value(0.0)
    }

    #[inline(always)]
    pub fn has_failed(&self) -> bool {
        self.failure.is_some()
    }

    /// Hands over the first error since the last call.
    #[inline]
    pub fn check(&mut self) -> Result<()> {
        if self.has_failed() { self.failure.take().map_or(Ok(()), Err) } else { Ok(()) }
    }
}
