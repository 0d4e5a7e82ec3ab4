//! The move lists of the current line, and what orders them: killer moves, history, and nearness to the last moves.

use std::ops::Range;

use super::settings::OrderingSettings;
use crate::game::{Action, Grid, Seat};

/// Plies this far apart share their killers.
const KILLER_PLIES: usize = 64;
const NO_MOVE: Action = Action::MAX;
/// History stays within ± this.
const HISTORY_LIMIT: i32 = 1 << 12;
/// A rank, in points of history.
const RANK: i32 = 128;

pub(super) struct Ordering {
    pub settings: OrderingSettings,
    /// One list on top of another. An item holds its priority above its action, which is inverted
    /// so that the first of equal moves is the greatest.
    stack: Vec<i64>,
    /// The last two moves that cut off at each ply.
    killers: [[Action; 2]; KILLER_PLIES],
    /// How well each action has done lately, for each seat.
    history: Vec<[i32; 2]>,
    /// The move that the current line has at each ply.
    line: [Action; KILLER_PLIES],
    /// Each action's row and column. With no grid, all are in one place.
    places: Vec<[i16; 2]>,
}

#[inline(always)]
fn action_of(item: i64) -> Action {
    !(item as Action)
}

impl Ordering {
    pub fn new(actions: usize, grid: Option<Grid>) -> Self {
        let place =
            |action: usize| grid.map_or([0; 2], |grid| [action / grid.cols, action % grid.cols].map(|at| at as i16));
        Self {
            settings: OrderingSettings::default(),
            stack: Vec::new(),
            killers: [[NO_MOVE; 2]; KILLER_PLIES],
            history: vec![[0; 2]; actions],
            line: [0; KILLER_PLIES],
            places: (0..actions).map(place).collect(),
        }
    }

    pub fn forget(&mut self) {
        self.killers.fill([NO_MOVE; 2]);
        self.history.fill([0; 2]);
    }

    /// Puts a list on top, and returns its indices.
    #[inline]
    pub fn push(&mut self, moves: &[Action]) -> Range<usize> {
        let start = self.stack.len();
        self.stack.extend(moves.iter().map(|&action| i64::from(!action)));
        start..self.stack.len()
    }

    #[inline]
    pub fn pop(&mut self, list: Range<usize>) {
        self.stack.truncate(list.start);
    }

    #[inline]
    pub fn action(&self, index: usize) -> Action {
        action_of(self.stack[index])
    }

    #[inline]
    pub fn copy_moves(&self, first: usize, moves: &mut Vec<Action>) {
        moves.clear();
        moves.extend(self.stack[first..].iter().map(|&item| action_of(item)));
    }

    /// Brings `action` to `first`, if it is in the top list, and returns where it was.
    #[inline]
    pub fn promote(&mut self, first: usize, action: Action) -> Option<usize> {
        let index = first + self.stack[first..].iter().position(|&item| action_of(item) == action)?;
        self.swap(first, index);
        Some(index)
    }

    #[inline]
    pub fn swap(&mut self, first: usize, second: usize) {
        self.stack.swap(first, second);
    }

    #[inline]
    pub fn enter(&mut self, action: Action, ply: usize) {
        self.line[ply % KILLER_PLIES] = action;
    }

    /// Lowers the ranks of moves far from the last two. Those have little to do with the line, and are tried nearer the root.
    #[inline]
    pub fn prefer_near(&self, moves: &[Action], ranks: &mut [i32], ply: usize) {
        let OrderingSettings { far_cells, far_penalty, .. } = self.settings;
        if ply < 2 || far_penalty == 0 {
            return;
        }
        let [own, last] = [2, 1].map(|back| self.places[usize::from(self.line[(ply - back) % KILLER_PLIES])]);
        for (rank, &action) in ranks.iter_mut().zip(moves) {
            let [row, col] = self.places[usize::from(action)];
            let is_far = |[to_row, to_col]: [i16; 2]| {
                i32::from(i32::from(row.abs_diff(to_row).max(col.abs_diff(to_col))) > far_cells)
            };
            *rank -= is_far(own) * is_far(last) * far_penalty;
        }
    }

    /// Gives priorities to the moves from `first` to the top. `ranks` may be empty.
    #[inline]
    pub fn rank(&mut self, first: usize, ranks: &[i32], mover: Seat, ply: usize) {
        let killers = self.killers[ply % KILLER_PLIES];
        let bonuses = [self.settings.first_killer * RANK, self.settings.second_killer * RANK];
        for (index, item) in self.stack[first..].iter_mut().enumerate() {
            let action = action_of(*item);
            let killer = i32::from(action == killers[0]) * bonuses[0] + i32::from(action == killers[1]) * bonuses[1];
            let rank = ranks.get(index).map_or(0, |rank| rank * RANK);
            *item |= i64::from(rank + killer + self.history[usize::from(action)][mover.index()]) << Action::BITS;
        }
    }

    /// Brings the best of the moves from `index` to the top to `index`, and returns it.
    #[inline]
    pub fn pick(&mut self, index: usize) -> Action {
        let list = &mut self.stack[index..];
        let mut best = list[0];
        // Carrying the greatest along leaves the rest in the list, and needs no branch.
        for item in &mut list[1..] {
            (best, *item) = (best.max(*item), best.min(*item));
        }
        list[0] = best;
        action_of(best)
    }

    /// The priority of the move at `index`, in ranks.
    #[inline]
    pub fn priority(&self, index: usize) -> i32 {
        (self.stack[index] >> Action::BITS) as i32 / RANK
    }

    /// Brings the newest of this ply's killers that is among `moves` to their front.
    #[inline(always)]
    pub fn killers_first(&self, moves: &mut [Action], ply: usize) {
        let killers = self.killers[ply % KILLER_PLIES];
        let mut places = [usize::MAX; 2];
        for (index, &action) in moves.iter().enumerate() {
            places[0] = if action == killers[0] { index } else { places[0] };
            places[1] = if action == killers[1] { index } else { places[1] };
        }
        let first = if places[0] < moves.len() { places[0] } else { places[1] };
        if first < moves.len() {
            moves.swap(0, first);
        }
    }

    #[inline(always)]
    pub fn note_killer(&mut self, action: Action, ply: usize) {
        let killers = &mut self.killers[ply % KILLER_PLIES];
        if killers[0] != action {
            *killers = [action, killers[0]];
        }
    }

    /// Notes that `action` cut off after the moves at `failed` did not.
    #[inline]
    pub fn reward(&mut self, failed: Range<usize>, action: Action, mover: Seat, depth: i32, ply: usize) {
        self.note_killer(action, ply);
        let step = (self.settings.history_step * depth * depth).min(HISTORY_LIMIT / 4);
        let mut update = |action: Action, by: i32| {
            let history = &mut self.history[usize::from(action)][mover.index()];
            *history += by - *history * step / HISTORY_LIMIT;
        };
        update(action, step);
        self.stack[failed].iter().for_each(|&item| update(action_of(item), -step));
    }
}
