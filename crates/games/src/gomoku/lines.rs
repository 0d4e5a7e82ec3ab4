//! The board as its lines. Every row, column and diagonal is one word, so that all four directions
//! are the same shifts, and a loop over the lines vectorises.

use crate::game::{Grid, mix};
use crate::word::Word;

/// Where a cell lies on one of its four lines.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Place {
    pub line: u16,
    pub bit: u8,
}

/// What a move at a cell needs.
#[derive(Clone, Copy, Debug)]
pub(super) struct Cell {
    pub places: [Place; 4],
    /// The Zobrist key of each player's stone.
    pub keys: [u64; 2],
}

/// The lines of one board size. The first are the rows, in order.
#[derive(Debug)]
pub(super) struct Lines<W, const LINES: usize> {
    pub cells: Vec<Cell>,
    /// The bits of each line that are on the board.
    pub inside: [W; LINES],
    /// Bit `b` of line `l` is cell `origins[l].0 + b * origins[l].1`.
    origins: [(i32, i32); LINES],
}

impl<W: Word, const LINES: usize> Lines<W, LINES> {
    /// The longest side of a board that fits: it has that many rows and columns, and twice as
    /// many diagonals each way.
    pub const SIDE: usize = LINES / 6;

    pub fn new(grid: Grid) -> Self {
        let mut lines = Self { cells: Vec::new(), inside: [W::ZERO; LINES], origins: [(0, 0); LINES] };
        let (side, cols) = (Self::SIDE, grid.cols as i32);
        for cell in 0..grid.cells() {
            let (row, col) = (cell / grid.cols, cell % grid.cols);
            let directions = [
                (row, col, 1),
                (side + col, row, cols),
                (3 * side + row - col - 1, col, cols + 1),
                (4 * side + row + col, col, 1 - cols),
            ];
            let places = directions.map(|(line, bit, step)| {
                lines.inside[line] |= W::ONE << bit as u32;
                lines.origins[line] = (cell as i32 - bit as i32 * step, step);
                Place { line: line as u16, bit: bit as u8 }
            });
            lines.cells.push(Cell { places, keys: [0, 1].map(|seat| mix(2 * cell as u64 + seat)) });
        }
        lines
    }

    /// The cell at a bit of a line.
    #[inline(always)]
    pub fn cell(&self, line: usize, bit: usize) -> usize {
        let (origin, step) = self.origins[line];
        (origin + bit as i32 * step) as usize
    }
}
