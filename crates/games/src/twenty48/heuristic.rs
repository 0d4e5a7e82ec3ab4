//! The hand-written evaluation. Each row and column earns for its empty cells and for tiles that could merge, and
//! pays for large tiles and for not rising or falling steadily. The terms and weights are those that Robert Xiao
//! and Petr Morávek found for their expectimax player in 2014.

use std::sync::LazyLock;

use super::board::{Board, SIDE, table_of_rows};
use super::{State, Twenty48};
use crate::game::{Action, Evaluator, Unit, Value};

/// Keeps a board that can go on above one that cannot.
const ALIVE: f32 = 200_000.0;
const EMPTY: f32 = 270.0;
const MERGE: f32 = 700.0;
const DISORDER: f32 = 47.0;
const SIZE: f32 = 11.0;
/// A move that is this much worse than another is `e` times less likely under the prior.
const TEMPERATURE: f32 = 500.0;

static LINES: LazyLock<Box<[f32; 1 << 16]>> = LazyLock::new(|| table_of_rows(value_of_line));

fn value_of_line(ranks: [usize; SIDE]) -> f32 {
    let tiles: Vec<usize> = ranks.into_iter().filter(|&rank| rank > 0).collect();
    let merging: usize = tiles.chunk_by(|a, b| a == b).map(<[_]>::len).filter(|&run| run > 1).sum();
    let heights = ranks.map(|rank| rank.pow(4));
    let falls: usize = heights.windows(2).map(|pair| pair[0].saturating_sub(pair[1])).sum();
    let rises: usize = heights.windows(2).map(|pair| pair[1].saturating_sub(pair[0])).sum();
    let size: f32 = ranks.iter().map(|&rank| rank.pow(3) as f32 * (rank as f32).sqrt()).sum();
    ALIVE + EMPTY * (SIDE - tiles.len()) as f32 + MERGE * merging as f32
        - DISORDER * falls.min(rises) as f32
        - SIZE * size
}

#[inline]
fn value(board: Board) -> f32 {
    let table = &**LINES;
    [board, board.transposed()].into_iter().flat_map(Board::rows).map(|line| table[usize::from(line)]).sum()
}

/// Its values order boards, but are no forecast of the points to come.
pub(super) struct Lines;

impl Evaluator<Twenty48> for Lines {
    fn value(&mut self, state: &State) -> Value {
        Value(value(state.board).max(0.0))
    }

    fn unit(&self) -> Unit {
        Unit::Points
    }
}

pub(super) fn logits(state: &State, moves: &[Action], logits: &mut Vec<f32>) {
    let slid = |&action: &Action| value(state.board.slid(action.into()).0) - value(state.board);
    logits.clear();
    logits.extend(moves.iter().map(|action| slid(action) / TEMPERATURE));
}
