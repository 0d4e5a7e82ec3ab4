//! Multi-ProbCut (Buro, 1997): cut off where a shallow search predicts that the deep one would.

use super::AlphaBeta;
use super::fit::RANGE;
use super::node::Window;
use crate::game::{Game, Seat, Value};
use crate::model::{ProbCut, Regression};
use crate::search::{Meter, score};

impl<G: Game> AlphaBeta<G> {
    /// The share of the game's plies that may be left.
    #[inline]
    pub(super) fn share_left(&self, state: &G::State) -> f32 {
        self.game.remaining(state).map_or(0.0, |plies| plies as f32 / self.plies)
    }

    /// The bound to return from a null-window node, if the evaluation or a shallow search predicts it.
    #[inline]
    pub(super) fn probcut(
        &mut self,
        state: &G::State,
        mover: Seat,
        (depth, ply): (i32, usize),
        evaluation: i32,
        (alpha, beta): Window,
        meter: &mut Meter,
    ) -> Option<i32> {
        let settings = self.settings.probcut;
        let unit = score::evaluated(Value(self.scale)) as f32;
        // A search that reaches the end of the game is to prove its value.
        if beta.abs() as f32 > RANGE * unit || self.game.remaining(state).is_some_and(|plies| plies <= depth as usize) {
            return None;
        }
        let [alone, searched] = self.fit.as_ref()?.at(self.share_left(state), depth)?;
        // The estimate that predicts beta plus so many deviations.
        let needed = |Regression(slope, intercept, deviation): Regression, deviations: f32| {
            ((beta as f32 + (deviations * deviation - intercept) * unit) / slope).clamp(-1e8, 1e8) as i32
        };
        let is_high = evaluation >= needed(alone, 0.0);
        let (side, bound) = if is_high { (1.0, beta) } else { (-1.0, alpha) };
        let leans = |deviations: f32| (evaluation >= needed(alone, side * deviations)) == is_high;
        if leans(settings.probcut_static) {
            return Some(bound);
        }
        let shallow = ProbCut::shallow_depth(depth);
        if !(1..depth).contains(&shallow) || !leans(settings.probcut_gate) {
            return None;
        }
        let threshold = needed(searched, side * settings.probcut_shallow);
        let score = self.child(state, mover, shallow, ply, (threshold - 1, threshold), meter);
        ((score >= threshold) == is_high).then_some(bound)
    }
}
