//! The endgame solver for boards up to 8×8: null-window searches that close in on the margin.

mod board;
mod foresight;
mod last;
mod table;

use self::board::{Board, Discs};
use self::table::{Bound, NO_MOVE, PROVED, SHARED_FROM, Table};
use super::bitboard::Bitboard;
use super::{Othello, State};
use crate::bits::ones;
use crate::game::{Action, Grid, Guide, Selectivity, Solution, Solver, SolverSettings};
use crate::lockless::InProgress;
use crate::simd;

/// Below every margin, and every guess.
const BELOW_ALL: i32 = -10_000;
/// From this many empty cells up, the solver uses its table and sorts moves by their replies.
const SORT_FROM: i32 = 7;
/// From this many, it looks each move up in the table before searching any.
const LOOK_UP_FROM: i32 = 12;
/// From this many, threads divide a position's moves.
const DIVIDE_FROM: i32 = SHARED_FROM;
/// A selective solve needs this many to be worth its cost.
const ESTIMATE_FROM: i32 = 15;
/// From this many, an exact solve starts with a selective one, which finds it the moves to try first.
const SCOUT_FROM: i32 = 16;
const SCOUT: Selectivity = Selectivity { slope: 1.0, error: 8.0 };
/// Nodes are reported in batches. Those grow from the first size to the second, so a small budget is kept too.
const BATCHES: (u64, u64) = (8, 2048);

/// The fast solver, if the board fits one word.
pub(super) fn for_game<B: Bitboard>(game: &Othello<B>) -> Option<Box<dyn Solver<Othello<B>>>> {
    if B::SIDE > 8 {
        return None;
    }
    Some(Box::new(Endgame::new(game.geometry.grid, Table::new(), None)))
}

struct Endgame {
    board: Board,
    table: Table,
    /// The moves of each position on the current line.
    stack: Vec<Move>,
    /// Knows better than [`Board::guess`] which move to try first.
    guide: Option<Box<dyn Guide<Othello>>>,
    settings: SolverSettings,
    /// `None` in an exact solve.
    selectivity: Option<Selectivity>,
    /// The least certainty that this solve accepts.
    certainty: u8,
    /// Counts the bounds used that are not proved.
    guesses: u64,
    /// The key of the position that was solved last, perhaps selectively, and the answer.
    last: Option<(u64, Solution)>,
    /// The latest root move that failed high, while the solve goes on.
    leading: Option<Action>,
    /// `None` on one thread.
    in_progress: Option<InProgress>,
    /// With several threads, the key and alpha of each position on the line that they may divide.
    line: Vec<(u64, i32)>,
    /// The place on that line of a position that another thread has settled, and its bound.
    overtaken: Option<(usize, Bound)>,
    /// Not yet reported.
    nodes: u64,
    batch: u64,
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
    fn new(grid: Grid, table: Table, in_progress: Option<InProgress>) -> Self {
        Self {
            board: Board::new(grid),
            table,
            stack: Vec::new(),
            guide: None,
            settings: SolverSettings::default(),
            selectivity: None,
            certainty: PROVED,
            guesses: 0,
            last: None,
            leading: None,
            in_progress,
            line: Vec::new(),
            overtaken: None,
            nodes: 0,
            batch: BATCHES.0,
        }
    }

    /// MTD(f) (Plaat and others, 1996), from the last answer for this position if there is one.
    fn root(&mut self, discs: Discs, spend: Spend) -> Option<Solution> {
        let (legal, empty) = (self.board.legal(discs), self.board.empty(discs));
        if legal == 0 {
            self.nodes += 1;
            let reply = self.root(discs.passed(), spend);
            // That move would be the opponent's.
            self.leading = None;
            return Some(Solution { best: self.board.cells as Action, margin: -reply?.margin });
        }
        let odd = ones(empty).fold(0, |odd, cell| odd ^ self.board.quarter[cell]);
        let (mut lower, mut upper) = (-self.board.cells, self.board.cells);
        let guess = self.last.filter(|&(key, _)| key == discs.key()).map(|(_, guess)| guess);
        let (mut best, mut alpha) = (legal.trailing_zeros() as u8, guess.map_or(0, |guess| guess.margin) - 1);
        self.stack.clear();
        self.list(discs, legal, odd, guess.map_or(NO_MOVE, |guess| guess.best as u8));
        self.look_ahead(0, empty.count(), spend)?;
        while lower < upper {
            let (margin, cell) = self.try_moves(0, false, empty.count(), odd, alpha, spend)?;
            if margin > alpha {
                (lower, alpha, best) = (margin, margin, cell);
                self.leading = Some(cell.into());
                // Below the cost of every earlier best move.
                let cost = 2 * BELOW_ALL - margin;
                self.stack.iter_mut().filter(|next| next.cell == cell).for_each(|next| next.cost = cost);
            } else {
                (upper, alpha) = (margin, margin - 1);
            }
        }
        self.leading = None;
        Some(self.last.insert((discs.key(), Solution { best: best.into(), margin: lower })).1)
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
                self.report(spend)?;
                let empties = self.board.empty(discs).count();
                if let Some(most) = self.stability_bound(discs, empties, alpha) {
                    return Some(most);
                }
                let (key, guesses) = (discs.key(), self.guesses);
                let known = self.table.get(key, empties);
                if let Some(bound) = known.and_then(|entry| entry.settling(alpha, self.certainty)) {
                    return Some(self.rely_on(bound));
                }
                if let Some(margin) = self.likely_bound(discs, legal, empties, alpha, spend)? {
                    self.guesses += 1;
                    return Some(margin);
                }
                let base = self.stack.len();
                self.list(discs, legal, odd, known.map_or(NO_MOVE, |entry| entry.best));
                let (margin, cell) = match self.known_refutation(base, empties, alpha) {
                    Some(refutation) => refutation,
                    None if self.in_progress.is_some() && empties >= DIVIDE_FROM => {
                        self.search_together(key, base, (empties, odd), alpha, spend)?
                    }
                    None => self.search_moves(base, empties, odd, alpha, spend)?,
                };
                self.stack.truncate(base);
                let certainty = if self.guesses == guesses { PROVED } else { self.certainty };
                if cell != NO_MOVE {
                    let bound = Bound { margin: margin as i8, certainty };
                    self.table.put(key, empties as u8, bound, (margin > alpha).then_some(cell));
                }
                Some(margin)
            },
        )
    }

    #[inline(always)]
    fn rely_on(&mut self, bound: Bound) -> i32 {
        self.guesses += u64::from(bound.certainty != PROVED);
        bound.margin.into()
    }

    /// Reports the nodes if a batch is full. `None` if the search must unwind: the budget is spent, or
    /// another thread has settled a position on the line.
    #[inline(always)]
    fn report(&mut self, spend: Spend) -> Option<()> {
        if self.nodes < self.batch {
            return Some(());
        }
        self.batch = (self.batch + self.batch / 8).min(BATCHES.1);
        if !spend(std::mem::take(&mut self.nodes)) {
            return None;
        }
        let settled =
            |(place, &(key, alpha))| Some((place, self.table.get(key, DIVIDE_FROM)?.settling(alpha, self.certainty)?));
        self.overtaken = self.line.iter().enumerate().find_map(settled);
        self.overtaken.is_none().then_some(())
    }

    /// As [`search_moves`](Self::search_moves), but if another thread gets there first, its bound with no move.
    #[inline(never)]
    fn search_together(
        &mut self,
        key: u64,
        base: usize,
        (empties, odd): (i32, u64),
        alpha: i32,
        spend: Spend,
    ) -> Option<(i32, u8)> {
        let place = self.line.len();
        self.line.push((key, alpha));
        self.in_progress.iter().for_each(|in_progress| in_progress.enter(key));
        let found = simd::widest(
            #[inline(always)]
            || self.search_moves(base, empties, odd, alpha, spend),
        );
        self.in_progress.iter().for_each(|in_progress| in_progress.leave(key));
        self.line.truncate(place);
        let overtaken = self.overtaken.take_if(|overtaken| overtaken.0 == place);
        found.or(overtaken.map(|(_, bound)| (self.rely_on(bound), NO_MOVE)))
    }

    /// Searches the moves from `base` up. The table's move often settles it, and then the others need no order.
    #[inline(always)]
    fn search_moves(&mut self, base: usize, empties: i32, odd: u64, alpha: i32, spend: Spend) -> Option<(i32, u8)> {
        let (mut best, mut first) = ((BELOW_ALL, 0), base);
        if empties >= DIVIDE_FROM
            && let Some(at) = self.stack[base..].iter().position(|next| next.cost == BELOW_ALL)
        {
            self.stack.swap(base, base + at);
            let Move { next, replies, cell, .. } = self.stack[base];
            best = (-self.deep(next, replies, odd ^ self.board.quarter[usize::from(cell)], -alpha - 1, spend)?, cell);
            first += 1;
        }
        if best.0 > alpha {
            return Some(best);
        }
        self.look_ahead(first, empties, spend)?;
        let rest = self.try_moves(first, first > base, empties, odd, alpha, spend)?;
        Some(if rest.0 > best.0 { rest } else { best })
    }

    /// Searches the moves from `base` up, cheapest first, until one is above `alpha`. Once one has `failed`,
    /// all will probably be needed, so those that another thread is searching are put off.
    #[inline(always)]
    fn try_moves(
        &mut self,
        base: usize,
        failed: bool,
        empties: i32,
        odd: u64,
        alpha: i32,
        spend: Spend,
    ) -> Option<(i32, u8)> {
        let mut best = (BELOW_ALL, 0);
        for index in base..self.stack.len() {
            let rest = &mut self.stack[index..];
            let costs = rest.iter().enumerate().map(|(at, next)| next.cost << 8 | at as i32);
            let cheapest = match self.in_progress.as_ref().filter(|_| empties > DIVIDE_FROM && (failed || index > base))
            {
                Some(busy) => costs.min_by_key(|&cost| (busy.contains(rest[cost as usize & 0xff].next.key()), cost)),
                None => costs.min(),
            };
            rest.swap(0, cheapest.unwrap_or(0) as usize & 0xff);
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
    fn known_refutation(&mut self, base: usize, empties: i32, alpha: i32) -> Option<(i32, u8)> {
        if empties < LOOK_UP_FROM {
            return None;
        }
        let (bound, cell) = self.stack[base..].iter().find_map(|next| {
            let upper = self.table.get(next.next.key(), empties - 1)?.upper;
            (-i32::from(upper.margin) > alpha && upper.certainty >= self.certainty).then_some((upper, next.cell))
        })?;
        Some((-self.rely_on(bound), cell))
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
        let discs = Discs { own: state.own.words()[0], opponent: state.opponent.words()[0] };
        let is_new = self.last.is_none_or(|(key, _)| key != discs.key());
        if is_new && self.guide.is_some() && self.board.empty(discs).count() >= SCOUT_FROM {
            self.solve_discs(discs, Some(SCOUT), spend)?;
        }
        self.solve_discs(discs, None, spend)
    }

    fn estimate(&mut self, state: &State<B>, selectivity: Selectivity, spend: Spend) -> Option<Solution> {
        let discs = Discs { own: state.own.words()[0], opponent: state.opponent.words()[0] };
        let is_useful = self.guide.is_some() && self.board.empty(discs).count() >= ESTIMATE_FROM;
        is_useful.then(|| self.solve_discs(discs, Some(selectivity), spend))?
    }

    fn unfinished_best(&self) -> Option<Action> {
        self.leading
    }

    fn configure(&mut self, settings: SolverSettings) {
        self.settings = settings;
    }

    fn limit_memory(&mut self, bytes: usize) {
        self.table.limit(bytes);
    }

    fn fork(&mut self) -> Option<Box<dyn Solver<Othello<B>>>> {
        let in_progress = self.in_progress.get_or_insert_with(InProgress::default).clone();
        Some(Box::new(Self::new(self.board.geometry.grid, self.table.fork(), Some(in_progress))))
    }

    fn order_by(&mut self, guide: Box<dyn Guide<Othello<B>>>) {
        // This solver is made only where `B` is `u64`.
        self.guide = (Box::new(guide) as Box<dyn std::any::Any>).downcast().ok().map(|guide| *guide);
    }

    fn forget(&mut self) {
        self.table.clear();
        self.last = None;
    }
}

impl Endgame {
    fn solve_discs(&mut self, discs: Discs, selectivity: Option<Selectivity>, spend: Spend) -> Option<Solution> {
        if self.board.legal(discs) | self.board.legal(discs.passed()) == 0 {
            return None;
        }
        self.certainty = selectivity.map_or(PROVED, |selectivity| ((4.0 * selectivity.error) as u8).min(PROVED - 1));
        (self.selectivity, self.batch, self.leading) = (selectivity, BATCHES.0, None);
        self.table.open(self.board.empty(discs).count_ones());
        let solution = self.root(discs, spend);
        self.table.close();
        spend(std::mem::take(&mut self.nodes));
        solution
    }
}
