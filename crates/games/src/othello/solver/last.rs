//! The last few empty cells, where ordering by parity is all that pays.
//!
//! As everywhere in the solver, a search asks whether the margin is above `alpha`, and answers
//! with a lower bound if it is and an upper bound if not.

use super::board::Discs;
use super::{BELOW_ALL, Endgame};
use crate::bits::ones;
use crate::othello::bitboard::Bitboard;
use crate::simd;

impl Endgame {
    /// `odd` is the quarters that hold an odd number of empty cells. The last move in a region is
    /// usually worth having, so those come first.
    pub(super) fn shallow(&mut self, discs: Discs, legal: u64, odd: u64, alpha: i32) -> i32 {
        simd::widest(
            #[inline(always)]
            || {
                if legal == 0 {
                    let replies = self.board.legal(discs.passed());
                    if replies == 0 {
                        return self.board.margin(discs);
                    }
                    self.nodes += 1;
                    return -self.shallow(discs.passed(), replies, odd, -alpha - 1);
                }
                let empties = self.board.empty(discs).count();
                if let Some(most) = self.stability_bound(discs, empties, alpha) {
                    return most;
                }
                let (corners, mut best) = (self.board.geometry.corners, BELOW_ALL);
                let mut left = legal;
                while left != 0 {
                    let prefer = |cells: u64, liked: u64| if cells & liked != 0 { cells & liked } else { cells };
                    let cell =
                        prefer(prefer(prefer(left, odd), corners), !self.board.x_squares).trailing_zeros() as usize;
                    left ^= 1 << cell;
                    let next = discs.placed(cell, self.board.flips(discs, cell));
                    let odd = odd ^ self.board.quarter[cell];
                    self.nodes += 1;
                    best = best.max(-if empties == 4 {
                        self.last_three(next, odd, -alpha - 1)
                    } else {
                        self.shallow(next, self.board.legal(next), odd, -alpha - 1)
                    });
                    if best > alpha {
                        break;
                    }
                }
                best
            },
        )
    }

    /// The position after a move at `cell`, if that is legal.
    #[inline(always)]
    fn attempt(&mut self, discs: Discs, cell: usize) -> Option<Discs> {
        let flips = self.board.flips(discs, cell);
        self.nodes += u64::from(flips != 0);
        (flips != 0).then(|| discs.placed(cell, flips))
    }

    #[inline(always)]
    fn last_three(&mut self, mut discs: Discs, odd: u64, mut alpha: i32) -> i32 {
        let empty = self.board.empty(discs);
        let first = (empty & odd).trailing_zeros() as usize;
        let mut others = ones(empty ^ 1 << first);
        let (second, third) = (others.next().unwrap_or(0), others.next().unwrap_or(0));
        for sign in [1, -1] {
            let mut best = BELOW_ALL;
            for [cell, a, b] in [[first, second, third], [second, first, third], [third, first, second]] {
                if let Some(next) = self.attempt(discs, cell) {
                    best = best.max(-self.last_two(next, a, b, -alpha - 1));
                    if best > alpha {
                        break;
                    }
                }
            }
            if best != BELOW_ALL {
                return sign * best;
            }
            (discs, alpha) = (discs.passed(), -alpha - 1);
        }
        self.board.margin(discs)
    }

    #[inline(always)]
    fn last_two(&mut self, mut discs: Discs, a: usize, b: usize, mut alpha: i32) -> i32 {
        for sign in [1, -1] {
            let mut best = BELOW_ALL;
            if let Some(next) = self.attempt(discs, a) {
                best = -self.last_one(next, b, -alpha - 1);
            }
            if best <= alpha
                && let Some(next) = self.attempt(discs, b)
            {
                best = best.max(-self.last_one(next, a, -alpha - 1));
            }
            if best != BELOW_ALL {
                return sign * best;
            }
            (discs, alpha) = (discs.passed(), -alpha - 1);
        }
        self.board.margin(discs)
    }

    #[inline(always)]
    fn last_one(&mut self, discs: Discs, cell: usize, alpha: i32) -> i32 {
        let flipped = |own: u64| self.board.flips(Discs { own, opponent: !own }, cell).count();
        let lead = 2 * discs.own.count() - (self.board.cells - 1);
        let won = flipped(discs.own);
        if won > 0 {
            self.nodes += 1;
            return lead + 2 * won + 1;
        }
        // Whatever the opponent then flips only lowers a margin that is already too low.
        if lead < alpha {
            return lead + 1;
        }
        let lost = flipped(discs.opponent);
        self.nodes += u64::from(lost > 0);
        if lost > 0 { lead - 2 * lost - 1 } else { lead + lead.signum() }
    }
}
