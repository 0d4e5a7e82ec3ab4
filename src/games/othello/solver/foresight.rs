//! Short searches that tell the solver which move to try first. Far from the end, a bad first move
//! costs far more than they do.

use super::board::Discs;
use super::{BELOW_ALL, Endgame};
use crate::bits::ones;
use crate::game::Seat;
use crate::games::othello::State;
use crate::simd;

/// From this many empty cells up, moves are sorted by a short search too.
const LOOK_AHEAD_FROM: i32 = 12;
/// From this many, that search is a ply deeper for each `EMPTIES_PER_PLY` more.
const DEEPEN_FROM: i32 = 13;
const EMPTIES_PER_PLY: i32 = 3;
/// A disc of an evaluator's margin, in the unit of a move's cost.
const COST_PER_DISC: f32 = 6.0;

impl Endgame {
    /// Adds a short search's opinion to the cost of each move from `base` up.
    #[inline(always)]
    pub(super) fn look_ahead(&mut self, base: usize, empties: i32) {
        if empties >= LOOK_AHEAD_FROM && self.stack.len() > base + 1 {
            let depth = ((empties - DEEPEN_FROM).max(0) / EMPTIES_PER_PLY).min(6);
            for index in base..self.stack.len() {
                let next = self.stack[index];
                self.stack[index].cost += self.guess(next.next, next.replies, depth, BELOW_ALL, -BELOW_ALL);
            }
        }
    }

    fn guess(&mut self, discs: Discs, legal: u64, depth: i32, mut alpha: i32, beta: i32) -> i32 {
        simd::widest(
            #[inline(always)]
            || {
                if depth == 0 || legal == 0 {
                    return self.evaluate(discs, legal);
                }
                let (corners, x_squares) = (self.board.geometry.corners, self.board.x_squares);
                for cell in
                    [corners, !(corners | x_squares), x_squares].into_iter().flat_map(|cells| ones(legal & cells))
                {
                    let next = discs.placed(cell, self.board.flips(discs, cell));
                    self.nodes += 1;
                    alpha = alpha.max(-self.guess(next, self.board.legal(next), depth - 1, -beta, -alpha));
                    if alpha >= beta {
                        break;
                    }
                }
                alpha
            },
        )
    }

    #[inline(always)]
    fn evaluate(&mut self, discs: Discs, legal: u64) -> i32 {
        let Some(evaluator) = &mut self.evaluator else { return self.board.guess(discs, legal) };
        let Discs { own, opponent } = discs;
        let margin = if legal == 0 && self.board.legal(discs.passed()) == 0 {
            self.board.margin(discs) as f32
        } else {
            evaluator.value(&State { own, opponent, legal, mover: Seat::First, over: false }).0
        };
        (margin.clamp(-99.0, 99.0) * COST_PER_DISC) as i32
    }
}
