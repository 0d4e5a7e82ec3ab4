//! The exact endgame solver for boards up to 8×8: null-window searches that close in on the margin.

mod board;
mod foresight;
mod last;
mod table;

use self::board::{Board, Discs};
use self::table::Table;
use super::bitboard::Bitboard;
use super::{Othello, State};
use crate::bits::ones;
use crate::game::{Action, Evaluator, Solution, Solver};
use crate::simd;

/// Below every margin, and every guess.
const BELOW_ALL: i32 = -10_000;
/// From this many empty cells up, the solver uses its table and sorts moves by their replies.
const SORT_FROM: i32 = 7;
/// From this many, it looks each move up in the table before searching any.
const LOOK_UP_FROM: i32 = 12;
/// Nodes are reported in batches of at least this many.
const BATCH: u64 = 2048;

/// The fast solver, if the board fits one word.
pub(super) fn for_game<B: Bitboard>(game: &Othello<B>) -> Option<Box<dyn Solver<Othello<B>>>> {
    if B::SIDE > 8 {
        return None;
    }
    let board = Board::new(game.geometry.grid);
    Some(Box::new(Endgame { board, table: Table::default(), stack: Vec::new(), evaluator: None, nodes: 0 }))
}

struct Endgame {
    board: Board,
    table: Table,
    /// The moves of each position on the current line.
    stack: Vec<Move>,
    /// Knows better than [`Board::guess`] which move to try first.
    evaluator: Option<Box<dyn Evaluator<Othello>>>,
    /// Not yet reported.
    nodes: u64,
}

#[derive(Clone, Copy)]
struct Move {
    next: Discs,
    replies: u64,
    /// Lower goes first.
    cost: i32,
    cell: u8,
}

type Spend<'a> = &'a mut dyn FnMut(u64) -> bool;

impl Endgame {
    fn root(&mut self, discs: Discs, spend: Spend) -> Option<Solution> {
        let (legal, empty) = (self.board.legal(discs), self.board.empty(discs));
        if legal == 0 {
            self.nodes += 1;
            let margin = -self.root(discs.passed(), spend)?.margin;
            return Some(Solution { best: self.board.cells as Action, margin });
        }
        let odd = ones(empty).fold(0, |odd, cell| odd ^ self.board.quarter[cell]);
        let (mut lower, mut upper) = (-self.board.cells, self.board.cells);
        let (mut best, mut alpha) = (legal.trailing_zeros() as u8, -1);
        self.stack.clear();
        self.list(discs, legal, odd, u8::MAX);
        self.look_ahead(0, empty.count());
        while lower < upper {
            let (margin, cell) = self.try_moves(0, empty.count(), odd, alpha, spend)?;
            if margin > alpha {
                (lower, alpha, best) = (margin, margin, cell);
                // Below the cost of every earlier best move.
                let cost = BELOW_ALL - self.board.cells - margin;
                self.stack.iter_mut().filter(|next| next.cell == cell).for_each(|next| next.cost = cost);
            } else {
                (upper, alpha) = (margin, margin - 1);
            }
        }
        Some(Solution { best: best.into(), margin: lower })
    }

    /// Whether the margin is above `alpha`: a lower bound if it is, and an upper bound if not.
    fn deep(&mut self, discs: Discs, legal: u64, odd: u64, alpha: i32, spend: Spend) -> Option<i32> {
        simd::widest(
            #[inline(always)]
            || {
                if legal == 0 {
                    let replies = self.board.legal(discs.passed());
                    if replies == 0 {
                        return Some(self.board.margin(discs));
                    }
                    self.nodes += 1;
                    return Some(-self.deep(discs.passed(), replies, odd, -alpha - 1, spend)?);
                }
                if self.nodes >= BATCH && !spend(std::mem::take(&mut self.nodes)) {
                    return None;
                }
                let empties = self.board.empty(discs).count();
                if let Some(most) = self.stability_bound(discs, empties, alpha) {
                    return Some(most);
                }
                let key = discs.key();
                let known = self.table.get(key);
                match known {
                    Some(entry) if i32::from(entry.lower) > alpha => return Some(entry.lower.into()),
                    Some(entry) if i32::from(entry.upper) <= alpha => return Some(entry.upper.into()),
                    _ => {}
                }
                let base = self.stack.len();
                self.list(discs, legal, odd, known.map_or(u8::MAX, |entry| entry.best));
                let (margin, cell) = match self.known_refutation(base, empties, alpha) {
                    Some(refutation) => refutation,
                    None => {
                        self.look_ahead(base, empties);
                        self.try_moves(base, empties, odd, alpha, spend)?
                    }
                };
                self.stack.truncate(base);
                self.table.put(key, empties as u32, margin, (margin > alpha).then_some(cell));
                Some(margin)
            },
        )
    }

    /// Searches the moves from `base` up, cheapest first, until one is above `alpha`.
    #[inline(always)]
    fn try_moves(&mut self, base: usize, empties: i32, odd: u64, alpha: i32, spend: Spend) -> Option<(i32, u8)> {
        let mut best = (BELOW_ALL, 0);
        for index in base..self.stack.len() {
            let rest = &mut self.stack[index..];
            let cheapest = rest.iter().enumerate().map(|(at, next)| next.cost << 8 | at as i32).min().unwrap_or(0);
            rest.swap(0, cheapest as usize & 0xff);
            let Move { next, replies, cell, .. } = rest[0];
            let odd = odd ^ self.board.quarter[usize::from(cell)];
            let margin = -if empties > SORT_FROM {
                self.deep(next, replies, odd, -alpha - 1, spend)?
            } else {
                self.shallow(next, replies, odd, -alpha - 1)
            };
            if margin > best.0 {
                best = (margin, cell);
                if margin > alpha {
                    break;
                }
            }
        }
        Some(best)
    }

    /// Stacks the moves. Those that leave the opponent least freedom have the smallest trees.
    #[inline(always)]
    fn list(&mut self, discs: Discs, legal: u64, odd: u64, first: u8) {
        let board = &self.board;
        let risky = board.geometry.around(board.geometry.corners & board.empty(discs)) & board.x_squares;
        for cell in ones(legal) {
            let next = discs.placed(cell, board.flips(discs, cell));
            let replies = board.legal(next);
            let within = |cells: u64| (cells >> cell & 1) as i32;
            let cost = board.freedom(next, replies) + 7 * within(risky) - 2 * within(odd);
            let cost = if cell as u8 == first { BELOW_ALL } else { cost };
            self.stack.push(Move { next, replies, cost, cell: cell as u8 });
            self.nodes += 1;
        }
    }

    /// A move that the table already shows to be above `alpha`, with its margin.
    #[inline(always)]
    fn known_refutation(&self, base: usize, empties: i32, alpha: i32) -> Option<(i32, u8)> {
        if empties < LOOK_UP_FROM {
            return None;
        }
        self.stack[base..].iter().find_map(|next| {
            let margin = -i32::from(self.table.get(next.next.key())?.upper);
            (margin > alpha).then_some((margin, next.cell))
        })
    }

    /// The most that the mover can get, if the opponent's stable discs hold that to `alpha`.
    #[inline(always)]
    fn stability_bound(&self, discs: Discs, empties: i32, alpha: i32) -> Option<i32> {
        // Unless the opponent has discs to spare, too few of them will be stable.
        if self.board.cells - 2 * discs.opponent.count() + 2 * empties > alpha {
            return None;
        }
        Some(self.board.cells - 2 * self.board.stable_opponent(discs).count()).filter(|&most| most <= alpha)
    }
}

impl<B: Bitboard> Solver<Othello<B>> for Endgame {
    fn solve(&mut self, state: &State<B>, spend: &mut dyn FnMut(u64) -> bool) -> Option<Solution> {
        self.solve_discs(Discs { own: state.own.words()[0], opponent: state.opponent.words()[0] }, spend)
    }

    fn order_by(&mut self, evaluator: Box<dyn Evaluator<Othello<B>>>) {
        // This solver is made only where `B` is `u64`.
        self.evaluator = (Box::new(evaluator) as Box<dyn std::any::Any>).downcast().ok().map(|evaluator| *evaluator);
    }

    fn forget(&mut self) {
        self.table.clear();
    }
}

impl Endgame {
    fn solve_discs(&mut self, discs: Discs, spend: Spend) -> Option<Solution> {
        if self.board.legal(discs) | self.board.legal(discs.passed()) == 0 {
            return None;
        }
        self.table.reserve(self.board.empty(discs).count_ones());
        let solution = self.root(discs, spend);
        spend(std::mem::take(&mut self.nodes));
        solution
    }
}
