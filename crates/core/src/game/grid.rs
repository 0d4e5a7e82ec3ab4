//! Rectangular boards: the names of cells, and symmetries.

use super::Action;

/// A board of `rows` × `cols` cells, numbered in reading order: `row * cols + col`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Grid {
    /// The height.
    pub rows: usize,
    /// The width.
    pub cols: usize,
}

/// A relabelling under which the rules are the same. Each list says where an item goes: in the
/// image of a position, plane `planes[p]` has at `cells[c]` what plane `p` had at `c`, and action
/// `actions[a]` does what `a` did.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Symmetry {
    /// A permutation of the observation's planes.
    pub planes: Vec<usize>,
    /// A permutation of the observation's cells, in reading order.
    pub cells: Vec<usize>,
    /// A permutation of the action ids.
    pub actions: Vec<Action>,
}

impl Symmetry {
    /// The symmetry that changes nothing, for observations of `[planes, rows, cols]`.
    pub fn identity([planes, rows, cols]: [usize; 3], actions: usize) -> Self {
        Self {
            planes: (0..planes).collect(),
            cells: (0..rows * cols).collect(),
            actions: (0..actions).map(|action| action as Action).collect(),
        }
    }

    /// Writes the image of a flat `[planes, rows, cols]` observation to `image`.
    ///
    /// # Panics
    /// If either slice is shorter than an observation.
    pub fn apply<T: Copy>(&self, observation: &[T], image: &mut [T]) {
        let area = self.cells.len();
        for (plane, &to_plane) in self.planes.iter().enumerate() {
            for (cell, &to_cell) in self.cells.iter().enumerate() {
                image[to_plane * area + to_cell] = observation[plane * area + cell];
            }
        }
    }
}

impl Grid {
    /// The number of cells.
    #[inline]
    pub fn cells(self) -> usize {
        self.rows * self.cols
    }

    /// A column's letters: `a` to `z`, then `aa`.
    pub fn column_name(col: usize) -> String {
        let letter = char::from(b'a' + (col % 26) as u8);
        if col < 26 { letter.into() } else { format!("{}{letter}", Self::column_name(col / 26 - 1)) }
    }

    /// A cell's name, with `a1` at the top left.
    pub fn cell_name(self, cell: usize) -> String {
        format!("{}{}", Self::column_name(cell % self.cols), cell / self.cols + 1)
    }

    /// The cell that `name` stands for, in any letter case, if it is on this board.
    pub fn parse_cell(self, name: &str) -> Option<usize> {
        let (letters, digits) = name.split_at(name.find(|c: char| !c.is_ascii_alphabetic())?);
        if !(1..=2).contains(&letters.len()) || !digits.bytes().all(|byte| byte.is_ascii_digit()) {
            return None;
        }
        let col = letters.bytes().fold(0, |col, letter| col * 26 + usize::from(letter.to_ascii_lowercase() - b'a') + 1);
        let row: usize = digits.parse().ok()?;
        ((1..=self.rows).contains(&row) && col <= self.cols).then(|| (row - 1) * self.cols + col - 1)
    }

    /// Where each cell goes under each reflection and rotation, the identity first: eight maps on
    /// a square board, and four on any other, which a quarter turn does not map onto itself.
    pub fn cell_maps(self) -> Vec<Vec<usize>> {
        let image = |kind: usize, cell: usize| {
            let (row, col) = (cell / self.cols, cell % self.cols);
            let col = if kind & 1 == 0 { col } else { self.cols - 1 - col };
            let row = if kind & 2 == 0 { row } else { self.rows - 1 - row };
            if kind & 4 == 0 { row * self.cols + col } else { col * self.cols + row }
        };
        let kinds = if self.rows == self.cols { 8 } else { 4 };
        (0..kinds).map(|kind| (0..self.cells()).map(|cell| image(kind, cell)).collect()).collect()
    }

    /// The symmetries of a game whose action ids are its cells. Ids past the cells, such as a pass,
    /// stay as they are.
    pub fn symmetries(self, planes: usize, actions: usize) -> Vec<Symmetry> {
        let symmetry = |cells: Vec<usize>| Symmetry {
            planes: (0..planes).collect(),
            actions: (0..actions).map(|action| *cells.get(action).unwrap_or(&action) as Action).collect(),
            cells,
        };
        self.cell_maps().into_iter().map(symmetry).collect()
    }

    /// Draws the board with its coordinates, one character a cell.
    pub fn draw(self, symbol: impl Fn(usize) -> char) -> String {
        let width = Self::column_name(self.cols - 1).len() + 1;
        let mut text = String::from("  ");
        text.extend((0..self.cols).map(|col| format!("{:>width$}", Self::column_name(col))));
        for row in 0..self.rows {
            text.push_str(&format!("\n{:>2}", row + 1));
            text.extend((0..self.cols).map(|col| format!("{:>width$}", symbol(row * self.cols + col))));
        }
        text + "\n"
    }
}
