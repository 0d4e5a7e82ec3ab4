//! Which cells an Othello model looks at together.

use crate::Result;
use crate::game::tuples::{Board, PriorInputs, TABLE_ENTRIES, TupleSet};
use crate::game::{Grid, Plan};

/// Priors have fewer samples to learn from than values.
pub(super) const PRIOR_STAGES: usize = 3;
const DEFAULT_STAGES: usize = 8;
/// Lines up to this long are one tuple.
const WHOLE_LINE: usize = 8;
/// Longer lines are covered by overlapping pieces of this length.
const PIECE: usize = 6;
const SHORTEST_DIAGONAL: usize = 4;

/// The plan's tuples, or else the default ones.
pub(super) fn lay_out(grid: Grid, plan: &Plan) -> Result<TupleSet> {
    let mut plan = Plan { stages: plan.stages.or(Some(DEFAULT_STAGES)), ..plan.clone() };
    if plan.tuples.is_empty() {
        let names = |tuple: Vec<usize>| tuple.into_iter().map(|cell| grid.cell_name(cell)).collect();
        plan.tuples = default_tuples(grid).into_iter().map(names).collect();
    }
    let (prior, symmetries) = (PriorInputs::Sets(PRIOR_STAGES), grid.symmetries(2, 0));
    TupleSet::new(
        Board { grid, planes: 2, overlaps: Vec::new(), actions: 0, players: 2, prior, symmetries },
        &plan,
        1,
        TABLE_ENTRIES,
    )
}

/// Edges with their X-squares, corner blocks, lines and diagonals, from the top left corner. Some
/// are symmetric images of others, which the caller drops.
fn default_tuples(grid: Grid) -> Vec<Vec<usize>> {
    let mut tuples = Vec::new();
    // Once along the top edge and once along the left, which differ unless the board is square.
    for (across, along, transposed) in [(grid.rows, grid.cols, false), (grid.cols, grid.rows, true)] {
        let cell = |depth: usize, at: usize| if transposed { at * grid.cols + depth } else { depth * grid.cols + at };
        let block = |deep: usize, long: usize| (0..deep * long).map(|index| cell(index / long, index % long)).collect();
        let mut edge: Vec<usize> = block(1, along.min(WHOLE_LINE));
        edge.push(cell(1, 1));
        if along <= WHOLE_LINE {
            edge.push(cell(1, along - 2));
        }
        tuples.extend([edge, block(3, 3), block(2, along.min(5))]);
        let first_line = usize::from(along <= WHOLE_LINE);
        let lines = (first_line..across.div_ceil(2)).map(|depth| (0..along).map(|at| cell(depth, at)).collect());
        let diagonals = (0..=along - SHORTEST_DIAGONAL)
            .map(|from| (0..across.min(along - from)).map(|step| cell(step, from + step)).collect());
        tuples.extend(lines.chain(diagonals).flat_map(pieces));
    }
    tuples
}

/// A long line's pieces up to its middle. Their mirror images cover the rest.
fn pieces(line: Vec<usize>) -> Vec<Vec<usize>> {
    if line.len() <= WHOLE_LINE {
        return vec![line];
    }
    line.windows(PIECE).step_by(PIECE - 2).take(line.len().div_ceil(2 * (PIECE - 2))).map(<[_]>::to_vec).collect()
}
