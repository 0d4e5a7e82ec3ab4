//! The general exact solver: a full search with a memory, for any game.

use super::Meter;
use super::score::INFINITY;
use super::transposition::{Entry, TranspositionTable};
use crate::game::{Action, Forcing, Game, Hints, Seat, Solution, Solver};

/// The table is first sized for this many nodes, and grows by `GROWTH` when they are spent.
const FIRST_NODES: u64 = 1 << 12;
const GROWTH: u64 = 8;

/// The game's own solver if it has one, else the general one. In a one-player game a solution's
/// margin is the points still to come.
pub(crate) fn best_solver<G: Game>(game: &G) -> Box<dyn Solver<G>> {
    game.solver().unwrap_or_else(|| {
        let (line, stack, moves, ranks, table) = Default::default();
        let (game, memory) = (game.clone(), usize::MAX);
        Box::new(Exact { game, line, stack, moves, ranks, table, memory, nodes: 0, room: FIRST_NODES })
    })
}

/// What `action` scores for its maker under perfect play, or `None` if the meter runs out.
pub(crate) fn solve_move<G: Game>(
    game: &G,
    solver: &mut dyn Solver<G>,
    state: &G::State,
    action: Action,
    meter: &mut Meter,
) -> Option<i32> {
    let mover = game.to_move(state)?;
    let mut next = state.clone();
    game.play(&mut next, action);
    meter.spend(1);
    let gained =
        if game.players() == 1 { game.score(&next).margin(mover) - game.score(state).margin(mover) } else { 0 };
    match game.to_move(&next) {
        None if game.players() == 1 => Some(gained),
        None => Some(game.score(&next).margin(mover)),
        Some(seat) => {
            let margin = solver.solve(&next, &mut |nodes| meter.spend(nodes))?.margin;
            Some(gained + if seat == mover { margin } else { -margin })
        }
    }
}

struct Exact<G: Game> {
    game: G,
    /// The positions from the root down. They are kept off the call stack, since a line can be
    /// thousands of plies long.
    line: Vec<G::State>,
    /// The ranked moves of each of those positions.
    stack: Vec<(i32, Action)>,
    moves: Vec<Action>,
    ranks: Vec<i32>,
    table: TranspositionTable,
    memory: usize,
    nodes: u64,
    room: u64,
}

impl<G: Game> Exact<G> {
    /// Solves the last position of the line. Only a margin inside the window is exact.
    fn best(&mut self, mover: Seat, alpha: i32, beta: i32, spend: &mut dyn FnMut(u64) -> bool) -> Option<Solution> {
        let ply = self.line.len() - 1;
        let key = self.game.key(&self.line[ply]);
        let known = self.table.get(key);
        if let Some(entry) = known.filter(|entry| ply > 0 && entry.settles(alpha, beta)) {
            return Some(Solution { best: entry.action, margin: entry.score });
        }
        let (base, nodes_before) = (self.stack.len(), self.nodes);
        self.list_moves(known.map(|entry| entry.action));
        let mut best = Solution { best: self.stack[base].1, margin: -INFINITY };
        for index in base..self.stack.len() {
            let action = self.stack[index].1;
            self.push(action, spend)?;
            let (next, floor) = (&self.line[ply + 1], alpha.max(best.margin));
            let margin = if self.game.players() == 1 {
                let gained = self.game.score(next).margin(mover) - self.game.score(&self.line[ply]).margin(mover);
                let over = self.game.to_move(next).is_none();
                gained + if over { 0 } else { self.best(mover, -INFINITY, INFINITY, spend)?.margin }
            } else {
                match self.game.to_move(next) {
                    None => self.game.score(next).margin(mover),
                    Some(seat) if seat == mover => self.best(seat, floor, beta, spend)?.margin,
                    Some(seat) => -self.best(seat, -beta, -floor, spend)?.margin,
                }
            };
            self.line.truncate(ply + 1);
            if margin > best.margin {
                best = Solution { best: action, margin };
                if margin >= beta {
                    break;
                }
            }
        }
        self.stack.truncate(base);
        let work = (self.nodes - nodes_before).ilog2() as u8;
        self.table.put(key, Entry::new(best.margin, (alpha, beta), best.best, work, true));
        Some(best)
    }

    #[inline(never)]
    fn list_moves(&mut self, first: Option<Action>) {
        let state = &self.line[self.line.len() - 1];
        if self.game.hints().forcing(state, &mut self.moves) == Forcing::Optional {
            self.game.moves(state, &mut self.moves);
        }
        self.game.hints().rank_moves(state, &self.moves, &mut self.ranks);
        push_in_order(&mut self.stack, &self.moves, &self.ranks, first);
    }

    #[inline(never)]
    fn push(&mut self, action: Action, spend: &mut dyn FnMut(u64) -> bool) -> Option<()> {
        let ply = self.line.len();
        self.line.extend_from_within(ply - 1..);
        self.game.play(&mut self.line[ply], action);
        self.nodes += 1;
        if self.nodes == self.room {
            self.room *= GROWTH;
            self.table.reserve(self.room, self.memory);
        }
        spend(1).then_some(())
    }
}

fn push_in_order(stack: &mut Vec<(i32, Action)>, moves: &[Action], ranks: &[i32], first: Option<Action>) {
    let base = stack.len();
    let place = |(&action, &rank): (&Action, &i32)| (if Some(action) == first { i32::MIN } else { -rank }, action);
    stack.extend(moves.iter().zip(ranks).map(place));
    stack[base..].sort_unstable();
}

impl<G: Game> Solver<G> for Exact<G> {
    fn solve(&mut self, state: &G::State, spend: &mut dyn FnMut(u64) -> bool) -> Option<Solution> {
        let mover = self.game.to_move(state)?;
        self.line.clear();
        self.line.push(state.clone());
        self.stack.clear();
        self.table.reserve(self.room, self.memory);
        // No margin lies beyond the largest, so a bound there is exact.
        let largest = if self.game.players() == 1 { INFINITY } else { self.game.largest_margin().min(INFINITY) };
        self.best(mover, -largest, largest, spend)
    }

    fn limit_memory(&mut self, bytes: usize) {
        self.memory = bytes;
    }

    fn forget(&mut self) {
        self.table.clear();
        (self.nodes, self.room) = (0, FIRST_NODES);
    }
}
