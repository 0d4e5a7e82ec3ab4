//! The nim-sum rule, as a solver, an evaluation and a prior.

use super::{Last, Nim, State};
use crate::game::{Action, Evaluator, Game, Solution, Solver, Unit, Value};

/// How much the prior prefers the rule's moves.
const RULE_LOGIT: f32 = 8.0;

pub(super) struct Rule(pub Nim);

impl Rule {
    /// Whether the player to move wins. The misère ending matters only once no heap is above 1.
    fn wins(&self, state: &State) -> bool {
        let (sum, any) = state.heaps.iter().fold((0, 0), |(sum, any), heap| (sum ^ heap, any | heap));
        (sum != 0) != (self.0.last == Last::Loses && any <= 1)
    }

    fn is_winning(&self, state: &State, action: Action) -> bool {
        let mut next = *state;
        self.0.play(&mut next, action);
        !self.wins(&next)
    }

    /// A winning move; in a lost position, one match from the largest heap, to draw the game out.
    fn best(&self, state: &State) -> Option<Action> {
        let heaps = self.0.heaps(state).iter().copied().enumerate();
        let sum = heaps.clone().fold(0, |sum, (_, size)| sum ^ size);
        // A winning move zeroes the nim-sum, or leaves its heap at 0 or 1 to set the ending's parity.
        let candidates = heaps.clone().flat_map(|(heap, size)| {
            [size ^ sum, 0, 1].into_iter().filter(move |&left| left < size).map(move |left| (heap, size - left))
        });
        let winning = candidates.map(|(heap, take)| self.0.action(heap, take)).find(|&a| self.is_winning(state, a));
        let largest = heaps.rev().filter(|&(_, size)| size > 0).max_by_key(|&(_, size)| size);
        winning.or(largest.map(|(heap, _)| self.0.action(heap, 1)))
    }

    pub(super) fn logits(&self, state: &State, moves: &[Action], logits: &mut Vec<f32>) {
        let best = self.best(state);
        let good = |action: Action| Some(action) == best || self.is_winning(state, action);
        logits.clear();
        logits.extend(moves.iter().map(|&action| if good(action) { RULE_LOGIT } else { 0.0 }));
    }
}

impl Solver<Nim> for Rule {
    fn solve(&mut self, state: &State, _: &mut dyn FnMut(u64) -> bool) -> Option<Solution> {
        Some(Solution { best: self.best(state)?, margin: if self.wins(state) { 1 } else { -1 } })
    }
}

impl Evaluator<Nim> for Rule {
    fn value(&mut self, state: &State) -> Value {
        Value(if self.wins(state) { 1.0 } else { -1.0 })
    }

    fn unit(&self) -> Unit {
        Unit::Result
    }
}
