//! The tuples of a game that names none.

use crate::game::Grid;

const SHORTEST_LINE: usize = 3;

/// Every stretch of up to `longest` cells along a row, column or diagonal, and every block of that
/// many that is two cells thick. Some are images of others, which the caller drops.
pub(super) fn lines_and_blocks(grid: Grid, longest: usize) -> Vec<Vec<usize>> {
    if longest == 0 {
        return vec![Vec::new()];
    }
    let step = |cell: usize, (down, across): (isize, isize)| {
        let row = (cell / grid.cols).checked_add_signed(down).filter(|&row| row < grid.rows)?;
        let col = (cell % grid.cols).checked_add_signed(across).filter(|&col| col < grid.cols)?;
        Some(row * grid.cols + col)
    };
    let mut tuples = Vec::new();
    for (down, across) in [(0, 1), (1, 0), (1, 1), (1, -1)] {
        for first in (0..grid.cells()).filter(|&cell| step(cell, (-down, -across)).is_none()) {
            let line: Vec<usize> = std::iter::successors(Some(first), |&cell| step(cell, (down, across))).collect();
            if line.len() >= SHORTEST_LINE {
                tuples.extend(line.windows(longest.min(line.len())).map(<[_]>::to_vec));
            }
        }
    }
    let thickness = longest.min(2);
    for (height, width) in [(thickness, longest / thickness), (longest / thickness, thickness)] {
        let (height, width) = (height.min(grid.rows), width.min(grid.cols));
        let fits = |&cell: &usize| cell / grid.cols + height <= grid.rows && cell % grid.cols + width <= grid.cols;
        let block =
            |corner: usize| (0..height * width).map(|at| corner + at / width * grid.cols + at % width).collect();
        tuples.extend((0..grid.cells()).filter(fits).map(block));
    }
    tuples
}
