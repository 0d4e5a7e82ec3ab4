//! Short searches that tell the solver which move to try first, and a selective solve which lines to
//! drop. Far from the end, a bad first move costs far more than they do.

use super::board::Discs;
use super::{BELOW_ALL, Endgame, Spend};
use crate::bits::ones;
use crate::game::{Seat, Selectivity};
use crate::othello::State;
use crate::simd;

/// The search that orders moves is a ply deeper for each so many further empty cells.
const EMPTIES_PER_PLY: i32 = 3;
/// With no guide, that search starts at the first of these counts of empty cells, and deepens past the second.
const UNGUIDED_FROM: (i32, i32) = (14, 13);
/// The search that drops a line is two plies deeper for each so many.
const EMPTIES_PER_TWO_PLIES: i32 = 6;
/// A disc of a guide's margin, in the unit of a move's cost.
const COST_PER_DISC: f32 = 3.0;

impl Endgame {
    /// Adds a short search's opinion to the cost of each move from `base` up.
    #[inline(always)]
    pub(super) fn look_ahead(&mut self, base: usize, empties: i32, spend: Spend) -> Option<()> {
        let settings = &self.settings;
        let (order_from, deepen_from) = match (&self.guide, self.selectivity) {
            (None, _) => UNGUIDED_FROM,
            (_, None) => (settings.solver_order_from, settings.solver_deepen_from),
            _ => (settings.solver_order_from, settings.solver_selective_deepen_from),
        };
        if empties >= order_from && self.stack.len() > base + 1 {
            let depth = ((empties - deepen_from).max(0) / EMPTIES_PER_PLY).min(6);
            for index in base..self.stack.len() {
                let next = self.stack[index];
                self.stack[index].cost += self.guess(next.next, next.replies, depth, (BELOW_ALL, -BELOW_ALL), spend)?;
            }
        }
        Some(())
    }

    /// ProbCut: in a selective solve, the bound on the margin that a short search makes likely enough.
    /// The outer `None` is that of [`report`](Self::report).
    #[inline(always)]
    pub(super) fn likely_bound(
        &mut self,
        discs: Discs,
        legal: u64,
        empties: i32,
        alpha: i32,
        spend: Spend,
    ) -> Option<Option<i32>> {
        // Margins go in steps of two, and this lies between the two that are in question.
        let edge = alpha + ((alpha + self.board.cells + 1) & 1);
        let settings = self.settings;
        let selectivity =
            self.selectivity.filter(|_| empties >= settings.solver_cut_from && edge.abs() < self.board.cells);
        let Some(Selectivity { slope, error }) = selectivity else { return Some(None) };
        let cost = |margin: f32| (margin / slope * COST_PER_DISC) as i32;
        let evaluation = self.evaluate(discs, legal);
        let is_high = evaluation > cost(edge as f32);
        let side = if is_high { 1 } else { -1 };
        let error = side as f32 * error * (1.0 + settings.solver_error_growth * (empties - 12) as f32);
        let needed = |depth: i32| cost(edge as f32 + error * (1.0 - settings.solver_error_decay * depth as f32));
        let depth = 2 * ((empties - settings.solver_cut_search_after).max(0) / EMPTIES_PER_TWO_PLIES).min(3);
        let is_likely = (evaluation > needed(0)) == is_high || {
            let needed = needed(depth);
            depth > 0 && (self.guess(discs, legal, depth, (needed, needed + 1), spend)? > needed) == is_high
        };
        Some(is_likely.then_some(edge + side))
    }

    fn guess(
        &mut self,
        discs: Discs,
        legal: u64,
        depth: i32,
        (mut alpha, beta): (i32, i32),
        spend: Spend,
    ) -> Option<i32> {
        simd::widest(
            #[inline(always)]
            || {
                if depth == 0 || legal == 0 {
                    return Some(self.evaluate(discs, legal));
                }
                self.report(spend)?;
                let (corners, x_squares) = (self.board.geometry.corners, self.board.x_squares);
                for cell in
                    [corners, !(corners | x_squares), x_squares].into_iter().flat_map(|cells| ones(legal & cells))
                {
                    let next = discs.placed(cell, self.board.flips(discs, cell));
                    self.nodes += 1;
                    alpha = alpha.max(-self.guess(next, self.board.legal(next), depth - 1, (-beta, -alpha), spend)?);
                    if alpha >= beta {
                        break;
                    }
                }
                Some(alpha)
            },
        )
    }

    #[inline(always)]
    fn evaluate(&mut self, discs: Discs, legal: u64) -> i32 {
        let Some(guide) = &mut self.guide else { return self.board.guess(discs, legal) };
        let Discs { own, opponent } = discs;
        let margin = if legal == 0 && self.board.legal(discs.passed()) == 0 {
            self.board.margin(discs) as f32
        } else {
            guide.try_value(&State { own, opponent, legal, mover: Seat::First, over: false }).unwrap_or_default().0
        };
        (margin.clamp(-99.0, 99.0) * COST_PER_DISC) as i32
    }
}
