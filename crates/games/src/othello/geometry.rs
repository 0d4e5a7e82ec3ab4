//! The shape of a board, and the move generator for boards past 8×8, which walks along each line.

use std::array::from_fn;
use std::sync::LazyLock;

use super::bitboard::Bitboard;
use crate::game::Grid;

/// The masks and steps of one board size.
#[derive(Clone, Debug)]
pub struct Geometry<B> {
    pub(super) grid: Grid,
    /// Every cell.
    pub(super) all: B,
    pub(super) corners: B,
    /// The distance in bits between neighbours on a row, a column and the two diagonals.
    pub(super) steps: [u64; 4],
    /// For each of those lines, the cells with a neighbour on both sides. Only they can flip along
    /// it, and a step from them never wraps round an edge.
    pub(super) inner: [B; 4],
    /// The cells with a neighbour on their left, and those with one on their right.
    sides: [B; 2],
    /// Up to 8×8.
    pub(super) rays: &'static Rays,
}

/// For each cell and each line through it, the cells after it and those before it.
type Rays = [[[u64; 2]; 4]; 64];

/// By the number of columns, from 4 to 8. Cells past the last row are never taken, so the rows do not matter.
static RAYS: LazyLock<[Rays; 5]> = LazyLock::new(|| {
    from_fn(|wider| {
        let cols = 4 + wider as isize;
        let ray = |cell: usize, down: isize, right: isize| {
            let places = (1..8).map(|step| (cell as isize / cols + step * down, cell as isize % cols + step * right));
            let inside = places.filter(|&(row, col)| (0..cols).contains(&col) && (0..64).contains(&(row * cols + col)));
            inside.fold(0, |ray, (row, col)| ray | 1 << (row * cols + col))
        };
        from_fn(|cell| {
            [(0, 1), (1, 0), (1, 1), (1, -1)].map(|(down, right)| [ray(cell, down, right), ray(cell, -down, -right)])
        })
    })
});

impl<B: Bitboard> Geometry<B> {
    pub(super) fn new(grid: Grid) -> Self {
        let inner_row = |row: usize| row > 0 && row < grid.rows - 1;
        let inner_col = |col: usize| col > 0 && col < grid.cols - 1;
        let middle = cells_where(grid, |row, col| inner_row(row) && inner_col(col));
        let cols = grid.cols as u64;
        Self {
            grid,
            all: cells_where(grid, |_, _| true),
            corners: cells_where(grid, |row, col| !inner_row(row) && !inner_col(col)),
            steps: [1, cols, cols + 1, cols - 1],
            inner: [
                cells_where(grid, |_, col| inner_col(col)),
                cells_where(grid, |row, _| inner_row(row)),
                middle,
                middle,
            ],
            sides: [cells_where(grid, |_, col| col > 0), cells_where(grid, |_, col| col < grid.cols - 1)],
            rays: &RAYS[grid.cols.clamp(4, 8) - 4],
        }
    }

    /// The cells where `own` may move.
    pub(super) fn legal(&self, own: B, opponent: B) -> B {
        let mut reached = B::NONE;
        for (&step, &inner) in self.steps.iter().zip(&self.inner) {
            reached = reached | run(own, opponent & inner, |cells| cells << step) << step;
            reached = reached | run(own, opponent & inner, |cells| cells >> step) >> step;
        }
        reached & self.all & !(own | opponent)
    }

    /// The discs that a move at `cell` flips.
    pub(super) fn flips(&self, own: B, opponent: B, cell: usize) -> B {
        let mut flips = B::NONE;
        for (&step, &inner) in self.steps.iter().zip(&self.inner) {
            let forward = run(B::cell(cell), opponent & inner, |cells| cells << step);
            if (forward << step) & own != B::NONE {
                flips = flips | forward;
            }
            let backward = run(B::cell(cell), opponent & inner, |cells| cells >> step);
            if (backward >> step) & own != B::NONE {
                flips = flips | backward;
            }
        }
        flips
    }

    /// `cells` and their eight neighbours.
    #[inline(always)]
    pub(super) fn around(&self, cells: B) -> B {
        let row = cells | (cells & self.sides[0]) >> 1 | (cells & self.sides[1]) << 1;
        (row | row << self.steps[1] | row >> self.steps[1]) & self.all
    }
}

/// The cells whose row and column pass `test`.
pub(super) fn cells_where<B: Bitboard>(grid: Grid, test: impl Fn(usize, usize) -> bool) -> B {
    (0..grid.cells())
        .filter(|cell| test(cell / grid.cols, cell % grid.cols))
        .fold(B::NONE, |set, cell| set | B::cell(cell))
}

/// The unbroken runs of `through` that start one step from `from`.
#[inline]
fn run<B: Bitboard>(from: B, through: B, step: impl Fn(B) -> B) -> B {
    let (mut run, mut tip) = (B::NONE, step(from) & through);
    while tip != B::NONE {
        run = run | tip;
        tip = step(tip) & through;
    }
    run
}
