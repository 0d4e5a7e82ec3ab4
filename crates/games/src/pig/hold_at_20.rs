//! The classic rule: roll until the turn's total is 20. That gains the most points in a turn, whatever the scores.

use super::rules::FACES;
use super::{HOLD, Pig, State};
use crate::game::{Action, Evaluator, Unit, Value};

const LIMIT: usize = 20;
/// At the limit, a roll is worth just as much as holding. This cost breaks the tie.
const COST_OF_A_ROLL: f32 = 0.01;
/// A lead of this many points wins about seven games in eight.
const SCALE: f32 = 40.0;
/// How much the prior prefers the rule's move.
const RULE_LOGIT: f32 = 4.0;

/// The lead that the mover expects at the end of its turn, less what the move is then worth to the opponent.
pub(super) struct Lead {
    game: Pig,
    /// For each total below the limit, the points that the turn is expected to keep.
    expected: [f32; LIMIT],
}

impl Lead {
    pub fn new(game: &Pig) -> Self {
        let mut lead = Self { game: game.clone(), expected: [0.0; LIMIT] };
        (0..LIMIT).rev().for_each(|total| lead.expected[total] = lead.rolling(total));
        lead
    }

    fn best(&self, total: usize) -> f32 {
        self.expected.get(total).copied().unwrap_or(total as f32)
    }

    fn rolling(&self, total: usize) -> f32 {
        (2..=FACES).map(|face| self.best(total + face)).sum::<f32>() / FACES as f32 - COST_OF_A_ROLL
    }
}

impl Evaluator<Pig> for Lead {
    fn value(&mut self, state: &State) -> Value {
        let [own, other, total] = state.counts();
        let kept = match (state.is_rolling, self.game.must_hold(state)) {
            (true, _) => self.rolling(total),
            (false, true) => return Value(10.0 * SCALE),
            (false, false) => self.best(total),
        };
        Value(own as f32 - other as f32 + kept - self.expected[0] / 2.0)
    }

    fn unit(&self) -> Unit {
        Unit::Margin { scale: SCALE }
    }
}

pub(super) fn logits(state: &State, moves: &[Action], logits: &mut Vec<f32>) {
    let holds = state.counts()[2] >= LIMIT;
    logits.clear();
    logits.extend(moves.iter().map(|&action| if (action == HOLD) == holds { RULE_LOGIT } else { 0.0 }));
}
