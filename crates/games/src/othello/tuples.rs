//! Which cells an Othello model looks at together.

use crate::Result;
use crate::game::tuples::{Board, PriorInputs, TABLE_ENTRIES, TupleSet};
use crate::game::{Grid, Plan};
use crate::input::unknown;

/// Priors have fewer samples to learn from than values.
pub(super) const PRIOR_STAGES: usize = 3;
const DEFAULT_STAGES: usize = 8;
/// Lines up to this long are one tuple.
const WHOLE_LINE: usize = 8;
/// Longer lines are covered by overlapping pieces of this length.
const PIECE: usize = 6;
const SHORTEST_DIAGONAL: usize = 4;
/// The features `wide`, on 8×8. Short diagonals also see the edge cells beside their ends, and each corner has a triangle.
const WIDE: [&str; 11] = [
    "a1 b1 c1 d1 e1 f1 g1 h1 b2 g2",
    "a1 b1 c1 a2 b2 c2 a3 b3 c3",
    "a1 b1 c1 d1 e1 a2 b2 c2 d2 e2",
    "a2 b2 c2 d2 e2 f2 g2 h2",
    "a3 b3 c3 d3 e3 f3 g3 h3",
    "a4 b4 c4 d4 e4 f4 g4 h4",
    "a1 b2 c3 d4 e5 f6 g7 h8",
    "b1 c2 d3 e4 f5 g6 h7 a1 h8",
    "c1 d2 e3 f4 g5 h6 b1 h7",
    "d1 e2 f3 g4 h5 c1 h6",
    "a1 b1 c1 d1 a2 b2 c2 a3 b3 a4",
];

/// The plan's tuples, or else the default ones.
pub(super) fn lay_out(grid: Grid, plan: &Plan) -> Result<TupleSet> {
    let mut plan = Plan { stages: plan.stages.or(Some(DEFAULT_STAGES)), ..plan.clone() };
    if let Some(name) = plan.features.as_deref().filter(|name| !["lines", "wide"].contains(name)) {
        return Err(unknown("`features`", name, &["lines", "wide"]));
    }
    if plan.tuples.is_empty() && plan.features.as_deref() == Some("wide") && grid == (Grid { rows: 8, cols: 8 }) {
        plan.tuples = WIDE.map(|tuple| tuple.split(' ').map(String::from).collect()).into();
    } else if plan.tuples.is_empty() {
        let names = |tuple: Vec<usize>| tuple.into_iter().map(|cell| grid.cell_name(cell)).collect();
        plan.tuples = default_tuples(grid).into_iter().map(names).collect();
    }
    let (prior, symmetries) = (PriorInputs::Sets(PRIOR_STAGES), grid.symmetries(2, 0));
    let board = Board { grid, planes: 2, overlaps: Vec::new(), actions: 0, players: 2, prior, symmetries };
    TupleSet::new(board, &plan, 1, TABLE_ENTRIES).map(|tuples| if plan.head { tuples.by_corner() } else { tuples })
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
